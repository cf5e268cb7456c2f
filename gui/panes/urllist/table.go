package urllist

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
	"robotsmith/gui/session"
)

// viewOptions holds the filter and sort order of the table. Crawlers and rules are stored by name,
// since columns and lines move when the text is edited.
type viewOptions struct {
	filter       filter
	search       string
	scope        *urlcheck.Scope // nil for the whole site
	rule         robots.Rule     // shows only the URLs that this rule decides; zero for all
	order        urlcheck.Order
	orderBy      string // a token, for urlcheck.ByDecision
	reverse      bool
	everyCrawler bool // one column per crawler, even for those with identical rules
}

type filter struct {
	kind  urlcheck.Filter
	token string // for urlcheck.FilterBlockedForCrawler
	name  string // such as "All URLs"
	count int
}

func (f filter) equals(other filter) bool { return f.kind == other.kind && f.token == other.token }

func (f filter) formatLabel() string { return f.name + " (" + textformat.FormatNumber(f.count) + ")" }

// hasLabel ignores the count, which may have changed since the label was shown.
func (f filter) hasLabel(label string) bool { return strings.HasPrefix(label, f.name+" (") }

// A baseline is the file that "changed" is measured against: the same as in the
// Changes pane.
type baseline struct {
	file       *robots.File
	filterName string
	phrase     string // follows "3 changed"
}

func newBaseline(snap *session.Snapshot) baseline {
	if !snap.HasCustomBaseline() {
		return baseline{file: snap.Original, filterName: "Changed since opened", phrase: "since the file was opened"}
	}
	phrase := "against " + snap.FormatBaselineName()
	return baseline{file: snap.BuildStoredBaseline().GetEffectiveFile(), filterName: "Changed against other file", phrase: phrase}
}

// A request is all that a worker needs to build a table.
type request struct {
	list     *urllist.List
	file     *robots.File
	baseline baseline
	crawlers []*crawler.Crawler
	options  viewOptions
	previous *table // the previous table, whose decisions may be reused; may be nil
}

// A table is one immutable state of the Many URLs pane.
type table struct {
	results           *urlcheck.Results
	changes           *urlcheck.Changes // from the baseline
	baseline          baseline
	requestedCrawlers []string    // the request's crawlers
	options           viewOptions // the request's options, without the stale ones

	rows    []int
	columns []crawlerColumn
	filters []filter
	rules   []urlcheck.RuleCount // sorted by descending URL count
}

// A crawlerColumn shows one crawler, or several that follow the same rules.
type crawlerColumn struct {
	crawlerIndexes []int // column indexes in results
	primary        int   // the crawler that names the column
}

// build returns nil if ctx is cancelled.
func (r request) build(ctx context.Context, progress fileio.Progress) *table {
	t := &table{requestedCrawlers: crawler.ListTokens(r.crawlers), options: r.options, baseline: r.baseline}
	var known []*urlcheck.Results
	if r.previous != nil && slices.Equal(r.previous.requestedCrawlers, t.requestedCrawlers) {
		known = []*urlcheck.Results{r.previous.changes.Before, r.previous.results}
	}
	decide := func(file *robots.File) *urlcheck.Results {
		if i := slices.IndexFunc(known, func(k *urlcheck.Results) bool { return k.File == file }); i >= 0 {
			return known[i]
		}
		results, err := urlcheck.Evaluate(ctx, r.list, file, urlcheck.Options{Crawlers: r.crawlers, Progress: progress})
		if err == nil {
			known = append(known, results)
		}
		return results
	}
	before := decide(r.baseline.file)
	t.results = decide(r.file)
	if ctx.Err() != nil {
		return nil
	}
	t.changes = t.results.FindChanges(before)
	t.groupColumns()
	t.moveGooglebotFirst()
	t.rules = t.results.ListRuleCounts()
	slices.SortStableFunc(t.rules, urlcheck.CompareByWeight)
	t.dropStaleOptions()
	t.listFilters()
	c := t.options
	rows, err := t.results.SelectRows(ctx, urlcheck.View{
		Filter: c.filter.kind, FilterColumn: t.findColumn(c.filter.token), Search: c.search, RuleLine: c.rule.Line, Scope: c.scope,
		Order: c.order, OrderColumn: t.findColumn(c.orderBy), Reverse: c.reverse,
	}, t.changes)
	if err != nil {
		return nil
	}
	t.rows = rows
	return t
}

