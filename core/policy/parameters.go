package policy

import (
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/overlap"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// A blocked parameter is a pair of rules, for the first and for later positions in a query. Ad
// crawlers must fetch landing pages, so their named groups do not get the pair.

const (
	firstParameterPrefix = "/*?"
	laterParameterPrefix = "/*&"
)

var (
	// parameterSpecRegexp matches a parameter name with an optional value.
	parameterSpecRegexp  = regexp.MustCompile(`^[^?&=/$*, ][^?&=/$, ]*(=[^?&$, ]+)?$`)
	parameterInputRegexp = regexp.MustCompile(`^[?&]`)
	bracketEscaper       = strings.NewReplacer("[", "%5B", "]", "%5D")
	bracketUnescaper     = strings.NewReplacer("%5B", "[", "%5D", "]")
)

// buildParameterPatterns returns the patterns that disallow the parameter spec. URLs contain
// brackets both raw and percent-encoded.
func buildParameterPatterns(spec string) []string {
	if !strings.Contains(spec, "=") {
		spec += "="
	}
	var paths []string
	for _, spelling := range deduplicate([]string{bracketUnescaper.Replace(spec), bracketEscaper.Replace(spec)}) {
		paths = append(paths, firstParameterPrefix+spelling, laterParameterPrefix+spelling)
	}
	return paths
}

func normalizeParameter(rawValue string) (string, error) {
	value := strings.TrimSpace(rawValue)
	spec := strings.TrimSuffix(strings.TrimLeft(value, "?&"), "=")
	if err := rejectInvalidValue(value, robots.ValidateInput(value)); err != nil {
		return "", err
	}
	if !parameterSpecRegexp.MatchString(spec) {
		return "", &ValueError{Kind: InvalidValue, Value: value, Problem: "is not one parameter's name, such as sort"}
	}
	path, err := normalizePath(firstParameterPrefix + spec)
	return bracketUnescaper.Replace(strings.TrimPrefix(path, firstParameterPrefix)), err
}

// extractParameters returns the parameters for which patterns contains both rules.
func extractParameters(patterns []string) []string {
	later := map[string]bool{}
	for _, pattern := range patterns {
		if rest, ok := strings.CutPrefix(pattern, laterParameterPrefix); ok {
			later[rest] = true
		}
	}
	var specs []string
	for _, pattern := range patterns {
		rest, ok := strings.CutPrefix(pattern, firstParameterPrefix)
		if spec := strings.TrimSuffix(rest, "="); ok && later[rest] && strings.Contains(rest, "=") && parameterSpecRegexp.MatchString(spec) {
			specs = append(specs, bracketUnescaper.Replace(spec))
		}
	}
	return deduplicate(specs)
}

func expandParameters(specs []string) []string {
	var paths []string
	for _, spec := range specs {
		paths = append(paths, buildParameterPatterns(spec)...)
	}
	return paths
}

// ListParameterRules returns the patterns with which "*" disallows parameters, including their
// overlap rules. Ad crawlers intentionally lack them.
func ListParameterRules(f *robots.File) []string {
	if !strings.Contains(f.Text(), laterParameterPrefix) {
		return nil
	}
	paths := expandParameters(extractParameters(listPrivatePaths(f)))
	if len(paths) == 0 || !strings.Contains(f.Text(), marker.OverlapPrefix) {
		return paths
	}
	for _, r := range overlap.AnnotateRules(f, listWildcardRules(f, robots.RFC)) {
		if r.Comment != "" && slices.Contains(paths, overlap.GetSourcePattern(r)) {
			paths = append(paths, r.Pattern)
		}
	}
	return paths
}

func isAdCrawler(c *crawler.Crawler) bool { return c.Purpose == crawler.Ads }

// IsParameterInput reports whether a value entered as a private path is treated as a parameter.
func IsParameterInput(rawValue string) bool {
	return parameterInputRegexp.MatchString(strings.TrimSpace(rawValue))
}

// reclassifyParameters moves values such as "?sort=" from p.Private to p.Parameters. As a path,
// such a value would disallow only the home page with that query.
func (w *writer) reclassifyParameters(p Policy) Policy {
	var paths []string
	for _, rawValue := range p.Private.Add {
		if !IsParameterInput(rawValue) {
			paths = append(paths, rawValue)
			continue
		}
		p.Parameters.Add = append(slices.Clip(p.Parameters.Add), rawValue)
		w.addNote("A value that starts with ? or & is a parameter, so it is blocked on every page and listed under Parameters.")
	}
	p.Private.Add = paths
	return p
}

// addParameters blocks parameters for the crawlers in only or, with none, for every crawler
// except the ad crawlers that have groups of their own.
func (w *writer) addParameters(rawNames, targets []string) error {
	specs, err := normalizeAll(rawNames, normalizeParameter)
	if err != nil || len(specs) == 0 {
		return err
	}
	paths := expandParameters(specs)
	if len(targets) > 0 {
		return w.editCrawlerRules(targets, paths, nil)
	}
	// Separating copies a whole group, which is worthwhile only for a short generated group, or
	// for a parameter that every ad click has.
	separated := slices.DeleteFunc(listSharingAdCrawlers(w.file), func(c *crawler.Crawler) bool { return c.Select(w.file).AccessScope() == robots.ScopeNone })
	if !slices.ContainsFunc(specs, IsAdTrackingParameter) {
		separated = slices.DeleteFunc(separated, func(c *crawler.Crawler) bool {
			return !slices.ContainsFunc(verify.SelectRFCGroups(c, w.file).Groups(), func(g robots.Group) bool { return marker.FindHeading(w.file, g) == marker.IgnoresWildcardHeading })
		})
	} else if len(separated) > 0 {
		w.addNote("%s", AdTrackingWarning)
	}
	if err := w.separateCrawlers(separated); err != nil {
		return err
	}
	sharing := listSharingAdCrawlers(w.file)
	return w.makePrivate(paths, paths, func(c *crawler.Crawler) bool { return !isAdCrawler(c) || slices.Contains(sharing, c) })
}

// AdTrackingWarning is displayed before an ad-tracking parameter is blocked.
const AdTrackingWarning = "Ads add this parameter to your landing pages, which ad crawlers must still reach. They get a copy of your rules without it, so the file grows."

var adTrackingRegexp = regexp.MustCompile(`(?i)^[?&]*(utm_[\w*]*|gclid|gclsrc|dclid|gbraid|wbraid|gad_\w+|msclkid|yclid|fbclid|ttclid|twclid)(=|$)`)

// IsAdTrackingParameter reports whether ads add the parameter to their landing pages' URLs.
func IsAdTrackingParameter(rawValue string) bool {
	return adTrackingRegexp.MatchString(strings.TrimSpace(rawValue))
}

// listSharingAdCrawlers returns the ad crawlers that follow "*", or would once it exists, or that
// share a group with another kind of crawler, directly or through another ad crawler.
func listSharingAdCrawlers(f *robots.File) []*crawler.Crawler {
	sharedGroups := map[int]bool{}
	markGroups := func(c *crawler.Crawler) {
		for _, g := range verify.SelectRFCGroups(c, f).Groups() {
			sharedGroups[g.FirstLine] = true
		}
	}
	for _, c := range crawler.ListDistinguishable(f) {
		if !isAdCrawler(c) && verify.IsActiveCrawler(c, f) {
			markGroups(c)
		}
	}
	var sharing []*crawler.Crawler
	for previousCount := -1; len(sharing) > previousCount; {
		previousCount = len(sharing)
		sharing = slices.DeleteFunc(crawler.ListByPurpose(crawler.Ads), func(c *crawler.Crawler) bool {
			selection := verify.SelectRFCGroups(c, f)
			if selection.Source == robots.SourceNone {
				return c.IgnoresWildcard == crawler.Yes
			}
			return !slices.ContainsFunc(selection.Groups(), func(g robots.Group) bool { return sharedGroups[g.FirstLine] })
		})
		for _, c := range sharing {
			markGroups(c)
		}
	}
	return sharing
}

// ListParameterPatterns returns the patterns that Apply writes to block the parameter name, or nil
// if name is invalid.
func ListParameterPatterns(name string) []string {
	spec, err := normalizeParameter(name)
	if err != nil {
		return nil
	}
	return buildParameterPatterns(spec)
}
