package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/textformat"
)

// MergeOptions are the inputs of MergePolicy.
type MergeOptions struct {
	Live  *robots.File // including CDN additions; nil if the site has none
	Draft *robots.File
	// Original is the file that the draft started from, or nil. A site-wide block that the user has
	// removed since then is removed from the live file too.
	Original *robots.File
	// Unblock lists additional crawlers to allow, usually an earlier result's StillBlocked.
	Unblock []*crawler.Crawler
}

// MergeResult is the live file with the draft's policy applied.
type MergeResult struct {
	Text string // the new draft, without Cloudflare's lines
	// StillBlocked holds the crawlers that the draft allows and the live file blocks. Allow is the
	// default in every draft, so it does not count as a request.
	StillBlocked []*crawler.Crawler
	// Unmerged holds the lines of the draft whose effect Text lacks.
	Unmerged []Loss
	// UnrequestedChanges holds examples of decisions that the merge changes although neither
	// file asks for that. They count as losses.
	UnrequestedChanges []policy.UnrequestedChange
	// Notes are user-facing messages about the fields above and about rejected changes.
	Notes []string
}

// MergePolicy applies the draft's policy to the live file. It adds site-wide blocks, private paths,
// sitemaps, delays, signals and the owner. It newly allows only the draft's exceptions and the
// crawlers that options unblocks. It fails only if ctx is cancelled.
func MergePolicy(ctx context.Context, options MergeOptions) (MergeResult, error) {
	split := splitLiveFile(options.Live)
	draft := split.StripAddedLines(options.Draft)
	if split.SiteFile.IsBlank() {
		return MergeResult{Text: draft.Text()}, nil
	}
	collector := collectChanges(ctx, options, split.SiteFile, draft)
	m := merger{file: split.SiteFile, notes: collector.notes, remainingSplits: computeMaxSplits(split.SiteFile, draft)}
	m.apply(ctx, collector.changes)
	sources := policy.MergeSources{Live: split.SiteFile, Draft: draft, IsUnblockRequested: func(c *crawler.Crawler) bool { return options.isUnblockRequested(c, split.SiteFile, draft) }}
	reconciled, unrequested, err := policy.Reconcile(ctx, m.file, sources)
	if err != nil {
		return MergeResult{}, err
	}
	text, err := textedit.Apply(m.file.Text(), reconciled.Edits)
	if err != nil {
		return MergeResult{}, err
	}
	merged := robots.Parse(text)
	fromDraft := crawler.Compare(ctx, draft, merged)
	result := MergeResult{Text: text, StillBlocked: collector.stillBlocked, UnrequestedChanges: unrequested, Notes: m.notes}
	if len(result.StillBlocked) > 0 {
		result.Notes = slices.Insert(result.Notes, 0, fmt.Sprintf(
			"Your live file blocks %s, and your draft does not. The block was kept.", explain.FormatCrawlerNamesInline(result.StillBlocked, 3)))
	}
	for _, change := range unrequested[:min(len(unrequested), 3)] {
		result.Notes = append(result.Notes, describeUnrequestedChange(change))
	}
	result.Unmerged = findUnmergedLines(draft, merged, fromDraft)
	if len(result.Unmerged) > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"Not all of your draft could be carried over: %s. Add what you still want by hand.", formatLossCounts(result.Unmerged)))
	}
	return result, ctx.Err()
}

// findUnmergedLines lists the lines of draft whose effect result lacks. Groups are not counted,
// since result may give the same decisions without them.
func findUnmergedLines(draft, result *robots.File, comparison crawler.Comparison) []Loss {
	list := newLossList(draft)
	for _, outcome := range comparison.Outcomes {
		list.addRules(outcome, outcome.Crawlers)
	}
	list.addSettings(result, comparison)
	return list.listSorted()
}

// isUnblockRequested reports whether r requests the removal of live's site-wide block for c.
func (r MergeOptions) isUnblockRequested(c *crawler.Crawler, live, draft *robots.File) bool {
	isListed := slices.ContainsFunc(r.Unblock, func(other *crawler.Crawler) bool { return other.Token == c.Token })
	wasBlocked := r.Original != nil && !c.Select(r.Original).AllowsByDefault()
	return (isListed || wasBlocked) && !c.Select(live).AllowsByDefault() && c.Select(draft).AllowsByDefault()
}

func describeUnrequestedChange(change policy.UnrequestedChange) string {
	name, path := explain.FormatName(change.Crawler), explain.Quote(change.URL.Path)
	switch {
	case change.URL.Path == "":
		return fmt.Sprintf("The rules for %s are too complex to verify, so the merge may change URLs that you did not ask to change.", name)
	case change.Allowed:
		return fmt.Sprintf("The merged file allows URLs such as %s for %s, although your live file blocks them. This could not be avoided.", path, name)
	}
	return fmt.Sprintf("The merged file blocks URLs such as %s for %s, although both files allow them. This could not be avoided.", path, name)
}

// A policyChange is one setting of the draft to apply to the live file.
type policyChange struct {
	label string // for a message, such as "The private path /a/"
	addTo func(*policy.Policy)
}

type merger struct {
	file            *robots.File // with the changes applied so far
	notes           []string
	remainingSplits int
}

// computeMaxSplits limits the bisection that finds the changes that policy.Apply accepts. Each step
// takes time proportional to the size of live and draft.
func computeMaxSplits(live, draft *robots.File) int {
	return max(20, min(1000, (8<<20)/(len(live.Text())+len(draft.Text())+1)))
}

// apply applies changes in one batch. If policy.Apply rejects it, apply bisects the batch, so that
// one rejected change does not discard the others.
func (c *merger) apply(ctx context.Context, changes []policyChange) {
	if len(changes) == 0 || ctx.Err() != nil {
		return
	}
	requested := policy.Policy{Delays: map[string]string{}, Signals: map[robots.Kind]bool{}}
	for _, change := range changes {
		change.addTo(&requested)
	}
	err := c.applyPolicy(ctx, requested)
	switch {
	case err == nil:
	case len(changes) == 1 || c.remainingSplits == 0:
		label := changes[0].label
		if len(changes) > 1 {
			label += " and " + textformat.FormatCount(len(changes)-1, "other choice")
		}
		c.notes = append(c.notes, fmt.Sprintf("%s could not be carried over: %s.", label, strings.TrimSuffix(err.Error(), ".")))
	default:
		c.remainingSplits--
		c.apply(ctx, changes[:len(changes)/2])
		c.apply(ctx, changes[len(changes)/2:])
	}
}

func (c *merger) applyPolicy(ctx context.Context, requested policy.Policy) error {
	result, err := policy.Apply(ctx, c.file, requested)
	if err != nil {
		return err
	}
	text, err := textedit.Apply(c.file.Text(), result.Edits)
	if err != nil {
		return err
	}
	c.file = robots.Parse(text)
	return nil
}
