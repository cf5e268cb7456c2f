package publish

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/publish"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
	"robotsmith/gui/components"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

const (
	maxVisibleLosses = 100
	mergeLabel       = "Apply My Policy to the Live File"
	cancelLabel      = "Applying… Cancel"
	addressHint      = "Your site, such as example.com"
	addressWidth     = 460
)

// The changesStep shows what publishing would change, losses first.
type changesStep struct {
	*step
	pane        *Pane
	bar         *components.FetchBar
	address     fyne.CanvasObject
	mergeButton *widgets.Button
	goLive      *widgets.Button

	merging   *job.Job
	lastMerge *mergeOutcome // nil unless Apply produced the draft
	// accepted holds the losses that the user has reviewed and accepted.
	accepted []publish.Loss
}

// mergeOutcome is the result of merging the policy into the live file.
type mergeOutcome struct {
	publish.MergeResult
	request  publish.MergeOptions
	revision int // of the merged text
}

func newChangesStep(p *Pane) *changesStep {
	c := &changesStep{pane: p, merging: p.session.NewSiteJob()}
	c.bar = components.NewFetchBar(p.session, "Fetch Live File", addressHint)
	c.bar.OnInvalidURL = p.reassess
	c.address = widgets.WithMinSize(addressWidth, 0, c.bar.View)
	c.mergeButton = widgets.NewButton(mergeLabel, nil, c.toggleMerge)
	proposer := components.NewProposer(p.session, p.dependencies.Dialogs)
	c.goLive = widgets.NewButton("Go Live…", nil, func() { p.withCurrent(func(a *assessment) { proposer.GoLive(a.snap) }) })
	c.step = newStep("What changes", c.address, c.goLive, c.mergeButton)
	c.next.OnTapped = func() {
		if p.current != nil {
			c.accepted = p.current.Plan.Losses
		}
		p.platformStep.tab.Activate()
	}
	return c
}

func (c *changesStep) reset() {
	c.cancelMerge()
	c.lastMerge = nil
	c.accepted = nil
}

// hasAccepted reports whether the user has accepted all of losses.
func (c *changesStep) hasAccepted(losses []publish.Loss) bool {
	return slices.EqualFunc(losses, c.accepted, func(a, b publish.Loss) bool { return a.Line == b.Line && a.Text == b.Text })
}

func (c *changesStep) show(a *assessment) {
	losses := a.Plan.Losses
	otherSite := components.FormatHostMismatchWarning(c.pane.session.Site())
	widgets.SetVisible(c.address, !a.live.isKnown || otherSite != "")
	widgets.SetVisible(c.mergeButton, len(losses) > 0 || a.isLiveText() && a.lacksPolicy())
	widgets.SetVisible(c.goLive, a.canGoLive)
	c.next.Text = "Next"
	first := fyne.Focusable(c.next)
	switch {
	case !a.live.isKnown:
		c.showUnknown(a)
		return
	case len(a.UnblockedSearchEngines) > 0:
		// Merging would keep this block, so it must not be the default action.
		c.setHeading(statusWarning, "Your site turns search engines away now. This draft lets them in.",
			"If that is what you want, go on. Applying your policy to the live file would keep all of its rules, this block too.")
		c.setStatus(statusWarning, "Lets search in")
	case len(losses) > 0:
		c.setHeading(statusCritical, a.Plan.Headline, "To lose nothing, add your choices to your live file. That then becomes your draft.")
		c.setStatus(statusCritical, textformat.FormatCount(len(losses), "line")+" would be lost")
		c.next.Text = "Continue Without Them"
		if len(losses) == 1 {
			c.next.Text = "Continue Without It"
		}
		first = c.mergeButton
	case c.isMergeCurrent(a) && len(c.lastMerge.UnrequestedChanges) > 0:
		c.setHeading(statusCritical, "The merge changes some URLs that you did not ask to change.", "Read the notes below before you go on.")
		c.setStatus(statusCritical, "Some URLs change")
	case slices.ContainsFunc(a.Plan.Changes.Sentences, isCritical):
		c.setHeading(statusCritical, "This draft can cost you visits from search.", a.Plan.Headline)
		c.setStatus(statusCritical, "Search is affected")
	case len(a.BlockedSearchEngines) > 0:
		c.setHeading(statusCritical, "This draft keeps search engines out, as your site does now.", formatSearchBlockWarning(a))
		c.setStatus(statusCritical, "Search is blocked")
	case c.isBaselineOutdated():
		c.setHeading(statusWarning, "Your site's robots.txt could not be read just now.", "The comparison below uses the file that was known before, which may have changed.")
		c.setStatus(statusWarning, "May be out of date")
	case a.live.isWebPage():
		c.setHeading(statusWarning, a.Plan.Headline, "Open the address in your browser before you go on.")
		c.setStatus(statusWarning, "No file to compare")
	case a.isLiveText() && a.lacksPolicy():
		c.setHeading(statusWarning, "Your policy is not in this draft yet.", "The draft is your live file, unchanged. One click adds the policy that you chose, and keeps every rule.")
		c.setStatus(statusWarning, "No change yet")
		c.next.Text = "Skip"
		first = c.mergeButton
	case a.isLiveText():
		c.setHeading(statusDone, "Your site already has this text.", "There is nothing to publish until you change your draft.")
		c.setStatus(statusDone, "Same as your site")
	case len(a.Plan.Changes.Undecided) > 0:
		c.setHeading(statusWarning, a.Plan.Headline, "Read the changes below before you go on.")
		c.setStatus(statusWarning, "Not fully compared")
	default:
		c.setHeading(statusDone, a.Plan.Headline, "Here is what changes for crawlers once you publish your draft.")
		c.setStatus(statusDone, "Nothing is lost")
	}
	c.mergeButton.Importance = widgets.SelectImportance(first == c.mergeButton)
	cost, _ := a.Plan.Changes.SplitImpact()
	blocks := slices.Concat(c.describeFetchFailure(), buildGoLiveBlocks(a), components.RenderSentences(cost), c.buildMergeBlocks(a), buildLossBlocks(losses), c.buildEffectBlocks(a))
	c.finish(blocks, c.pane.dependencies.Canvas, first)
}

