package audit

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// A search engine renders a page to index it, which requires its style sheets and scripts.

// A blockedAsset is a sample style sheet or script URL that is disallowed for a search engine.
type blockedAsset struct {
	engine      crawlerRules
	url         robots.URL
	line        int      // line number of the Disallow rule
	description string   // for the message, such as "Next.js bundles"
	isRequired  bool     // pages are known to require the asset
	exceptions  []string // Allow patterns that match url; nil if the rule must be removed
}

// neutralDirectory is a path prefix that no rule is expected to name.
const neutralDirectory = "/site-files/"

var assetTypes = []struct{ extension, description string }{{extension: ".css", description: "style sheets"}, {extension: ".js", description: "scripts"}}

func checkAssetsBlocked(p *pass) []occurrence {
	var byLine orderedGroups[int, blockedAsset]
	for v := range p.filterCrawlers(crawlerRules.IsGoogleOrBing) {
		inferred := p.inferBlockedAssets(v)
		for _, a := range slices.Concat(p.findBlockedListedAssets(v, inferred), inferred) {
			byLine.add(a.line, a)
		}
	}
	var occurrences []occurrence
	for n, blocked := range byLine.all {
		occurrences = append(occurrences, p.reportBlockedAssets(n, blocked))
	}
	return occurrences
}

func (p *pass) inferBlockedAssets(v crawlerRules) []blockedAsset {
	if !v.rules.AllowsByDefault() {
		return findAssetsOutsideAllowList(v)
	}
	blocked := findBlockedAssetTypes(v)
	blocksType := map[int]bool{}
	for _, a := range blocked {
		blocksType[a.line] = true
	}
	specific := p.findBlockedAssetDirectories(v, "", loadPathData().AssetDirectories)
	nested := map[string]bool{}
	for r := range v.rules.EachRule {
		if r.Allow || !robots.IsPattern(r.Pattern) {
			continue
		}
		specific = append(specific, findBlockedNamedAsset(v, r)...)
		if parent := findNestedDirectoryParent(r.Pattern); parent != "" && !nested[parent] && v.rules.Decide(parsePath(parent+"/")).Allowed {
			nested[parent] = true
			specific = append(specific, p.findBlockedAssetDirectories(v, parent, listNestableDirectories())...)
		}
	}
	// A rule that disallows a whole file type is not reported again for each directory.
	return append(blocked, slices.DeleteFunc(specific, func(a blockedAsset) bool { return blocksType[a.line] })...)
}

// findBlockedAssetTypes finds the file types that are disallowed for v under any path, either
// always or when the URL has a version parameter.
func findBlockedAssetTypes(v crawlerRules) []blockedAsset {
	if !v.rules.Decide(parsePath(neutralDirectory + "main")).Allowed {
		return nil
	}
	var blocked []blockedAsset
	for _, t := range assetTypes {
		for _, query := range []string{"", "?ver=1", "?v=1"} {
			u := parsePath(neutralDirectory + "main" + t.extension + query)
			d := v.rules.Decide(u)
			if d.Allowed {
				continue
			}
			a := blockedAsset{engine: v, url: u, line: d.Line, description: t.description, isRequired: true}
			if query != "" {
				a.description = "files with a version in their address, as in “" + query + "”"
				a.isRequired = false
				a.exceptions = []string{"/*" + t.extension + "?"}
			}
			blocked = append(blocked, a)
			break
		}
	}
	return blocked
}

