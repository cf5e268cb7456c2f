package explain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
	"robotsmith/internal/testgen"
)

func summarizePurpose(t *testing.T, text string, p crawler.Purpose, now time.Time) Access {
	t.Helper()
	all, err := NewAccessReader(parseFile(text)).SummarizePurposes(t.Context(), []crawler.Purpose{p}, now)
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// buildPurposeGroup returns a User-agent line for every crawler that counts toward p.
func buildPurposeGroup(p crawler.Purpose) string {
	return "User-agent: " + strings.Join(crawler.ListTokens(crawler.ListCounted(p)), "|User-agent: ") + "|"
}

const wildcardGroup = "User-agent: *|"

func TestHeadings(t *testing.T) {
	t.Parallel()
	const token = "User-agent: __usage_ai-training|"
	trainingCount := len(crawler.ListCounted(crawler.AITraining))
	uncertainCount := len(slices.DeleteFunc(crawler.ListCounted(crawler.AITraining), (*crawler.Crawler).IsCompliant))
	for _, c := range []struct {
		text    string
		purpose crawler.Purpose
		status  PurposeStatus
		heading string
	}{
		{"", crawler.AITraining, Allowed, "allowed"},
		{wildcardGroup + "Disallow: /a|Disallow: /b|Disallow: /a|Disallow: /c|Allow: /c|Disallow:", crawler.Search, Partly, "allowed, except 2 paths"},
		{wildcardGroup + testgen.RepeatNumbered(300, "Disallow: /%d/|"), crawler.Search, Partly, "allowed, except over 50 paths"},
		{"User-agent: GPTBot|Disallow: /a", crawler.AITraining, Partly, fmt.Sprintf("allowed, except 1 path for 1 of %d crawlers", trainingCount)},
		{"User-agent: GPTBot|Disallow: /", crawler.AITraining, Partly, fmt.Sprintf("1 of %d crawlers turned away", trainingCount)},
		{wildcardGroup + "Disallow: /", crawler.AITraining, Blocked, fmt.Sprintf("blocked, but %d of %d crawlers may not obey", uncertainCount, trainingCount)},
		{"User-agent: Google-Extended|Disallow: /", crawler.AISearch, Allowed, "allowed, but not for Gemini answers"},
		{token + "Disallow: /", crawler.AITraining, Partly, "refused by a signal only"},
		{token + "Disallow: /a", crawler.AITraining, Partly, "refused in part, by a signal only"},
		{token + "Disallow: /a|" + wildcardGroup + "Disallow: /a", crawler.AITraining, Partly, "allowed, except 1 path"},
		{token + "Allow: /|" + wildcardGroup + "Disallow: /", crawler.AITraining, Partly, "its crawlers are turned away, but a signal grants it"},
		{token + "Allow: /", crawler.AITraining, Allowed, "allowed"},
		{token + "Disallow: /", crawler.AISearch, Allowed, "allowed"},
		{wildcardGroup + "Content-Signal: ai-input=no", crawler.AISearch, Partly, "refused by a signal only"},
		{wildcardGroup + "Content-Signal: ai-train=no|Allow: /|User-agent: GPTBot|Allow: /", crawler.AITraining, Partly, "refused in part, by a signal only"},
		{"User-agent: Twitterbot|Content-Signal: ai-train=no", crawler.AITraining, Allowed, "allowed"},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			if a := summarizePurpose(t, c.text, c.purpose, crawler.RegistryDate()); a.Status != c.status || a.Heading != c.heading {
				t.Errorf("%.90q: %s, %q; expected %s, %q", c.text, a.Status, a.Heading, c.status, c.heading)
			}
		})
	}
}

