package robots

// ListSitemapLines returns the lines that list a sitemap.
func (f *File) ListSitemapLines() []int {
	var lines []int
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, RFC) == Sitemap {
			lines = append(lines, n)
		}
	}
	return lines
}

// InferSitemapHost returns the most frequent host of the Sitemap lines, the first in a tie, or "".
// It is the default site host when the user has given none.
func (f *File) InferSitemapHost() string {
	var hosts []string
	counts := map[string]int{}
	for _, n := range f.ListSitemapLines() {
		u, err := ParseURL(f.Value(n, RFC))
		if err == nil && u.Host != "" {
			hosts = append(hosts, u.Host)
			counts[u.Host]++
		}
	}
	mostFrequent := ""
	for _, host := range hosts {
		if counts[host] > counts[mostFrequent] {
			mostFrequent = host
		}
	}
	return mostFrequent
}