func (t *table) groupColumns() {
	if t.options.everyCrawler {
		for column := range t.results.Crawlers {
			t.columns = append(t.columns, crawlerColumn{crawlerIndexes: []int{column}, primary: column})
		}
		return
	}
	for _, members := range t.results.GroupEquivalentColumns(t.changes) {
		// A column is named after the filtered crawler, or else after a search engine in it.
		at := slices.Index(members, t.findColumn(t.options.filter.token))
		if at < 0 {
			at = slices.IndexFunc(members, func(m int) bool { return t.results.Crawlers[m].IsMainSearchEngine() })
		}
		t.columns = append(t.columns, crawlerColumn{crawlerIndexes: members, primary: members[max(at, 0)]})
	}
}

// moveGooglebotFirst puts Googlebot's column beside the weights, which usually come from Google.
func (t *table) moveGooglebotFirst() {
	google := t.findColumn(googleToken)
	at := slices.IndexFunc(t.columns, func(c crawlerColumn) bool { return slices.Contains(c.crawlerIndexes, google) })
	if at > 0 && t.results.List.Measure.IsSet() {
		t.columns = slices.Concat(t.columns[at:at+1], t.columns[:at], t.columns[at+1:])
	}
}

const googleToken = "Googlebot"

func (t *table) findColumn(token string) int {
	return slices.IndexFunc(t.results.Crawlers, func(c *crawler.Crawler) bool { return c.Token == token })
}

func (t *table) getToken(c crawlerColumn) string { return t.results.Crawlers[c.primary].Token }

func (t *table) listTokens(c crawlerColumn) []string {
	tokens := make([]string, len(c.crawlerIndexes))
	for i, member := range c.crawlerIndexes {
		tokens[i] = t.results.Crawlers[member].Token
	}
	return tokens
}

// formatColumnName is "GPTBot", or "GPTBot +5".
func (t *table) formatColumnName(c crawlerColumn) string {
	name := sanitize.FormatExcerpt(t.getToken(c), 30)
	if len(c.crawlerIndexes) > 1 {
		name += " +" + strconv.Itoa(len(c.crawlerIndexes)-1)
	}
	return name
}

// dropStaleOptions clears the options whose crawler or rule no longer exists, and updates the line
// of a moved rule.
func (t *table) dropStaleOptions() {
	c := &t.options
	if c.filter.kind == urlcheck.FilterBlockedForCrawler && t.findColumn(c.filter.token) < 0 {
		c.filter = filter{}
	}
	if c.order == urlcheck.ByDecision && t.findColumn(c.orderBy) < 0 {
		c.order, c.reverse = urlcheck.FailuresFirst, false
	}
	previous := c.rule
	distance := func(r robots.Rule) int { return max(r.Line-previous.Line, previous.Line-r.Line) }
	c.rule = robots.Rule{}
	for _, r := range t.rules {
		if r.Allow == previous.Allow && r.Pattern == previous.Pattern && (c.rule.Line == 0 || distance(r.Rule) < distance(c.rule)) {
			c.rule = r.Rule
		}
	}
}

func (t *table) listFilters() {
	r := t.results
	add := func(kind urlcheck.Filter, token, name string, count int, offered bool) {
		if offered || t.options.filter.kind == kind {
			t.filters = append(t.filters, filter{kind: kind, token: token, name: name, count: count})
		}
	}
	add(urlcheck.FilterAll, "", "All URLs", r.List.Len(), true)
	add(urlcheck.FilterFailed, "", "Failed", r.Failed, r.List.HasExpectations())
	add(urlcheck.FilterSearchBlocked, "", "Blocked from search", r.SearchBlocked, r.List.IsSitemap)
	add(urlcheck.FilterBlocked, "", "Blocked for any", r.Blocked, true)
	add(urlcheck.FilterAllowed, "", "Allowed for all", r.List.Len()-r.Blocked, true)
	add(urlcheck.FilterChanged, "", t.baseline.filterName, t.changes.Count, true)
	add(urlcheck.FilterOtherHost, "", "On another host", r.List.OtherHosts, r.List.OtherHosts > 0)
	for _, c := range t.columns {
		add(urlcheck.FilterBlockedForCrawler, t.getToken(c), "Blocked: "+t.formatColumnName(c), r.Totals[c.primary].Blocked, len(t.columns) > 1)
	}
}
