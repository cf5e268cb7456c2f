package audit

import (
	"github.com/dustin/go-humanize/english"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
)

// Checks for site-wide blocks.

func checkSearchBlocked(p *pass) []occurrence {
	type cause struct {
		line      int
		wholeSite bool
	}
	var byCause orderedGroups[cause, crawlerRules]
	for v := range p.filterCrawlers(crawlerRules.IsGoogleOrBing) {
		if d := v.rules.Decide(robots.HomeURL); !d.Allowed {
			byCause.add(cause{line: d.Line, wholeSite: v.rules.AccessScope() == robots.ScopeNone}, v)
		}
	}
	var occurrences []occurrence
	for c, engines := range byCause.all {
		format := "%s %s blocked from the home page by %s, so search results will show it without a description, if at all."
		impactKeys := listTokens(engines)
		if c.wholeSite {
			format = "%s %s blocked from the whole site by %s, so search traffic will fall away."
			for _, v := range engines {
				impactKeys = append(impactKeys, v.Token+" everywhere")
			}
		}
		occurrences = append(occurrences, occurrence{
			Diagnostic:          newLineDiagnostic(p.file.Line(c.line), format, formatNames(engines), english.PluralWord(len(engines), "is", "are"), p.quoteLine(c.line)),
			witness:             newWitness(engines[0], robots.HomeURL),
			impactKeys:          impactKeys,
			appliesToCloudflare: true,
		})
	}
	if len(occurrences) > 0 && policy.CanGoLive(p.file) {
		occurrences[0].fixes = []suggestedFix{newPolicyFix("Go Live: remove the site-wide block", policy.Policy{GoLive: true})}
	}
	return occurrences
}

func checkPurposeMixed(p *pass) []occurrence {
	var occurrences []occurrence
	for _, purpose := range crawler.AIPurposes {
		var blocked, allowed []crawlerRules
		blockLine := 0 // the first user-written site-wide block
		for v := range p.filterCrawlers(func(v crawlerRules) bool { return v.Purpose == purpose && v.CountsTowardPurpose() }) {
			if v.rules.AllowsByDefault() {
				allowed = append(allowed, v)
				continue
			}
			blocked = append(blocked, v)
			if blockLine == 0 || p.isCloudflareLine(blockLine) {
				blockLine = v.rules.Decide(buildSampleURL("/")).Line
			}
		}
		if blockLine == 0 || allowed == nil {
			continue
		}
		h := occurrence{
			Diagnostic: newLineDiagnostic(p.file.Line(blockLine), "%s is still open to %s, because the file blocks only %s.", purpose.Label(), formatNames(allowed), formatNames(blocked)),
			kind:       string(purpose),
			fixes: []suggestedFix{
				newPolicyFix("Block them all", newPurposePolicy(purpose, policy.Block)),
				newPolicyFix("Allow them all", newPurposePolicy(purpose, policy.Allow)),
			},
		}
		if allowed[0].rules.Decide(robots.HomeURL).Allowed {
			h.witness = newWitness(allowed[0], robots.HomeURL)
		}
		occurrences = append(occurrences, h)
	}
	return occurrences
}

func newPurposePolicy(purpose crawler.Purpose, mode policy.AccessMode) policy.Policy {
	return policy.Policy{Purposes: map[crawler.Purpose]policy.Access{purpose: {Mode: mode}}}
}

func checkMayBeIgnored(p *pass) []occurrence {
	mayIgnore := func(v crawlerRules) bool {
		return v.MayIgnoreRules() && v.Retired != crawler.Yes && (v.isNamed() || v.Purpose == crawler.UserFetch)
	}
	var blocked []crawlerRules
	var first robots.Change
	for v := range p.filterCrawlers(mayIgnore) {
		// Disallow rules that the "*" group also has do not target this crawler.
		wildcardRules := robots.NewMatcher(robots.RFC, nil)
		if v.rules.AllowsByDefault() {
			wildcardRules = p.selectWildcardRules(v.Dialect)
		}
		changes := p.compareRules(wildcardRules, v.rules.Matcher, firstDisallowedQuery).Changes
		if len(changes) == 0 || p.isCloudflareLine(changes[0].After.Line) {
			continue
		}
		if blocked == nil {
			first = changes[0]
		}
		blocked = append(blocked, v)
	}
	if blocked == nil {
		return nil
	}
	return []occurrence{{
		Diagnostic: newLineDiagnostic(p.file.Line(first.After.Line), "Only the server can keep %s out, because %s said not always to obey robots.txt. Robotsmith can write server rules for that.",
			formatNames(blocked), english.PluralWord(len(blocked), "it is", "they are")),
		witness: newWitness(blocked[0], first.URL),
	}}
}
