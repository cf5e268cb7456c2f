package policy

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

var ctx = context.Background()

func tryApply(text string, p Policy) (string, error) {
	result, err := Apply(ctx, robots.Parse(text), p)
	if err != nil {
		return text, err
	}
	return textedit.Apply(text, result.Edits)
}

func mustApply(tb testing.TB, text string, policies ...Policy) string {
	tb.Helper()
	for _, p := range policies {
		var err error
		if text, err = tryApply(text, p); err != nil {
			tb.Fatalf("%v, applying %+v to\n%.2000s", err, p, text)
		}
	}
	return text
}

func newAccessPolicy(target string, mode AccessMode, allowedPaths ...string) (p Policy) {
	p.SetAccess(target, Access{mode, allowedPaths})
	return p
}

// computeExpectedAccess returns the access that p requests for c, computed independently of the
// writer.
func computeExpectedAccess(p Policy, c *crawler.Crawler, before *robots.File) Access {
	for name, access := range p.Crawlers {
		if robots.FoldName(name) == robots.FoldName(c.Token) {
			return access
		}
	}
	if c.Custom && c != crawler.Wildcard {
		return Access{Mode: p.Unlisted}
	} else if c.Retired == crawler.Yes && c.Select(before).Source != robots.SourceName {
		return Access{}
	}
	return p.GetAccess(c.Token)
}

// buildSampleURLs returns fixed sample URLs, and example URLs for the rules of files.
func buildSampleURLs(files ...*robots.File) []robots.URL {
	paths := []string{"/", "/zq9", "/zq9/a.css", "/secret/", "/secret/a.css", "/secret/index.html?a=b"}
	for _, f := range files {
		for n := 1; n <= f.LineCount(); n += 1 + f.LineCount()/40 {
			if f.Kind(n, robots.RFC).IsRule() {
				paths = append(paths, strings.NewReplacer("*", "zq", "$", "").Replace("/"+strings.TrimPrefix(f.Value(n, robots.RFC), "/")))
			}
		}
	}
	var urls []robots.URL
	for _, path := range paths {
		if u, err := robots.ParseURL(path); err == nil && u.Path != "/robots.txt" {
			urls = append(urls, u)
		}
	}
	return urls
}

