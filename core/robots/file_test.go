package robots

import (
	"slices"
	"strings"
	"testing"
)

func TestParseLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, key, value string
		rfc, google      Kind
	}{
		{" \t", "", "", Blank, Blank},
		{" # Disallow: /", "", "", Comment, Comment},
		{"Disallow: /a # why", "Disallow", "/a", Disallow, Disallow},
		{"  dISALLOW\t:\t/a b ", "dISALLOW", "/a b", Disallow, Disallow},
		{"Allow:", "Allow", "", Allow, Allow},
		{"Disalow: /a", "Disalow", "/a", Unknown, Disallow},
		{"Allowed: /a", "Allowed", "/a", Unknown, Allow},
		{"User agent: x", "User agent", "x", Unknown, UserAgent},
		{"Disallow  /a", "Disallow", "/a", Unreadable, Disallow},
		{"Disallow /a /b", "", "", Unreadable, Unreadable},
		{": /a", "", "", Unreadable, Unreadable},
		{"Sitemap: https://example.com/s.xml", "Sitemap", "https://example.com/s.xml", Sitemap, Sitemap},
		{"crawl-delay: 2", "crawl-delay", "2", CrawlDelay, Unknown},
	} {
		t.Run(c.text, func(t *testing.T) {
			l := ParseLine(c.text)
			if l.Key != c.key || l.Value != c.value || l.Kind != c.rfc || l.GoogleKind != c.google {
				t.Errorf("%q: actual %+v", c.text, l)
			}
		})
	}
}

func TestGroups(t *testing.T) {
	t.Parallel()
	f := Parse("Disallow: /x\nUser-agent: a\nCrawl-delay: 1\n\nUser-agent: b/1.0\rDisallow:\r\nAllow: /\n# c\nUser-agent: A")
	expected := []Group{{FirstLine: 2, LastUserAgentLine: 5, FirstRuleLine: 6, LastRuleLine: 7, EndLine: 9}, {FirstLine: 9, LastUserAgentLine: 9, EndLine: 10}}
	if actual := f.Groups(RFC); !slices.Equal(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	if actual, expected := f.ListAgentNames(RFC), []string{"a", "b/1.0", "b"}; !slices.Equal(actual, expected) {
		t.Errorf("names: actual %q, expected %q", actual, expected)
	}
	if _, ok := f.FindGroupAt(1, RFC); ok {
		t.Error("line 1 is in no group")
	}
	if g, _ := f.FindGroupAt(8, RFC); !slices.Equal(f.ListUserAgentLines(g, RFC), []int{2, 5}) {
		t.Errorf("line 8 is in %+v", g)
	}
}

func TestGoogleLimits(t *testing.T) {
	t.Parallel()
	const head = "User-agent: *\n"
	long := "/" + strings.Repeat("a", GoogleLineLimit-len("Disallow: /"))
	padding := "#" + strings.Repeat("-", GoogleSizeLimit-len(head+"#\nDisallow: /a")) + "\n"
	for _, c := range []struct{ name, text, url, rfc, google string }{
		{"a NUL ends the line", head + "Disallow: /a\x00b\n", "/a", "allow", "disallow"},
		{"a long line is cut", head + "Disallow: " + long + "b\n", long, "allow", "disallow"},
		{"the last byte of a line counts", head + "Disallow: " + long + "\n", long[:len(long)-1], "allow", "allow"},
		{"the file is cut inside a line", head + padding + "Disallow: /ab\n", "/a", "allow", "disallow"},
		{"lines past the limit are lost", head + padding + "Disallow: /ab\nDisallow: /c\n", "/c", "disallow", "allow"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assertDecision(t, c.name, Parse(c.text), "x", c.url, RFC, c.rfc)
			assertDecision(t, c.name, Parse(c.text), "x", c.url, Google, c.google)
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readEdgeCases(f) {
		f.Add(c.Robots)
	}
	f.Add("\xEF\xBBa\r\r\n\n\rb\x00#")
	f.Fuzz(func(t *testing.T, text string) {
		assertMatchesNaiveParse(t, text)
		file := Parse(text)
		rejoined := text
		for l := range file.Lines() {
			if l.Number == 1 {
				rejoined = bom[:l.Start]
			}
			ending := text[l.End:l.Next]
			last := l.Number == file.LineCount()
			if strings.ContainsAny(l.Text, "\r\n") || !slices.Contains([]string{"\n", "\r", "\r\n"}, ending) && (!last || ending != "") {
				t.Fatalf("line %d is %q, ended by %q", l.Number, l.Text, ending)
			}
			if l.Kind != file.Kind(l.Number, RFC) || l.Value != file.Value(l.Number, RFC) {
				t.Fatalf("line %d reads differently the second time", l.Number)
			}
			rejoined += l.Text + ending
		}
		if rejoined != text {
			t.Fatalf("the lines rejoin to %q", rejoined)
		}
	})
}
