package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/usagerights"
)

// Verification compares the file that a site serves with a draft. It is the one definition of
// "live": every crawler gets the draft's access, usage signals and delays, and the draft's
// sitemaps are listed. Comments, order and additional sitemaps do not count.
type Verification struct {
	Equivalence robots.Equivalence // robots.Same if the draft is live
	// Access compares the draft with the whole live file.
	Access crawler.Comparison
	// MissingSettings are lines of the draft that the site does not serve, and ExtraSettings
	// are served lines that the draft lacks or that contradict it.
	MissingSettings, ExtraSettings []string
	// Cloudflare separates the CDN's additions. IsSiteFileLive is set if the remaining lines match
	// the draft, so that any difference is the CDN's.
	Cloudflare     platform.CloudflareSplit
	IsSiteFileLive bool
}

// VerifyLiveFile compares live with draft. A web page or a UTF-16 file is never live.
func VerifyLiveFile(ctx context.Context, draft, live *robots.File) Verification {
	v := Verification{Access: crawler.Compare(ctx, draft, live), Cloudflare: platform.SplitCloudflare(live)}
	siteFileAccess := v.Access
	if v.Cloudflare.AddedText != "" {
		draft = platform.SplitCloudflare(draft).SiteFile
		siteFileAccess = crawler.Compare(ctx, draft, v.Cloudflare.SiteFile)
	}
	v.MissingSettings, v.ExtraSettings = diffSettings(draft, v.Cloudflare.SiteFile, siteFileAccess)
	isReadable := !live.IsWebPage() && fileio.DetectEncoding(live.Text()) != fileio.UTF16
	v.IsSiteFileLive = isReadable && siteFileAccess.Equivalence() == robots.Same && len(v.MissingSettings)+len(v.ExtraSettings) == 0
	v.ExtraSettings = append(v.ExtraSettings, findContradictingSignals(draft, robots.Parse(v.Cloudflare.AddedText))...)
	switch {
	case !isReadable || len(v.MissingSettings)+len(v.ExtraSettings) > 0:
		v.Equivalence = robots.Different
	case v.Access.Equivalence() != robots.Same:
		v.Equivalence = v.Access.Equivalence()
	default:
		// The CDN may supply a block that the site's own file still lacks.
		v.Equivalence = siteFileAccess.Equivalence()
	}
	return v
}

// diffSettings returns the lines with settings that only draft has, and those that only live has,
// except for additional sitemaps.
func diffSettings(draft, live *robots.File, comparison crawler.Comparison) (missing, extra []string) {
	missingLines, extraLines := map[string]bool{}, map[string]bool{}
	compare := func(inDraft, inLive settings) {
		for entry, line := range inDraft {
			if inLive[entry] == 0 {
				missingLines[draft.RuleText(line)] = true
			}
		}
		for entry, line := range inLive {
			if inDraft[entry] == 0 && entry.kind != robots.Sitemap {
				extraLines[live.RuleText(line)] = true
			}
		}
	}
	compare(readFileSettings(draft), readFileSettings(live))
	readDraft, readLive := newSettingsReader(draft), newSettingsReader(live)
	for _, outcome := range comparison.Outcomes {
		compare(readDraft(outcome.Before), readLive(outcome.After))
	}
	return slices.Sorted(maps.Keys(missingLines)), slices.Sorted(maps.Keys(extraLines))
}

// findContradictingSignals returns the lines of added whose usage signal for "*" is the opposite of draft's.
func findContradictingSignals(draft, added *robots.File) []string {
	stated := draft.ListSignals(crawler.Wildcard.Select(draft).Groups())
	var lines []string
	for _, signal := range added.ListSignals(crawler.Wildcard.Select(added).Groups()) {
		contradicts := func(draftSignal robots.Signal) bool {
			return draftSignal.Path == signal.Path && slices.ContainsFunc(signal.Kind.ListUses(), func(use usagerights.Use) bool {
				a, b := draftSignal.ResolvePermission(use), signal.ResolvePermission(use)
				return a != usagerights.Unstated && b != usagerights.Unstated && a != b
			})
		}
		if slices.ContainsFunc(stated, contradicts) {
			lines = append(lines, added.RuleText(signal.Line))
		}
	}
	return lines
}

// DescribeSettings returns a sentence for each setting that differs.
func (v Verification) DescribeSettings() []string {
	const maxLines = 5
	var sentences []string
	for _, line := range v.MissingSettings[:min(len(v.MissingSettings), maxLines)] {
		sentences = append(sentences, fmt.Sprintf("The live file lacks “%s” for some or all crawlers.", sanitize.FormatExcerpt(line, 120)))
	}
	for _, line := range v.ExtraSettings[:min(len(v.ExtraSettings), maxLines)] {
		sentences = append(sentences, fmt.Sprintf("The live file has “%s”, which differs from your draft.", sanitize.FormatExcerpt(line, 120)))
	}
	return sentences
}
