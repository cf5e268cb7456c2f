package urllist

import "strings"

// maxCountedHosts bounds the memory used for a list with many hosts.
const maxCountedHosts = 1000

// WithHost returns a shallow copy of l whose Host is host instead of the most frequent one. It
// returns l if host is "" or unchanged.
func (l *List) WithHost(host string) *List {
	if host == "" || host == l.Host {
		return l
	}
	copied := *l
	copied.Host = host
	copied.OtherHosts = l.hosts.total - l.countRowsOnHost(host)
	return &copied
}

// IsOnOtherHost reports whether the URL of row has a host other than l.Host. A robots.txt applies
// to one host, so its decision may not apply to that row.
func (l *List) IsOnOtherHost(row int) bool { return l.OtherHosts > 0 && l.IsOtherHost(l.URL(row).Host) }

// IsOtherHost reports whether host is set and differs from l.Host.
func (l *List) IsOtherHost(host string) bool { return host != "" && host != l.Host }

func (l *List) countRowsOnHost(host string) int {
	if count := l.hosts.byHost[host]; count != nil {
		return *count
	}
	if len(l.hosts.byHost) < maxCountedHosts {
		return 0
	}
	count := 0
	for row := range l.count {
		if l.URL(row).Host == host {
			count++
		}
	}
	return count
}

// hostCounts counts the rows that name a host.
type hostCounts struct {
	total  int
	byHost map[string]*int // the first maxCountedHosts hosts

	// Cache of the last lookup, because consecutive rows usually have the same host.
	lastHost  string
	lastCount *int
}

func (h *hostCounts) add(host string) {
	if host != h.lastHost {
		h.lastHost = strings.Clone(host)
		h.lastCount = h.getCounter(h.lastHost)
	}
	h.total++
	*h.lastCount++
}

// remove reverses add. It ignores an empty host, which is never counted.
func (h *hostCounts) remove(host string) {
	if host != "" {
		h.total--
		*h.getCounter(host)--
	}
}

func (h *hostCounts) getCounter(host string) *int {
	if count := h.byHost[host]; count != nil {
		return count
	}
	if h.byHost == nil {
		h.byHost = map[string]*int{}
	}
	count := new(int)
	if len(h.byHost) < maxCountedHosts {
		h.byHost[host] = count
	}
	return count
}

// findMostFrequent returns the host with the most rows. Ties are broken by name.
func (h *hostCounts) findMostFrequent() string {
	mostFrequent, maxCount := "", 0
	for host, count := range h.byHost {
		if *count > maxCount || *count == maxCount && host < mostFrequent {
			mostFrequent, maxCount = host, *count
		}
	}
	return mostFrequent
}
