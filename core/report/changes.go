package report

import (
	"context"
	"slices"

	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// ChangesRecord is the comparison of the draft with the baseline.
type ChangesRecord struct {
	BaselineName string             `json:"against"`
	Equivalence  string             `json:"verdict"`
	Summary      []diff.Sentence    `json:"summary"`
	Count        int                `json:"count"` // of distinct changes
	Examples     []ExampleRecord    `json:"examples"`
	Weight       *diff.WeightRecord `json:"weight,omitzero"`
}

// ExampleRecord is one change. Crawlers is truncated to maxNames; CrawlerNames counts all of them.
type ExampleRecord struct {
	diff.ChangeRecord
	CrawlerNames string                      `json:"who"`
	BeforeDetail explain.DecisionDescription `json:"-"`
	AfterDetail  explain.DecisionDescription `json:"-"`
}

const (
	maxExamples  = 25
	maxNames     = 200
	maxDiffLines = 300
)

func (d *Document) addChanges(ctx context.Context, r Options) error {
	if r.Baseline == nil {
		impact := diff.ComputeImpact(ctx, robots.Parse(""), r.getStoredDraft().GetEffectiveFile(), r.Pages)
		d.prependImpactWarnings("Against having no robots.txt, ", impact)
		return nil
	}
	compared := diff.CompareStored(ctx, r.getStoredBaseline(), r.getStoredDraft()).WithImpact(ctx, r.Pages)
	d.prependImpactWarnings("", compared.Impact)
	d.Changes = &ChangesRecord{
		BaselineName: sanitize.FormatExcerpt(r.BaselineName, explain.MaxQuoteLength),
		Equivalence:  compared.Equivalence.String(),
		Summary:      compared.Sentences,
		Count:        len(compared.Examples),
		Examples:     []ExampleRecord{},
		Weight:       compared.Impact.BuildRecord(),
	}
	for _, e := range compared.Examples[:min(len(compared.Examples), maxExamples)] {
		d.Changes.Examples = append(d.Changes.Examples, buildExampleRecord(e))
	}
	if len(compared.Undecided) > 0 {
		d.Warnings = append(d.Warnings, "The comparison with "+d.Changes.BaselineName+" could not be finished, so there may be changes that are not listed.")
	}
	diff := diff.CompareStoredText(r.getStoredBaseline(), r.getStoredDraft(), maxDiffLines)
	d.Diff = &diff
	d.addOmission(len(compared.Examples)-maxExamples, "distinct change", "covered by the sentences on what changes, without an example")
	d.addOmission(diff.OmittedCount, "changed line", "not shown in the text changes")
	return ctx.Err()
}

func buildExampleRecord(e diff.Example) ExampleRecord {
	var names []string
	for _, c := range e.Crawlers[:min(len(e.Crawlers), maxNames)] {
		names = append(names, explain.FormatName(c))
	}
	record := e.BuildRecord(names)
	record.URL = sanitize.FormatExcerpt(record.URL, explain.MaxLineLength)
	return ExampleRecord{ChangeRecord: record, CrawlerNames: explain.FormatCrawlerNames(e.Crawlers, 2), BeforeDetail: e.Before, AfterDetail: e.After}
}

// prependImpactWarnings puts the losses of weighted pages first in d.Warnings, each with prefix.
func (d *Document) prependImpactWarnings(prefix string, impact diff.Impact) {
	var losses []string
	for _, s := range impact.Describe() {
		if s.Category == diff.CategoryCritical {
			losses = append(losses, prefix+s.Text)
		}
	}
	d.Warnings = slices.Insert(d.Warnings, 0, losses...)
}