// isBaselineOutdated reports whether the latest fetch left the live file unknown.
func (c *changesStep) isBaselineOutdated() bool {
	fetch := c.pane.session.Site().Fetch
	return fetch.State == session.FetchFailed || fetch.Response != nil && !publish.IsLiveFileKnown(fetch.Response)
}

// buildGoLiveBlocks explains the Go Live button, which could be mistaken for publishing.
func buildGoLiveBlocks(a *assessment) []richtext.Block {
	if !a.canGoLive {
		return nil
	}
	return []richtext.Block{richtext.Warning(richtext.Plain(components.GoLiveMessage + " It changes only your draft."))}
}

func formatSearchBlockWarning(a *assessment) string {
	return "It blocks " + explain.FormatCrawlerNames(a.BlockedSearchEngines, 3) + ". That suits only a site that should not be found."
}

func isCritical(s diff.Sentence) bool { return s.Category == diff.CategoryCritical }

func (c *changesStep) showUnknown(a *assessment) {
	c.setHeading(statusPending, "What does your site say now?",
		"Publishing replaces your site's whole robots.txt, so first see that nothing in it would be lost. Only that one file is fetched, when you press the button.")
	c.setStatus(statusPending, "Not compared yet")
	c.next.Text = "Skip"
	c.finish(append(c.describeFetchFailure(), buildGoLiveBlocks(a)...), c.pane.dependencies.Canvas, c.bar.URLEntry)
}

// describeFetchFailure explains why the latest fetch did not return the live file, or returns "".
func (c *changesStep) describeFetchFailure() []richtext.Block {
	site := c.pane.session.Site()
	if status := c.bar.RenderStatus(); len(status) > 0 {
		return status
	}
	if response := site.Fetch.Response; response != nil && !publish.IsLiveFileKnown(response) {
		return []richtext.Block{richtext.Warning(richtext.Plain("Your site answered " + response.StatusText() + ", which does not say whether it has a robots.txt."))}
	}
	if warning := components.FormatHostMismatchWarning(site); warning != "" {
		return []richtext.Block{richtext.Warning(richtext.Bold(warning))}
	}
	return nil
}

func buildLossBlocks(losses []publish.Loss) []richtext.Block {
	if len(losses) == 0 {
		return nil
	}
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("What would be lost"))}
	for _, loss := range losses[:min(len(losses), maxVisibleLosses)] {
		blocks = append(blocks, richtext.WithIcon(fynetheme.ContentRemoveIcon(), theme.Error,
			richtext.Code(loss.Text), richtext.Muted("    "+loss.Effect)))
	}
	if rest := len(losses) - maxVisibleLosses; rest > 0 {
		blocks = append(blocks, richtext.NewParagraph(richtext.Muted("And "+textformat.FormatCount(rest, "more line")+".")))
	}
	return blocks
}

