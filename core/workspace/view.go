package workspace

import (
	"cmp"
	"slices"
	"strings"
)

// A Filter selects rows.
type Filter struct {
	Label   string
	Matches func(Row) bool
}

// Filters lists the filters. The first selects every row.
var Filters = []Filter{
	{Label: "All sites", Matches: func(Row) bool { return true }},
	{Label: "With problems", Matches: func(r Row) bool { return r.Severity() >= SeverityWarning }},
	{Label: "Access changed", Matches: Row.HasUnseenChange},
	{Label: "Draft not live", Matches: func(r Row) bool { return r.PublishStatus == LiveDifferent }},
	{Label: "Differs from policy", Matches: func(r Row) bool { return r.Compliance == NonCompliant }},
	{Label: "Lacks crawlers", Matches: func(r Row) bool { return len(r.MissingBlocks) > 0 }},
	{Label: "Unreachable", Matches: func(r Row) bool { return r.PublishStatus == LiveUnreachable }},
}

// A Comparator orders two rows, with the one that most needs attention first.
type Comparator func(a, b *Row) int

// CompareBySeverity orders by descending severity, then by descending problem count.
func CompareBySeverity(a, b *Row) int {
	return cmp.Or(cmp.Compare(b.Severity(), a.Severity()), cmp.Compare(len(b.Problems), len(a.Problems)))
}

// CompareBySite orders by host.
func CompareBySite(a, b *Row) int { return cmp.Compare(a.Name, b.Name) }

// CompareByClient orders by the client's name.
func CompareByClient(a, b *Row) int { return compareFolded(a.Client, b.Client) }

// CompareByFindings puts most errors first, then most warnings.
func CompareByFindings(a, b *Row) int {
	return cmp.Or(cmp.Compare(b.ErrorCount, a.ErrorCount), cmp.Compare(b.WarningCount, a.WarningCount))
}

// CompareByCompliance puts first the drafts that lack most.
func CompareByCompliance(a, b *Row) int {
	return cmp.Or(cmp.Compare(len(b.MissingBlocks), len(a.MissingBlocks)), cmp.Compare(a.Compliance, b.Compliance))
}

// CompareByPublishStatus puts last the drafts that are live.
func CompareByPublishStatus(a, b *Row) int {
	order := []PublishStatus{LiveUnreachable, LiveDifferent, LiveUnknown, LiveSame}
	return cmp.Compare(slices.Index(order, a.PublishStatus), slices.Index(order, b.PublishStatus))
}

// CompareByCheckTime puts the oldest check first.
func CompareByCheckTime(a, b *Row) int { return a.LastCheck.Time.Compare(b.LastCheck.Time) }

// CompareByChangeTime puts the latest change first.
func CompareByChangeTime(a, b *Row) int { return b.LastCheck.ChangedAt.Compare(a.LastCheck.ChangedAt) }

// A View selects and orders rows. The zero value selects all rows, ordered by severity.
type View struct {
	Filter  int    // an index into Filters
	Search  string // a case-insensitive substring of the origin or the client
	Order   Comparator
	Reverse bool
}

// SelectRows returns the rows that v selects, in its order.
func (t Table) SelectRows(v View) []*Row {
	search := strings.ToLower(strings.TrimSpace(v.Search))
	var rows []*Row
	for i := range t.Rows {
		row := &t.Rows[i]
		if Filters[v.Filter].Matches(*row) && strings.Contains(strings.ToLower(row.Origin+"\n"+row.Client), search) {
			rows = append(rows, row)
		}
	}
	order := v.Order
	if order == nil {
		order = CompareBySeverity
	}
	slices.SortStableFunc(rows, func(a, b *Row) int {
		if v.Reverse {
			return order(b, a)
		}
		return order(a, b)
	})
	return rows
}
