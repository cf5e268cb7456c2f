package accesslog

import (
	"context"
	"errors"
	"slices"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/crawler/ipranges"
	"robotsmith/core/fileio"
	"robotsmith/core/textformat"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/widgets"
)

// findCrawlersWithIPRanges returns the crawlers in the logs whose vendors publish IP ranges.
func (p *Pane) findCrawlersWithIPRanges() []*crawler.Crawler {
	var crawlers []*crawler.Crawler
	for _, v := range p.result.crawlers {
		if _, published := v.Crawler.FindIPRangeSource(); published {
			crawlers = append(crawlers, v.Crawler)
		}
	}
	return crawlers
}

func (p *Pane) confirmFetchIPRanges() {
	crawlers := p.findCrawlersWithIPRanges()
	var operators []string
	for _, c := range crawlers {
		if !slices.Contains(operators, c.Operator) {
			operators = append(operators, c.Operator)
		}
	}
	message := "Robotsmith will download the lists of crawlers' addresses from " + textformat.FormatList(operators, 12) + ", and keep them with today's date. Nothing from your logs is sent."
	fetch := dialogs.Choice{Label: "Fetch", Primary: true, Action: func() { p.fetchIPRanges(crawlers) }}
	p.dependencies.Dialogs.Ask("Fetch the vendors' lists?", message, dialogs.CancelChoice, fetch)
}

func (p *Pane) fetchIPRanges(crawlers []*crawler.Crawler) {
	get, store := p.session.Fetcher.Get, p.dependencies.Lists
	p.bar.ShowProgress("Fetching the vendors' lists…", 0)
	p.updating.Start(func(ctx context.Context) func() {
		_, failures := store.Update(ctx, get, crawlers, time.Now())
		return func() {
			p.recount()
			if len(failures) > 0 {
				const shown = 4
				p.dependencies.Dialogs.ShowError(textformat.FormatCount(len(failures), "list")+" could not be fetched", errors.Join(failures[:min(len(failures), shown)]...))
			}
		}
	})
}

func (p *Pane) promptForIPRangeFile() {
	var tokens []string
	for _, v := range p.result.crawlers {
		tokens = append(tokens, v.Crawler.Token)
	}
	source := widgets.NewDropDown(tokens, nil)
	source.SetSelectedIndex(0)
	pick := func() {
		p.dependencies.Files.PickFile("Open a list of addresses", func(path string) { p.loadIPRanges(crawler.ResolveToken(source.Selected), path) })
	}
	about := widgets.NewParagraph("Give the JSON that the vendor publishes, or a file with one address or range on each line.", 400)
	content := container.NewVBox(about, widgets.NewBorder(nil, nil, widget.NewLabel("The list is for"), nil, source))
	p.dependencies.Dialogs.Show("Load a list of addresses", content, dialogs.CancelChoice, dialogs.Choice{Label: "Choose File…", Primary: true, Action: pick})
}

func (p *Pane) loadIPRanges(c *crawler.Crawler, path string) {
	store := p.dependencies.Lists
	p.updating.Start(func(context.Context) func() {
		if err := storeIPRanges(store, c, path); err != nil {
			return func() { p.dependencies.Dialogs.ShowError("The list was not loaded", err) }
		}
		return p.recount
	})
}

func storeIPRanges(store ipranges.Store, c *crawler.Crawler, path string) error {
	if err := fileio.CheckRegular(path); err != nil {
		return err
	}
	list, err := ipranges.ReadFile(path)
	if err != nil {
		return err
	}
	return store.Save(c, list)
}