// findBlockedAssetDirectories evaluates the sample files of directories under the path prefix
// parent, and returns those disallowed for v.
func (p *pass) findBlockedAssetDirectories(v crawlerRules, parent string, directories []assetDirectory) []blockedAsset {
	var blocked []blockedAsset
	for _, directory := range directories {
		description := directory.Description
		if description == "" {
			description = "files in " + directory.Path
		}
		for _, sample := range directory.Samples {
			u := parsePath(parent + directory.Path + sample)
			d := v.rules.Decide(u)
			if d.Allowed {
				continue
			}
			// A pattern such as "/*-" or "/_" is not evidence that the directory exists on the
			// site.
			pattern := p.file.Value(d.Line, v.Dialect)
			namesDirectory := strings.Contains(pattern, directory.Signature)
			isDirectoryPrefix := strings.HasPrefix(directory.Path, strings.TrimRight(pattern, "*"))
			if !namesDirectory && (!isDirectoryPrefix || !directory.IsRequired) {
				continue
			}
			extension := path.Ext(sample)
			namesType := strings.Contains(pattern, extension[1:])
			blocked = append(blocked, blockedAsset{
				engine: v, url: u, line: d.Line, description: description,
				isRequired: namesDirectory && (directory.IsRequired || namesType),
				exceptions: []string{strings.ReplaceAll(parent, wildcardSegment, "*") + directory.Path + "*" + extension},
			})
		}
	}
	return blocked
}

var listNestableDirectories = sync.OnceValue(func() []assetDirectory {
	return slices.DeleteFunc(slices.Clone(loadPathData().AssetDirectories), func(f assetDirectory) bool { return !f.IsNestable })
})

// wildcardSegment replaces a pattern's "*" in a sample URL.
const wildcardSegment = "any-section"

// findNestedDirectoryParent returns "/blog" for "/blog/wp-includes/", and "" if pattern contains no
// nested known asset directory.
func findNestedDirectoryParent(pattern string) string {
	if !strings.ContainsAny(pattern, "_-") {
		return ""
	}
	for _, directory := range listNestableDirectories() {
		top := directory.Path[:1+strings.IndexByte(directory.Path[1:], '/')]
		if index := strings.Index(pattern, top); index > 0 && pattern[0] == '/' {
			return strings.ReplaceAll(pattern[:index], "*", wildcardSegment)
		}
	}
	return ""
}

// findBlockedNamedAsset returns the asset if r disallows one specific script or style sheet.
func findBlockedNamedAsset(v crawlerRules, r robots.Rule) []blockedAsset {
	file := strings.TrimRight(r.Pattern, "$*")
	extension := path.Ext(file)
	if extension != ".js" && extension != ".css" || strings.Contains(file, "?") || isOptionalScript(file) {
		return nil
	}
	if strings.Trim(strings.TrimSuffix(path.Base(file), extension), "*") == "" {
		return nil // the pattern matches a file type, not one file
	}
	u := buildSampleURL(file + "$")
	// If its directory is disallowed too, public pages are assumed not to load the file.
	if v.rules.Decide(u).Line != r.Line || !v.rules.Decide(parsePath(strings.TrimSuffix(u.Path, extension))).Allowed {
		return nil
	}
	return []blockedAsset{{engine: v, url: u, line: r.Line, description: "a file that they may need", isRequired: true}}
}

func isOptionalScript(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(loadPathData().Scripts.Optional, word) })
}

// findAssetsOutsideAllowList finds the disallowed asset types of a site-wide block with Allow
// exceptions. It returns nil if an Allow names an asset directory, which shows that the user has
// considered assets.
func findAssetsOutsideAllowList(v crawlerRules) []blockedAsset {
	if v.rules.AccessScope() == robots.ScopeNone {
		return nil
	}
	allowsPages := false
	allowedExtensions := map[string]bool{}
	for r := range v.rules.EachRule {
		if !r.Allow || !robots.IsPattern(r.Pattern) || isNearlyWholeSite(r.Pattern) {
			continue
		}
		if containsAssetDirectory(r.Pattern) {
			return nil
		}
		file, _, _ := strings.Cut(r.Pattern, "?")
		extension := path.Ext(strings.TrimRight(file, "$*"))
		allowedExtensions[extension] = true
		isPage := !slices.Contains(nonPageExtensions, extension) && !strings.Contains(r.Pattern, "sitemap") && !strings.HasPrefix(r.Pattern, "/.well-known")
		allowsPages = allowsPages || isPage && v.rules.Decide(buildSampleURL(r.Pattern)).Allowed
	}
	if !allowsPages && !v.rules.Decide(robots.HomeURL).Allowed {
		return nil
	}
	var blocked []blockedAsset
	for _, t := range assetTypes {
		u := parsePath(neutralDirectory + "main" + t.extension)
		if d := v.rules.Decide(u); !d.Allowed && !allowedExtensions[t.extension] {
			blocked = append(blocked, blockedAsset{
				engine: v, url: u, line: d.Line, description: t.description,
				isRequired: allowsPages, // rendering matters little if only the home page is allowed
				exceptions: []string{"/*" + t.extension + "$", "/*" + t.extension + "?"},
			})
		}
	}
	return blocked
}

