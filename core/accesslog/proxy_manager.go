package accesslog

import "strings"

// parseProxyManager reads Nginx Proxy Manager's formats. The one for redirects
// lacks the first two words after the time.
//
//	[03/Jan/2027:10:15:32 +0000] - 200 200 - GET https example.com "/a" [Client 192.0.2.1] [Length 5120] [Gzip -] "agent" "referrer"
func parseProxyManager(line string, r *request) error {
	const statusFromEnd = 5
	_, time, after, found := cutTime(line)
	target, rest, _ := cutQuoted(after)
	if !found || !strings.HasPrefix(rest, " [Client ") {
		return errUnknownFormat
	}
	prefix, _, _ := strings.Cut(after, `"`)
	words := strings.Fields(prefix)
	if len(words) < statusFromEnd {
		return errUnknownFormat
	}
	status, isStatus := parseStatus(words[len(words)-statusFromEnd])
	if !isStatus {
		return errUnknownFormat
	}
	r.time, r.status, r.host, r.target = time, status, words[len(words)-1], unescape(target)
	r.clientIP = extractLabeledValue(rest, "[Client ")
	r.bytes, _ = parseCount(extractLabeledValue(rest, "[Length "))
	r.userAgent, rest, found = cutQuoted(rest)
	if !found {
		return errTruncatedLine
	}
	r.referrer, _, _ = cutQuoted(rest)
	return nil
}

// extractLabeledValue returns the text of s between label and the next "]".
func extractLabeledValue(s, label string) string {
	_, value, _ := strings.Cut(s, label)
	value, _, _ = strings.Cut(value, "]")
	return value
}
