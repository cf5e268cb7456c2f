package accesslog

import (
	"slices"
	"strings"

	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/accesslog"
	"robotsmith/core/audit"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// maxCollapsedItems is the number of a finding's items that are listed before "Show all".
const maxCollapsedItems = 3

func (p *Pane) showFindings() {
	if p.paths() == nil {
		p.findings.Open(p.buildEmptyState())
		return
	}
	var blocks []richtext.Block
	if text := p.result.report.FormatNoProblemsMessage(); text != "" && !p.result.unpublished {
		blocks = append(blocks, richtext.Success(richtext.Plain(text)))
	}
	for _, f := range p.result.findings {
		blocks = append(blocks, p.buildFindingBlocks(f, len(blocks) > 0)...)
	}
	blocks = append(blocks, p.buildHostChoices()...)
	if p.result.unpublished {
		const reason = "This draft is new, so no crawler is blamed for ignoring it. Open the site's own robots.txt to see who does."
		blocks = append(blocks, richtext.NewCaption(12, richtext.Muted(reason)))
	}
	if err := p.result.listsErr; err != nil {
		blocks = append(blocks, richtext.NewCaption(12, richtext.Muted(prompt.FormatError(err))))
	}
	p.findings.Set(append(blocks, richtext.NewCaption(12, richtext.Muted(accesslog.Caveat))))
}

// formatBadge counts the findings whose severity is above note.
func formatBadge(findings []accesslog.Finding) string {
	problems := slices.DeleteFunc(slices.Clone(findings), func(f accesslog.Finding) bool { return f.Severity == accesslog.SeverityNote })
	if len(problems) == 0 {
		return ""
	}
	return textformat.FormatNumber(len(problems))
}

func (p *Pane) buildEmptyState() []richtext.Block {
	blocks := []richtext.Block{
		richtext.NewHeading("See what crawlers really do"),
		richtext.NewParagraph(richtext.Plain("Your server's access logs are the only proof. They show:")),
	}
	for _, result := range []string{
		"whether a firewall turns away crawlers that you want",
		"who ignores your robots.txt, and who only borrows a crawler's name",
		"which unknown bots are busiest, and where requests are wasted",
		"how many pages each AI company takes, and how many visitors it sends",
	} {
		blocks = append(blocks, richtext.WithIcon(fynetheme.NavigateNextIcon(), theme.Muted, richtext.Plain(result)))
	}
	start := richtext.NewParagraph(richtext.Link(richtext.PreventWrapping("Open an access log…"), p.Open), richtext.Plain(" or drop logs, or a folder of them, on this window. They may be gzipped."))
	start.TopMargin = 12
	const where = "Your host's control panel may call them raw access logs. They are read on this computer, and no visitor's address is kept."
	return append(blocks, start, richtext.NewParagraph(richtext.Muted(where)))
}

// buildHostChoices asks which host the file applies to, if the logs are ambiguous.
func (p *Pane) buildHostChoices() []richtext.Block {
	report := p.result.report
	if !report.NeedsSite() && !report.HasOnlyOtherHosts() && p.logsHost == "" {
		return nil
	}
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("Which host is this robots.txt for?"))}
	for _, host := range report.Hosts {
		name := richtext.Link(sanitize.FormatExcerpt(host.Name, 80), func() {
			p.logsHost = host.Name
			p.recount()
		})
		if host.Name == p.logsHost {
			name = richtext.Bold(name.Text)
		}
		blocks = append(blocks, richtext.Indented(name, richtext.Muted("  "+textformat.FormatCount(host.Requests, "request"))))
	}
	return blocks
}

// severities maps the severity of a log finding to the audit's, so that both have the same style.
var severities = map[accesslog.Severity]audit.Severity{
	accesslog.SeverityError:   audit.Error,
	accesslog.SeverityWarning: audit.Warning,
	accesslog.SeverityNote:    audit.Note,
}

