package publish

import (
	"context"
	"fmt"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// CheckOptions are the inputs of Check.
type CheckOptions struct {
	Response *livesite.RobotsResponse // just fetched
	Draft    *robots.File
	// Baseline is the whole live file before publishing, or nil if there was none or it is unknown.
	Baseline *robots.File
	Platform *platform.Platform // nil to detect it from Response
}

// Status is the outcome of Check.
type Status string

// The Status values.
const (
	Live       Status = "live"      // the live file is equivalent to the draft
	NotYetLive Status = "not-yet"   // the live file is still the baseline
	Different  Status = "different" // the live file matches neither
	Undecided  Status = "undecided" // the files could not be compared
)

// Result is what a check found.
type Result struct {
	Status   Status
	Headline string
	// Causes holds the likely causes, most likely first. It is empty only if the draft is live.
	Causes []Cause
	Notes  []string
	// Changes compares the draft with the live file. It is nil if the draft is live, or the site
	// serves no robots.txt.
	Changes *diff.Changes
	// SettingDifferences describes the signals, delays and sitemaps that differ.
	SettingDifferences []string
}

// Check reports whether the draft is live and, if not, the likely causes. Comments, order and
// layout are ignored.
func Check(ctx context.Context, r CheckOptions) Result {
	response := r.Response
	if r.Platform == nil {
		r.Platform = platform.Detect(response.File, response.Header).Platform
	}
	if response.File == nil {
		return checkWithoutFile(r)
	}
	if unreadable := detectUnreadableFile(response); unreadable != nil {
		return Result{
			Status: Different, Headline: "Your policy is not live: crawlers cannot read your site's answer.",
			Causes: collectCauses(unreadable, detectRedirect(response), detectCache(response)),
		}
	}
	verification := VerifyLiveFile(ctx, r.Draft, response.File)
	access, split := verification.Access, verification.Cloudflare
	isSiteFileLive := verification.IsSiteFileLive && !keepsRemovedSitemap(r, split)
	if isSiteFileLive && verification.Equivalence == robots.Same {
		return Result{Status: Live, Headline: "Your policy is live.", Notes: buildLiveNotes(r, split)}
	}
	described := diff.Describe(r.Draft, response.File, access)
	result := Result{Status: Different, Headline: "Your site serves a file that differs from your draft.", Changes: &described, SettingDifferences: verification.DescribeSettings()}
	cache := detectCache(response)
	isOld := r.Baseline != nil && isEquivalent(ctx, platform.SplitCloudflare(r.Baseline).SiteFile, split.SiteFile)
	switch {
	case verification.Equivalence == robots.Undecided:
		result.Status = Undecided
		result.Headline = "Robotsmith cannot tell whether your policy is live."
		result.Causes = collectCauses(newUndecidedCause())
	case isSiteFileLive:
		result.Headline = "Your file is live, but Cloudflare changes what it says."
		result.Causes = collectCauses(newCloudflareCause(access))
		for _, note := range platform.ListCloudflareNotes() {
			result.Notes = append(result.Notes, note.String())
		}
	case split.IsCloudflareOnly():
		result.Status = NotYetLive
		result.Causes = collectCauses(detectRedirect(response), newNoFileCause(true), cache)
	case isOld || r.Baseline == nil && cache != nil:
		result.Status = NotYetLive
		result.Causes = collectCauses(detectRedirect(response), cache, detectStaticFile(r), newOtherFileCause(isOld), detectSitemapHostMismatch(r))
	default:
		result.Causes = collectCauses(detectRedirect(response), detectSitemapHostMismatch(r), cache, detectStaticFile(r), newOtherFileCause(false))
	}
	if result.Status == NotYetLive {
		result.Headline = notYetHeadline
	}
	return result
}

const notYetHeadline = "Your policy is not live yet."

func checkWithoutFile(r CheckOptions) Result {
	response := r.Response
	if isMissing(response) {
		return Result{Status: NotYetLive, Headline: notYetHeadline, Causes: collectCauses(detectRedirect(response), newNoFileCause(false), detectCache(response))}
	}
	return Result{
		Status: Different, Headline: "Your site did not give out its robots.txt.",
		Causes: collectCauses(newStatusCause(response), detectRedirect(response)),
	}
}

// keepsRemovedSitemap reports whether an additional sitemap is one that the owner has just
// removed, as opposed to one that the platform adds.
func keepsRemovedSitemap(r CheckOptions, split platform.CloudflareSplit) bool {
	if r.Baseline == nil || r.Platform != nil && r.Platform.AppendsSitemap || len(findExtraSitemaps(r.Draft, split.SiteFile)) == 0 {
		return false
	}
	return platform.SplitCloudflare(r.Baseline).SiteFile.Text() == split.SiteFile.Text()
}

func isEquivalent(ctx context.Context, a, b *robots.File) bool {
	return VerifyLiveFile(ctx, a, b).Equivalence == robots.Same && len(findExtraSitemaps(a, b)) == 0
}

// findExtraSitemaps returns the sitemap URLs that live lists and draft does not.
func findExtraSitemaps(draft, live *robots.File) []string {
	listed := readFileSettings(draft)
	var extra []string
	for entry := range readFileSettings(live) {
		if entry.kind == robots.Sitemap && listed[entry] == 0 {
			extra = append(extra, entry.key)
		}
	}
	slices.Sort(extra)
	return extra
}

func buildLiveNotes(r CheckOptions, split platform.CloudflareSplit) []string {
	notes := []string{crawler.FindStatements(crawler.Caching, r.Response.Time).Join()}
	if extra := findExtraSitemaps(r.Draft, r.Response.File); len(extra) > 0 {
		notes = append(notes, fmt.Sprintf("Your site adds %s of its own, such as %s.", textformat.FormatCount(len(extra), "sitemap"), sanitize.FormatExcerpt(extra[0], 100)))
	}
	if split.AddedText != "" {
		notes = append(notes, "Cloudflare adds lines of its own. They do not change what crawlers may fetch.")
	}
	for _, cause := range collectCauses(detectRedirect(r.Response), detectSitemapHostMismatch(r)) {
		notes = append(notes, cause.Text)
	}
	return notes
}
