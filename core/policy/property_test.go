package policy_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/core/usagerights"
	"robotsmith/internal/corpus"
	"robotsmith/internal/oracle"
	"robotsmith/internal/testgen"
)

// Property tests for the invariants in docs/policy.md, evaluated by the linear-scan oracle on
// sample URLs, independently of the writer's verifier.

// A testCase is one initial text with its own random number generator.
type testCase struct {
	*testing.T
	*rand.Rand
	name, text string
	steps      []string
	// wasConservative is set once the writer reports that it left some URLs disallowed.
	wasConservative bool
}

var generatedCaseCount uint64 = 250

// runProperty checks a property on generated files and on the corpus, or with -short on a tenth of
// them.
func runProperty(t *testing.T, property func(*testCase)) {
	t.Parallel()
	sampleInterval := 1
	if testing.Short() {
		sampleInterval = 10
	}
	t.Run("generated", func(t *testing.T) {
		for seed := uint64(0); seed < generatedCaseCount/uint64(sampleInterval) && !t.Failed(); seed++ {
			rng := rand.New(rand.NewPCG(seed, 11))
			text := testgen.GenerateRobotsFile(rng)
			if seed%10 == 0 || strings.Trim(text, "\uFEFF\r\n") == "" {
				text = policy.DefaultDraft()
			}
			(&testCase{T: t, Rand: rng, name: fmt.Sprint("seed ", seed), text: text}).checkProperty(property)
		}
	})
	t.Run("corpus", func(t *testing.T) {
		for i, file := range corpus.ReadAllFiles(t) {
			file.Text = platform.SplitCloudflare(robots.Parse(file.Text)).SiteFile.Text() // the writer edits only that part
			if i%sampleInterval == 0 && len(file.Text) < robots.GoogleSizeLimit/8 && strings.TrimSpace(file.Text) != "" && !robots.Parse(file.Text).IsWebPage() {
				(&testCase{T: t, Rand: rand.New(rand.NewPCG(uint64(i), generatedCaseCount)), name: file.Name, text: file.Text}).checkProperty(property)
			}
		}
	})
}

// abortTestCase is the panic value that stops one test case without stopping the others.
type abortTestCase struct{}

func (t *testCase) checkProperty(property func(*testCase)) {
	defer func() {
		if r := recover(); r != nil && r != (abortTestCase{}) {
			panic(fmt.Sprintf("%s, after %s: %v", t.name, t.steps, r))
		}
	}()
	property(t)
}

func (t *testCase) failCase(result, format string, args ...any) {
	t.Helper()
	t.Errorf("%s: %s\nsteps: %s\nfrom: %.2500q\nto: %.4000q", t.name, fmt.Sprintf(format, args...), strings.Join(t.steps, "; "), t.text, result)
	panic(abortTestCase{})
}

func (t *testCase) pickValue(values ...string) string { return values[t.IntN(len(values))] }

// A step is one named policy application.
type step struct {
	name string
	policy.Policy
}

func newAccessStep(target string, s policy.AccessMode, allowedPaths ...string) step {
	result := step{name: fmt.Sprint(s, " ", target, allowedPaths)}
	result.SetAccess(target, policy.Access{Mode: s, AllowedPaths: allowedPaths})
	return result
}

func newPrivateStep(path string) step {
	return step{"private " + path, policy.Policy{Private: policy.Changes{Add: []string{path}}}}
}

func newExceptionStep(path string) step {
	return step{"public " + path, policy.Policy{Public: policy.Changes{Add: []string{path}}}}
}

func newSignalStep(kind robots.Kind, on bool) step {
	return step{fmt.Sprint(kind.Key(), " ", on), policy.Policy{Signals: map[robots.Kind]bool{kind: on}}}
}

var targets = []string{"ai-training", "ai-search", "user-fetch", "search", "ads", "seo", "*", "GPTBot", "Googlebot", "Bingbot", "Applebot", "AdsBot-Google", "MyBot"}

