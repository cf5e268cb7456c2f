package explain

import (
	"fmt"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

func formatEvaluation(v crawler.Evaluation) string {
	labels, _ := FormatFlags(v)
	phrases := []string{FormatStatus(v.Status()), FormatStatusNote(v.Crawler, v.Status()), FormatMatchedRule(v), labels}
	for _, reason := range ListReasons(v) {
		phrases = append(phrases, reason.Text)
	}
	return strings.Join(phrases, " | ")
}

func TestEvaluationText(t *testing.T) {
	t.Parallel()
	file := robots.Parse("User-agent: *\nDisallow: /\nDisallow: /*$\n\nUser-agent: Googlebot\nDissallow: /\n")
	for _, c := range []struct {
		evaluation crawler.Evaluation
		expected   string
	}{
		{crawler.ResolveToken("GPTBot").Evaluate(file, robots.HomeURL), "Blocked |  | line 3  Disallow: /*$ |  | Blocked for GPTBot: / | " +
			"No group names it, so it follows *: the group on line 1. | The longest matching rule wins, and Allow wins a tie: | " +
			"line 3  Disallow: /*$ | Also matched, and lost: | line 2  Disallow: /"},
		{crawler.ResolveToken("Googlebot").Evaluate(file, robots.HomeURL), "Parsers differ here: a crawler that keeps strictly to the standard, RFC 9309, would allow it (no rule matches)."},
		{crawler.ResolveToken("Googlebot-Image").Evaluate(file, robots.HomeURL), "No group names it, so it follows Googlebot: the group on line 5."},
		{crawler.ResolveToken("ChatGPT-User").Evaluate(file, robots.HomeURL), "Asked to stay out | may ignore robots.txt | line 3  Disallow: /*$ | May ignore it | The file asks ChatGPT-User to stay out: /"},
		{crawler.ResolveToken("Bytespider").Evaluate(file, robots.HomeURL), "Asked to stay out | not known to obey robots.txt | line 3  Disallow: /*$ | Not known to obey"},
		{crawler.LookupTrainingToken().Evaluate(file, robots.HomeURL), "No preference | no preference | No group names it | Usage signal | No preference is stated"},
		{crawler.ResolveToken("GPTBot").EvaluateWithoutFile(robots.HomeURL, false), "Blocked |  | By the server's status |  | Blocked for GPTBot: / | The site serves no file"},
	} {
		t.Run(fmt.Sprintf("%.50s", c.expected), func(t *testing.T) {
			if actual := formatEvaluation(c.evaluation); !strings.Contains(actual, c.expected) {
				t.Errorf("actual   %s\nexpected %s", actual, c.expected)
			}
		})
	}
}

func TestOnlyCompliantCrawlersAreLabeledBlocked(t *testing.T) {
	t.Parallel()
	for _, c := range append(crawler.ListAll(), crawler.Wildcard, crawler.ResolveToken("FooBot")) {
		v := c.Evaluate(robots.Parse("User-agent: "+c.Token+"\nDisallow: /\n"), robots.HomeURL)
		phrases := formatEvaluation(v)
		if strings.Contains(phrases, "Blocked") != c.IsCompliant() || (FormatStatusNote(c, v.Status()) == "") != c.IsCompliant() {
			t.Errorf("%s, obeys %s: %s", c.Token, c.Compliance, phrases)
		}
	}
}

func TestFormatDecisionCounts(t *testing.T) {
	t.Parallel()
	file := robots.Parse("User-agent: *\nDisallow: /\n")
	var evaluations []crawler.Evaluation
	for _, token := range []string{"GPTBot", "CCBot", "ChatGPT-User", "__usage_ai-training"} {
		evaluations = append(evaluations, crawler.ResolveToken(token).Evaluate(file, robots.HomeURL))
	}
	if actual, expected := FormatDecisionCounts(evaluations), "Blocked for 2 of the 4 shown. Asked to stay out, but not known to obey: 1."; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}
