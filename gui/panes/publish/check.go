package publish

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/components"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// The checkStep fetches the live file again, and reports whether it is the draft.
type checkStep struct {
	*step
	pane       *Pane
	bar        *components.FetchBar
	copyResult *widgets.Button

	isStarting bool // the fetch that is about to start is a check
	isChecking bool // the latest fetch is a check
	// previousFile is the live file before the first check.
	previousFile *robots.File
	// confirmed is the file that was last found to be live, for the draft in confirmedText.
	confirmed     *robots.File
	confirmedText string
}

func newCheckStep(p *Pane) *checkStep {
	c := &checkStep{pane: p, bar: components.NewFetchBar(p.session, "Check My Site", addressHint)}
	c.bar.OnInvalidURL = p.reassess
	c.bar.OnStart = func() {
		c.isStarting = true
		if !c.isChecking {
			c.reset()
			c.previousFile = p.live.file
		}
	}
	c.copyResult = widgets.NewButton("Copy Result", fynetheme.ContentCopyIcon(), func() { p.withCurrent(c.copyReport) })
	c.step = newStep("Check My Site", widgets.WithMinSize(addressWidth, 0, c.bar.View), c.copyResult)
	return c
}

func (c *checkStep) reset() {
	c.isChecking = false
	c.previousFile = nil
	c.confirmed = nil
}

func (c *checkStep) followFetch(fetch session.Fetch) {
	if fetch.State == session.Fetching {
		c.isChecking = c.isStarting
		c.isStarting = false
	}
}

// getResponseAndPreviousFile returns the response to the check, or nil, and the file that the draft
// should replace.
func (c *checkStep) getResponseAndPreviousFile(snap *session.Snapshot) (*livesite.RobotsResponse, *robots.File) {
	if !c.isChecking {
		return nil, nil
	}
	result := c.pane.session.Site().Fetch.Response
	if c.confirmed != nil && c.confirmedText != snap.Text {
		return result, c.confirmed
	}
	return result, c.previousFile
}

func (c *checkStep) show(a *assessment) {
	status := c.bar.RenderStatus()
	hasResult := a.checkResponse != nil && len(status) == 0
	widgets.SetVisible(c.copyResult, hasResult)
	first := fyne.Focusable(c.bar.Button)
	if c.bar.URLEntry.Text == "" || c.pane.dependencies.Canvas.Focused() == c.bar.URLEntry {
		first = c.bar.URLEntry
	}
	if !hasResult {
		c.setHeading(statusPending, "Did it work?", "Once the new text is on your site, Robotsmith fetches it and compares it with your draft.")
		c.setStatus(statusPending, "Not checked yet")
		c.finish(status, c.pane.dependencies.Canvas, first)
		return
	}
	switch a.result.Status {
	case publish.Live:
		c.confirmed = a.checkResponse.File
		c.confirmedText = a.snap.Text
		c.setHeading(statusDone, a.result.Headline, "Checked "+formatFetchTime(a.checkResponse))
		c.setStatus(statusDone, "Live")
	case publish.NotYetLive:
		c.setHeading(statusWarning, a.result.Headline, "Checked "+formatFetchTime(a.checkResponse))
		c.setStatus(statusWarning, "Not live yet")
	default:
		m := statusWarning
		if a.result.Changes != nil && slices.ContainsFunc(a.result.Changes.Sentences, isCritical) {
			m = statusCritical
		}
		c.setHeading(m, a.result.Headline, "Checked "+formatFetchTime(a.checkResponse))
		c.setStatus(m, "Not your draft")
	}
	c.finish(c.buildResultBlocks(a), c.pane.dependencies.Canvas, first)
}

func formatFetchTime(response *livesite.RobotsResponse) string {
	return sanitize.FormatExcerpt(response.Target.FileURL(), 100) + " at " + response.Time.Format(time.TimeOnly) + "."
}

func (c *checkStep) buildResultBlocks(a *assessment) []richtext.Block {
	var blocks []richtext.Block
	if a.Platform.Method == platform.SettingsOnly && a.result.Status != publish.Live {
		blocks = append(blocks, richtext.Note(richtext.Plain(a.Platform.Name+" writes the file itself, so it will never match your draft. The Overview shows what its settings do.")))
	} else if len(a.result.Causes) > 0 {
		blocks = append(blocks, richtext.NewSection(richtext.Bold("The likely cause")))
		for _, cause := range a.result.Causes {
			blocks = append(blocks, richtext.Block{Spans: []richtext.Span{richtext.Plain(cause.Text), richtext.Bold("\nWhat to do: "), richtext.Plain(cause.Advice)}, TopMargin: 6})
		}
	}
	blocks = append(blocks, buildSummaryBlocks(a)...)
	blocks = append(blocks, components.RenderNotes(slices.Concat(a.result.SettingDifferences, a.result.Notes))...)
	if a.result.Status == publish.Different && a.result.Changes != nil {
		blocks = append(blocks, richtext.NewSection(richtext.Bold("How the live file differs from your draft")))
		blocks = append(blocks, components.RenderSentences(a.result.Changes.Sentences)...)
	}
	return blocks
}

// buildSummaryBlocks summarizes a policy that is live.
func buildSummaryBlocks(a *assessment) []richtext.Block {
	if len(a.summaries) == 0 {
		return nil
	}
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("What your site says now"))}
	if len(a.BlockedSearchEngines) > 0 {
		blocks = append(blocks, richtext.Warning(richtext.Plain(formatSearchBlockWarning(a))))
	}
	for _, section := range a.summaries {
		blocks = append(blocks, richtext.NewParagraph(richtext.Plain(section.Question+"  "), richtext.Bold(section.Live)))
	}
	return append(blocks, richtext.NewSection(richtext.Bold("Good to know")))
}

// copyReport puts the result on the clipboard, to send to a web host or a client.
func (c *checkStep) copyReport(a *assessment) {
	if a.checkResponse == nil {
		return
	}
	lines := []string{a.result.Headline, "Checked " + formatFetchTime(a.checkResponse) + " " + a.checkResponse.FormatSummary()}
	for _, block := range c.buildResultBlocks(a) {
		lines = append(lines, block.String())
	}
	fyne.CurrentApp().Clipboard().SetContent(strings.Join(lines, "\n") + "\n")
	c.pane.session.ShowStatus("Copied the result, to send to your web host or a colleague.")
}
