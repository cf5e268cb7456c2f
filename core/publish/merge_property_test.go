package publish

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/internal/oracle"
)

func generateSmallFile(rng *rand.Rand) string {
	patterns := []string{"/me/", "/me/open", "/*.pdf$", "/*/print", "/*?", "/a/", "/a/b/", "/*/gallery/", "/me/open/deep/"}
	text := ""
	for _, name := range []string{"*", "Googlebot", "GPTBot"} {
		if name != "*" && rng.IntN(4) > 0 {
			continue
		}
		text += "User-agent: " + name + "\n"
		for range 1 + rng.IntN(3) {
			text += []string{"Disallow: ", "Disallow: ", "Allow: "}[rng.IntN(3)] + patterns[rng.IntN(len(patterns))] + "\n"
		}
		if rng.IntN(12) == 0 {
			text += "Disallow: /\n"
		}
	}
	return text
}

func TestMergeMakesNoUnrequestedChanges(t *testing.T) {
	var paths []string
	for _, directory := range []string{"/", "/x/", "/me/", "/me/open", "/me/open/", "/me/open/deep/", "/a/", "/a/b/"} {
		for _, middle := range []string{"", "print/", "gallery/", "z/gallery/print"} {
			for _, name := range []string{"", "f", "f.pdf", "f?q", "f?q.pdf"} {
				paths = append(paths, directory+middle+name)
			}
		}
	}
	const pairCount = 300
	lossCount := 0
	for seed := range uint64(pairCount) {
		rng := rand.New(rand.NewPCG(seed, 22))
		live, draft := robots.Parse(generateSmallFile(rng)), robots.Parse(generateSmallFile(rng))
		merged := mustMerge(t, MergeOptions{Live: live, Draft: draft})
		if len(merged.UnrequestedChanges) > 0 {
			lossCount++
			continue
		}
		result := robots.Parse(merged.Text)
		for _, token := range []string{"Googlebot", "Bingbot", "GPTBot", "AdsBot-Google", "Applebot", "Unknown"} {
			c := crawler.ResolveToken(token)
			newOracle := func(f *robots.File) oracle.Oracle {
				return oracle.New(c.Dialect == robots.Google, c.Select(f).ListRules())
			}
			inLive, inDraft, inResult := newOracle(live), newOracle(draft), newOracle(result)
			for _, path := range paths {
				before, requested, after := inLive.Decide(path), inDraft.Decide(path), inResult.Decide(path)
				isException := requested.Allowed && slices.ContainsFunc(c.Select(draft).ListRules(), func(r robots.Rule) bool {
					return r.Allow && !oracle.New(false, []robots.Rule{{Pattern: r.Pattern}}).Decide(path).Allowed
				})
				if before.Allowed && requested.Allowed && !after.Allowed || !before.Allowed && after.Allowed && !isException {
					t.Fatalf("seed %d: %s on %s: allowed is %v\n%s", seed, token, path, after.Allowed, strings.Join([]string{live.Text(), draft.Text(), merged.Text}, "--\n"))
				}
			}
		}
	}
	t.Logf("%d of %d merges report a loss", lossCount, pairCount)
	if lossCount > pairCount/20 {
		t.Errorf("%d of %d merges report a loss", lossCount, pairCount)
	}
}
