package serverconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// buildGuide returns the instructions to install, verify and remove the rules.
func (s *Server) buildGuide(p *plan) []Section {
	return []Section{
		{Title: "Where it goes", Steps: addNameSuffix(s.installSteps, p.suffix)},
		{Title: "Check it", Steps: slices.Concat(s.verifySteps, p.buildTestSteps())},
		{Title: "To undo it", Steps: s.undoSteps},
	}
}

var shellSafePattern = regexp.MustCompile(`^[A-Za-z0-9/._-]{1,60}$`)

// buildTestSteps returns a step with a curl request that the rules deny, or nil if no shell-safe
// URL is found.
func (p *plan) buildTestSteps() []Step {
	for _, set := range p.sets {
		c := set.crawlers[0]
		m := c.Select(p.file)
		for _, r := range slices.Backward(set.rules[max(0, len(set.rules)-20):]) {
			u, exists := robots.FindExampleURL(r.Pattern, m.Dialect())
			if exists && shellSafePattern.MatchString(u.Path) && !m.Decide(u).Allowed && u.Path != robots.RobotsTxtRule.Pattern {
				return []Step{{
					Text: "Once the rules are live, this should get status 403, with your own site's address in it:",
					Code: fmt.Sprintf("curl -I -A %s https://example.com%s", c.Token, u.Path),
				}}
			}
		}
	}
	return nil
}

// formatHeader returns the comments with which the output starts.
func formatHeader(s *Server, rules Rules, contentHash fileio.ContentHash) string {
	var out configBuilder
	out.addComment("", "Robotsmith: rules for "+s.Name+" that refuse what a robots.txt forbids.")
	for _, section := range rules.Guide {
		out.addLine("#")
		out.addComment("", section.Title+":")
		for _, step := range section.Steps {
			out.addComment("  ", step.Text)
			if step.Code != "" {
				out.addLine("#     %s", step.Code)
			}
		}
	}
	out.addLine("#")
	out.addComment("", "SHA-256 of the robots.txt. When that file changes, make these rules again:")
	out.addLine("#   %x", contentHash)
	for _, note := range slices.Concat([]string{Disclaimer}, rules.Warnings, rules.Notes, []string{formatDeniedSummary(rules)}) {
		out.addLine("#")
		out.addComment("", note)
	}
	out.addLine("")
	return out.String()
}

func formatDeniedSummary(rules Rules) string {
	if len(rules.Denied) == 0 && len(rules.Omitted) > 0 {
		return "These rules refuse nobody."
	}
	if len(rules.Denied) == 0 {
		return "The file forbids nothing to the chosen crawlers, so these rules refuse nobody."
	}
	return "Refused where the file forbids them, and never at /robots.txt: " + strings.Join(crawler.ListTokens(rules.Denied), ", ") + "."
}

// configBuilder builds configuration text line by line.
type configBuilder struct{ strings.Builder }

func (l *configBuilder) addLine(format string, args ...any) { fmt.Fprintf(l, format+"\n", args...) }

// addComment appends text as a word-wrapped comment. It does not escape, so text must not come from
// the robots.txt.
func (l *configBuilder) addComment(indent, text string) {
	for line := range strings.SplitSeq(wordwrap.WrapString(text, 90), "\n") {
		l.addLine("# %s%s", indent, line)
	}
}

// escapeComment truncates and percent-encodes robots.txt text for use in a comment. Apache joins
// the next line to one that ends in a backslash, and both Apache and Caddy expand variables in
// braces before they strip comments.
func escapeComment(text string) string {
	const maxLength = 80
	var out strings.Builder
	for _, c := range []byte(text[:min(len(text), maxLength)]) {
		if c < ' ' || c > '~' || strings.IndexByte("\\{}\"'`<>", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	if len(text) > maxLength {
		out.WriteString("...")
	}
	return out.String()
}
