// Package ipranges parses, fetches and stores the IP ranges that vendors publish for their
// crawlers.
package ipranges

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"html"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/sanitize"
)

// List is a vendor's IP ranges as of Date. It is immutable.
type List struct {
	Date     time.Time
	prefixes []netip.Prefix // sorted and disjoint
}

// ListsByToken maps crawler tokens to the available lists.
type ListsByToken map[string]*List

// Set assigns list to c, and to the crawlers that share its IPRangeSource.
func (b ListsByToken) Set(c *crawler.Crawler, list *List) {
	b[c.Token] = list
	source, _ := c.FindIPRangeSource()
	for _, token := range source.Tokens {
		b[token] = list
	}
}

func newList(prefixes []netip.Prefix, date time.Time) *List {
	slices.SortFunc(prefixes, func(a, b netip.Prefix) int { return cmp.Or(a.Addr().Compare(b.Addr()), a.Bits()-b.Bits()) })
	list := &List{Date: date.UTC()}
	for _, prefix := range prefixes {
		if !list.Contains(prefix.Addr()) {
			list.prefixes = append(list.prefixes, prefix)
		}
	}
	return list
}

// Contains reports whether address is in one of the ranges.
func (l *List) Contains(address netip.Addr) bool {
	after := sort.Search(len(l.prefixes), func(i int) bool { return address.Less(l.prefixes[i].Addr()) })
	return after > 0 && l.prefixes[after-1].Contains(address)
}

// FormatDate returns Date as YYYY-MM-DD.
func (l *List) FormatDate() string { return l.Date.Format(time.DateOnly) }

// IsProxy reports whether address is not a client's public IP address: it is private, or belongs to
// a known CDN.
func IsProxy(address netip.Addr) bool {
	if address.IsPrivate() || !address.IsGlobalUnicast() {
		return true
	}
	return slices.ContainsFunc(crawler.ProxyRanges(), func(p netip.Prefix) bool { return p.Contains(address) })
}

var errNotAList = errors.New("the text is not a list of IP addresses: give the vendor's JSON, or one address or range on each line")

var (
	jsonStringPattern = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`)
	commentPattern    = regexp.MustCompile(`#[^\r\n]*`)
	rangePattern      = regexp.MustCompile(`^[0-9A-Fa-f:.]+/[0-9]+$`)
)

// Parse parses a vendor's JSON, an HTML page that contains such JSON, or one range per line.
func Parse(text string, date time.Time) (*List, error) {
	text = fileio.TrimInvisible(text)
	var entries []string
	switch {
	case jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)):
		entries = extractRanges(text)
	case strings.HasPrefix(text, "<"):
		_, embedded, _ := strings.Cut(html.UnescapeString(text), `"prefixes"`)
		if embedded, _, isClosed := strings.Cut(embedded, "]"); isClosed {
			entries = extractRanges(embedded)
		}
	default:
		entries = strings.FieldsFunc(commentPattern.ReplaceAllString(text, ""), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	}
	var prefixes []netip.Prefix
	for _, entry := range entries {
		prefix, err := parsePrefix(entry)
		if err != nil {
			return nil, fmt.Errorf("%w (see “%s”)", errNotAList, sanitize.FormatExcerpt(entry, 40))
		}
		prefixes = append(prefixes, prefix)
	}
	if len(prefixes) == 0 {
		return nil, errNotAList
	}
	return newList(prefixes, date), nil
}

// extractRanges returns the JSON strings that are IP ranges, under any key, since vendors' keys
// differ. It includes malformed ranges, so that Parse rejects them.
func extractRanges(text string) []string {
	var found []string
	for _, match := range jsonStringPattern.FindAllStringSubmatch(text, -1) {
		entry := strings.ReplaceAll(match[1], `\`, "")
		if _, err := parsePrefix(entry); err == nil || rangePattern.MatchString(entry) {
			found = append(found, entry)
		}
	}
	return found
}

func parsePrefix(s string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(s); err == nil {
		return address.Prefix(address.BitLen())
	}
	prefix, err := netip.ParsePrefix(s)
	return prefix.Masked(), err
}

// ReadFile reads a list from path. Its date is creationTime, or else the file's modification time.
func ReadFile(path string) (*List, error) {
	content, err := fileio.Read(path)
	if err != nil {
		return nil, err
	}
	text := fileio.TrimInvisible(content.Text) // also removes a byte-order mark
	creationDate, _, _ := strings.Cut(gjson.Get(text, "creationTime").Str, "T")
	date, err := time.Parse(time.DateOnly, creationDate)
	if err != nil {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		date = info.ModTime()
	}
	list, err := Parse(text, date)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", path, err)
	}
	return list, nil
}
