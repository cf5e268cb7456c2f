// Package components provides controls that several panes share and that depend on core types or
// the session.
package components

import (
	"net/url"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets/richtext"
)

// NewWebLink returns a link that opens rawURL in the browser, or plain text if rawURL is empty or
// invalid.
func NewWebLink(stack *dialogs.Stack, text, rawURL string) richtext.Span {
	parsed, err := url.Parse(rawURL)
	if rawURL == "" || err != nil {
		return richtext.Plain(text)
	}
	return richtext.Link(text, func() {
		app := fyne.CurrentApp()
		if err := app.OpenURL(parsed); err != nil {
			app.Clipboard().SetContent(rawURL)
			stack.Ask("No browser could be opened", "The address is on the clipboard instead.", dialogs.CloseChoice)
		}
	})
}

// RenderSources lists each distinct URL in sources. Sources without a URL are omitted.
func RenderSources(stack *dialogs.Stack, sources []crawler.Source) []richtext.Block {
	var blocks []richtext.Block
	listed := map[string]bool{}
	for _, source := range sources {
		if source.URL == "" || listed[source.URL] {
			continue
		}
		listed[source.URL] = true
		block := richtext.NewCaption(2, NewWebLink(stack, source.Title, source.URL))
		if source.Evidence == "secondary" {
			block.Spans = append(block.Spans, richtext.Muted(" (second-hand)"))
		}
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		return nil
	}
	return append([]richtext.Block{richtext.NewSection(richtext.Muted("Sources"))}, blocks...)
}
