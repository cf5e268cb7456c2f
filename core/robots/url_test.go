package robots

import (
	"strings"
	"testing"
)

var urlCases = []struct{ input, host, path string }{
	{"https://Example.com/a?b#c", "example.com", "/a?b"},
	{"HTTP://user:pw@example.com:80", "example.com", "/"},
	{"https://example.com:8443?q", "example.com:8443", "/?q"},
	{"example.com", "example.com", "/"},
	{"www.example.co.uk/A", "www.example.co.uk", "/A"},
	{"host.tld/path", "host.tld", "/path"},
	{"localhost:8080/a", "localhost:8080", "/a"},
	{"[::1]:8080/a", "[::1]:8080", "/a"},
	{"127.0.0.1/a", "127.0.0.1", "/a"},
	{" admin/users\t", "", "/admin/users"},
	{"index.php/admin", "", "/index.php/admin"},
	{"report.pdf", "", "/report.pdf"},
	{"backup.zip", "", "/backup.zip"},
	{"v1.2/docs", "", "/v1.2/docs"},
	{".well-known/x", "", "/.well-known/x"},
	{"go?to=https://example.com", "", "/go?to=https://example.com"},
	{"//a//b?", "", "//a//b?"},
	{"#top", "", "/"},
	{"/café menu%c3%a9", "", "/caf%C3%A9%20menu%C3%A9"},
	{"/100%/%7e*$\x1b", "", "/100%/%7E*$%1B"},
}

func TestParseURL(t *testing.T) {
	t.Parallel()
	for _, c := range urlCases {
		if u := mustParseURL(t, c.input); u.Host != c.host || u.Path != c.path {
			t.Errorf("%q: actual %q and %q, expected %q and %q", c.input, u.Host, u.Path, c.host, c.path)
		}
	}
	for _, input := range []string{"", "  ", "https://", "https:///a", "https:/example.com/a", "file:///etc/hosts"} {
		if u, err := ParseURL(input); err == nil {
			t.Errorf("%q: actual %+v, expected an error", input, u)
		}
	}
}

// assertFastPathsAgree checks that the fast paths of ParseURL give the result of parseGeneralURL.
func assertFastPathsAgree(t *testing.T, input string) {
	t.Helper()
	actual, actualErr := ParseURL(input)
	expected, expectedErr := parseGeneralURL(input)
	if actual != expected || (actualErr == nil) != (expectedErr == nil) {
		t.Fatalf("%q: actual %+v, %v; expected %+v, %v", input, actual, actualErr, expected, expectedErr)
	}
	var pathBytes byteSet
	for _, c := range []byte(actual.Path + actual.rfcPath) {
		pathBytes |= byteBit[c]
	}
	if actual.pathBytes != pathBytes {
		t.Fatalf("%q holds %x, not %x", input, pathBytes, actual.pathBytes)
	}
}

func TestFastPathsAgreeWithGeneralParser(t *testing.T) {
	t.Parallel()
	d := newRuleGenerator(1, "a", "Z", "example.com", "/", "/", "/", "?", ":443", ":80", "@", "#", " ", "\u00a0", "%2f", "%61", "$", "_", "[::1]")
	for range 20_000 {
		assertFastPathsAgree(t, []string{"", "/", "https://", "http://", "https://example.com/"}[d.IntN(5)]+d.generateText(6, true))
	}
}

func FuzzParseURL(f *testing.F) {
	for _, c := range urlCases {
		f.Add(c.input)
	}
	f.Add("/%%36%34")
	f.Fuzz(func(t *testing.T, input string) {
		assertFastPathsAgree(t, input)
		u, err := ParseURL(input)
		if err != nil {
			return
		}
		if u.Path[0] != '/' || strings.ContainsFunc(u.Path, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' }) {
			t.Fatalf("no crawler would request %q", u.Path)
		}
		if reparsed := mustParseURL(t, u.Path); reparsed.Path != u.Path || reparsed.rfcPath != u.rfcPath || mustParseURL(t, u.rfcPath).rfcPath != u.rfcPath {
			t.Fatalf("%+v is not a normal form: it becomes %+v", u, reparsed)
		}
	})
}
