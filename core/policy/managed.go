package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/usagerights"
)

// noteCloudflareConflicts reports where Cloudflare's section overrides the requested access.
// w.file is the site's own part of the result, and served is the whole result.
func (w *writer) noteCloudflareConflicts(served *robots.File) {
	var blocked, allowed []*crawler.Crawler
	var uses []usagerights.Use
	checker := w.newVerifier()
	for _, request := range w.requests {
		if use := request.Purpose.Use(); use != usagerights.NoUse && !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
		selection, combined := request.Select(w.file).Matcher, request.Select(served).Matcher
		switch {
		case request.Mode.IsBlocked() && checker.FindNewlyAllowed(selection, combined).Equivalence() != robots.Same:
			allowed = append(allowed, request.Crawler)
		case checker.FindNewlyAllowed(combined, selection).Equivalence() != robots.Same:
			blocked = append(blocked, request.Crawler)
		}
	}
	const advice = " Change that in Cloudflare: those lines are not part of your file, and were left as they are."
	if len(blocked) > 0 {
		w.addNote("Cloudflare's section blocks %s, which your policy allows."+advice, formatCrawlerNames(blocked))
	}
	if len(allowed) > 0 {
		w.addNote("Cloudflare's section allows %s, which your policy blocks."+advice, formatCrawlerNames(allowed))
	}
	managed, access := w.cloudflare, readDefaultAccess(w.file)
	for _, signal := range managed.ListSignals(managed.Groups(robots.RFC)) {
		contradicts := func(use usagerights.Use) bool {
			stated, requested := signal.ResolvePermission(use), access.derivePermission(use, nil)
			return stated != usagerights.Unstated && requested != usagerights.Unstated && stated != requested
		}
		if slices.ContainsFunc(uses, contradicts) {
			w.addNote("Cloudflare's section says “%s”, which contradicts your policy."+advice, sanitize.FormatExcerpt(managed.RuleText(signal.Line), 80))
		}
	}
}

// isNamedOnlyByCloudflare reports whether c follows Cloudflare's section alone. A group that
// preserved its access under the site's own "*" would combine with that section's block, and
// could cancel it.
func (p *plan) isNamedOnlyByCloudflare(c *crawler.Crawler) bool {
	return p.cloudflare != nil && c.Select(p.cloudflare).Source == robots.SourceName && c.Select(p.before).Source != robots.SourceName
}
