package accesslog

import (
	"encoding/hex"
	"regexp"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
)

// parseHAProxy reads HAProxy's HTTP format, after any syslog prefix:
//
//	192.0.2.1:51234 [03/Jan/2027:10:15:32.123] https~ web/s1 0/0/1/39/40 200 5120 - - ---- 3/2/0/0/0 0/0 {example.com|agent} "GET /a HTTP/1.1"
func parseHAProxy(line string, r *request) error {
	const (
		timersIndex, statusIndex, bytesIndex = 2, 3, 4
		wordCount                            = 5
	)
	before, time, rest, found := cutTime(line)
	var words [wordCount]string
	for i := range words {
		words[i], rest = cutWord(rest)
	}
	status, isStatus := parseStatus(words[statusIndex])
	if !found || !isStatus || strings.Count(words[timersIndex], "/") != 4 {
		return errUnknownFormat
	}
	captures, quoted, _ := strings.Cut(rest, `"`)
	requestLine, _, found := strings.Cut(quoted, `"`)
	if !found || !strings.Contains(requestLine, " HTTP/") && requestLine != "<BADREQ>" {
		return errTruncatedLine
	}
	before = strings.TrimSpace(before)
	r.clientIP = before[strings.LastIndexByte(before, ' ')+1:]
	r.clientIP = r.clientIP[:max(strings.LastIndexByte(r.clientIP, ':'), 0)]
	r.time, r.status = time, status
	_, target, _ := strings.Cut(requestLine, " ")
	target, _, _ = strings.Cut(target, " HTTP/")
	r.target = unescapeHAProxy(target)
	r.bytes, _ = parseCount(strings.TrimPrefix(words[bytesIndex], "+"))
	_, captures, _ = strings.Cut(captures, "{")
	captures, _, _ = strings.Cut(captures, "}")
	for header := range strings.SplitSeq(captures, "|") {
		parseCapturedHeader(unescapeHAProxy(header), r)
	}
	return nil
}

// parseCapturedHeader infers which header was captured from its value, because the log omits the
// name.
func parseCapturedHeader(header string, r *request) {
	switch {
	case fileio.HasHTTPScheme(header):
		r.referrer = header
	case isHostName(header):
		r.host = header
	case isIPAddressList(header):
		r.forwardedFor = header
	case r.userAgent == "" && (isUserAgentValue(header) || crawler.MatchUserAgent(header) != nil):
		r.userAgent = header
	}
}

var haproxyEscape = regexp.MustCompile(`#[0-9A-F]{2}`)

func unescapeHAProxy(s string) string {
	if !strings.Contains(s, "#") {
		return s
	}
	return haproxyEscape.ReplaceAllStringFunc(s, func(escape string) string {
		raw, _ := hex.DecodeString(escape[1:]) // the pattern admits only hex digits
		return string(raw)
	})
}
