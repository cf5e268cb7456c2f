package accesslog

import (
	"net/netip"
	"regexp"
	"strings"
)

var (
	ipv4Pattern = regexp.MustCompile(`[0-9]{1,3}(\.[0-9]{1,3}){3}`)
	ipv6Pattern = regexp.MustCompile(`(?i)[0-9a-f]{4}((:|%3A)[0-9a-f]{0,4}){2,7}`)
)

// redactIPAddresses replaces each IP address in text, such as one in a query string. A report must
// not contain client IP addresses.
func redactIPAddresses(text string) string {
	redact := func(found string) string {
		if _, err := netip.ParseAddr(strings.ReplaceAll(strings.ToUpper(found), "%3A", ":")); err != nil {
			return found
		}
		return "(address)"
	}
	return ipv6Pattern.ReplaceAllStringFunc(ipv4Pattern.ReplaceAllStringFunc(text, redact), redact)
}
