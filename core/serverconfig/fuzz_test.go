package serverconfig

import (
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
)

// ruleLinePatterns match the only lines, other than comments, that may contain robots.txt text.
// That text must stay inside one token, which no quote, space or variable terminates.
var ruleLinePatterns = map[*Server]*regexp.Regexp{
	nginx:  regexp.MustCompile(`^    "~\^1:(?:[!#-\[\]-~]|\\[!#-\[\]-~])*" [01];$`),
	apache: regexp.MustCompile(`^RewriteCond %\{ENV:ROBOTSMITH_URL\} "\^(?:[!#-\[\]-~]|\\[!#-\[\]-~])*"( \[OR\])?$|^RewriteRule \^ - \[S=\d+\]$`),
	caddy:  regexp.MustCompile("^\t`~\\^set1:([!-_a-~]*)` (allow|refuse)$"),
}

var (
	safeCommentPattern = regexp.MustCompile(`^\s*# [ -\[\]-z|~]*$`)
	variablePattern    = regexp.MustCompile(`\$\{|\{\$|\{[a-z]`)
)

func addRuleSeeds(f *testing.F) {
	f.Add(strings.TrimPrefix(injectionFile, "User-agent: *\n"))
	f.Add("Disallow: /a*b$\nAllow: /a/%2F\nDisallow: /*?x=é")
}

// FuzzServerRules checks that no robots.txt text can inject configuration syntax.
func FuzzServerRules(f *testing.F) {
	addRuleSeeds(f)
	fixedLines := map[string]bool{}
	for s := range ruleLinePatterns {
		for _, text := range []string{"", siteWideBlockFile} {
			for line := range strings.SplitSeq(mustWrite(f, s, newOptions(text, "GPTBot")).Text, "\n") {
				fixedLines[line] = true
			}
		}
	}
	f.Fuzz(func(t *testing.T, rules string) {
		r := newOptions("User-agent: GPTBot\n"+rules, "GPTBot")
		for s, ruleLine := range ruleLinePatterns {
			written, err := s.Write(t.Context(), r)
			if err != nil {
				continue
			}
			for line := range strings.SplitSeq(written.Text, "\n") {
				if !fixedLines[line] && !safeCommentPattern.MatchString(line) && (!ruleLine.MatchString(line) || variablePattern.MatchString(line)) {
					t.Fatalf("%s has the line %q", s.Name, line)
				}
			}
		}
	})
}

// FuzzCaddyAgreesWithTheMatcher evaluates the generated Caddy map with package regexp, as Caddy
// does.
func FuzzCaddyAgreesWithTheMatcher(f *testing.F) {
	addRuleSeeds(f)
	f.Fuzz(func(t *testing.T, rules string) {
		r := newOptions("User-agent: GPTBot\n"+rules, "GPTBot")
		written, err := caddy.Write(t.Context(), r)
		if err != nil {
			return
		}
		var patterns []*regexp.Regexp
		var decisions []string
		for line := range strings.SplitSeq(written.Text, "\n") {
			if match := ruleLinePatterns[caddy].FindStringSubmatch(line); match != nil {
				patterns = append(patterns, regexp.MustCompile("^"+match[1]))
				decisions = append(decisions, match[2])
			}
		}
		m := crawler.ResolveToken("GPTBot").Select(r.File).Matcher
		for _, target := range generateTargets(rand.New(rand.NewPCG(1, 2)), m, 3) {
			// An invalid percent escape is a documented limitation, and /robots.txt has a separate
			// map entry.
			if _, err := url.PathUnescape(target); err != nil || strings.HasPrefix(target, "/robots.txt") {
				continue
			}
			first := slices.IndexFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(target) })
			if isDenied := first >= 0 && decisions[first] == "refuse"; isDenied != shouldDeny(m, target) {
				t.Fatalf("%s is refused: %v", target, isDenied)
			}
		}
	})
}

// FuzzCloudflare checks that each expression is one valid line and does not block a browser.
func FuzzCloudflare(f *testing.F) {
	addRuleSeeds(f)
	f.Fuzz(func(t *testing.T, rules string) {
		written, _ := cloudflare.Write(t.Context(), newOptions("User-agent: GPTBot\n"+rules, "GPTBot"))
		for _, expression := range written.Expressions {
			tokens := expressionTokenPattern.FindAllString(expression, -1)
			isPrintable := !strings.ContainsFunc(expression, func(r rune) bool { return r < ' ' || r > '~' })
			if !isPrintable || len(expression) > maxExpressionLength || isBlockedByCloudflare(t, [][]string{tokens}, chromeHeader, "/") {
				t.Fatalf("actual %q", expression)
			}
		}
	})
}
