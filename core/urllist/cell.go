package urllist

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// cellKind ranks how closely a cell resembles a URL, in ascending order. The URL tester accepts any
// text as a path, but a list also contains headings, totals and notes.
type cellKind uint8

const (
	notURL      cellKind = iota
	bareWord             // "about": a path, or just a word
	relativeURL          // "blog/post", "page.html", "example.com"
	rootedURL            // "/blog", "example.com/blog"
	absoluteURL          // "https://example.com/blog"
)

var (
	errNotURL            = errors.New("not a URL or a path")
	errNoURL             = errors.New("the URL cell is empty")
	errMultipleURLs      = errors.New("more than one URL")
	errSpaceBeforeExpect = errors.New("put a comma or a tab before the expectation, not a space")
	errSpaceBeforeStatus = errors.New("put a comma or a tab before the status code, or write the URL's space as %20")
	errTab               = errors.New("the URL contains a tab")
	errControl           = errors.New("the URL contains a control character")
	errEncoding          = errors.New("not UTF-8; save the file as UTF-8")

	// placeholders denote a missing value, or label a total.
	placeholders = []string{"n/a", "na", "nan", "none", "null", "total", "totals", "sum", "tbd", "…", "–", "—"}
)

// classifyCell parses a trimmed cell and returns its kind. If the kind is notURL, err gives the
// reason.
func classifyCell(cell string) (u robots.URL, kind cellKind, err error) {
	if cell == "" {
		return u, notURL, errNoURL
	}
	if !fileio.IsGraphicASCII(cell) {
		if err := validateCell(cell); err != nil {
			return u, notURL, err
		}
	}
	u, err = robots.ParseURL(cell)
	if err != nil {
		return u, notURL, err
	}
	hasScheme := fileio.HasHTTPScheme(cell)
	startsWithHost := u.Host != "" && !hasScheme
	switch {
	case hasScheme && !strings.Contains(u.Host, " "):
		return u, absoluteURL, nil
	case cell[0] == '/', startsWithHost && strings.Contains(cell, "/"):
		return u, rootedURL, nil
	case startsWithHost:
		return u, relativeURL, nil
	case isImplausiblePath(cell), len(cell) <= len("totals") && slices.Contains(placeholders, strings.ToLower(cell)):
		return u, notURL, errNotURL
	case strings.ContainsAny(cell, "/.?"):
		return u, relativeURL, nil
	}
	return u, bareWord, nil
}

// isImplausiblePath reports whether cell cannot be a path without its leading slash, because it is
// prose, delimited cells, markup, another scheme, an email address, a number or a formula.
func isImplausiblePath(cell string) bool {
	path, _, _ := strings.Cut(cell, "?")
	firstSegment, _, _ := strings.Cut(path, "/")
	isProse := !fileio.IsGraphicASCII(path) && strings.ContainsFunc(path, func(r rune) bool { return unicode.IsSpace(r) || r == '“' || r == '”' })
	return isProse ||
		strings.ContainsAny(path, `"<>{}[]\:`) ||
		strings.ContainsAny(firstSegment, "@,;|") ||
		strings.TrimLeft(cell, "0123456789.,%+-") == "" ||
		strings.ContainsAny(cell[:1], "#='`")
}

// validateCell returns an error if cell, which contains spaces or non-ASCII bytes, cannot be a
// single URL.
func validateCell(cell string) error {
	switch {
	case !utf8.ValidString(cell):
		return errEncoding
	case strings.Contains(cell, "\t"):
		return errTab
	case strings.ContainsFunc(cell, unicode.IsControl):
		return errControl
	case fileio.HasHTTPScheme(cell) && strings.Count(cell, "://") > 1 && slices.ContainsFunc(strings.Fields(cell)[1:], fileio.HasHTTPScheme):
		return errMultipleURLs
	case strings.HasSuffix(cell, " allow"), strings.HasSuffix(cell, " disallow"):
		return errSpaceBeforeExpect
	case fileio.HasHTTPScheme(cell) && isStatusCode(cell[strings.LastIndex(cell, " ")+1:]):
		return errSpaceBeforeStatus
	}
	return nil
}

var statusCodes = strings.Fields("200 301 302 304 307 308 400 401 403 404 410 429 500 502 503 504")

func isStatusCode(s string) bool { return len(s) == 3 && slices.Contains(statusCodes, s) }

func detectCellKind(cell string) cellKind {
	_, kind, _ := classifyCell(cell)
	return kind
}

func isURL(cell string) bool { return detectCellKind(cell) >= rootedURL }

// toKeyword reduces a heading or a fixed word to its letters and digits, in lower case.
func toKeyword(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(s))
}

// parseExpect reads a trimmed expect cell.
func parseExpect(cell string) (Expect, bool) {
	switch toKeyword(cell) {
	case "allow", "allowed":
		return ExpectAllow, true
	case "disallow", "disallowed", "block", "blocked", "deny", "denied":
		return ExpectDisallow, true
	}
	return ExpectNothing, cell == ""
}