// checkInvariants checks an edit with sample URLs and crawler.Compare, independently of the
// writer's verifier. The only private path that p may add is /secret/.
func checkInvariants(old, text string, p Policy) error {
	before, after := robots.Parse(old), robots.Parse(text)
	urls, addsPrivatePath := buildSampleURLs(before, after), len(p.Private.Add) > 0
	var private [2]*robots.Matcher
	for _, r := range robots.Dialects {
		private[r] = robots.NewMatcher(r, slices.DeleteFunc(verify.SelectWildcardGroups(before, r).ListRules(), grouplines.IsSiteWide))
	}
	unblocked := marker.StripGeneratedBlocks(before)
	public := listExceptions(unblocked)
	hasExceptions := slices.ContainsFunc(public, func(e string) bool { return isStrictlyWithin(e, "/secret/") })
	for _, o := range crawler.Compare(ctx, before, after).Outcomes {
		checked := map[string]bool{}
		for _, c := range o.Crawlers {
			expected := computeExpectedAccess(p, c, before)
			token, _ := robots.ParseAgentNames(c.Token, robots.RFC)
			alias := c.Custom && token != c.Token && (!crawler.ResolveToken(token).Custom || computeExpectedAccess(p, crawler.ResolveToken(token), before).Mode != Unchanged)
			if key := fmt.Sprint(expected, c.Preference); checked[key] && c.Custom || !verify.IsActiveCrawler(c, before) && expected.Mode == Unchanged || alias {
				continue
			} else {
				checked[key] = true
			}
			if expected.Mode == Unchanged || expected.Mode == Allow && o.Before.AllowsByDefault() {
				for _, change := range o.Changes {
					if !addsPrivatePath || change.After.Allowed || !strings.HasPrefix(change.URL.Path, "/secret/") {
						return fmt.Errorf("invariants 4 and 5: %s changed on %s", c.Token, change.URL.Path)
					}
				}
			}
			if c.Preference {
				if s := c.Select(after); expected.Mode.IsBlocked() && s.AccessScope() != robots.ScopeNone ||
					expected.Mode == Allow && (!s.AllowsByDefault() || c.IsPreferenceUnstated(c.Select(before)) && !c.IsPreferenceUnstated(s)) {
					return fmt.Errorf("invariant 7: the preference is wrong for %v", expected.Mode)
				}
				continue
			}
			for _, v := range verify.ListViews(c) {
				previous, current := v.SelectGroups(unblocked), v.SelectGroups(after)
				for _, u := range urls {
					allowed := current.Decide(u).Allowed
					inSection := len(expected.AllowedPaths) > 0 && strings.HasPrefix(u.Path, expected.AllowedPaths[0])
					switch {
					case addsPrivatePath && !hasExceptions && allowed && strings.HasPrefix(u.Path, "/secret/"):
						return fmt.Errorf("invariant 2: %s may fetch %s", c.Token, u.Path)
					case expected.Mode.IsBlocked() && !inSection && allowed != (expected.Mode == HomeOnly && u == robots.HomeURL),
						expected.Mode == Allow && !current.AllowsByDefault() && !isSearchLimitedToPaths(before):
						return fmt.Errorf("invariant 1: %s under %v is not %v on %s", c.Token, v.ViewDialect, expected.Mode, u.Path)
					case v.ViewDialect == c.Dialect && u != robots.HomeURL && allowed && !previous.Decide(u).Allowed && !private[v.ViewDialect].Decide(u).Allowed &&
						!strings.Contains(old, marker.DisabledPrefix) && !strings.Contains(old, "index.htm"):
						return fmt.Errorf("invariant 4: %s became allowed for %s", u.Path, c.Token)
					}
				}
			}
		}
	}
	if reapplied, err := tryApply(text, p); err != nil || reapplied != text {
		return errors.Join(err, fmt.Errorf("invariant 6: applying it again gives\n%.2000s", reapplied))
	}
	return checkTextPreserved(before, after)
}

// isSearchLimitedToPaths reports whether f allows a named search engine only some paths. A newly
// allowed crawler gets the same limit.
func isSearchLimitedToPaths(f *robots.File) bool {
	f = marker.StripGeneratedBlocks(f)
	return !crawler.Wildcard.Select(f).AllowsByDefault() && slices.ContainsFunc(crawler.ListSearchEngines(), func(c *crawler.Crawler) bool {
		s := c.Select(f)
		return s.Source == robots.SourceName && !s.AllowsByDefault() && hasBroadAccess(classifyAccess(s.Matcher))
	})
}

// checkTextPreserved checks that user-written comments and other lines are preserved in order.
func checkTextPreserved(before, after *robots.File) error {
	rest := after.Text()
	for l := range before.Lines() {
		preservedText := l.Text
		if l.GoogleKind == robots.UserAgent || l.GoogleKind.IsRule() || l.Kind == robots.UserAgent || l.Kind.IsRule() || l.Kind.IsGroupSetting() {
			preservedText = l.Text[l.CommentSpan.Start-l.Start:]
		}
		if _, precedesGroup := before.FindGroupAt(l.Number+1, robots.RFC); strings.TrimSpace(preservedText) == "" || marker.IsGeneratedComment(preservedText) ||
			precedesGroup && l.Number < before.LineCount() && marker.FindHeading(before, robots.Group{FirstLine: l.Number + 1}) != "" {
			continue
		}
		var found bool
		if _, rest, found = strings.Cut(rest, preservedText); !found {
			return fmt.Errorf("invariant 6: line %d, %q, is lost", l.Number, preservedText)
		}
	}
	if before.LineCount() > 1 && !strings.Contains(before.Text(), "\r") && strings.Contains(after.Text(), "\r") ||
		strings.Contains(before.Text(), "\r\n") && strings.Count(before.Text(), "\r\n") == strings.Count(before.Text(), "\n") &&
			strings.Count(before.Text(), "\r") == strings.Count(before.Text(), "\n") && strings.Count(after.Text(), "\r\n") != strings.Count(after.Text(), "\n") {
		return fmt.Errorf("invariant 6: the line ends changed")
	}
	return nil
}

