package robots

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// URL is a normalized request URL. Create one with ParseURL.
type URL struct {
	Host      string  // lower case, with any non-default port; "" if only a path was given
	Path      string  // path and query, escaped as they would be sent
	rfcPath   string  // Path as RFC 9309 compares it
	pathBytes byteSet // the bytes of Path and rfcPath
}

// HomeURL is the URL of the home page.
var HomeURL = URL{Path: "/", rfcPath: "/", pathBytes: newByteSet("/")}

// ErrEmptyURL reports that the input of ParseURL is blank.
var ErrEmptyURL = errors.New("the URL is empty")

// ParseURL converts user input to the URL that a crawler would request. It accepts
// https://host/path, host.tld/path, /path and path.
func ParseURL(input string) (URL, error) {
	// Fast path: in nearly every link, the host and the path are already normalized.
	host, path := cutNormalizedHost(input)
	if path == "" || path[0] != '/' {
		return parseGeneralURL(input)
	}
	pathBytes := newByteSet(path)
	switch {
	case pathBytes&slowPathBytes == 0:
		return URL{Host: host, Path: path, rfcPath: path, pathBytes: pathBytes}, nil
	case pathBytes&byteBit[' '] == 0:
		return newURL(host, path[:findByte(path, 0, '#')]), nil
	}
	return parseGeneralURL(input)
}

func newURL(host, path string) URL {
	u := URL{Host: host, Path: path, rfcPath: normalizeEscapes(path, rfcPath)}
	u.pathBytes = newByteSet(u.rfcPath)
	if u.rfcPath != path {
		u.Path = normalizeEscapes(path, requestPath)
		u.pathBytes |= newByteSet(u.Path)
	}
	return u
}

// The bytes that exclude a path or a host from the fast path. The space represents all bytes that a
// URL must escape, and A all uppercase letters.
var (
	slowPathBytes = newByteSet(" %$*#")
	slowHostBytes = newByteSet(" #A@:?")
)

// cutNormalizedHost removes a prefix such as "https://example.com" from s, if it is in lower case,
// has no user or port, and is followed by a path.
func cutNormalizedHost(s string) (host, rest string) {
	switch {
	case len(s) > 8 && s[:8] == "https://":
		rest = s[8:]
	case len(s) > 7 && s[:7] == "http://":
		rest = s[7:]
	default:
		return "", s
	}
	end := strings.IndexByte(rest, '/')
	if end <= 0 || newByteSet(rest[:end])&slowHostBytes != 0 {
		return "", s
	}
	return rest[:end], rest[end:]
}

func parseGeneralURL(input string) (URL, error) {
	s := strings.TrimSpace(input)
	if s == "" {
		return URL{}, ErrEmptyURL
	}
	s = s[:findByte(s, 0, '#')]
	if strings.HasPrefix(s, "/") {
		return newURL("", s), nil
	}
	host, path, err := cutHost(s)
	if err != nil {
		return URL{}, err
	}
	if !strings.HasPrefix(path, "/") {
		path = "/" + path
	}
	return newURL(host, path), nil
}

func (u *URL) getNormalizedPath(r Dialect) string {
	if r == Google {
		return u.Path
	}
	return u.rfcPath
}

// cutHost splits s into its host, if it starts with one, and the rest.
func cutHost(s string) (host, rest string, err error) {
	var defaultPort string
	switch {
	case hasPrefixFold(s, "https://"):
		s, defaultPort = s[len("https://"):], ":443"
	case hasPrefixFold(s, "http://"):
		s, defaultPort = s[len("http://"):], ":80"
	}
	end := 0
	for end < len(s) && s[end] != '/' && s[end] != '?' {
		end++
	}
	host, rest = s[:end], s[end:]
	switch {
	case defaultPort != "" && host == "":
		return "", "", errors.New("the URL has no host name after its //")
	case defaultPort != "":
		host = strings.TrimSuffix(host[strings.LastIndexByte(host, '@')+1:], defaultPort)
	case strings.HasSuffix(host, ":") && (strings.HasPrefix(rest, "//") || hasPrefixFold(host, "http")):
		return "", "", fmt.Errorf("a web address starts with http:// or https://, not %.20q", s)
	case !looksLikeHost(strings.ToLower(host), rest):
		return "", s, nil
	}
	return strings.ToLower(host), rest, nil
}

// fileExtensions are more often file extensions than top-level domains, though some are both.
var fileExtensions = []string{
	"php", "html", "htm", "asp", "aspx", "ashx", "axd", "jsp", "cfm", "cgi", "xml", "json", "js", "zip", "mov",
}

// looksLikeHost distinguishes example.com/a from index.php/a and report.pdf.
func looksLikeHost(firstSegment, rest string) bool {
	name := firstSegment
	if host, port, _ := strings.CutLast(firstSegment, ":"); host != "" && port != "" && strings.Trim(port, "0123456789") == "" {
		name = host
	}
	if _, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil || name == "localhost" {
		return true
	}
	domain, suffix, found := strings.CutLast(name, ".")
	if !found || domain == "" || strings.ContainsAny(name, " *%=&,;:@") {
		return false
	}
	if len(suffix) < 2 || isDigit(suffix[0]) || slices.Contains(fileExtensions, suffix) {
		return false
	}
	_, registered := publicsuffix.PublicSuffix(suffix)
	return registered || name != firstSegment || strings.HasPrefix(rest, "/")
}