func (c *changesStep) buildEffectBlocks(a *assessment) []richtext.Block {
	blocks := []richtext.Block{richtext.NewSection(richtext.Bold("What changes for crawlers"))}
	_, sentences := a.Plan.Changes.SplitImpact()
	blocks = append(blocks, components.RenderSentences(sentences)...)
	if a.Plan.Cloudflare.AddedText != "" {
		blocks = append(blocks, richtext.Note(richtext.Plain("Cloudflare adds lines of its own above your file. They stay as they are.")))
	}
	if a.live.isWebPage() {
		blocks = append(blocks, richtext.Warning(richtext.Plain("Your site answered with a web page. If that is a login or a firewall's page, it may hide a robots.txt that was not compared.")))
	}
	return append(blocks, c.buildBaselineBlock(a.live))
}

// buildBaselineBlock names the live file that the draft was compared with.
func (c *changesStep) buildBaselineBlock(live liveFile) richtext.Block {
	s := c.pane.session
	spans := []richtext.Span{richtext.Muted("This rests on what you said is live, not on a fetch.")}
	if live.response != nil {
		spans = []richtext.Span{richtext.Muted("Compared with " + formatFetchTime(live.response))}
	}
	addLink := func(label string, action func()) {
		spans = append(spans, richtext.Plain("    "), richtext.Link(richtext.PreventWrapping(label), action))
	}
	if c.bar.URLEntry.Text != "" {
		addLink("Fetch the live file", c.bar.Start)
	}
	if s.Site().Fetch.File() != nil {
		addLink("See every change", func() {
			s.Baseline.SetFetched()
			c.pane.dependencies.ShowChanges()
		})
	}
	return richtext.NewSection(spans...)
}

// isMergeCurrent reports whether the draft and the live file are still those of the last merge.
func (c *changesStep) isMergeCurrent(a *assessment) bool {
	return c.lastMerge != nil && c.lastMerge.revision == a.snap.Revision && c.lastMerge.request.Live == a.live.file
}

// buildMergeBlocks describes the merge, while both files are unchanged.
func (c *changesStep) buildMergeBlocks(a *assessment) []richtext.Block {
	if !c.isMergeCurrent(a) {
		return nil
	}
	outcome := *c.lastMerge
	ifUntouched := func(action func()) func() {
		return func() {
			if c.pane.session.Revision() == outcome.revision {
				action()
			}
		}
	}
	applied := richtext.WithIcon(fynetheme.ConfirmIcon(), theme.Allowed,
		richtext.Plain("Your draft is now your live file with your policy added.  "), richtext.Link("Undo", ifUntouched(c.pane.dependencies.Undo)))
	blocks := []richtext.Block{applied}
	blocks = append(blocks, components.RenderNotes(outcome.Notes)...)
	for _, loss := range outcome.Unmerged[:min(len(outcome.Unmerged), maxVisibleLosses)] {
		blocks = append(blocks, richtext.Indented(richtext.Code(loss.Text)))
	}
	if len(outcome.StillBlocked) > 0 {
		request := outcome.request
		request.Unblock = outcome.StillBlocked
		unblockLink := richtext.Link("Let the blocked crawlers in, as my draft did", ifUntouched(func() { c.startMerge(request) }))
		blocks = append(blocks, richtext.Indented(unblockLink))
	}
	return blocks
}

func (c *changesStep) toggleMerge() {
	switch {
	case c.mergeButton.Text == cancelLabel:
		c.cancelMerge()
	case !c.merging.Running(): // otherwise this is the second click of a double click
		c.pane.withCurrent(func(a *assessment) { c.startMerge(a.mergeRequest) })
	}
}

func (c *changesStep) cancelMerge() {
	c.merging.Cancel()
	c.mergeButton.SetText(mergeLabel)
}

// startMerge replaces the text, as one undo step, with the policy merged into the live file.
func (c *changesStep) startMerge(request publish.MergeOptions) {
	s := c.pane.session
	revision := s.Revision()
	text := s.Text()
	c.merging.StartWithSlowCallback(func() { c.mergeButton.SetText(cancelLabel) }, func(ctx context.Context) func() {
		outcome, err := publish.MergePolicy(ctx, request)
		if err != nil {
			return nil // the merge was cancelled
		}
		return func() {
			c.cancelMerge()
			if !s.Apply(revision, []textedit.Edit{{End: len(text), Text: outcome.Text}}) {
				return
			}
			c.lastMerge = &mergeOutcome{MergeResult: outcome, request: request, revision: s.Revision()}
		}
	})
}
