package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"robotsmith/core/audit"
	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
)

// A Proposal is what a rollout would do to one site's draft.
type Proposal struct {
	Site Site
	// Err is the reason why the policy cannot be applied to the draft.
	Err           error
	Before, After string
	Sentences     []diff.Sentence // the verified effect
	Notes         []string        // where the site's existing rules took precedence over the policy
	// Cautions are reasons to review the proposal before applying it.
	Cautions []string

	draftHash fileio.ContentHash
}

// HasEdits reports whether the proposal changes the draft.
func (p Proposal) HasEdits() bool { return p.Err == nil && p.Before != p.After }

// Preview computes a proposal for each site, and writes nothing. It fails only if rollout.Spec is
// invalid or ctx is cancelled.
func Preview(ctx context.Context, sites []Site, rollout Rollout, progress fileio.Progress) ([]Proposal, error) {
	if err := validateSpec(ctx, rollout.Spec); err != nil {
		return nil, err
	}
	proposals := MapConcurrently(ctx, sites, getWorkerCount(), progress, func(site Site) Proposal {
		proposal := Proposal{Site: site}
		if !site.Exempt {
			proposal.Err = proposal.compute(ctx, rollout)
		}
		return proposal
	})
	return proposals, ctx.Err()
}

func (p *Proposal) compute(ctx context.Context, rollout Rollout) error {
	content, before, err := p.Site.readDraft()
	if err != nil {
		return err
	}
	requested, err := rollout.buildPolicy(p.Site.Exceptions)
	if err != nil {
		return err
	}
	result, err := policy.Apply(ctx, before, requested)
	if err != nil {
		return err
	}
	text, err := textedit.Apply(content.Text, result.Edits)
	if err != nil {
		return err
	}
	p.Before = content.Text
	p.After = text
	p.draftHash = content.Hash
	p.Notes = result.Notes
	if p.HasEdits() {
		after := robots.Parse(text)
		p.Sentences = diff.Compare(ctx, before, after).Sentences
		p.Cautions = slices.Concat(listEditCautions(ctx, before, after, p.Sentences), p.Site.listCautions(ctx, before))
		p.Notes = append(p.Notes, platform.ListSectionCautions(before, after)...)
	}
	return nil
}

// listCautions returns the reasons why an edit of draft may not be safe or possible to publish.
func (s Site) listCautions(ctx context.Context, draft *robots.File) []string {
	cautions := s.ListMisspeltTokens()
	_, live, _ := s.readLatestVersion() // the table reports an unreadable history
	if live != nil && live.Text() != draft.Text() {
		if losses := publish.Preview(ctx, live, draft).Losses; len(losses) > 0 {
			cautions = append(cautions, fmt.Sprintf("The draft lacks %s of the live file, such as “%s”. Publishing it would lose that.", textformat.FormatCount(len(losses), "line"), losses[0].Text))
		}
	}
	target, err := platform.Lookup(s.Platform)
	if err != nil {
		target = platform.Detect(draft, nil).Platform
	}
	if target != nil && target.Method == platform.SettingsOnly {
		cautions = append(cautions, fmt.Sprintf("%s does not let you edit robots.txt, so this draft cannot be published there.", target.Name))
	}
	return cautions
}

func listEditCautions(ctx context.Context, before, after *robots.File, effect []diff.Sentence) []string {
	hasCategory := func(categories ...diff.Category) bool {
		return slices.ContainsFunc(effect, func(s diff.Sentence) bool { return slices.Contains(categories, s.Category) })
	}
	var messages []string
	if hasCategory(diff.CategoryCritical) {
		messages = append(messages, "It turns search engines away from the site.")
	}
	if hasCategory(diff.CategoryUndecided) {
		messages = append(messages, "Its effect could not be compared in full.")
	}
	if hasCategory(diff.CategoryAllowed, diff.CategoryMixed) {
		messages = append(messages, "It lets in crawlers that this site keeps out now.")
	}
	for _, finding := range audit.FindIntroduced(ctx, before, after) {
		messages = append(messages, "New "+finding.Severity.String()+": "+finding.Text())
	}
	return messages
}

// WriteResult is the result of replacing or restoring one site's draft.
type WriteResult struct {
	Site Site
	Err  error
}

// errDraftModified reports a draft that was skipped so that a later edit is not lost.
var errDraftModified = errors.New("the site's draft was changed meanwhile, so it was left as it is")

// Apply writes the proposals that have edits, and stores each replaced draft for Undo. One
// failure does not stop the others.
func (f *Workspace) Apply(ctx context.Context, proposals []Proposal) []WriteResult {
	var results []WriteResult
	createDirectory := sync.OnceValues(f.createApplyDirectory)
	for _, p := range proposals {
		if !p.HasEdits() {
			continue
		}
		results = append(results, WriteResult{Site: p.Site, Err: f.withLock(ctx, func() error {
			if !fileio.Exists(p.Site.DraftPath()) || fileio.HasChanged(p.Site.DraftPath(), p.draftHash) {
				return errDraftModified
			}
			dir, err := createDirectory()
			if err != nil {
				return err
			}
			if err := saveBackup(dir, p.Site, p.After); err != nil {
				return err
			}
			return fileio.Save(p.Site.DraftPath(), p.After)
		})})
	}
	return results
}

// CreateDraft writes text as the draft of a site that has none.
func (f *Workspace) CreateDraft(ctx context.Context, site Site, text string) error {
	return f.withLock(ctx, func() error {
		if fileio.Exists(site.DraftPath()) {
			return errors.New("the site has a robots.txt already, which would be lost; move it away first")
		}
		return fileio.Save(site.DraftPath(), text)
	})
}
