package accesslog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"robotsmith/core/accesslog"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

var crawlerColumns = []widgets.Column{
	{Title: "Crawler", Width: 130, Share: 1},
	{Title: "Purpose", Width: 140, Share: widgets.Optional},
	{Title: "Requests", Width: 76},
	{Title: "Disallowed", Width: 90},
	{Title: "Turned away", Width: 100},
}

// sortCrawlersByFindings orders the crawlers like the findings that name them, and the remaining
// ones by request count.
func sortCrawlersByFindings(report *accesslog.Report, findings []accesslog.Finding) []accesslog.CrawlerStats {
	rank := func(v accesslog.CrawlerStats) int {
		for i, f := range findings {
			isAbout := func(item accesslog.Item) bool { return item.Crawler == v.Crawler }
			if f.Severity != accesslog.SeverityNote && slices.ContainsFunc(f.Items, isAbout) {
				return i
			}
		}
		return len(findings)
	}
	crawlers := report.RankByRequests()
	slices.SortStableFunc(crawlers, func(a, b accesslog.CrawlerStats) int { return rank(a) - rank(b) })
	return crawlers
}

func buildCrawlerCells(v accesslog.CrawlerStats) [5]widgets.CellContent {
	return [...]widgets.CellContent{
		{Text: v.Crawler.Token},
		widgets.NewMutedCell(v.Crawler.FormatPurposeLabel()),
		{Text: textformat.FormatNumber(v.Requests)},
		buildCountCell(v.Disallowed, v.Attributed.Violations > 0),
		buildCountCell(v.Rejected, v.Attributed.Rejected > 0),
	}
}

func buildCountCell(count int, warns bool) widgets.CellContent {
	if warns {
		return widgets.NewWarningCell(textformat.FormatNumber(count))
	}
	return widgets.NewMutedCell(textformat.FormatNumber(count))
}

func (p *Pane) showDetails(row int) {
	if row < 0 {
		p.details.Open(nil)
		return
	}
	const layout = "2006-01-02 15:04"
	v := p.result.crawlers[row]
	var about []string
	if !v.First.IsZero() {
		about = append(about, v.First.Format(layout)+" to "+v.Last.Format(layout)+" UTC")
	}
	if v.Bytes > 0 {
		about = append(about, humanize.Bytes(uint64(v.Bytes))+" sent")
	}
	blocks := []richtext.Block{
		newLineBlock(richtext.Bold(v.Crawler.Token), richtext.Muted("  "+strings.Join(about, ", "))),
		newLineBlock(richtext.Muted("Statuses: "), richtext.Plain(v.FormatStatuses())),
	}
	if v.Disallowed > 0 {
		title := "Top disallowed paths; " + textformat.FormatNumber(v.ServedDisallowed) + " of " + textformat.FormatCount(v.Disallowed, "request") + " served"
		if !v.LastDisallowed.IsZero() {
			title += ", the last made on " + v.LastDisallowed.Format("2006-01-02")
		}
		blocks = append(blocks, p.buildPathBlocks(title, v.Crawler.Token, v.TopPaths)...)
	}
	p.details.Open(append(blocks, p.buildPathBlocks("Top paths", v.Crawler.Token, v.TopRequested)...))
}

func newLineBlock(spans ...richtext.Span) richtext.Block { return richtext.Block{Spans: spans} }

func (p *Pane) buildPathBlocks(title, token string, paths []accesslog.PathCount) []richtext.Block {
	blocks := []richtext.Block{{Spans: []richtext.Span{richtext.Muted(title + ":")}, TopMargin: 4}}
	for _, path := range paths {
		block := newLineBlock(richtext.Plain(path.FormatNumber()+" × "), richtext.Link(sanitize.FormatExcerpt(path.Path, 56), func() { p.dependencies.Test(token, path.Path) }))
		// A line number of a historical file does not refer to the current text.
		if path.Line > 0 && p.result.report.UsesHistory {
			block.Spans = append(block.Spans, richtext.Muted("  "+sanitize.FormatExcerpt(path.Rule, 40)))
		} else if path.Line > 0 {
			block.Spans = append(block.Spans, richtext.Muted("  line "+strconv.Itoa(path.Line)))
		}
		blocks = append(blocks, block)
	}
	return blocks
}
