package audit

// A check detects the findings of one code.
type check struct {
	Code         string // as shown in all outputs
	Doc          string // when it is raised; docs/checks.md has the same sentence
	Run          func(*pass) []occurrence
	Severity     Severity // occurrence.isNote lowers it to Note
	GlossaryTerm string   // the glossary entry with background information
	Grouping     groupingMode

	// RunsOnWebPage is true if the check also runs when the file is HTML.
	RunsOnWebPage bool
	// SkipsExplained is true if the check ignores lines that earlier checks have explained.
	// pass.explained is set only for such a check.
	SkipsExplained bool
	// Ranked is true if Run returns occurrences in descending impact, and they must not be sorted
	// by line.
	Ranked bool
}

// checks lists all checks in descending severity, which is also their execution order.
var checks = []check{
	{
		Code: "html-page", Run: checkHTMLPage, Severity: Error, GlossaryTerm: "robots.txt", Grouping: oneRow, RunsOnWebPage: true,
		Doc: "The file is a web page, usually a site's \"not found\" page.",
	},
	{
		Code: "not-utf8", Run: checkNotUTF8, Severity: Error, GlossaryTerm: "robots.txt", Grouping: fewRows,
		Doc: "The file is UTF-16, or a directive has bytes that are not UTF-8.",
	},
	{
		Code: "search-blocked", Run: checkSearchBlocked, Severity: Error, GlossaryTerm: "Search-engine crawler", Grouping: fewRows, RunsOnWebPage: true,
		Doc: "Googlebot or Bingbot may fetch nothing, or not the home page.",
	},
	{
		Code: "too-large", Run: checkTooLarge, Severity: Error, GlossaryTerm: "robots.txt", Grouping: oneRow,
		Doc: "The file is over 500 KiB.",
	},
	{
		Code: "group-runs-on", Run: checkGroupRunsOn, Severity: Error, GlossaryTerm: "Group", Grouping: fewRows,
		Doc: "Names that no rule follows take the next group's rules.",
	},
	{
		Code: "block-cancelled", Run: checkBlockCancelled, Severity: Error, GlossaryTerm: "Which rule wins?", Grouping: fewRows,
		Doc: "An equal Allow cancels a Disallow.",
	},
	{
		Code: "lookalike-character", Run: checkLookalikeCharacter, Severity: Error, GlossaryTerm: "RFC 9309", Grouping: fewRows,
		Doc: "A character that only looks right, or cannot be seen, disables a line.",
	},
	{
		Code: "misspelt-directive", Run: checkMisspeltDirective, Severity: Error, GlossaryTerm: "RFC 9309", Grouping: fewRows,
		Doc: "A key is misspelt or quoted.",
	},
	{
		Code: "missing-colon", Run: checkMissingColon, Severity: Error, GlossaryTerm: "RFC 9309", Grouping: fewRows,
		Doc: "A directive has no colon.",
	},
	{
		Code: "rule-outside-group", Run: checkRuleOutsideGroup, Severity: Error, GlossaryTerm: "Group", Grouping: oneRow,
		Doc: "A rule comes before any User-agent line.",
	},
	{
		Code: "agent-list", Run: checkAgentList, Severity: Error, GlossaryTerm: "User-agent", Grouping: fewRows,
		Doc: "One line has several names.",
	},
	{
		Code: "path-full-url", Run: checkPathFullURL, Severity: Error, GlossaryTerm: "Disallow", Grouping: fewRows,
		Doc: "A rule has a full address, and matches nothing.",
	},
	{
		Code: "path-no-slash", Run: checkPathNoSlash, Severity: Error, GlossaryTerm: "Disallow", Grouping: fewRows,
		Doc: "A path starts with neither / nor *, and matches nothing.",
	},
	{
		Code: "unreadable-line", Run: checkUnreadableLine, Severity: Error, GlossaryTerm: "robots.txt", Grouping: fewRows,
		Doc: "A line is neither one directive nor a comment.",
	},
	{
		Code: "sitemap-invalid", Run: checkSitemapInvalid, Severity: Error, GlossaryTerm: "Sitemap", Grouping: fewRows,
		Doc: "A Sitemap line does not hold one absolute http or https address.",
	},
	{
		Code: "traffic-blocked", Run: checkTrafficBlocked, Severity: Warning, GlossaryTerm: "Search-engine crawler", Grouping: oneRow, Ranked: true,
		Doc: "A rule keeps Googlebot or Bingbot from listed pages that have clicks or visits.",
	},
	{
		Code: "noindex-hidden", Run: checkNoindexHidden, Severity: Warning, GlossaryTerm: "Disallow or noindex?", Grouping: oneRow, Ranked: true,
		Doc: "A Disallow keeps Googlebot or Bingbot from seeing a page's noindex.",
	},
	{
		Code: "wildcard-not-inherited", Run: checkWildcardNotInherited, Severity: Warning, GlossaryTerm: "User-agent specificity", Grouping: manyRows,
		Doc: "A named crawler may fetch what * blocks, since its group inherits nothing.",
	},
	{
		Code: "wildcard-missing", Run: checkWildcardMissing, Severity: Warning, GlossaryTerm: "What does * mean?", Grouping: oneRow,
		Doc: "Paths that are closed to Googlebot or Bingbot are open to AI and unnamed crawlers, as there is no * group.",
	},
	{
		Code: "assets-blocked", Run: checkAssetsBlocked, Severity: Warning, GlossaryTerm: "Search-engine crawler", Grouping: fewRows,
		Doc: "Googlebot or Bingbot may fetch pages, but not their style sheets or scripts.",
	},
	{
		Code: "sitemap-blocked", Run: checkSitemapBlocked, Severity: Warning, GlossaryTerm: "Sitemap", Grouping: fewRows,
		Doc: "The file's own rules keep a search engine from a sitemap that it lists on the site's host.",
	},
	{
		Code: "prefix-too-short", Run: checkPrefixTooShort, Severity: Warning, GlossaryTerm: "Longest match", Grouping: fewRows,
		Doc: "A rule has one or two letters and nothing to end it.",
	},
	{
		Code: "agent-typo", Run: checkAgentTypo, Severity: Warning, GlossaryTerm: "User-agent", Grouping: manyRows,
		Doc: "A name is one typo from a token in the directory, and is not in it.",
	},
	{
		Code: "agent-invalid", Run: checkAgentInvalid, Severity: Warning, GlossaryTerm: "User-agent", Grouping: fewRows,
		Doc: "A name is empty, has a version or a * in it, or is a whole browser string.",
	},
	{
		Code: "path-suspect", Run: checkPathSuspect, Severity: Warning, GlossaryTerm: "Wildcard", Grouping: fewRows,
		Doc: "A path has something in it that crawlers take letter for letter.",
	},
	{
		Code: "sitemap-suspect", Run: checkSitemapSuspect, Severity: Warning, GlossaryTerm: "Sitemap", Grouping: fewRows,
		Doc: "A sitemap's host is local, a placeholder or garbled.",
	},
	{
		Code: "line-too-long", Run: checkLineTooLong, Severity: Warning, GlossaryTerm: "robots.txt", Grouping: fewRows,
		Doc: "A directive is longer than the 16,663 bytes that Google reads of a line.",
	},
	{
		Code: "readings-differ", Run: checkDialectsDiffer, Severity: Warning, GlossaryTerm: "RFC 9309", Grouping: fewRows, SkipsExplained: true,
		Doc: "Google and RFC 9309 decide some URL differently, and no other finding says why.",
	},
	{
		Code: "noindex-unsupported", Run: checkNoindexUnsupported, Severity: Warning, GlossaryTerm: "Disallow or noindex?", Grouping: fewRows,
		Doc: "Noindex and Nofollow do nothing in robots.txt.",
	},
	{
		Code: "signal-invalid", Run: checkSignalInvalid, Severity: Warning, GlossaryTerm: "Usage signals", Grouping: fewRows,
		Doc: "A Content-Signal, Content-Usage or License line is malformed, or a signal is in no group.",
	},
	{
		Code: "signal-conflict", Run: checkSignalConflict, Severity: Warning, GlossaryTerm: "Usage signals", Grouping: fewRows,
		Doc: "Two signals for the same crawlers and the same path disagree.",
	},
	{
		Code: "crawl-delay-invalid", Run: checkCrawlDelayInvalid, Severity: Warning, GlossaryTerm: "Crawl-delay", Grouping: fewRows,
		Doc: "A delay is not a number of seconds.",
	},
	{
		Code: "side-effect", Run: checkSideEffect, Severity: Note, GlossaryTerm: "Crawler", Grouping: fewRows,
		Doc: "A block also costs the search icon, link previews, ad checks, or a search engine other than Google and Bing.",
	},
	{
		Code: "purpose-mixed", Run: checkPurposeMixed, Severity: Note, GlossaryTerm: "AI crawler", Grouping: fewRows,
		Doc: "Some crawlers of an AI purpose are blocked from the site and others are not.",
	},
	{
		Code: "may-be-ignored", Run: checkMayBeIgnored, Severity: Note, GlossaryTerm: "User-triggered fetcher", Grouping: oneRow,
		Doc: "The file blocks a fetcher that is said not always to obey it.",
	},
	{
		Code: "agent-retired", Run: checkAgentRetired, Severity: Note, GlossaryTerm: "User-agent", Grouping: fewRows,
		Doc: "A token is retired, and its successor is not named.",
	},
	{
		Code: "allow-leaks", Run: checkAllowLeaks, Severity: Note, GlossaryTerm: "Longest match", Grouping: fewRows,
		Doc: "A longer wildcard Allow reaches into a blocked folder, or a longer wildcard Disallow into an allowed one.",
	},
	{
		Code: "parameter-first-only", Run: checkParameterFirstOnly, Severity: Note, GlossaryTerm: "Wildcard", Grouping: oneRow,
		Doc: "A rule blocks a query parameter only where it comes first.",
	},
	{
		Code: "signal-not-inherited", Run: checkSignalNotInherited, Severity: Note, GlossaryTerm: "Usage signals", Grouping: fewRows,
		Doc: "A named group that may fetch something lacks a usage signal that * has.",
	},
	{
		Code: "dead-rule", Run: checkDeadRule, Severity: Note, GlossaryTerm: "Longest match", Grouping: fewRows, SkipsExplained: true,
		Doc: "Removing a rule changes no decision, now or once a site-wide block is lifted.",
	},
	{
		Code: "sensitive-path", Run: checkSensitivePath, Severity: Note, GlossaryTerm: "robots.txt", Grouping: oneRow,
		Doc: "The file is public, so listing backups or keys advertises them.",
	},
	{
		Code: "split-group", Run: checkSplitGroup, Severity: Note, GlossaryTerm: "Group", Grouping: fewRows,
		Doc: "One name has several groups, which are combined.",
	},
	{
		Code: "crawl-delay-ignored", Run: checkCrawlDelayIgnored, Severity: Note, GlossaryTerm: "Crawl-delay", Grouping: fewRows,
		Doc: "A delay is in the group of a crawler that does not read it.",
	},
	{
		Code: "unknown-directive", Run: checkUnknownDirective, Severity: Note, GlossaryTerm: "Robots Exclusion Protocol", Grouping: fewRows,
		Doc: "A key is not in the standard.",
	},
	{
		Code: "sitemap-missing", Run: checkSitemapMissing, Severity: Note, GlossaryTerm: "Sitemap", Grouping: oneRow,
		Doc: "There is no Sitemap line.",
	},
}

// codeUnfinished is the code of the finding that lists the checks that stopped early.
const codeUnfinished = "check-unfinished"
