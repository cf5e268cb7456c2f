package accesslog

import (
	"encoding/hex"
	"net/netip"
	"strings"

	"robotsmith/core/fileio"
)

// This file contains the field parsers that several formats share.

// cutWord returns the first run of s that has no space or tab, and what follows it.
func cutWord(s string) (word, rest string) {
	start := 0
	for start < len(s) && (s[start] == ' ' || s[start] == '\t') {
		start++
	}
	end := start
	for end < len(s) && s[end] != ' ' && s[end] != '\t' {
		end++
	}
	return s[start:end], s[end:]
}

// cutTime splits line around its bracketed timestamp. It skips earlier brackets, such as those
// around a process ID or an IPv6 address.
func cutTime(line string) (before, time, after string, found bool) {
	const minTimeLength = len("1/Jan/2006:15:04:05")
	for from := 0; ; {
		open := strings.IndexByte(line[from:], '[')
		if open < 0 {
			return "", "", "", false
		}
		from += open + 1
		length := strings.IndexByte(line[from:], ']')
		if length < 0 {
			return "", "", "", false
		}
		time = line[from : from+length]
		if length >= minTimeLength && isDigit(time[0]) && (time[2] == '/' || time[1] == '/' || time[4] == '-') {
			return line[:from-1], time, line[from+length+1:], true
		}
		from += length
	}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// parseCount parses a non-negative decimal integer. "-" is parsed as 0.
func parseCount(s string) (n int64, ok bool) {
	const maxDigits = 15
	if s == "" || len(s) > maxDigits {
		return 0, false
	}
	for i := range len(s) {
		if !isDigit(s[i]) {
			return 0, s == "-"
		}
		n = n*10 + int64(s[i]-'0')
	}
	return n, true
}

// parseStatus parses an HTTP status code. It returns 0 for "-", "-1" or zeros, which servers log
// when they sent no response.
func parseStatus(s string) (status int, ok bool) {
	n, ok := parseCount(s)
	if ok && (n == 0 || len(s) == 3) {
		return int(n), true
	}
	return 0, s == "-1"
}

// parseIPAddress parses an IP address with an optional port.
func parseIPAddress(s string) (netip.Addr, bool) {
	if s == "" || !isDigit(s[0]) && !strings.Contains(s, ":") {
		return netip.Addr{}, false
	}
	address, err := netip.ParseAddr(s)
	if err != nil {
		// Load balancers append the port to an IPv6 address without brackets.
		host, _, _ := strings.CutLast(s, ":")
		address, err = netip.ParseAddr(strings.Trim(host, "[]"))
	}
	return address.Unmap().WithZone(""), err == nil
}

func isIPAddress(s string) bool {
	_, ok := parseIPAddress(s)
	return ok
}

// isIPAddressList reports whether s could be an X-Forwarded-For header.
func isIPAddressList(s string) bool { return isIPAddress(s[strings.LastIndexAny(s, ", ")+1:]) }

// isHostName reports whether s is "localhost" or a dotted host name, with an optional port.
func isHostName(s string) bool {
	name, port, hasPort := strings.Cut(s, ":")
	if _, isNumber := parseCount(port); hasPort && !isNumber {
		return false
	}
	name = strings.TrimSuffix(name, ".")
	if domain, tld, _ := strings.CutLast(name, "."); domain == "" || tld == "" || !isLetter(tld[0]) {
		return name == "localhost"
	}
	for i := range len(name) {
		if c := name[i]; !isLetter(c) && !isDigit(c) && c != '.' && c != '-' && c != '_' {
			return false
		}
	}
	return true
}

// isUserAgentValue distinguishes a User-Agent value from other logged header values.
func isUserAgentValue(s string) bool {
	kind, _, hasSlash := strings.Cut(s, "/")
	switch kind {
	case "", "text", "application", "image", "multipart": // a path, or a media type
		return false
	}
	return isLetter(s[0]) && !strings.HasSuffix(kind, ":") && (hasSlash || strings.Contains(s, " ("))
}

func isReferrerValue(s string) bool { return s == "-" || s == "" || fileio.HasHTTPScheme(s) }

// joinQuery appends a separately logged query to path, unless path has one.
func joinQuery(path, query string) string {
	query = strings.TrimPrefix(query, "?")
	if query == "" || query == "-" || strings.Contains(path, "?") {
		return path
	}
	return path + "?" + query
}

// cutQuoted returns the first quoted text of s, still escaped, and what follows it.
func cutQuoted(s string) (quoted, rest string, found bool) {
	start := len(` "`) // fast path that avoids a search
	if len(s) < start || s[0] != ' ' || s[1] != '"' {
		start = strings.IndexByte(s, '"') + 1
	}
	if start == 0 {
		return "", s, false
	}
	for end := start; ; end++ {
		next := strings.IndexByte(s[end:], '"')
		if next < 0 {
			return "", s, false
		}
		end += next
		backslashes := 0
		for s[end-1-backslashes] == '\\' { // the opening quote ends the run
			backslashes++
		}
		if backslashes%2 == 0 { // an odd number escapes the quote
			return s[start:end], s[end+1:], true
		}
	}
}

// extractTarget returns the unescaped request target of a line such as "GET /path HTTP/1.1".
func extractTarget(requestLine string) string {
	_, target, _ := strings.Cut(requestLine, " ")
	if before, protocol, _ := strings.CutLast(target, " "); strings.HasPrefix(protocol, "HTTP/") {
		target = before
	}
	return unescape(target)
}

// unescape decodes the backslash escapes that servers write for a backslash, a quote and a byte
// (\xHH).
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var raw []byte
	for s != "" {
		octet, length := s[0], 1
		if strings.HasPrefix(s, `\\`) || strings.HasPrefix(s, `\"`) {
			octet, length = s[1], 2
		} else if strings.HasPrefix(s, `\x`) && len(s) >= 4 {
			if decoded, err := hex.DecodeString(s[2:4]); err == nil {
				octet, length = decoded[0], 4
			}
		}
		raw = append(raw, octet)
		s = s[length:]
	}
	return string(raw)
}
