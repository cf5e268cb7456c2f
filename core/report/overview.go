package report

import (
	"context"
	"slices"
	"strings"

	"robotsmith/core/overview"
)

func (d *Document) addOverview(ctx context.Context, r Options) {
	result := overview.Build(ctx, overview.NewLiveFromFile(r.getEffectiveBaseline()), r.Draft, r.Now)
	for _, section := range result.Sections {
		for i, row := range section.Rows {
			if row.Changed {
				// The first note is "Not live yet", but the baseline need not be the live file.
				section.Rows[i].Notes = row.Notes[1:]
			}
		}
	}
	d.Overview = result.Sections
	d.addSources(result.Sources...)
}

// Footnotes holds the notes on the overview's rows, each once.
type Footnotes []string

// CollectFootnotes returns the overview's notes in order of first reference.
func (d *Document) CollectFootnotes() Footnotes {
	var notes Footnotes
	for _, section := range d.Overview {
		for _, row := range section.Rows {
			if note := formatFootnote(row); note != "" && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// FindNumber returns the number of a row's note, from 1, or 0 if it has none.
func (notes Footnotes) FindNumber(row overview.Row) int {
	return slices.Index(notes, formatFootnote(row)) + 1
}

func formatFootnote(row overview.Row) string {
	sentences := slices.Clone(row.Notes)
	if len(row.Controls) > 0 {
		sentences = append(sentences, row.Controls[0].Title+": "+row.Controls[0].Instructions)
	}
	return strings.Join(sentences, " ")
}
