package sitecheck

import (
	"context"

	"robotsmith/core/diff"
	"robotsmith/core/livesite"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
)

// Comparison compares a draft with the live file.
type Comparison struct {
	Equivalence robots.Equivalence // robots.Same if the draft is live
	IsSameText  bool
	// IsDraftUTF16 is set if crawlers cannot read the draft as it is stored. Details is then empty.
	IsDraftUTF16 bool
	Details      publish.Result
}

func compareDraft(ctx context.Context, draft diff.StoredFile, response *livesite.RobotsResponse) *Comparison {
	c := &Comparison{Equivalence: robots.Different, IsDraftUTF16: !draft.IsReadable()}
	if c.IsDraftUTF16 {
		return c
	}
	c.Details = publish.Check(ctx, publish.CheckOptions{Response: response, Draft: draft.File})
	switch c.Details.Status {
	case publish.Live:
		c.Equivalence, c.IsSameText = robots.Same, draft.File.Text() == response.File.Text()
	case publish.Undecided:
		c.Equivalence = robots.Undecided
	default:
	}
	return c
}
