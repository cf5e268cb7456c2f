package httpclient

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// reservedPrefixes lists the non-public IP ranges that netip.Addr has no predicate for.
var reservedPrefixes = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // this network
	netip.MustParsePrefix("100.64.0.0/10"),  // carriers and VPNs
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),    // reserved
	netip.MustParsePrefix("::/96"),          // IPv4-compatible
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("2001::/32"),      // Teredo
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

// These IPv6 ranges embed an IPv4 address.
var (
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func isPrivate(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	switch octets := addr.As16(); {
	case nat64.Contains(addr):
		addr = netip.AddrFrom4([4]byte(octets[12:]))
	case sixToFour.Contains(addr):
		addr = netip.AddrFrom4([4]byte(octets[2:6]))
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(reservedPrefixes, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// privateNamePattern matches a host name with no dot, the suffixes reserved for private use, and
// forms such as 0x7f.1 that a proxy may parse as an IP address.
var privateNamePattern = regexp.MustCompile(`^[^.]*$|\.(localhost|local|localdomain|internal|lan|home\.arpa|\d+|0x[0-9a-f]*)$`)

// IsPrivateName reports whether host is private, without a DNS lookup.
func IsPrivateName(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return isPrivate(addr)
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil { // as net/http will send it
		if addr, err := netip.ParseAddr(ascii); err == nil {
			return isPrivate(addr)
		}
		host = ascii
	}
	return privateNamePattern.MatchString(strings.TrimSuffix(strings.ToLower(host), "."))
}
