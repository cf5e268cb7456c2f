package marker

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// A generated block preserves all user-written rules. It has one of two forms:
//
// Inline, in a group whose crawlers are all blocked: BlockComment, any allowed paths and "Disallow:
// /". The group's Allow lines are disabled.
//
// A block group, which has a generated heading and contains only the block. The crawler's
// User-agent line is disabled in the groups that it shared.

// FindBlockLines returns the lines of the generated inline block in g, marker first, or nil.
func FindBlockLines(f *robots.File, g robots.Group) []int {
	comments := grouplines.List(f, []robots.Group{g}, grouplines.MatchKind(robots.Comment))
	index := slices.IndexFunc(comments, func(n int) bool { return f.Line(n).Text == BlockComment })
	if index < 0 {
		return nil
	}
	rules := grouplines.ListRules(f, g)
	cancelled := slices.ContainsFunc(rules, func(r robots.Rule) bool { return r.Allow && robots.IsUniversal(r.Pattern) })
	lines := []int{comments[index]}
	for _, r := range rules {
		switch {
		case cancelled || r.Line < lines[0]:
		case r.BlocksSite():
			return append(lines, r.Line)
		case r.Allow || GetTrailingComment(f, r.Line) == AllowedPathComment:
			lines = append(lines, r.Line)
		}
	}
	return nil // the user has removed the block manually
}

// IsBlockGroup reports whether g was generated only to block its crawlers.
func IsBlockGroup(f *robots.File, g robots.Group) bool {
	heading := FindHeading(f, g)
	if !IsAddedHeading(heading) && !IsDraftHeading(heading) {
		return false
	}
	groups := []robots.Group{g}
	if len(grouplines.List(f, groups, grouplines.IsRateLimit))+len(ListMarkedRules(f, groups, DisabledPrefix)) > 0 || FindBlockLines(f, g) != nil || hasDisabledNames(f, g) {
		return false
	}
	blocks := false
	for _, r := range grouplines.ListRules(f, g) {
		switch {
		case r.BlocksSite():
			blocks = true
		case grouplines.IsSiteWide(r), !r.Allow && GetTrailingComment(f, r.Line) != AllowedPathComment:
			return false
		}
	}
	return blocks
}

func hasDisabledNames(f *robots.File, g robots.Group) bool { return len(listDisabledNames(f, g)) > 0 }

// listDisabledNames returns the disabled User-agent and setting lines before the first rule of g.
func listDisabledNames(f *robots.File, g robots.Group) []int {
	end := g.FirstRuleLine
	if end == 0 {
		end = g.EndLine
	}
	var lines []int
	for n := FindGroupStart(f, g); n < end; n++ {
		if l, disabled := ParseMarkedLine(f, n, DisabledPrefix); disabled && (l.GoogleKind == robots.UserAgent || l.Kind.IsGroupSetting()) {
			lines = append(lines, n)
		}
	}
	return lines
}

// GeneratedBlocks holds the line numbers of a file's generated blocks.
type GeneratedBlocks struct {
	InlineLines   []int // blocks inside groups
	GroupLines    []int // the names, rules and settings of block groups
	DisabledLines []int
}

// FindGeneratedBlocks returns the lines of the generated blocks in f.
func FindGeneratedBlocks(f *robots.File) GeneratedBlocks {
	var b GeneratedBlocks
	for _, g := range f.Groups(robots.RFC) {
		if IsBlockGroup(f, g) {
			b.GroupLines = append(b.GroupLines, grouplines.List(f, []robots.Group{g}, func(k robots.Kind) bool {
				return k == robots.UserAgent || k.IsRule() || k.IsGroupSetting()
			})...)
			continue
		}
		if block := FindBlockLines(f, g); block != nil {
			b.InlineLines = append(b.InlineLines, block...)
			for _, r := range ListMarkedRules(f, []robots.Group{g}, DisabledPrefix) {
				b.DisabledLines = append(b.DisabledLines, r.Line)
			}
		}
		b.DisabledLines = append(b.DisabledLines, listRestorableNames(f, g)...)
	}
	return b
}

// listRestorableNames returns the disabled User-agent and setting lines of g, except those of
// crawlers that the user has unblocked manually.
func listRestorableNames(f *robots.File, g robots.Group) []int {
	var lines []int
	for _, n := range listDisabledNames(f, g) {
		l, _ := ParseMarkedLine(f, n, DisabledPrefix)
		token, _ := robots.ParseAgentNames(l.Value, robots.RFC)
		isName := l.GoogleKind == robots.UserAgent
		if isName && !crawler.ResolveToken(token).Select(f).AllowsByDefault() || !isName && (len(lines) > 0 || n > g.FirstLine) {
			lines = append(lines, n)
		}
	}
	return lines
}

func (b GeneratedBlocks) isEmpty() bool {
	return len(b.InlineLines)+len(b.GroupLines)+len(b.DisabledLines) == 0
}

// StripGeneratedBlocks returns f without its generated blocks, with line numbers preserved. It
// returns f itself if there are none.
func StripGeneratedBlocks(f *robots.File) *robots.File {
	b := FindGeneratedBlocks(f)
	if b.isEmpty() {
		return f
	}
	s := textedit.NewLineEditor(f)
	for _, n := range slices.Concat(b.InlineLines, b.GroupLines) {
		s.Replace(n, "#")
	}
	for _, n := range b.InlineLines {
		if GetCommentLine(f, n) == BlockComment {
			s.Replace(n, robots.Rule{}.String()) // the group may have no other rule
		}
	}
	for _, n := range b.DisabledLines {
		RestoreLine(s, n, DisabledPrefix)
	}
	return s.BuildFile()
}