// pickTarget returns a purpose, a well-known token, or a token that the file names.
func (t *testCase) pickTarget() string {
	if names := robots.Parse(t.text).ListAgentNames(robots.RFC); len(names) > 0 && t.IntN(2) == 0 {
		if c, known := crawler.Lookup(t.pickValue(names...)); known {
			return c.Token
		}
	}
	return t.pickValue(targets...)
}

func (t *testCase) pickBlockStep(target string) step {
	return []step{newAccessStep(target, policy.Block), newAccessStep(target, policy.Block), newAccessStep(target, policy.HomeOnly), newAccessStep(target, policy.Block, "/press/")}[t.IntN(4)]
}

func (t *testCase) pickStep() step {
	path := t.pickValue("/docs/", "/me/", "/*.pdf$", "/*?sort=", "/a/", "/press/embargo/")
	switch t.IntN(10) {
	case 0, 1:
		return t.pickBlockStep(t.pickTarget())
	case 2, 3:
		return newAccessStep(t.pickTarget(), policy.Allow)
	case 4:
		return newPrivateStep(path)
	case 5:
		return step{"remove " + path, policy.Policy{Private: policy.Changes{Remove: []string{path}}}}
	case 6:
		return newExceptionStep(t.pickValue("/docs/public/", "/a/open/", "/press/embargo/old/"))
	case 8:
		return step{"parameter", policy.Policy{Parameters: policy.Changes{Add: []string{"sort"}}}}
	case 7:
		return newSignalStep(robots.SignalKinds[t.IntN(2)], t.IntN(3) > 0)
	}
	preset := policy.Presets[t.IntN(len(policy.Presets))]
	return step{preset.Name, preset.BuildPolicy()}
}

// applySteps applies steps to text. A step with a ValueError is skipped, and any other error fails
// the test case.
func (t *testCase) applySteps(text string, steps ...step) string {
	t.Helper()
	for _, s := range steps {
		t.steps = append(t.steps, s.name)
		result, err := policy.Apply(context.Background(), robots.Parse(text), s.Policy)
		if policy.IsValueError(err) {
			continue
		} else if err != nil {
			t.failCase(text, "Apply failed: %v", err)
		}
		t.wasConservative = t.wasConservative || strings.Contains(strings.Join(result.Notes, " "), "some URLs stay blocked")
		if text, err = textedit.Apply(text, result.Edits); err != nil {
			t.failCase(text, "%v", err)
		}
	}
	return text
}

// applyRandomHistory applies up to two random steps to the initial text.
func (t *testCase) applyRandomHistory() {
	for range t.IntN(3) {
		t.text = t.applySteps(t.text, t.pickStep())
	}
	t.steps = append(t.steps, "(from here)")
}

func (t *testCase) fixAll(text string) string {
	t.steps = append(t.steps, "Fix All")
	fixResult, err := audit.FixAll(context.Background(), robots.Parse(text))
	if err != nil {
		t.failCase(text, "%v", err)
	}
	return fixResult.Text
}

// A sampledFile is a file with the oracle's decisions for sample URLs.
type sampledFile struct {
	*robots.File
	urls      []string
	decisions map[*robots.Matcher][]bool
}

// sampleFiles parses texts with one shared set of URLs: fixed samples, and examples of some rules.
func sampleFiles(texts ...string) []sampledFile {
	urls := []string{"/", "/zq9", "/zq9/a.css"}
	for _, prefix := range []string{"/a/", "/a/b/", "/a/open/", "/docs/", "/docs/public/", "/me/", "/press/", "/press/embargo/"} {
		for _, rest := range []string{"zq", "zq.pdf", "zq.css", "zq?sort=1", "zq/gallery/zq"} {
			urls = append(urls, prefix+rest)
		}
	}
	files := make([]sampledFile, len(texts))
	for i, text := range texts {
		f := robots.Parse(text)
		files[i] = sampledFile{File: f, decisions: map[*robots.Matcher][]bool{}}
		for n := 1; n <= f.LineCount(); n += 1 + f.LineCount()/30 {
			if value := f.Value(n, robots.RFC); f.Kind(n, robots.Google).IsRule() && robots.IsPattern(value) {
				urls = append(urls, strings.NewReplacer("*", "zq", "$", "").Replace("/"+strings.TrimPrefix(value, "/")))
			}
		}
	}
	slices.Sort(urls)
	urls = slices.DeleteFunc(slices.Compact(urls), func(u string) bool { return u == "/robots.txt" })
	for i := range files {
		files[i].urls = urls
	}
	return files
}