func TestContentUsageFollowsSpecification(t *testing.T) {
	t.Parallel()
	const usage = "Content-Usage: "
	for _, c := range []struct {
		lines    string
		usage    Permission
		sentence string // expected in the explanation of the first line
	}{
		{usage + "train-ai=y, train-ai=n", UsageDenied, "Says no to AI training. Of a repeated key, the last counts."},
		{usage + "train-ai=n, train-ai=y", UsageGranted, "Says yes to AI training."},
		{usage + "train-ai=n, Search=y", UsageUnstated, "States nothing"},
		{usage + "train-ai = n", UsageUnstated, "States nothing"},
		{usage + "train-ai=no", UsageUnstated, "Says neither yes nor no to any use. Not understood: “train-ai=no”."},
		{usage + "train-ai=n|" + usage + "/blog/ train-ai=y", UsagePartlyDenied, "as line 3 can, that line counts instead"},
		{usage + "train-ai=n|" + usage + "/ train-ai=y", UsageGranted, "that line counts instead"},
		{usage + "train-ai=y|" + usage + "train-ai=n", UsageDenied, "the refusal on line 3 overrules it"},
		{usage + "/a/ train-ai=n|Disallow: /a/", UsageUnstated, "It applies to no page"},
		{usage + "/a/ train-ai=n|Disallow: /a/|Allow: /a/b", UsagePartlyDenied, "It states a wish"},
		{usage + "train-ai=y|Disallow: /", UsageUnstated, "It applies to no page"},
		{usage + "train-ai=n|Disallow: /|Allow: /a/", UsageDenied, "It states a wish"},
	} {
		t.Run(fmt.Sprintf("%.50s", c.lines), func(t *testing.T) {
			f := parseFile(wildcardGroup + c.lines)
			if actual := NewAccessReader(f).ReadAccess(crawler.ResolveToken("GPTBot")).Usage.Permission; actual != c.usage {
				t.Errorf("%q: usage status %d, expected %d", c.lines, actual, c.usage)
			}
			if actual := NewLineExplainer(t.Context(), f)(2).Text; !strings.Contains(actual, c.sentence) {
				t.Errorf("%q: %s\nexpected: %s", c.lines, actual, c.sentence)
			}
		})
	}
}

// The usage preference must equal the result of evaluating every short URL.
func TestUsagePreferenceMatchesOracle(t *testing.T) {
	t.Parallel()
	rng, urls := rand.New(rand.NewPCG(3, 4)), testgen.EnumerateShortURLs(t, 4)
	paths := []string{"/", "/a", "/a/", "/ab", "/b", "/a/b"}
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	covered := map[Permission]bool{}
	for range 1500 {
		text := "User-agent: *"
		for range rng.IntN(3) {
			text += pick("|Content-Usage: ", "|Content-Usage: "+pick(paths...)+" ") + pick("train-ai=n", "train-ai=y", "search=y")
		}
		text += "|Disallow:"
		for range rng.IntN(3) {
			text += pick("|Allow: ", "|Disallow: ") + pick(paths...)
		}
		text += pick("", "|User-agent: __usage_ai-training|Disallow: "+pick(paths...)+pick("", "|Allow: "+pick(paths...)))
		f, gptbot := parseFile(text), crawler.ResolveToken("GPTBot")
		fetched, denied := 0, 0
		for _, u := range urls {
			if !gptbot.Select(f).Decide(u).Allowed {
				continue
			}
			fetched++
			permission, _ := robots.ResolvePermission(f.ListSignals(gptbot.Select(f).Groups()), usagerights.TrainingUse, u)
			if permission == usagerights.Denied || !crawler.LookupTrainingToken().Select(f).Decide(u).Allowed {
				denied++
			}
		}
		usage := NewAccessReader(f).ReadAccess(gptbot).Usage
		covered[usage.Permission] = true
		if usage.HasDenial() != (denied > 0) || (usage.Permission == UsageDenied) != (denied > 0 && denied == fetched) {
			t.Fatalf("%s\npreference %+v, but %d of %d URLs are denied", f.Text(), usage, denied, fetched)
		}
	}
	if len(covered) != 4 {
		t.Errorf("only %v were covered", covered)
	}
}

func TestCrawlerAccessLabels(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, token, expected string
		line                  int
	}{
		{"", "GPTBot", "Allowed", 0},
		{wildcardGroup + "Allow: /x|Disallow: /a|Disallow: /b", "GPTBot", "Allowed, except 2 paths", 3},
		{wildcardGroup + "Allow: /a|Disallow: /", "GPTBot", "Blocked, except 1 path", 3},
		{wildcardGroup + "Disallow: /", "GPTBot", "Blocked", 2},
		{wildcardGroup + "Disallow: /", "Bytespider", "Asked to stay out", 2},
		{wildcardGroup + "Disallow: /|Allow: /$", "ChatGPT-User", "Asked to stay out, except the home page", 2},
		{wildcardGroup + "Content-Signal: ai-train=no", "GPTBot", "Refused by a signal only", 1},
		{wildcardGroup + "Disallow: /", "__usage_ai-training", "No preference", 0},
		{"User-agent: __usage_ai-training|Allow: /", "__usage_ai-training", "Training granted", 1},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			if a := NewAccessReader(parseFile(c.text)).ReadAccess(crawler.ResolveToken(c.token)); a.Describe() != c.expected || a.Line != c.line {
				t.Errorf("%q for %s: %q, line %d", c.text, c.token, a.Describe(), a.Line)
			}
		})
	}
}

