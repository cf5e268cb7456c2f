package platform

import (
	"fmt"
	"slices"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Detection is the platform that serves a live file, with the evidence.
type Detection struct {
	Platform *Platform // nil if unknown
	Evidence string    // a user-facing sentence that states the evidence, or its absence
	Line     int       // the line of the evidence, or 0
}

// signature identifies a platform by a header, a comment, rules or a sitemap.
type signature struct {
	Header, Value string   // a response header, and text in its value
	Hosting       string   // the hosting provider that sends Header for every site, regardless of framework
	Comment       string   // text in a comment line
	Rules         []string // lines that must all be present
	Sitemap       string   // a suffix of a Sitemap value
}

// computePriority ranks signatures by reliability. Rules are copied between sites more often than
// comments, whereas headers come from the current server.
func (s signature) computePriority() int {
	switch {
	case s.Hosting != "":
		return 2
	case s.Header != "":
		return 4
	case s.Comment != "":
		return 3
	}
	return 1
}

// Detect identifies the platform from f and the response header. Either may be nil. If the
// signatures with the highest priority disagree, the platform is unknown.
func Detect(f *robots.File, header map[string][]string) Detection {
	if f == nil || f.IsWebPage() {
		f = robots.Parse("")
	}
	best := Detection{Evidence: "Nothing shows which platform the site is built on."}
	bestPriority := 0
	for _, p := range loadCatalog().platforms {
		for _, s := range p.signatures {
			if s.computePriority() < bestPriority {
				continue
			}
			evidence, line := s.findEvidence(f, header)
			switch {
			case evidence == "":
			case s.computePriority() > bestPriority:
				best = Detection{Platform: p, Evidence: evidence, Line: line}
				bestPriority = s.computePriority()
			case best.Platform != p:
				best = Detection{Evidence: "There are signs of more than one platform."}
			}
		}
	}
	return best
}

// findEvidence returns a sentence that describes the match, or "" if s does not match.
func (s signature) findEvidence(f *robots.File, header map[string][]string) (evidence string, line int) {
	if s.Header != "" {
		return s.findHeaderEvidence(header), 0
	}
	if s.Comment != "" {
		line = findFirstLine(f, robots.Comment, func(n int) bool { return containsFold(f.Line(n).Text, s.Comment) })
	}
	if s.Sitemap != "" {
		line = findFirstLine(f, robots.Sitemap, func(n int) bool { return strings.HasSuffix(f.Value(n, robots.RFC), s.Sitemap) })
	}
	for _, text := range s.Rules {
		rule := robots.ParseLine(text)
		line = findFirstLine(f, rule.Kind, func(n int) bool { return f.Value(n, robots.RFC) == rule.Value })
		if line == 0 {
			break
		}
	}
	if line == 0 {
		return "", 0
	}
	return fmt.Sprintf("Line %d of the live file says “%s”.", line, sanitize.FormatExcerpt(strings.TrimSpace(f.Line(line).Text), 80)), line
}

func (s signature) findHeaderEvidence(header map[string][]string) string {
	for name, values := range header {
		hasValue := slices.ContainsFunc(values, func(value string) bool { return containsFold(value, s.Value) })
		switch {
		case !hasValue || !strings.EqualFold(name, s.Header):
		case s.Hosting != "":
			return fmt.Sprintf("The site's answer has %s's header %s.", s.Hosting, s.Header)
		case s.Value != "":
			return fmt.Sprintf("The site's answer names %s in its header %s.", s.Value, s.Header)
		default:
			return fmt.Sprintf("The site's answer has the header %s.", s.Header)
		}
	}
	return ""
}

// findFirstLine returns the first line of a kind that matches, or 0.
func findFirstLine(f *robots.File, kind robots.Kind, matches func(n int) bool) int {
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, robots.RFC) == kind && matches(n) {
			return n
		}
	}
	return 0
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
