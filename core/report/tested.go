package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
)

// Table is each crawler's access to one list of URLs.
type Table struct {
	Title    string   `json:"title"`
	URLCount int      `json:"urls"`
	Notes    []string `json:"remarks"`
	Crawlers []Total  `json:"crawlers"`
	Rows     []Row    `json:"rows"` // at most maxRows; see selectRows

	results *urlcheck.Results
	changed *urlcheck.Changes // nil without a baseline
}

// Total is one crawler's column, counted over the whole list.
type Total struct {
	Crawler string `json:"crawler"`
	Purpose string `json:"purpose"`
	Allowed int    `json:"allowed"`
	Blocked int    `json:"blocked"`
	// NoPreference counts the URLs of a preference token that the file does not state.
	NoPreference int    `json:"no_preference,omitzero"`
	Note         string `json:"note,omitempty"` // qualifies "blocked" for this crawler
}

// Row is the decisions on one URL.
type Row struct {
	URL   string   `json:"url"`
	Cells []Cell   `json:"decisions"` // in the order of the table's Crawlers
	Rules []string `json:"blocking_rules"`
	Notes []string `json:"notes"`
}

// Cell is one crawler's decision on one URL.
type Cell struct {
	Crawler  string `json:"crawler"`
	Decision string `json:"decision"` // "allow", "disallow", or "" if not evaluated
	Line     int    `json:"line,omitzero"`
	Changed  bool   `json:"changed,omitzero"`
	Note     string `json:"note,omitempty"` // qualifies the decision, such as "no preference"

	status crawler.AccessStatus
}

var statusStyles = map[crawler.AccessStatus]struct{ symbol, class string }{
	crawler.StatusAllowed:        {symbol: "✓", class: "allow"},
	crawler.StatusGranted:        {symbol: "✓", class: "allow"},
	crawler.StatusBlocked:        {symbol: "✕", class: "disallow"},
	crawler.StatusDenied:         {symbol: "✕", class: "disallow"},
	crawler.StatusBlockRequested: {symbol: "◐", class: "asked"},
	crawler.StatusNoPreference:   {symbol: "–", class: "unstated"},
}

// Symbol returns a character that shows the status without color, or "" if the cell was not
// evaluated.
func (c Cell) Symbol() string {
	if c.Decision == "" {
		return ""
	}
	return statusStyles[c.status].symbol
}

// Class returns the cell's CSS class.
func (c Cell) Class() string { return statusStyles[c.status].class }

// DescribeExceptions returns a sentence for each status other than allowed, such as "Blocked:
// GPTBot, CCBot."
func (r Row) DescribeExceptions() []string {
	names := map[crawler.AccessStatus][]string{}
	for _, c := range r.Cells {
		if c.Decision != "" && c.status != crawler.StatusAllowed {
			names[c.status] = append(names[c.status], c.Crawler)
		}
	}
	var sentences []string
	for _, status := range slices.Sorted(maps.Keys(names)) {
		sentences = append(sentences, explain.FormatStatus(status)+": "+strings.Join(names[status], ", ")+".")
	}
	return sentences
}

const (
	maxRows    = 50
	maxColumns = 20
	maxSamples = 8
)

func (d *Document) addTables(ctx context.Context, r Options) error {
	lists := r.Lists
	if len(lists) == 0 {
		var paths []string
		for _, u := range generateSampleURLs(r.Draft) {
			paths = append(paths, u.Path)
		}
		sample, err := urllist.NewList("The home page, and examples made from the draft's rules", paths...)
		if err != nil {
			return err
		}
		lists = []*urllist.List{sample}
	}
	for _, list := range lists {
		t := Table{Title: sanitize.FormatExcerpt(list.Name, explain.MaxQuoteLength), URLCount: list.Len(), Notes: []string{}}
		options := urlcheck.Options{Crawlers: r.Crawlers}
		results, err := urlcheck.Evaluate(ctx, list.WithHost(r.resolveSite()), r.Draft, options)
		if err != nil {
			return err
		}
		t.results = results
		if r.Baseline != nil {
			before, err := urlcheck.Evaluate(ctx, results.List, r.getEffectiveBaseline(), options)
			if err != nil {
				return err
			}
			t.changed = t.results.FindChanges(before)
		}
		t.fill()
		d.addOmission(t.URLCount-len(t.Rows), "tested URL", "counted in the totals, and not listed")
		d.addOmission(len(t.results.Crawlers)-len(t.Crawlers), "crawler", "tested, and given no column")
		d.Tested = append(d.Tested, t)
	}
	return nil
}

