package report

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// PurposeRecord is the access of one purpose's crawlers, which it lists by token.
type PurposeRecord struct {
	Purpose crawler.Purpose       `json:"purpose"`
	Label   string                `json:"label"`
	Summary explain.PurposeStatus `json:"standing"`
	Heading string                `json:"heading"`
	Groups  []ScopeRecord         `json:"shares"`
	Notes   []string              `json:"notes"`

	DisplayGroups []explain.Partition `json:"-"` // the groups for HTML and Markdown
}

// ScopeRecord lists the crawlers of one purpose that have the same access scope.
type ScopeRecord struct {
	Scope    explain.Level `json:"level"`
	Crawlers []string      `json:"crawlers"`
	// NonCompliant is the subset of Crawlers that is blocked but not known to comply.
	NonCompliant []string `json:"not_known_to_obey,omitempty"`
}

var summaryCategories = map[explain.PurposeStatus]diff.Category{
	explain.Allowed: diff.CategoryAllowed,
	explain.Partly:  diff.CategoryMixed,
	explain.Blocked: diff.CategoryDisallowed,
}

func (d *Document) addAccess(ctx context.Context, r Options) error {
	isMain := func(p crawler.Purpose) bool { return slices.Contains(explain.MainPurposes, p) }
	purposes := slices.Concat(explain.MainPurposes, slices.DeleteFunc(slices.Clone(crawler.Purposes), isMain))
	all, err := explain.NewAccessReader(r.Draft).SummarizePurposes(ctx, purposes, r.Now)
	if err != nil {
		return err
	}
	for _, a := range all {
		d.Access = append(d.Access, PurposeRecord{
			Purpose: a.Purpose, Label: a.Purpose.Label(), Summary: a.Status, Heading: a.Heading,
			Groups: buildScopeRecords(a.Partitions), DisplayGroups: a.Partitions, Notes: append([]string{}, a.Notes...),
		})
		d.addSources(a.Sources...)
		if isMain(a.Purpose) {
			d.Summary = append(d.Summary, diff.Sentence{Category: summaryCategories[a.Status], Subject: a.Purpose.Label(), Text: a.Heading + ". " + a.Consequence})
		}
	}
	if disallowed := formatDisallowedPaths(r.Draft); disallowed != "" {
		d.Summary = append(d.Summary, diff.Sentence{
			Category: diff.CategoryNote, Subject: "Blocked paths",
			Text: "the general rules, for crawlers that have none of their own, cover URLs such as " + disallowed + ".",
		})
	}
	if blocked := diff.FindNewlyBlockedSearchEngines(robots.Parse(""), r.Draft); slices.ContainsFunc(blocked, (*crawler.Crawler).IsMainSearchEngine) {
		d.Warnings = append(d.Warnings, "The draft turns "+explain.FormatCrawlerNames(blocked, 2)+" away from the site as a whole. That suits only a site that should not be found by search.")
	}
	return nil
}

// buildScopeRecords returns one record per access scope, as format 1 requires.
func buildScopeRecords(groups []explain.Partition) []ScopeRecord {
	var records []ScopeRecord
	for _, group := range groups {
		if len(records) == 0 || records[len(records)-1].Scope != group.Level {
			records = append(records, ScopeRecord{Scope: group.Level})
		}
		record := &records[len(records)-1]
		record.Crawlers = append(record.Crawlers, crawler.ListTokens(group.Crawlers)...)
		if group.NotKnownToObey {
			record.NonCompliant = crawler.ListTokens(group.Crawlers)
		}
	}
	return records
}

// formatDisallowedPaths quotes a few URLs that the "*" group disallows, unless it has a site-wide
// block.
func formatDisallowedPaths(f *robots.File) string {
	const maxListed = 4
	rules := crawler.Wildcard.Select(f)
	var quoted []string
	for _, u := range generateSampleURLs(f) {
		if len(quoted) < maxListed && !rules.Decide(u).Allowed && rules.AllowsByDefault() {
			quoted = append(quoted, explain.Quote(u.Path))
		}
	}
	return textformat.FormatList(quoted, maxListed)
}
