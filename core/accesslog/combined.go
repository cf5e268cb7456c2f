package accesslog

import "strings"

// parseCombined reads the common or the combined format, with anything before
// the time or after the user agent:
//
//	example.com:443 192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "referrer" "agent"
func parseCombined(line string, r *request) error {
	before, time, after, found := cutTime(line)
	if !found {
		return errUnknownFormat
	}
	requestLine, rest, found := cutQuoted(after)
	if !found {
		return errUnknownFormat
	}
	statusWord, rest := cutWord(rest)
	status, isStatus := parseStatus(statusWord)
	if !isStatus {
		return errUnknownFormat
	}
	r.time, r.status, r.target = time, status, extractTarget(requestLine)
	parseClientAndHost(before, r)
	if word, _ := cutWord(after); r.host == "" && word[0] != '"' && isHostName(word) {
		r.host = word
	}
	size, _ := cutWord(rest)
	r.bytes, _ = parseCount(size)
	return parseQuotedHeaders(rest, r)
}

// parseQuotedHeaders parses the quoted referrer, the user agent and an optional third field from
// rest into r.
func parseQuotedHeaders(rest string, r *request) error {
	var quoted [3]string
	count := 0
	for count < len(quoted) && rest != "" {
		text, after, found := cutQuoted(rest)
		if !found {
			break
		}
		// Text directly after the closing quote means that the next line overwrote the end of this
		// one.
		if after != "" && (isLetter(after[0]) || isDigit(after[0])) {
			return errTruncatedLine
		}
		quoted[count], rest = text, after
		count++
	}
	if count < 2 && strings.Contains(rest, `"`) {
		return errTruncatedLine
	}
	first, second, third := quoted[0], quoted[1], quoted[2]
	switch {
	case !isReferrerValue(second):
		r.referrer, r.userAgent = first, second
	case isUserAgentValue(first):
		r.userAgent, r.referrer = first, second
	case isUserAgentValue(third):
		r.referrer, r.userAgent = second, third
		if isHostName(first) {
			r.host = first
		}
	default:
		r.referrer, r.userAgent = first, second
	}
	if isIPAddressList(third) {
		r.forwardedFor = third
	}
	return nil
}

// parseClientAndHost parses the fields before the timestamp: an optional syslog prefix, an optional
// host, the client IP, and the ident and user fields, which are usually "-".
func parseClientAndHost(before string, r *request) {
	first, rest := cutWord(before)
	if rest == " - - " && first[0] != '"' {
		r.clientIP = first
		return
	}
	if end := strings.LastIndex(before, ": "); end > 0 && before[end-1] != ':' {
		before = before[end+1:]
	}
	previous := ""
	for word, rest := cutWord(before); word != ""; word, rest = cutWord(rest) {
		word = strings.Trim(word, `"`)
		next, _ := cutWord(rest)
		if isIPAddress(word) && !isIPAddress(next) {
			r.clientIP = word
			if isHostName(next) { // some providers log the host in the ident field
				previous = next
			}
			break
		}
		if next == "-" && isHostName(word) { // the client is logged by host name
			break
		}
		previous = strings.Trim(word, `["]`)
	}
	if isHostName(previous) || strings.Count(previous, ":") == 1 && isIPAddress(previous) {
		r.host = previous
	}
}