func TestOnlyCompliantPartitionsAreLabeledBlocked(t *testing.T) {
	t.Parallel()
	for _, p := range crawler.Purposes {
		for _, rules := range []string{"Disallow: /", "Disallow: /|Allow: /$", "Disallow: /|Allow: /a"} {
			for _, partition := range summarizePurpose(t, buildPurposeGroup(p)+rules, p, crawler.RegistryDate()).Partitions {
				for _, c := range partition.Crawlers {
					if strings.HasPrefix(partition.Label, "Asked to stay out") == c.IsCompliant() {
						t.Errorf("%s under %q: %s", c.Token, rules, partition.Label)
					}
				}
			}
		}
	}
}

func TestNotesOnProducts(t *testing.T) {
	t.Parallel()
	january, march := time.Date(2027, time.January, 31, 0, 0, 0, 0, time.UTC), time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		text                 string
		purpose              crawler.Purpose
		now                  time.Time
		expected, unexpected string
	}{
		{"", crawler.AISearch, january, "Google AI Overviews (Googlebot)", "Search Console"},
		{"User-agent: Google-Extended|Disallow: /", crawler.AISearch, january, "also keeps pages out of those answers", "Every page may be cited"},
		{"User-agent: Google-Extended|Disallow: /", crawler.AISearch, january, "Search generative AI", "Gemini answers: Google-Extended decides"},
		{buildPurposeGroup(crawler.AISearch) + "Disallow: /", crawler.AISearch, january, "Google AI Overviews: Googlebot decides", "Other names"},
		{wildcardGroup + "Disallow: /", crawler.AISearch, january, "asked to read no page", "Search Console"},
		{buildPurposeGroup(crawler.AITraining) + "Disallow: /", crawler.AITraining, january, "until then", "is the way"},
		{buildPurposeGroup(crawler.AITraining) + "Disallow: /", crawler.AITraining, march, "is the way", "until then"},
	} {
		t.Run(fmt.Sprintf("%.50s", c.text), func(t *testing.T) {
			a := summarizePurpose(t, c.text, c.purpose, c.now)
			if actual := a.Consequence + strings.Join(a.Notes, "\n"); !strings.Contains(actual, c.expected) || strings.Contains(actual, c.unexpected) {
				t.Errorf("%.50q: expected %q and not %q in:\n%s", c.text, c.expected, c.unexpected, actual)
			}
		})
	}
}

// The purpose status must agree with the access mode from policy.Read.
func TestPurposeStatusMatchesPolicyMode(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(11, 12))
	statuses := map[policy.AccessMode]PurposeStatus{policy.Allow: Allowed, policy.Mixed: Partly, policy.Block: Blocked}
	covered := map[policy.AccessMode]bool{}
	for range 150 {
		p := crawler.AIPurposes[rng.IntN(len(crawler.AIPurposes))]
		rules := []string{"|Allow: /|", "|Disallow: /|"}
		defaultIndex := rng.IntN(2)
		text := ""
		for _, c := range crawler.ListByPurpose(p) {
			isOutlier := rng.IntN(30) == 0 || !c.CountsTowardPurpose() && rng.IntN(2) == 0
			if isOutlier {
				text += "User-agent: " + c.Token + rules[1-defaultIndex]
			} else {
				text += "User-agent: " + c.Token + rules[defaultIndex]
			}
		}
		mode := policy.Read(t.Context(), parseFile(text)).Purposes[p].Mode
		covered[mode] = true
		if a := summarizePurpose(t, text, p, crawler.RegistryDate()); a.Status != statuses[mode] {
			t.Fatalf("policy mode %v, but purpose status %s (%s), for:\n%s", mode, a.Status, a.Heading, text)
		}
	}
	if len(covered) != len(statuses) {
		t.Errorf("only %v were covered", covered)
	}
}
