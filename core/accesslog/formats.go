// Package accesslog reads a web server's access logs, counts crawlers' requests
// against a robots.txt, and derives findings from the counts.
//
// To read another kind of log, write its parser in a file of its own, add an
// entry to formats in formats.go, and add a sample to testdata.
package accesslog

import (
	"errors"
	"strings"

	"robotsmith/core/fileio"
)

// format is a log line format.
type format struct {
	name string // used in error messages
	// newParser is called once per batch, so a parser can store a header.
	newParser func() parser
}

// formats lists the supported formats. Each line is parsed by the first parser that accepts it, so
// one log may mix formats.
var formats = []format{
	{name: "JSON", newParser: newStatelessFactory(parseJSON)},
	{name: "W3C", newParser: func() parser { return new(w3cParser).parse }},
	{name: "common or combined", newParser: newStatelessFactory(parseCombined)},
	{name: "AWS load balancer", newParser: newStatelessFactory(parseLoadBalancer)},
	{name: "HAProxy", newParser: newStatelessFactory(parseHAProxy)},
	{name: "Nginx Proxy Manager", newParser: newStatelessFactory(parseProxyManager)},
	{name: "Kinsta", newParser: newStatelessFactory(parseKinsta)},
	{name: "JSON after a prefix", newParser: newStatelessFactory(parsePrefixedJSON)},
}

// headerPrefix begins a W3C header, which names the columns of the following lines.
const headerPrefix = "#Fields:"

// A parser fills in r from a line, which is trimmed and not empty. For a line of
// another format it returns errUnknownFormat, and leaves r empty.
type parser func(line string, r *request) error

func newStatelessFactory(p parser) func() parser { return func() parser { return p } }

var (
	errUnknownFormat = errors.New("not a log line in a known format")
	errTruncatedLine = errors.New("the line is truncated")
	errNoTarget      = errors.New("the line has no request path")
	// errNoRequest marks a valid line that is not a request, such as a comment.
	errNoRequest = errors.New("not a request")
)

// request contains the parsed fields of a log line. A field is "" if the format lacks it, and may
// be "-" if only this request does.
type request struct {
	target       string // a path with its query, or a whole URL
	host         string
	userAgent    string
	referrer     string
	clientIP     string // the peer IP address, with an optional port
	forwardedFor string // X-Forwarded-For
	time         string
	id           string // set where one request may be logged several times
	status       int    // 0 if not known
	bytes        int64
	// wrappedLine is set instead of the other fields when a log collector embedded the original
	// line in this one.
	wrappedLine string
}

func isTarget(s string) bool { return strings.HasPrefix(s, "/") || fileio.HasHTTPScheme(s) }

// lineParser tries the parser of each format in order.
type lineParser []parser

// newLineParser returns a parser for the lines below a header, which may be "".
func newLineParser(header string) lineParser {
	var l lineParser
	for _, f := range formats {
		l = append(l, f.newParser())
	}
	if header != "" {
		_ = l.parse(header, &request{}) // returns errNoRequest
	}
	return l
}

// parse parses line into r, which must be the zero value.
func (l lineParser) parse(line string, r *request) error {
	if fileio.IsComment(line) && !strings.HasPrefix(line, headerPrefix) {
		return errNoRequest
	}
	for _, parse := range l {
		err := parse(line, r)
		switch {
		case err == errUnknownFormat: //nolint:errorlint // never wrapped, and this runs for each line
			continue
		case err == nil && r.wrappedLine != "":
			inner := r.wrappedLine
			*r = request{}
			return l.parse(inner, r)
		}
		return err
	}
	return errUnknownFormat
}

// listFormatNames returns the format names, joined for an error message.
func listFormatNames() string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return strings.Join(names, "; ")
}