func (s sampledFile) evaluateURLs(c *crawler.Crawler) []bool {
	m := c.Select(s.File).Matcher
	if s.decisions[m] == nil {
		scan := oracle.New(c.Dialect == robots.Google, m.ListRules())
		for _, u := range s.urls {
			s.decisions[m] = append(s.decisions[m], scan.Decide(u).Allowed)
		}
	}
	return s.decisions[m]
}

func (s sampledFile) allows(c *crawler.Crawler, url string) bool {
	return s.evaluateURLs(c)[slices.Index(s.urls, url)]
}

func (s sampledFile) allowsByDefault(c *crawler.Crawler) bool { return s.allows(c, "/zq9") }

func (s sampledFile) listSettings(c *crawler.Crawler) []string {
	var lines []string
	for _, g := range s.Select(c.AgentWithDialect(robots.RFC)).Groups() {
		for n := g.FirstLine; n < g.EndLine; n++ {
			if s.Kind(n, robots.RFC).IsGroupSetting() {
				lines = append(lines, s.RuleText(n))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// testedCrawlers excludes retired tokens, which always inherit from "*".
var testedCrawlers = slices.DeleteFunc(append(crawler.ListAll(), crawler.Wildcard, crawler.ResolveToken("MyBot")), func(c *crawler.Crawler) bool { return c.Retired == crawler.Yes })

// assertSameAccess compares a and b for the crawlers that satisfy the predicate.
func (t *testCase) assertSameAccess(a, b sampledFile, isCompared func(*crawler.Crawler) bool) {
	t.Helper()
	for _, c := range testedCrawlers {
		for i, u := range a.urls {
			if a.evaluateURLs(c)[i] != b.evaluateURLs(c)[i] && isCompared(c) {
				t.failCase(b.Text(), "%s on %s: allowed is %v, and should be as in %.3000q", c.Token, u, b.evaluateURLs(c)[i], a.Text())
			}
		}
	}
}

func isTargetedByStep(s step, c *crawler.Crawler) bool {
	if c.Token == "MyBot" {
		return s.Crawlers[c.Token].Mode != policy.Unchanged || s.Purposes[crawler.Other].Mode != policy.Unchanged
	}
	return s.GetAccess(c.Token).Mode != policy.Unchanged
}

func countDirectiveLines(text string) int {
	count := 0
	for l := range robots.Parse(text).Lines() {
		if l.Kind.IsDirective() && l.Value != "" {
			count++
		}
	}
	return count
}

func TestBlockIsReversible(t *testing.T) {
	runProperty(t, func(t *testCase) {
		t.applyRandomHistory()
		runsFixAll := t.IntN(2) == 0
		if runsFixAll {
			t.text = t.fixAll(t.text)
		}
		target := t.pickTarget()
		allow := newAccessStep(target, policy.Allow)
		text := t.applySteps(t.text, t.pickBlockStep(target))
		if t.IntN(4) == 0 {
			text = t.applySteps(text, t.pickBlockStep(target))
		}
		if runsFixAll {
			text = t.fixAll(text)
		}
		text = t.applySteps(text, allow)
		files := sampleFiles(t.text, text)
		wasBlocked := func(c *crawler.Crawler) bool { return isTargetedByStep(allow, c) && !files[0].allowsByDefault(c) }
		t.assertSameAccess(files[0], files[1], func(c *crawler.Crawler) bool { return !wasBlocked(c) })
		if slices.ContainsFunc(testedCrawlers, wasBlocked) || t.applySteps(t.text, allow) != t.text {
			return // Allow changed more than the generated block
		}
		for _, c := range testedCrawlers {
			if !slices.Equal(files[0].listSettings(c), files[1].listSettings(c)) {
				t.failCase(text, "%s had %q and has %q", c.Token, files[0].listSettings(c), files[1].listSettings(c))
			}
		}
		if countDirectiveLines(text) > countDirectiveLines(t.text) {
			t.failCase(text, "the round trip left more than a heading")
		}
	})
}

func TestStagingBlockIsReversible(t *testing.T) {
	runProperty(t, func(t *testCase) {
		text := t.fixAll(t.applySteps(t.text, step{"block-all", policy.BlockAll.BuildPolicy()}))
		allowAll := step{"allow all", policy.Policy{Unlisted: policy.Allow}}
		for _, i := range t.Perm(len(crawler.Purposes)) {
			if t.IntN(3) == 0 {
				text = t.applySteps(text, newAccessStep(string(crawler.Purposes[i]), policy.Allow))
			}
			allowAll.SetAccess(string(crawler.Purposes[i]), policy.Access{Mode: policy.Allow})
		}
		text = t.applySteps(text, allowAll)
		// Fix All may or may not have corrected a misspelled line.
		files := sampleFiles(t.text, t.fixAll(t.text), text)
		for _, c := range testedCrawlers {
			for i, u := range files[0].urls {
				previous := files[0].evaluateURLs(c)[i]
				if files[0].allowsByDefault(c) && files[1].allowsByDefault(c) && previous == files[1].evaluateURLs(c)[i] && previous != files[2].evaluateURLs(c)[i] {
					t.failCase(text, "%s on %s: allowed was %v", c.Token, u, previous)
				}
			}
		}
	})
}

func TestChangesDuringBlockApplyAfterUnblocking(t *testing.T) {
	runProperty(t, func(t *testCase) {
		target := t.pickTarget()
		interimStep := []step{
			newPrivateStep("/docs/"), newPrivateStep("/*.pdf$"), newExceptionStep("/a/open/"),
			{"delay", policy.Policy{Delays: map[string]string{"ClaudeBot": "9"}}},
			{"only for Googlebot", policy.Policy{TargetTokens: []string{"Googlebot"}, Private: policy.Changes{Add: []string{"/me/"}}}},
		}[t.IntN(5)]
		allow := newAccessStep(target, policy.Allow)
		files := sampleFiles(t.text, t.applySteps(t.text, interimStep), t.applySteps(t.text, t.pickBlockStep(target), interimStep, allow))
		t.assertSameAccess(files[1], files[2], func(c *crawler.Crawler) bool { return !isTargetedByStep(allow, c) || files[0].allowsByDefault(c) })
	})
}

func TestEditAllowsOnlyRequestedURLs(t *testing.T) {
	runProperty(t, func(t *testCase) {
		t.text = t.applySteps(t.text, newPrivateStep("/docs/"), newPrivateStep("/*.pdf$"))
		target := t.pickTarget()
		allowedPath := newAccessStep(target, policy.Block, "/press/")
		files := sampleFiles(t.text, t.applySteps(t.text, newExceptionStep("/docs/public/")), t.applySteps(t.text, allowedPath))
		seen := map[[3]*robots.Matcher]bool{}
		for _, c := range testedCrawlers {
			previous := c.Select(files[0].File)
			key := [3]*robots.Matcher{previous.Matcher, c.Select(files[1].File).Matcher, c.Select(files[2].File).Matcher}
			if seen[key] {
				continue
			}
			seen[key] = true
			for i, allowedPath := range []string{"/docs/public/", "/press/"} {
				// Only rules that enclose the whole allowed path may be overridden.
				remainingRules := oracle.New(c.Dialect == robots.Google, slices.DeleteFunc(previous.ListRules(), func(r robots.Rule) bool {
					return !r.Allow && (robots.IsSubset(allowedPath, r.Pattern) || strings.HasSuffix(files[0].Line(r.Line).Text, "# keeps /docs/ private"))
				}))
				after := files[i+1]
				for j, u := range after.urls {
					if after.evaluateURLs(c)[j] && !files[0].evaluateURLs(c)[j] && (!strings.HasPrefix(u, allowedPath) || !remainingRules.Decide(u).Allowed) {
						t.failCase(after.Text(), "allowing %s also allowed %s for %s", allowedPath, u, c.Token)
					}
				}
				expectsException := i == 0 && previous.Source == robots.SourceWildcard && files[0].allowsByDefault(c)
				if expectsException && remainingRules.Decide(allowedPath+"zq").Allowed && !after.allows(c, allowedPath+"zq") {
					t.failCase(after.Text(), "the exception does not apply to %s", c.Token)
				}
			}
		}
	})
}

func TestSettingsGiveTheSameAccessInAnyOrder(t *testing.T) {
	runProperty(t, func(t *testCase) {
		t.text = t.applySteps(t.text, newPrivateStep("/docs/"))
		blockStep := t.pickBlockStep(t.pickTarget())
		steps := []step{newPrivateStep("/*.pdf$"), newPrivateStep("/me/"), newPrivateStep("/press/embargo/"), newExceptionStep("/docs/public/"), blockStep}
		combined := step{"together", blockStep.Policy}
		combined.Private.Add, combined.Public.Add = []string{"/*.pdf$", "/me/", "/press/embargo/"}, []string{"/docs/public/"}
		if t.applySteps(t.text, blockStep) == t.text {
			return // the allowed path is private here, so the combined policy would be rejected
		}
		t.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		files := sampleFiles(t.applySteps(t.text, combined), t.applySteps(t.text, steps...))
		if t.wasConservative {
			return
		}
		// The preference token is disallowed a private path only while it shares a group.
		t.assertSameAccess(files[0], files[1], func(c *crawler.Crawler) bool { return !c.Preference })
	})
}

func TestNoCrawlerExceedsSearchEngineAccess(t *testing.T) {
	googlebot := crawler.ResolveToken("Googlebot")
	runProperty(t, func(t *testCase) {
		if t.IntN(2) == 0 { // few files are allowlists, so convert this one
			t.text = strings.NewReplacer("User-agent: *", "User-agent: Googlebot", "User-Agent: *", "User-agent: Googlebot").Replace(t.text)
			t.text = "User-agent: *\nDisallow: /\n" + strings.TrimPrefix(t.text, "\uFEFF")
		}
		allow := newAccessStep(t.pickValue("ai-search", "user-fetch", "GPTBot", "*", "MyBot"), policy.Allow)
		files := sampleFiles(t.text, t.applySteps(t.text, allow))
		search := googlebot.Select(files[0].File)
		if files[0].allowsByDefault(crawler.Wildcard) || search.Source != robots.SourceName || !files[0].allows(googlebot, "/") && !files[0].allows(googlebot, "/a/b/zq") {
			return
		}
		for _, c := range testedCrawlers {
			for i, u := range files[0].urls {
				// The two dialects differ on escapes and index pages.
				if files[1].evaluateURLs(c)[i] && !files[0].evaluateURLs(c)[i] && !files[0].evaluateURLs(googlebot)[i] && !strings.ContainsAny(u, "% ") {
					t.failCase(files[1].Text(), "%s may now fetch %s, and Googlebot may not", c.Token, u)
				}
			}
			isUnlisted := c.Token == "MyBot" && allow.Crawlers[c.Token].Mode == policy.Unchanged
			if isTargetedByStep(allow, c) && !isUnlisted && files[0].allowsByDefault(googlebot) && !files[1].allowsByDefault(c) {
				t.failCase(files[1].Text(), "%s is still blocked", c.Token)
			}
		}
	})
}

func TestUsageDenialIsPreserved(t *testing.T) {
	runProperty(t, func(t *testCase) {
		if t.IntN(2) == 0 {
			t.text = strings.Replace(t.text, ": *\n", ": *\nContent-Signal: search=yes, ai-input=no, ai-train=no\n", 1)
		}
		text := t.text
		for range 3 {
			s := t.pickStep()
			if len(s.Signals) == 0 && t.IntN(2) == 0 {
				s.Signals = map[robots.Kind]bool{robots.SignalKinds[t.IntN(2)]: true}
				s.name += " with a signal"
			}
			before, after := robots.Parse(text), robots.Parse(t.applySteps(text, s))
			for _, c := range testedCrawlers {
				for _, use := range []usagerights.Use{usagerights.AIInputUse, usagerights.TrainingUse} {
					readPermission := func(f *robots.File) usagerights.UsagePermission {
						permission, _ := robots.ResolvePermission(f.ListSignals(f.Select(c.AgentWithDialect(robots.RFC)).Groups()), use, robots.HomeURL)
						return permission
					}
					allowsUse := slices.ContainsFunc(testedCrawlers, func(other *crawler.Crawler) bool {
						return other.Purpose.Use() == use && s.GetAccess(other.Token).Mode == policy.Allow
					})
					removes := slices.ContainsFunc(robots.SignalKinds, func(k robots.Kind) bool { on, result := s.Signals[k]; return result && !on })
					if c.Purpose.Use() == use && readPermission(before) == usagerights.Denied && readPermission(after) == usagerights.Granted && c.Select(after).AccessScope() != robots.ScopeNone && !allowsUse && !removes {
						t.failCase(after.Text(), "the denial for %s became a grant; previous text: %.3000q", c.Token, text)
					}
				}
			}
			text = after.Text()
		}
	})
}

func TestEditsAddNoPaddingOrRepeatedGrowth(t *testing.T) {
	runProperty(t, func(t *testCase) {
		pair := []step{t.pickStep(), t.pickStep()}
		firstPass := t.applySteps(t.text, pair...)
		if strings.Count(firstPass, "**") > 0 && !strings.Contains(t.text, "**") {
			t.failCase(firstPass, "result contains redundant wildcards")
		}
		// A step rejected in the first pass may be accepted in the second.
		secondPass := t.applySteps(firstPass, pair...)
		if thirdPass := t.applySteps(secondPass, pair...); len(thirdPass) > len(secondPass) {
			t.failCase(thirdPass, "the pair grows the file from %.4000q", secondPass)
		}
	})
}

func TestEditsIntroduceNoAuditFindings(t *testing.T) {
	runProperty(t, func(t *testCase) {
		s := t.pickStep()
		before, after := robots.Parse(t.text), robots.Parse(t.applySteps(t.text, s))
		for _, finding := range audit.FindIntroduced(context.Background(), before, after) {
			// These findings follow from a requested access mode, and are confirmed with the user
			// first.
			isChoice := slices.Contains([]string{"search-blocked", "assets-blocked", "sitemap-blocked", "wildcard-missing"}, finding.Code)
			if slices.ContainsFunc(audit.Run(context.Background(), audit.Input{File: before}), func(old audit.Finding) bool {
				return old.Code == finding.Code && old.Severity >= finding.Severity
			}) {
				continue // a crawler's new group copies the findings of its previous group
			}
			isSplit := func(c *crawler.Crawler) bool { return len(c.Select(before).Groups()) > 1 }
			if finding.Code == "signal-conflict" && slices.ContainsFunc(testedCrawlers, isSplit) {
				continue // a crawler's groups can each include other crawlers that need different signals
			}
			wasMerged := slices.ContainsFunc(before.Groups(robots.RFC), func(g robots.Group) bool {
				return g.LastUserAgentLine-g.FirstLine >= len(before.ListUserAgentLines(g, robots.RFC)) &&
					(g.FirstRuleLine > 0 || len(s.Purposes)+len(s.Crawlers)+len(before.ListSignals([]robots.Group{g})) > 0)
			})
			if finding.Code == "group-runs-on" && wasMerged {
				continue // the user-written groups were already merged, without effect on any rule
			}
			if !isChoice || len(s.Purposes)+len(s.Crawlers) == 0 && finding.Code == "search-blocked" {
				t.failCase(after.Text(), "%s: %s", finding.Code, finding.Message)
			}
		}
	})
}
