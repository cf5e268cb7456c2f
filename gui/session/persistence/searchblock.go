package persistence

import (
	"context"

	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/gui/session/prompt"
)

// buildSearchBlockConfirmation returns the confirmation to show before text is saved or exported,
// if it blocks a search engine site-wide and any of baselines does not. Otherwise it returns nil. A
// baseline may be nil.
func buildSearchBlockConfirmation(text, confirmLabel string, baselines ...*robots.File) *confirmation {
	after := robots.Parse(text)
	for _, before := range baselines {
		if before == nil {
			continue
		}
		blockedEngines := diff.FindNewlyBlockedSearchEngines(before, after)
		if len(blockedEngines) == 0 {
			continue
		}
		return &confirmation{
			title: "Block search engines from the whole site?",
			message: "This text newly blocks " + explain.FormatCrawlerNames(blockedEngines, 3) + " from the whole site, " +
				"apart from any exceptions that it lists. Once it is published they will stop reading " +
				"your pages, and their search traffic will fall away.\n\n" +
				"That suits a staging site. For a public one, cancel and look at the Findings and Changes tabs.",
			confirmLabel: confirmLabel,
		}
	}
	return nil
}

// ConfirmExport passes the text to onDone, for a copy or export that may be published. Like Save,
// it first asks for confirmation if the text blocks a search engine that the saved or live file
// allows. confirmLabel labels the confirming button.
func (f *File) ConfirmExport(confirmLabel string, onDone func(text string)) {
	f.Flush(func() {
		text := f.config.Text()
		saved := f.state.savedText
		live, _ := f.config.LiveFile()
		f.config.Jobs.NewJob().Start(func(context.Context) func() {
			q := f.checkSearchBlock(text, confirmLabel, robots.Parse(saved), live)
			release := func() { onDone(text) }
			if q == nil {
				return release
			}
			return func() {
				f.config.Prompter.Ask(q.title, q.message,
					prompt.Choice{Label: q.confirmLabel, Action: release},
					prompt.Choice{Label: "Cancel", Cancel: true, Primary: true},
				)
			}
		})
	})
}
