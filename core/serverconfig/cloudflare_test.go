package serverconfig

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/internal/testgen"
)

// expressionEvaluator interprets the subset of Cloudflare's expression language that the writer
// uses, because tests cannot run Cloudflare.
type expressionEvaluator struct {
	t      *testing.T
	tokens []string
	fields map[string]string
}

var expressionTokenPattern = regexp.MustCompile(`"(?:[^"\\]|\\["\\])*"|[()]|[^\s()]+`)

func (r *expressionEvaluator) nextToken() string {
	token := r.tokens[0]
	r.tokens = r.tokens[1:]
	return token
}

func (r *expressionEvaluator) acceptToken(token string) bool {
	if len(r.tokens) == 0 || r.tokens[0] != token {
		return false
	}
	r.nextToken()
	return true
}

func (r *expressionEvaluator) evaluateOr() bool {
	result := r.evaluateAnd()
	for r.acceptToken("or") {
		result = r.evaluateAnd() || result
	}
	return result
}

func (r *expressionEvaluator) evaluateAnd() bool {
	result := r.evaluateOperand()
	for r.acceptToken("and") {
		result = r.evaluateOperand() && result
	}
	return result
}

func (r *expressionEvaluator) evaluateOperand() bool {
	if r.acceptToken("not") {
		return !r.evaluateOperand()
	}
	if r.acceptToken("(") {
		result := r.evaluateOr()
		if !r.acceptToken(")") {
			r.t.Fatalf("no ) before %q", r.tokens)
		}
		return result
	}
	value, isField := r.fields[r.nextToken()]
	isStrict := r.acceptToken("strict")
	operator := r.nextToken()
	text, err := strconv.Unquote(r.nextToken())
	switch {
	case err != nil || !isField || operator != "ne" && operator != "wildcard" || strings.Contains(text, "**"):
		r.t.Fatalf("a bad comparison before %q", r.tokens)
	case operator == "ne":
		return value != text
	case !isStrict:
		return matchesWildcard(strings.ToLower(text), strings.ToLower(value))
	}
	return matchesWildcard(text, value)
}

func matchesWildcard(pattern, text string) bool {
	if rest, isWildcard := strings.CutPrefix(pattern, "*"); isWildcard {
		return matchesWildcard(rest, text) || text != "" && matchesWildcard(pattern, text[1:])
	}
	pattern = strings.TrimPrefix(pattern, `\`)
	if pattern == "" || text == "" {
		return pattern == text
	}
	return pattern[0] == text[0] && matchesWildcard(pattern[1:], text[1:])
}

func isBlockedByCloudflare(t *testing.T, expressions [][]string, header, target string) bool {
	path, _, _ := strings.Cut(target, "?")
	fields := map[string]string{"http.user_agent": header, "raw.http.request.uri": target, "http.request.uri.path": path}
	return slices.ContainsFunc(expressions, func(tokens []string) bool {
		r := expressionEvaluator{t: t, tokens: tokens, fields: fields}
		result := r.evaluateOr()
		if len(r.tokens) > 0 {
			t.Fatalf("%q is left over", r.tokens)
		}
		return result
	})
}

func TestCloudflareExpressionsFitAndAgreeWithTheMatcher(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(4, 403))
	texts := []string{
		siteWideBlockFile,
		"User-agent: *\nDisallow: /q?\"a\\\nAllow: /q?\"a\\) or (b\nDisallow: /q?\"a\\\"\n",
		"User-agent: GPTBot\nAllow: /*/open\n" + testgen.RepeatNumbered(150, "Disallow: /%d/\n"),
	}
	for range 25 {
		texts = append(texts, testgen.GenerateRobotsFile(rng))
	}
	blocked := 0
	for _, text := range texts {
		r := newOptions(text)
		rules := mustWrite(t, cloudflare, r)
		if !strings.Contains(rules.Text, "untested") {
			t.Fatal("the output is not marked as untested")
		}
		var expressions [][]string
		for _, expression := range rules.Expressions {
			if len(expression) > 4096 || !strings.Contains(rules.Text, "\n"+expression+"\n") {
				t.Fatalf("%q: %d characters, or not in the text", text, len(expression))
			}
			expressions = append(expressions, expressionTokenPattern.FindAllString(expression, -1))
		}
		for _, header := range []string{gptBotHeader, googleAgentHeader, "claudebot", "CCBot/2.0"} {
			m := crawler.MatchUserAgent(header).Select(r.File).Matcher
			for _, target := range generateTargets(rng, m, 3) {
				actual := isBlockedByCloudflare(t, expressions, header, target)
				if actual != shouldDeny(m, target) {
					t.Fatalf("%q: %s by %s is blocked: %v", text, target, header, actual)
				}
				if actual {
					blocked++
				}
			}
		}
		for _, header := range neverDeniedHeaders {
			if isBlockedByCloudflare(t, expressions, header[:min(len(header), 200)], "/a/") {
				t.Fatalf("%q: %s is blocked", text, header)
			}
		}
	}
	if blocked < 100 {
		t.Errorf("only %d requests were blocked", blocked)
	}
}

func tokenizeExpressions(rules Rules) (expressions [][]string) {
	for _, expression := range rules.Expressions {
		expressions = append(expressions, expressionTokenPattern.FindAllString(expression, -1))
	}
	return expressions
}

func TestCloudflareMatchesEveryFormOfAName(t *testing.T) {
	t.Parallel()
	headers := maps.Clone(aiHeaders)
	for _, c := range ListDefaultCrawlers() {
		for _, form := range []string{"%s", "%s/1.0", "%s (+https://a.example)", "Safari/600 (%s/0.1; +link)", "Mozilla/5.0; %s", "(compatible; %s +link)", "(compatible; %s)", "(compatible; %s;x)"} {
			headers[fmt.Sprintf(form, c.Token)] = c.Token
		}
	}
	expressions := tokenizeExpressions(mustWrite(t, cloudflare, newOptions("User-agent: *\nDisallow: /\n")))
	for header, token := range headers {
		if crawler.ResolveToken(token).IgnoresWildcard != crawler.Yes && !isBlockedByCloudflare(t, expressions, header, "/a") {
			t.Errorf("%s is not blocked", header)
		}
	}
}

func TestCloudflareDefaultFitsTwoRules(t *testing.T) {
	t.Parallel()
	requestedPolicy := policy.SearchNotTraining.BuildPolicy()
	starter, _ := platform.LookupStarter("wordpress")
	requestedPolicy.AddStarter(starter)
	text, _ := policy.GenerateDraft(t.Context(), requestedPolicy)
	r := newOptions(text)
	all := mustWrite(t, cloudflare, r).Denied
	r.UsesDefaultCrawlers = true
	rules := mustWrite(t, cloudflare, r)
	if len(rules.Expressions) > 2 || len(rules.Omitted) == 0 || len(rules.Denied)+len(rules.Omitted) != len(all) {
		t.Fatalf("%d expressions refuse %d crawlers and omit %d", len(rules.Expressions), len(rules.Denied), len(rules.Omitted))
	}
	for _, c := range all {
		isDenied := slices.Contains(rules.Denied, c)
		if !isDenied && !c.Select(r.File).AllowsByDefault() || isDenied != isBlockedByCloudflare(t, tokenizeExpressions(rules), c.Token+"/1.0", "/wp-admin/") {
			t.Errorf("%s: listed as refused = %v", c.Token, isDenied)
		}
		if !isDenied && !strings.Contains(strings.Join(rules.Warnings, " "), c.Token) {
			t.Errorf("%s is omitted silently", c.Token)
		}
	}
}