// newActionLink returns a link that follows other text on the same line.
func newActionLink(label string, onTap func()) []richtext.Span {
	return []richtext.Span{richtext.Plain("  "), richtext.Link(richtext.PreventWrapping(label), onTap)}
}

func (p *Pane) buildFindingBlocks(f accesslog.Finding, afterAnother bool) []richtext.Block {
	icon, color := components.SelectSeverityStyle(severities[f.Severity])
	title := richtext.WithIcon(icon, color, richtext.Bold(f.Title))
	if afterAnother {
		title.TopMargin, title.HasSeparator = 16, true
	}
	blocks := []richtext.Block{title}
	items := f.Items
	// Operators are few and are listed for comparison, so they are never collapsed.
	if !p.expanded[f.Kind] && f.Kind != accesslog.KindCrawlToReferral && len(items) > maxCollapsedItems+1 {
		items = items[:maxCollapsedItems]
	}
	for _, item := range items {
		blocks = append(blocks, richtext.Indented(p.buildItemSpans(item)...))
	}
	if len(items) < len(f.Items) {
		blocks = append(blocks, richtext.Indented(richtext.Link("Show all "+textformat.FormatNumber(len(f.Items)), func() {
			p.expanded[f.Kind] = true
			p.showFindings()
		})))
	}
	if f.NextStep != "" {
		blocks = append(blocks, richtext.Indented(richtext.Muted(f.NextStep)))
	}
	if steps := p.buildActionLinks(f.Kind); len(steps) > 0 {
		blocks = append(blocks, richtext.Indented(steps[1:]...))
	}
	return blocks
}

func (p *Pane) buildItemSpans(item accesslog.Item) []richtext.Span {
	spans := []richtext.Span{richtext.Plain(item.Text)}
	switch {
	case item.Crawler != nil:
		token := item.Crawler.Token
		if rest, found := strings.CutPrefix(item.Text, token); found {
			return []richtext.Span{richtext.Link(token, func() { p.selectCrawler(token) }), richtext.Plain(rest)}
		}
	case item.Bot != nil:
		if block, possible := item.Bot.BuildPolicy(); possible {
			return append(spans, newActionLink("Block "+item.Bot.Name+"…", func() { p.previewChange("Block "+item.Bot.Name, block) })...)
		}
	case item.Trap != nil:
		if risk := p.result.risks[item.Trap]; risk != "" {
			spans = append(spans, richtext.Plain(" "+risk))
		}
		return append(spans, newActionLink("Add the rule…", func() { p.previewTrapFix(*item.Trap) })...)
	}
	return spans
}

func (p *Pane) selectCrawler(token string) {
	if row := slices.IndexFunc(p.result.crawlers, func(v accesslog.CrawlerStats) bool { return v.Crawler.Token == token }); row >= 0 {
		p.table.SelectRow(row)
	}
}

// buildActionLinks returns the links that apply the recommended action for a finding of the given kind.
func (p *Pane) buildActionLinks(kind accesslog.Kind) []richtext.Span {
	var steps []richtext.Span
	switch kind {
	case accesslog.KindDisallowedServed:
		steps = newActionLink("Get server rules", p.dependencies.ShowServerRules)
		if report := p.result.report; !report.UsesHistory || report.BeforeHistory > 0 {
			steps = append(steps, newActionLink("Say when the rules went live", func() { widgets.Focus(p.sinceField) })...)
		}
	case accesslog.KindUnknownBots:
		steps = newActionLink("Get server rules", p.dependencies.ShowServerRules)
	case accesslog.KindAuthenticity:
		if len(p.findCrawlersWithIPRanges()) > 0 {
			steps = newActionLink("Fetch the vendors' lists…", p.confirmFetchIPRanges)
		}
		steps = append(steps, newActionLink("Load a list from a file…", p.promptForIPRangeFile)...)
	default:
	}
	return steps
}