// checkUserSection is checkInvariants, except that a Cloudflare section must keep its text and its
// effect.
func checkUserSection(old, text string, p Policy) error {
	before := platform.SplitCloudflare(robots.Parse(old))
	above, below, found := strings.Cut(text, before.AddedText)
	if !found {
		return errors.New("the section of Cloudflare changed")
	}
	if before.AddedText == "" {
		return checkInvariants(old, text, p)
	}
	servedBefore, servedAfter := robots.Parse(old), robots.Parse(text)
	userSection, allowedPath := robots.Parse(above+below), robots.Parse(before.AddedText)
	for _, c := range crawler.ListDistinguishable(servedBefore) {
		mode := computeExpectedAccess(p, c, before.SiteFile).Mode
		if mode.IsBlocked() && c.Select(userSection).AllowsByDefault() {
			return fmt.Errorf("the site's own lines do not block %s", c.Token)
		}
		if mode == Unchanged && c.Select(allowedPath).Source == robots.SourceName && c.Select(servedAfter).AccessScope() < c.Select(servedBefore).AccessScope() {
			return fmt.Errorf("the edit weakens the block that Cloudflare has for %s", c.Token)
		}
	}
	return checkTextPreserved(servedBefore, servedAfter)
}

var secretPathPolicy = Policy{Private: Changes{Add: []string{"/secret/"}}}

func TestInvariantsOnCorpus(t *testing.T) {
	extras := []Policy{secretPathPolicy, newAccessPolicy("*", Block), newAccessPolicy("search", Allow), newAccessPolicy("Googlebot", HomeOnly), newAccessPolicy("ai-search", Block, "/zq9")}
	for i, file := range corpus.ReadAllFiles(t) {
		policies := []Policy{extras[i%len(extras)]}
		for _, preset := range Presets {
			policies = append(policies, preset.BuildPolicy())
		}
		for j, p := range policies {
			text, err := tryApply(file.Text, p)
			switch {
			case err == nil:
				err = checkUserSection(file.Text, text, p)
			case len(file.Text) > robots.GoogleSizeLimit && isSizeLimitError(err), IsValueError(err):
				continue // any line inserted within Google's size limit moves another beyond it
			}
			if err != nil {
				t.Errorf("%s, policy %d.%d: %v", file.Name, j, i%len(extras), err)
			}
		}
	}
}

// convertStateToPolicy returns a policy that requests everything in s.
func convertStateToPolicy(s State) Policy {
	p := Policy{Sitemaps: Changes{Add: slices.DeleteFunc(s.Sitemaps, func(u string) bool { _, err := normalizeSitemap(u); return err != nil })},
		Owner: &s.Owner, ReviewDate: &s.ReviewDate, Delays: map[string]string{}, Signals: map[robots.Kind]bool{}, Crawlers: map[string]Access{}}
	for name, purpose := range s.Purposes {
		p.SetAccess(string(name), purpose.Access)
		for _, c := range purpose.Crawlers {
			if _, err := crawler.ParseName(c.Token); err == nil && (!c.Equal(purpose.Access) || c.Custom) {
				p.Crawlers[c.Token] = c.Access
			}
			if c.CrawlDelay == crawler.Yes {
				p.Delays[c.Token] = c.Delay
			}
		}
	}
	for kind, state := range s.Signals {
		if state == SignalOn {
			p.Signals[kind] = true
		}
	}
	return p
}

// hasImplicitBlock reports whether a site-wide block lies in a group with a line between its
// names, or with a mistyped line.
func hasImplicitBlock(f *robots.File) bool {
	return slices.ContainsFunc(f.Groups(robots.RFC), func(g robots.Group) bool {
		isIrregular := g.LastUserAgentLine-g.FirstLine >= len(f.ListUserAgentLines(g, robots.RFC)) || hasUnreliableLine(f, g, false)
		return isIrregular && slices.ContainsFunc(grouplines.ListRules(f, g), robots.Rule.BlocksSite)
	})
}

