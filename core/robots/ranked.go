package robots

import (
	"slices"
	"strings"
)

// A RankedRule is a rule as the matcher compiled it. A line may give several.
type RankedRule struct {
	Decision
	// Pattern is in its dialect's normal form and starts with "/". Only "*" is special in it.
	Pattern string
	// Anchored is set if the URL must end where Pattern does.
	Anchored bool

	dialect Dialect
}

// RobotsTxtRule is the implicit rule that allows /robots.txt.
var RobotsTxtRule = RankedRule{Allowed: true, Pattern: robotsPath, Anchored: true, dialect: RFC}

// RankRules lists the rules for a first-match engine: the first rule that matches a URL gives the
// decision of Decide, and no match means allowed. It omits RobotsTxtRule, and rules that trivially
// decide nothing.
func (m *Matcher) RankRules() []RankedRule {
	compiled := slices.Clone(m.compileRules())
	slices.SortStableFunc(compiled, func(a, b rule) int { return compareByPrecedence(&a, &b) })

	var ranked []RankedRule
	listed := map[rule]bool{}
	for _, r := range compiled {
		shape := rule{pattern: r.pattern, anchored: r.anchored}
		// Google's dialect keeps whitespace in a pattern, and no URL contains any.
		if listed[shape] || classifyBytes(r.pattern)&blank != 0 {
			continue
		}
		listed[shape] = true
		ranked = append(ranked, RankedRule{Decision: r.decision(), Pattern: r.pattern, Anchored: r.anchored, dialect: m.dialect})
		if r.pattern == "/" && !r.anchored {
			break
		}
	}
	for len(ranked) > 0 && ranked[len(ranked)-1].Allowed {
		ranked = ranked[:len(ranked)-1]
	}
	return ranked
}

// SplitLiterals returns the literal substrings between the wildcards of the pattern.
func (r RankedRule) SplitLiterals() []string { return strings.Split(r.Pattern, "*") }

// IsEquivalent reports whether r and other match the same URLs with the same decision, regardless
// of their lines. It compares text only, so it may return false for equivalent rules.
func (r RankedRule) IsEquivalent(other RankedRule) bool {
	isSameSyntax := r.dialect == other.dialect || r.Pattern == "/"
	return isSameSyntax && r.Pattern == other.Pattern && r.Anchored == other.Anchored && r.Allowed == other.Allowed
}
