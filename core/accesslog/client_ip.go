package accesslog

import (
	"net/netip"
	"strings"

	"robotsmith/core/crawler/ipranges"
)

// ipStatus is the result of checking a client IP against a vendor's IP ranges.
type ipStatus uint8

const (
	ipUnchecked ipStatus = iota
	ipListed
	ipUnlisted
	ipUnknown // the log has no client IP, or only a proxy's
)

// verifyClientIP checks the client IP of r against list. It traverses X-Forwarded-For from the
// right, skipping only known proxies, because a client can forge the entries on the left.
func verifyClientIP(r *request, list *ipranges.List) ipStatus {
	address, known := parseIPAddress(r.clientIP)
	forwarded := r.forwardedFor
	for known && !list.Contains(address) && ipranges.IsProxy(address) {
		address, forwarded, known = cutLastIPAddress(forwarded)
	}
	switch {
	case !known:
		return ipUnknown
	case list.Contains(address):
		return ipListed
	}
	// The IP address may belong to an unrecognized proxy.
	if previousHop, _, found := cutLastIPAddress(forwarded); found && list.Contains(previousHop) {
		return ipUnknown
	}
	return ipUnlisted
}

func cutLastIPAddress(list string) (address netip.Addr, rest string, found bool) {
	start := strings.LastIndexByte(list, ',') + 1
	address, found = parseIPAddress(strings.Trim(list[start:], " +"))
	return address, list[:max(start-1, 0)], found
}