func TestApplyingWhatWasReadMakesNoEdit(t *testing.T) {
	for _, file := range corpus.ReadAllFiles(t) {
		f := robots.Parse(file.Text)
		if f.IsBlank() || f.IsWebPage() {
			continue
		}
		userSection := platform.SplitCloudflare(f).SiteFile
		if userSection.IsBlank() {
			continue
		}
		result, err := Apply(ctx, f, convertStateToPolicy(Read(ctx, userSection)))
		if err != nil {
			t.Errorf("%s: %v", file.Name, err)
		}
		if len(result.Edits) == 0 {
			continue
		}
		// The one permitted edit makes an accidental block explicit.
		text, _ := textedit.Apply(file.Text, result.Edits)
		after := platform.SplitCloudflare(robots.Parse(text)).SiteFile
		if !hasImplicitBlock(userSection) || crawler.Compare(ctx, userSection, after).Equivalence() != robots.Same {
			t.Errorf("%s: %.300s", file.Name, fmt.Sprint(result.Edits))
		}
	}
}

func TestRepeatedRoundTripsDoNotGrowCorpusFiles(t *testing.T) {
	targets := []string{"ai-training", "search", "*", "Googlebot", "seo"}
	for i, file := range corpus.ReadAllFiles(t) {
		if len(file.Text) > robots.GoogleSizeLimit/4 || robots.Parse(file.Text).IsWebPage() {
			continue
		}
		forward, reverted := newAccessPolicy(targets[i%len(targets)], Block), newAccessPolicy(targets[i%len(targets)], Allow)
		once := mustApply(t, file.Text, forward, reverted)
		if twice := mustApply(t, once, forward, reverted); len(twice) > len(once) {
			t.Errorf("%s grows from %d to %d bytes for %s", file.Name, len(once), len(twice), targets[i%len(targets)])
		}
	}
}

func generatePolicy(rng *rand.Rand) (p Policy) {
	if rng.IntN(3) == 0 {
		p = Presets[rng.IntN(len(Presets))].BuildPolicy()
	}
	targets := []string{"ai-training", "ai-search", "search", "ads", "*", "GPTBot", "Googlebot", "Bingbot", "MyBot", "anthropic-ai"}
	for range rng.IntN(3) {
		a := []Access{{Mode: Allow}, {Mode: Allow}, {Mode: Block}, {Mode: HomeOnly}, {Block, []string{"/press/"}}}[rng.IntN(5)]
		p.SetAccess(targets[rng.IntN(len(targets))], a)
	}
	if rng.IntN(3) == 0 {
		p.Private = secretPathPolicy.Private
	}
	return p
}

const generatedFileCount = 600

func TestInvariantsOnGeneratedFiles(t *testing.T) {
	for seed := range uint64(generatedFileCount) {
		rng := rand.New(rand.NewPCG(seed, 9))
		old := testgen.GenerateRobotsFile(rng)
		for range 3 {
			p := generatePolicy(rng)
			text, err := tryApply(old, p)
			if err == nil {
				err = checkInvariants(old, text, p)
			}
			if err != nil {
				t.Fatalf("seed %d: %v\npolicy %+v\nbefore %q\nafter %q", seed, err, p, old, text)
			}
			old = text
		}
	}
}

// The writer may reject arbitrary bytes, but any edit it returns satisfies the invariants.
func FuzzApply(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(testgen.GenerateRobotsFile(rand.New(rand.NewPCG(seed, 1))), seed)
	}
	f.Add("User agent: GPTBot\nDisalow: /\nUser-agent: Googlebot2\nAllow /\n", uint64(3))
	f.Add("User-Agent:MYBot", uint64(48))
	f.Add("User-agent:*\nDisalow:*s\n", uint64(128))
	f.Add("User-agent:*\nDisallow:/b t\nDisallow:*\nsp", uint64(28))
	f.Fuzz(func(t *testing.T, old string, seed uint64) {
		p := generatePolicy(rand.New(rand.NewPCG(seed, 2)))
		Read(ctx, robots.Parse(old))
		if text, err := tryApply(old, p); err == nil {
			if err := checkInvariants(old, text, p); err != nil {
				t.Fatalf("%v\npolicy %+v\nafter %q", err, p, text)
			}
		}
	})
}
