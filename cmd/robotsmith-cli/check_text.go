package main

import (
	"fmt"
	"slices"
	"strings"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/sitecheck"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
)

// printCheck prints result, whose target the user entered as url. For CSV and JSON, the text
// before the decisions goes to standard error.
func (c *console) printCheck(result *sitecheck.Result, comparison *comparisonJSON, url, format string) error {
	printf := c.printf
	if format != formatText {
		printf = c.logf
	}
	printf("%s: %s", result.Response.Target.FileURL(), result.Response.FormatSummary())
	for _, redirect := range result.Response.Redirects {
		printf("%s", redirect)
	}
	printf("%s", result.Response.DescribeEffect())
	for _, warning := range result.Response.ListWarnings() {
		printf("Warning: %s", warning)
	}
	if comparison != nil {
		for _, line := range comparison.Summary {
			printf("%s", line)
		}
		for _, cause := range comparison.Causes {
			printf("Likely cause: %s", cause)
		}
	}
	if result.Page != nil {
		printPage(printf, result.Page)
	}
	if result.Sitemaps != nil {
		printSitemaps(printf, result.Sitemaps)
	}
	if warningsAndErrors := slices.DeleteFunc(slices.Clone(result.Findings), func(f audit.Finding) bool { return f.Severity == audit.Note }); len(warningsAndErrors) > 0 {
		printf("")
		printFindings(printf, "robots.txt", warningsAndErrors)
	}
	switch format {
	case formatCSV:
		return urlcheck.WriteEvaluationsCSV(c.out, url, result.Evaluations)
	case formatJSON:
		return c.printJSON(newCheckJSON(result, comparison, url))
	}
	c.printf("")
	c.printf("%s", url)
	for _, v := range result.Evaluations {
		c.printf("%s", formatEvaluation(v, computeTokenWidth(result.Crawlers)))
	}
	return nil
}

// formatComparison returns nil without --against. name is the draft's name for messages.
func formatComparison(check *sitecheck.Result, name string) *comparisonJSON {
	c := check.Comparison
	if c == nil {
		return nil
	}
	var headline string
	switch {
	case c.IsDraftUTF16:
		headline = "The site differs from %s: that file is UTF-16, which crawlers cannot read. Save it as UTF-8, and publish it again."
	case check.Response.File == nil:
		headline = "The site differs from %s: it serves no file."
	case c.IsSameText:
		headline = "The published file is the same as %s, byte for byte."
	case c.Equivalence == robots.Same:
		headline = "The published file gives the same access as %s, but its text is not the same."
	case c.Equivalence == robots.Undecided:
		headline = "The published file may differ from %s. Going from that file to the published one:"
	default:
		headline = "The published file differs from %s. Going from that file to the published one:"
	}
	d := &comparisonJSON{Equivalence: c.Equivalence.String(), SameText: c.IsSameText, Summary: []string{fmt.Sprintf(headline, name)}}
	result := c.Details
	for _, cause := range result.Causes {
		d.Causes = append(d.Causes, cause.Text+" "+cause.Advice)
	}
	if result.Changes != nil {
		for _, sentence := range result.Changes.Sentences {
			d.Summary = append(d.Summary, "  "+sentence.String())
		}
		for _, e := range result.Changes.Examples[:min(len(result.Changes.Examples), 5)] {
			d.Summary = append(d.Summary, fmt.Sprintf("  For %s and %s: %s in that file, %s on the site.",
				e.FindBestKnownCrawler().Token, sanitize.Truncate(e.URL.Path, 100), e.Before, e.After))
		}
	}
	for _, sentence := range result.SettingDifferences {
		d.Summary = append(d.Summary, "  "+sentence)
	}
	return d
}

func listPageWarnings(p *sitecheck.Page) []string {
	if p.Response.Page == nil {
		return []string{fmt.Sprintf("The page answered %s, so it was not read.", p.Response.StatusText())}
	}
	return p.Response.Page.ListNotes()
}

func printPage(printf func(string, ...any), p *sitecheck.Page) {
	printf("")
	printf("The page %s: %s", p.Response.URL, p.Response.StatusText())
	for _, redirect := range p.Response.Redirects {
		printf("%s", redirect)
	}
	for _, warning := range listPageWarnings(p) {
		printf("Warning: %s", warning)
	}
	page := p.Response.Page
	if page == nil {
		return
	}
	printf("%s", page.FormatTags())
	for _, effect := range p.Effects {
		printf("  %s: %s.", effect.Product, effect.FormatOutcome())
	}
	printf("%s", page.FormatResourceCounts())
	for _, r := range p.Resources {
		if r.Blocks != nil {
			printf("  Blocked %s: %s", r.Kind.Label(), sanitize.Truncate(r.URL.Path, 200))
		}
		for _, sameRule := range r.Blocks.GroupByRule() {
			printf("    for %s: %s", textformat.FormatList(sameRule.ListTokens(), 5), explain.FormatMatchedRule(sameRule[0]))
		}
	}
}

func listSitemapWarnings(s *sitecheck.Sitemaps) []string {
	fetched := s.Fetched
	if fetched == nil {
		return []string{"The site's robots.txt lists no sitemap, so none was fetched."}
	}
	var warnings []string
	for _, line := range fetched.FailedSitemaps.ToWarning("").FormatLines(20) {
		warnings = append(warnings, "Not read: "+line)
	}
	for _, host := range fetched.OtherHosts[:min(len(fetched.OtherHosts), 20)] {
		warnings = append(warnings, fmt.Sprintf("To fetch the sitemaps on %s too, add --sitemap-host %[1]s", sanitize.FormatExcerpt(host, 100)))
	}
	if fetched.List != nil && fetched.List.Unreadable.Count > 0 {
		unreadable := fetched.List.Unreadable
		warnings = append(warnings, textformat.FormatCount(unreadable.Count, "entry")+" of the sitemaps could not be read. The first is at "+unreadable.Samples[0].String())
	}
	if s.OtherHostCount > 0 {
		warnings = append(warnings, "Not decided: "+textformat.FormatCount(s.OtherHostCount, "URL")+" on other hosts, which have files of their own.")
	}
	return warnings
}

func printSitemaps(printf func(string, ...any), s *sitecheck.Sitemaps) {
	printf("")
	for _, sitemap := range s.Results {
		url := sanitize.Truncate(sitemap.URL, 200)
		if sitemap.Err != nil && sitemap.EndRow == sitemap.StartRow {
			printf("The sitemap %s: not read", url)
			continue
		}
		printf("The sitemap %s: %s, %s blocked for %s", url, textformat.FormatCount(sitemap.EndRow-sitemap.StartRow, "URL"),
			textformat.FormatNumber(sitemap.BlockedCount), strings.Join(crawler.ListTokens(s.Crawlers), " or "))
		for _, example := range sitemap.BlockedExamples {
			printf("  %s", sanitize.Truncate(example, 200))
		}
		if remaining := sitemap.BlockedCount - len(sitemap.BlockedExamples); remaining > 0 {
			printf("  and %s", textformat.FormatCount(remaining, "other"))
		}
	}
	for _, warning := range listSitemapWarnings(s) {
		printf("Warning: %s", warning)
	}
}
