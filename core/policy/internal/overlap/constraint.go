package overlap

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// A Constraint is the required decision for a subset of URLs.
type Constraint struct {
	Scope     string   // the URL pattern; "" for the whole site
	Excluded  []string // patterns that other constraints cover
	Expected  RuleList
	Direction robots.Direction // the direction of change that is a violation; the zero value means both

	InitialRule      robots.Rule // the rule to try first, if its pattern is not empty
	RemovesConflicts bool        // whether to remove a rule whose only effect is a violation
	// PreservesAccess marks a constraint that only keeps allowed URLs allowed.
	PreservesAccess bool
	Comment         string // for added rules; "" generates a comment that names the source rule
}

// isTriviallySatisfiedBy reports whether b only disallows its InitialRule, rules contains that
// rule, and no Allow can override it. This avoids one comparison for each of hundreds of paths.
func (b Constraint) isTriviallySatisfiedBy(rules RuleList) bool {
	if b.InitialRule.Pattern == "" || b.InitialRule.Allow || b.Direction != robots.NewlyAllowed {
		return false
	}
	hasInitialRule := false
	for rule := range rules.EachRule {
		if !rule.Allow {
			hasInitialRule = hasInitialRule || rule.Pattern == b.InitialRule.Pattern
			continue
		}
		_, isIndexPage := robots.CutIndexPage(rule.Pattern)
		if isIndexPage || robots.MayOverlap(rule.Pattern, b.InitialRule.Pattern) && TakesPrecedence(rule.Pattern, true, AnnotatedRule{Rule: b.InitialRule}, rules.Dialect()) {
			return false
		}
	}
	return hasInitialRule
}

// TakesPrecedence reports whether a rule with pattern and allow overrides conflictingRule where both match.
func TakesPrecedence(pattern string, allow bool, conflictingRule AnnotatedRule, dialect robots.Dialect) bool {
	length, conflictingLength := robots.ComputePatternLength(pattern, dialect), robots.ComputePatternLength(conflictingRule.Pattern, dialect)
	return length > conflictingLength || length == conflictingLength && allow
}

// isImplausibleOverlap reports whether an Allow for overlap should be omitted, leaving its URLs
// disallowed. Both cases have a path inside the query: /*?*/gallery/ would also allow
// ?%2Fgallery%2F, and /*?*.css is not a style sheet.
func (b Constraint) isImplausibleOverlap(overlap string, expectedRule AnnotatedRule) bool {
	if !expectedRule.Allow {
		return false
	}
	if robots.HasAlternateEncoding(overlap) && !robots.HasAlternateEncoding(expectedRule.Pattern) && !robots.HasAlternateEncoding(b.Scope) {
		return true
	}
	query := strings.IndexAny(overlap, "?&")
	return query >= 0 && AssetPathRegexp.MatchString(overlap[query:]) && !AssetPathRegexp.MatchString(overlap[:query]) && overlap != b.Scope && overlap != expectedRule.Pattern
}

// ListRelevantExclusions returns the excluded patterns that may overlap the scope of b.
func (b Constraint) ListRelevantExclusions() []string {
	return slices.DeleteFunc(slices.Clone(b.Excluded), func(pattern string) bool {
		return b.Scope != "" && !robots.MayOverlap(pattern, b.Scope)
	})
}

// coversPattern reports whether b requires the same decision for every URL that pattern matches.
func (b Constraint) coversPattern(pattern string, expectedRule AnnotatedRule) bool {
	return pattern != "" && !robots.IsUniversal(pattern) &&
		robots.IsSubset(pattern, cmp.Or(b.Scope, "/")) && robots.IsSubset(pattern, cmp.Or(expectedRule.Pattern, "/"))
}

// buildOverridingRule returns a rule for overlap that takes precedence over the conflicting rule,
// or nil. If overlap is too short, the conventional suffix "*" or "*$" increases its length without
// changing what it matches.
func (b Constraint) buildOverridingRule(overlap string, expectedRule, conflictingRule AnnotatedRule, dialect robots.Dialect) []AnnotatedRule {
	candidates := []string{overlap, overlap + "*", overlap + "*$"}
	if unanchored, anchored := strings.CutSuffix(overlap, "$"); anchored {
		candidates = []string{overlap}
		if b.coversPattern(unanchored, expectedRule) {
			candidates = append(candidates, unanchored+"*$")
		}
	}
	for _, pattern := range candidates {
		if TakesPrecedence(pattern, expectedRule.Allow, conflictingRule, dialect) {
			return []AnnotatedRule{{Allow: expectedRule.Allow, Pattern: pattern, Comment: b.selectComment(pattern, expectedRule)}}
		}
	}
	return nil
}

func (b Constraint) selectComment(pattern string, expectedRule AnnotatedRule) string {
	_, isOverlap := marker.ParseOverlapComment(expectedRule.Comment)
	switch {
	case b.Comment != "":
		return b.Comment
	case expectedRule.Allow && b.Scope != "":
		return marker.FormatOverlapComment(robots.Rule{Allow: true, Pattern: b.Scope})
	case isOverlap:
		return expectedRule.Comment
	case pattern == expectedRule.Pattern || strings.ContainsAny(expectedRule.Pattern, " \t"):
		return ""
	}
	return marker.FormatOverlapComment(expectedRule.Rule)
}

// GetSourcePattern returns the pattern named in the overlap comment of r, or else r.Pattern.
func GetSourcePattern(r AnnotatedRule) string {
	if kept, isOverlap := marker.ParseOverlapComment(r.Comment); isOverlap {
		return kept.Pattern
	}
	return r.Pattern
}

// BuildAllowConstraints requires the current decisions inside each given path, ignoring the
// Disallow rules that the path overrides.
func BuildAllowConstraints(dialect robots.Dialect, rules []AnnotatedRule, allowedPaths []string, overrides func(r AnnotatedRule, allowedPath string) bool) []Constraint {
	var constraints []Constraint
	for _, allowedPath := range allowedPaths {
		var applicable []AnnotatedRule
		for _, r := range rules {
			if robots.MayOverlap(r.Pattern, allowedPath) && (r.Allow || !overrides(r, allowedPath)) {
				applicable = append(applicable, r)
			}
		}
		// Exclude each allowed path that overrides one of the applicable Disallow rules.
		others := slices.DeleteFunc(slices.Clone(allowedPaths), func(otherPath string) bool {
			return !slices.ContainsFunc(applicable, func(r AnnotatedRule) bool { return !r.Allow && overrides(r, otherPath) })
		})
		constraints = append(constraints, Constraint{Scope: allowedPath, Excluded: others, Expected: NewRuleList(dialect, applicable)})
	}
	return constraints
}

// AssetPathRegexp matches patterns for the resources that a page needs to render.
var AssetPathRegexp = regexp.MustCompile(`(?i)\.(css|m?js|woff2?|[ot]tf|eot|png|jpe?g|gif|svg|webp|avif|ico)($|[$?*])` +
	`|/(css|js|styles?|scripts?|fonts?|images?|img|assets|static|_next|_nuxt|_astro)/\*?$`)