var nonPageExtensions = []string{".txt", ".xml", ".gz", ".ico", ".json", ".css", ".js"}

func containsAssetDirectory(pattern string) bool {
	return slices.ContainsFunc(loadPathData().AssetDirectories, func(f assetDirectory) bool {
		return strings.Contains(pattern, "/"+strings.TrimPrefix(f.Signature, "/"))
	})
}

func (p *pass) reportBlockedAssets(n int, blocked []blockedAsset) occurrence {
	required := slices.DeleteFunc(slices.Clone(blocked), func(a blockedAsset) bool { return !a.isRequired })
	reported, format := required, "%s cannot see pages as visitors do, because %s blocks %s."
	if len(required) == 0 {
		reported, format = blocked, "%s may not see pages as visitors do, because %s blocks %s, which pages often need."
	}
	var engines []crawlerRules
	var descriptions, impactKeys []string
	for _, a := range reported {
		if !slices.Contains(engines, a.engine) {
			engines = append(engines, a.engine)
		}
		if !slices.Contains(descriptions, a.description) {
			descriptions = append(descriptions, a.description)
		}
		impactKeys = append(impactKeys, a.engine.Token+" "+a.url.Path)
	}
	allowAll := func(edits *patch) {
		for _, a := range blocked {
			allowAsset(edits, a)
		}
	}
	return occurrence{
		Diagnostic:            newLineDiagnostic(p.file.Line(n), format, formatNames(engines), p.quoteLine(n), textformat.FormatList(descriptions, 4)),
		isNote:                len(required) == 0,
		witness:               newWitness(reported[0].engine, reported[0].url),
		fixes:                 []suggestedFix{newManualFix("Allow them", allowAll)},
		impactKeys:            impactKeys,
		leavesLineUnexplained: true,
	}
}

// allowAsset adds an Allow exception after a rule that disallows more than a.url, and removes the
// rules that target only the asset.
func allowAsset(edits *patch, a blockedAsset) {
	dialect := a.engine.Dialect
	exceptions := make([]robots.Rule, len(a.exceptions))
	for i, pattern := range a.exceptions {
		exceptions[i] = robots.Rule{Allow: true, Pattern: pattern}
	}
	file, query, hasQuery := strings.Cut(a.url.Path, "?")
	siblingPath := strings.TrimSuffix(file, path.Ext(file))
	if hasQuery {
		siblingPath += "?" + query
	}
	for _, d := range a.engine.rules.ListMatches(a.url) {
		if d.Allowed {
			return
		}
		block := []robots.Rule{{Pattern: edits.lines.Value(d.Line, dialect)}}
		blocksMore := !robots.NewMatcher(dialect, block).Decide(parsePath(siblingPath)).Allowed
		exceptionWins := robots.NewMatcher(dialect, slices.Concat(block, exceptions)).Decide(a.url).Allowed
		if blocksMore && exceptionWins {
			edits.insertBefore(d.Line+1, formatRules(exceptions)...)
			return
		}
		edits.lines.Remove(d.Line)
	}
}
