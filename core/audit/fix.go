package audit

import (
	"context"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// fixSafety determines whether FixAll may apply a fix.
type fixSafety uint8

const (
	safetyManual     fixSafety = iota // only the user can confirm the intent
	safetySyntactic                   // corrects the syntax of an unambiguous line
	safetyEquivalent                  // applied after verifying that no decision changes
)

// A suggestedFix resolves one occurrence.
type suggestedFix struct {
	title  string
	safety fixSafety
	write  func(*patch) // nil if saving the file is the fix
	// changesPolicy is true if the fix requests a new access mode, and so may remove a site-wide
	// block.
	changesPolicy bool
}

// newPolicyFix returns a fix that applies p through the policy writer.
func newPolicyFix(title string, p policy.Policy) suggestedFix {
	return suggestedFix{title: title, safety: safetyManual, changesPolicy: true, write: func(edits *patch) {
		result, err := policy.Apply(edits.ctx, edits.lines.File, p)
		edits.policyEdits, edits.err = result.Edits, err
	}}
}

func newManualFix(title string, write func(*patch)) suggestedFix {
	return suggestedFix{title: title, safety: safetyManual, write: write}
}

func newSyntacticFix(title string, write func(*patch)) suggestedFix {
	return suggestedFix{title: title, safety: safetySyntactic, write: write}
}

func newEquivalentFix(title string, write func(*patch)) suggestedFix {
	return suggestedFix{title: title, safety: safetyEquivalent, write: write}
}

// Fix resolves all occurrences of one finding.
type Fix struct {
	Title     string
	Automatic bool // FixAll applies it if verification passes
	SaveOnly  bool // there are no edits: the text only needs to be saved as UTF-8

	file          *robots.File
	writes        []func(*patch)
	changesPolicy bool
}

// ComputeEdits returns the fix's edits to the audited text, or an error if they cannot be applied
// safely. It may take as long as an audit.
func (f Fix) ComputeEdits(ctx context.Context) ([]textedit.Edit, error) {
	edits, err := buildEdits(ctx, f.file, f.writes)
	if err != nil || f.changesPolicy {
		return edits, err
	}
	return preserveGeneratedBlocks(ctx, f.file, edits)
}

// CompareFixedFile compares the decisions of before and after. It omits names that the fix removed,
// such as "GPTBot, ClaudeBot", because no crawler has them.
func CompareFixedFile(ctx context.Context, before, after *robots.File) crawler.Comparison {
	remaining := func(crawlers []*crawler.Crawler) []*crawler.Crawler {
		return slices.DeleteFunc(slices.Clone(crawlers), func(c *crawler.Crawler) bool { return isNameRemoved(c, after) })
	}
	var effect crawler.Comparison
	all := crawler.Compare(ctx, before, after)
	for _, o := range all.Outcomes {
		o.Crawlers = remaining(o.Crawlers)
		if len(o.Crawlers) > 0 {
			effect.Outcomes = append(effect.Outcomes, o)
		}
	}
	for _, c := range all.Changes {
		c.Crawlers = remaining(c.Crawlers)
		if len(c.Crawlers) > 0 {
			effect.Changes = append(effect.Changes, c)
		}
	}
	return effect
}

// isNameRemoved reports whether c is an unregistered crawler that f does not name.
func isNameRemoved(c *crawler.Crawler, f *robots.File) bool {
	return c.Custom && c != crawler.Wildcard && c.Select(f).Source != robots.SourceName
}
