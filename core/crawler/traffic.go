package crawler

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

// trafficData is assets/traffic.toml.
type trafficData struct {
	NotCrawlers  []string            `toml:"not_crawlers"`
	Proxies      []netip.Prefix      `toml:"proxies"`
	CacheDays    map[string]int      `toml:"cache_days"` // by operator
	Aliases      map[string][]string `toml:"aliases"`    // by token
	Referrers    map[string][]string `toml:"referrers"`  // by operator
	AddressLists []IPRangeSource     `toml:"address_list"`
}

// loadTraffic cannot fail in a build whose tests pass: they validate the embedded file.
var loadTraffic = sync.OnceValue(func() *trafficData {
	t := &trafficData{}
	if _, err := toml.Decode(assets.Traffic, t); err != nil {
		panic("assets/traffic.toml: " + err.Error())
	}
	return t
})

// IPRangeSource is the URL at which a vendor publishes the IP ranges of the crawlers in Tokens.
type IPRangeSource struct {
	URL    string   `toml:"url"`
	Tokens []string `toml:"tokens"`
}

// ListIPRangeSources returns all sources. The entries are shared: do not modify them.
func ListIPRangeSources() []IPRangeSource { return slices.Clone(loadTraffic().AddressLists) }

// FindIPRangeSource returns the source of the crawler's IP ranges, if its vendor publishes one.
func (c *Crawler) FindIPRangeSource() (IPRangeSource, bool) {
	for _, list := range loadTraffic().AddressLists {
		if slices.Contains(list.Tokens, c.Token) {
			return list, true
		}
	}
	return IPRangeSource{}, false
}

// FindReferrerOperator returns the operator whose product is at host, or "". host must be in lower
// case.
func FindReferrerOperator(host string) string {
	for operator, sites := range loadTraffic().Referrers {
		for _, site := range sites {
			subdomain, found := strings.CutSuffix(host, site)
			if found && (subdomain == "" || strings.HasSuffix(subdomain, ".")) {
				return operator
			}
			if strings.HasSuffix(site, ".") && strings.HasPrefix(host, site) {
				return operator
			}
		}
	}
	return ""
}

// HasReferrers reports whether the referrer hosts of operator are known.
func HasReferrers(operator string) bool { return len(loadTraffic().Referrers[operator]) > 0 }

// ProxyRanges returns the IP ranges of known CDNs. The slice is shared: do not modify it.
func ProxyRanges() []netip.Prefix { return loadTraffic().Proxies }

// CacheDays returns the number of days for which the crawler may cache robots.txt.
func (c *Crawler) CacheDays() int { return max(1, loadTraffic().CacheDays[c.Operator]) }
