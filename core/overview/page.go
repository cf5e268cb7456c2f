package overview

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/webpage"
)

// AddPage adds to each row the effect of the robots tags of fetched under draft. fetched may be
// nil.
func (o *Overview) AddPage(fetched *webpage.Page, draft *robots.File) {
	if fetched == nil {
		return
	}
	for _, effect := range fetched.ListEffects(webpage.NewFileEvaluator(draft)) {
		for _, section := range o.Sections {
			index := slices.IndexFunc(section.Rows, func(row Row) bool { return row.Product == effect.Product })
			if index >= 0 {
				section.Rows[index].addPageNote(fetched, effect)
			}
		}
		o.Sources = crawler.AppendSources(o.Sources, effect.Source)
	}
}

func (r *Row) addPageNote(fetched *webpage.Page, effect webpage.Effect) {
	summary := textformat.Capitalize(effect.Description)
	if effect.IsBlocked {
		summary = "robots.txt hides the tag"
	}
	r.PageTagSummary = summary + ": " + webpage.FormatName(fetched.URL)
	index := 0
	if r.Changed {
		index = 1 // the first note describes the change
	}
	r.Notes = slices.Insert(r.Notes, index, "On "+webpage.FormatName(fetched.URL)+": "+effect.FormatOutcome()+".")
	r.Sources = crawler.AppendSources(r.Sources, effect.Source)
}
