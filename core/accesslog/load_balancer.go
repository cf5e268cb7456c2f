package accesslog

import "strings"

// parseLoadBalancer reads the log of an AWS load balancer. The Classic format omits the first field.
//
//	https 2027-01-03T10:15:32.1Z app/web/0a 192.0.2.1:51234 10.0.0.4:80 0.0 0.0 0.0 200 200 310 5120 "GET https://example.com:443/a HTTP/1.1" "agent"
func parseLoadBalancer(line string, r *request) error {
	const (
		timeIndex, clientIndex, statusIndex, bytesIndex = 0, 2, 7, 10
		wordCount                                       = 11
	)
	rest := line
	if isLetter(line[0]) {
		_, rest = cutWord(line)
	}
	var words [wordCount]string
	for i := range words {
		words[i], rest = cutWord(rest)
	}
	status, isStatus := parseStatus(words[statusIndex])
	if !isStatus || !strings.HasSuffix(words[timeIndex], "Z") || !strings.HasPrefix(rest, ` "`) || !isIPAddress(words[clientIndex]) {
		return errUnknownFormat
	}
	requestLine, rest, _ := cutQuoted(rest)
	agent, _, found := cutQuoted(rest)
	if !found {
		return errTruncatedLine
	}
	r.time, r.clientIP, r.status = words[timeIndex], words[clientIndex], status
	r.target, r.userAgent = extractTarget(requestLine), agent
	r.bytes, _ = parseCount(words[bytesIndex])
	return nil
}
