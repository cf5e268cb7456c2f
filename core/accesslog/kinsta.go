package accesslog

import "strings"

// parseKinsta reads a layout in which only the target of the request is quoted:
//
//	example.com 192.0.2.1 [03/Jan/2027:10:15:32 +0000] GET "/a" HTTP/2.0 200 "referrer" "agent" 192.0.2.1 "/index.php" - - 5120
func parseKinsta(line string, r *request) error {
	before, time, after, found := cutTime(line)
	target, rest, _ := cutQuoted(after)
	protocol, rest := cutWord(rest)
	statusWord, rest := cutWord(rest)
	status, isStatus := parseStatus(statusWord)
	if !found || !isStatus || !strings.HasPrefix(protocol, "HTTP/") {
		return errUnknownFormat
	}
	r.time, r.status, r.target = time, status, unescape(target)
	parseClientAndHost(before, r)
	r.referrer, rest, _ = cutQuoted(rest)
	r.userAgent, rest, found = cutQuoted(rest)
	if !found {
		return errTruncatedLine
	}
	const bytesIndex = 2 // after the quoted script
	_, rest, found = cutQuoted(rest)
	if words := strings.Fields(rest); found && len(words) > bytesIndex {
		r.bytes, _ = parseCount(words[bytesIndex])
	}
	return nil
}
