package verify

import (
	"errors"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

func TestVerifyUnchanged(t *testing.T) {
	allowing, disallowing := robots.Parse("User-agent: *\nDisallow:\n"), robots.Parse("User-agent: *\nDisallow: /a$\n")
	for name, c := range map[string]struct {
		before, after *robots.File
		excluded      []string
		expected      ErrorKind // 0 for no error
	}{
		"newly disallowed": {allowing, disallowing, nil, UnrequestedDisallow},
		"newly allowed":    {disallowing, allowing, nil, UnrequestedAllow},
		"excluded pattern": {allowing, disallowing, []string{"/a"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			verifier := NewVerifier(robots.NewBudget(t.Context(), c.before, c.after))
			err := verifier.VerifyUnchanged(c.before, c.after, []*crawler.Crawler{crawler.Wildcard}, c.excluded...)
			if err == nil && c.expected == 0 {
				return
			}
			expected := Error{Kind: c.expected, Crawler: crawler.Wildcard, Path: "/a"}
			if actual, found := errors.AsType[*Error](err); !found || *actual != expected {
				t.Errorf("error %#v, expected %#v", err, expected)
			}
		})
	}
}
