package robots

import (
	"math/rand/v2"
	"strings"
)

// ruleGenerator generates random rules and paths from a small alphabet.
type ruleGenerator struct {
	*rand.Rand
	alphabet []string
}

func newRuleGenerator(seed uint64, alphabet ...string) ruleGenerator {
	return ruleGenerator{rand.New(rand.NewPCG(seed, 9309)), alphabet}
}

func (d ruleGenerator) generateText(maxLength int, withWildcards bool) string {
	var s strings.Builder
	for range d.IntN(maxLength + 1) {
		if withWildcards && d.IntN(4) == 0 {
			s.WriteByte('*')
		} else {
			s.WriteString(d.alphabet[d.IntN(len(d.alphabet))])
		}
	}
	return s.String()
}

func (d ruleGenerator) generateRule(maxLength int) Rule {
	pattern := []string{"/", "/", "/", "/", "/*", "*", ""}[d.IntN(7)] + d.generateText(maxLength, true)
	if d.IntN(4) == 0 {
		pattern += "$"
	}
	return Rule{Allow: d.IntN(2) == 0, Pattern: strings.TrimSpace(pattern)}
}

func (d ruleGenerator) generateRules(count, maxLength int) []Rule {
	rules := make([]Rule, count)
	for i := range rules {
		rules[i] = d.generateRule(maxLength)
	}
	return rules
}

// buildFile puts rules under "User-agent: *", the first on line 2.
func buildFile(rules []Rule) *File {
	var text strings.Builder
	text.WriteString("User-agent: *\n")
	for _, r := range rules {
		text.WriteString(r.String() + "\n")
	}
	return Parse(text.String())
}

func selectWildcardMatcher(f *File, r Dialect) *Matcher {
	return f.Select(Agent{Token: "anyone", Dialect: r}).Matcher
}

// enumeratePaths lists every path of up to maxLength symbols from alphabet.
func enumeratePaths(alphabet []string, maxLength int) []URL {
	paths, from := []string{"/"}, 0
	for range maxLength {
		to := len(paths)
		for _, p := range paths[from:to] {
			for _, letter := range alphabet {
				paths = append(paths, p+letter)
			}
		}
		from = to
	}
	urls := make([]URL, len(paths))
	for i, p := range paths {
		urls[i], _ = ParseURL(p)
	}
	return urls
}