// generateSampleURLs returns the home page, and a URL for each of the first few rules.
func generateSampleURLs(f *robots.File) []robots.URL {
	samples, tried := []robots.URL{robots.HomeURL}, 0
	for n := 1; n <= f.LineCount() && len(samples) < maxSamples && tried < 1000; n++ {
		if pattern := f.Value(n, robots.RFC); f.Kind(n, robots.RFC).IsRule() && len(pattern) <= explain.MaxQuoteLength {
			tried++
			if u, ok := robots.FindExampleURL(pattern, robots.RFC); ok && !slices.Contains(samples, u) {
				samples = append(samples, u)
			}
		}
	}
	return samples
}

func (t *Table) fill() {
	r := t.results
	for column, c := range r.Crawlers[:min(len(r.Crawlers), maxColumns)] {
		t.Crawlers = append(t.Crawlers, Total{
			Crawler:      explain.FormatName(c),
			Purpose:      c.FormatPurposeLabel(),
			Allowed:      r.Totals[column].Allowed,
			Blocked:      r.Totals[column].Blocked,
			NoPreference: r.Totals[column].NoPreference,
			Note:         explain.FormatStatusNote(c, r.ClassifyDecision(column, false)),
		})
	}
	if t.URLCount > maxRows {
		t.Notes = append(t.Notes, "Only "+textformat.FormatNumber(maxRows)+" are shown, the most telling first; the totals count them all.")
	}
	if m := r.List.Measure; m.IsSet() {
		t.Notes = append(t.Notes, "The list has "+m.FormatAmount(r.List.TotalWeight)+", and its heaviest URLs come first.")
	}
	addCountNote := func(count int, text string) {
		if count > 0 {
			t.Notes = append(t.Notes, text+": "+textformat.FormatNumber(count)+".")
		}
	}
	addCountNote(r.Failed, "URLs whose expected decision does not hold")
	addCountNote(r.SearchBlocked, "URLs in this sitemap that a main search engine may not fetch")
	if t.changed != nil {
		addCountNote(t.changed.Count, "URLs whose access changes for these crawlers")
	}
	for _, w := range r.List.ListWarnings() {
		t.Notes = append(t.Notes, sanitize.FormatExcerpt(w.Title, explain.MaxLineLength)+".") // the details may hold local paths
	}
	describeDecision := explain.NewDecisionDescriber(r.File)
	for _, row := range t.selectRows() {
		t.Rows = append(t.Rows, t.buildRow(row, describeDecision))
	}
}

func (t *Table) buildRow(rowIndex int, describeDecision func(robots.Decision) explain.DecisionDescription) Row {
	r := t.results
	row := Row{URL: sanitize.FormatExcerpt(r.List.Text(rowIndex), explain.MaxLineLength), Rules: []string{}, Notes: append([]string{}, r.ListNotes(rowIndex, t.changed)...)}
	if m := r.List.Measure; m.IsSet() {
		row.Notes = slices.Insert(row.Notes, 0, m.FormatAmount(r.List.Weight(rowIndex)))
	}
	for column, total := range t.Crawlers {
		if !r.IsEvaluated(rowIndex, column) {
			row.Cells = append(row.Cells, Cell{Crawler: total.Crawler})
			continue
		}
		detail, status := describeDecision(r.GetDecision(rowIndex, column)), r.GetStatus(rowIndex, column)
		row.Cells = append(row.Cells, Cell{
			Crawler:  total.Crawler,
			Decision: detail.Keyword(),
			Line:     detail.Line,
			Changed:  t.changed != nil && t.changed.IsCellChanged(rowIndex, column),
			Note:     explain.FormatStatusNote(r.Crawlers[column], status),
			status:   status,
		})
		if !detail.Allowed && !slices.Contains(row.Rules, detail.Reason()) {
			row.Rules = append(row.Rules, detail.Reason())
		}
	}
	return row
}

// selectRows selects at most maxRows rows: failures, then changes, then one URL for each deciding
// rule, then the first of the rest.
func (t *Table) selectRows() []int {
	r := t.results
	shownLine := make([]bool, r.File.LineCount()+1)
	hasNewRule := func(row int) (found bool) {
		for _, column := range r.Columns(row) {
			line := r.GetDecision(row, column).Line
			found = found || !shownLine[line]
			shownLine[line] = true
		}
		return found
	}
	getRowIndex := func(i int) int {
		if r.List.Measure.IsSet() {
			return int(r.List.RowsByWeight()[i])
		}
		return i
	}
	var rows []int
	for _, matches := range []func(row int) bool{r.HasFailed, r.IsSearchBlocked, t.changed.IsRowChanged, hasNewRule} {
		// A quota per category leaves rows for the later categories.
		quota := len(rows) + maxRows/3
		for i := 0; i < t.URLCount && len(rows) < min(quota, maxRows); i++ {
			if row := getRowIndex(i); matches(row) && !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	for i := 0; i < t.URLCount && len(rows) < maxRows; i++ {
		if row := getRowIndex(i); !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	if r.List.Measure.IsSet() {
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(r.List.Weight(b), r.List.Weight(a)) })
	} else if t.URLCount <= maxRows {
		slices.Sort(rows)
	}
	return rows
}
