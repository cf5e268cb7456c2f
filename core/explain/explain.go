package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Disclaimer accompanies every explanation of a file.
const Disclaimer = "A robots.txt only asks. It protects no page, and removes none from search results."

// Explanation is a file in plain English.
type Explanation struct {
	Access   []Access // for MainPurposes
	Sections []Section
}

// Section is a group, or the lines that belong to none.
type Section struct {
	Title       string
	First, Last int      // its lines; 0 if they are scattered, or there are none
	Summary     []string // sentences on the group as a whole
	Notes       []Note   // in file order; comments and blank lines have none
}

// FormatLineRange returns, for example, "lines 4–9", or "" if s.First is 0.
func (s Section) FormatLineRange() string {
	switch s.First {
	case 0:
		return ""
	case s.Last:
		return FormatLineNumber(s.First)
	}
	return fmt.Sprintf("lines %d–%d", s.First, s.Last)
}

// DetailLimits sets how many items are listed before the rest are summarized.
type DetailLimits struct {
	MaxGroups int
	MaxLines  int // for each class of line in a group: names, rules and others
}

// Brief is the default for display; Full omits nothing.
var (
	Brief = DetailLimits{MaxGroups: 100, MaxLines: 15}
	Full  = DetailLimits{MaxGroups: 1 << 30, MaxLines: 1 << 30}
)

// DescribeFile explains f, using the vendor statements valid at now. It fails only if ctx is
// cancelled.
func DescribeFile(ctx context.Context, f *robots.File, detail DetailLimits, now time.Time) (Explanation, error) {
	x := newExplainer(ctx, f)
	access, err := x.access.SummarizePurposes(ctx, MainPurposes, now)
	if err != nil {
		return Explanation{}, err
	}
	groups := f.Groups(robots.RFC)
	e := Explanation{Access: access}
	firstGroup := f.LineCount() + 1
	if len(groups) > 0 {
		firstGroup = groups[0].FirstLine
	}
	if s := x.buildSection("Before any group", 1, firstGroup, detail); len(s.Notes) > 0 {
		e.Sections = append(e.Sections, s)
	}
	visible := groups[:countVisibleItems(len(groups), detail.MaxGroups)]
	for _, g := range visible {
		if err := ctx.Err(); err != nil {
			return Explanation{}, err
		}
		s := x.buildSection("For "+formatMemberNames(x.getGroupMembers(g, robots.RFC).names), g.FirstLine, g.EndLine, detail)
		s.Summary = x.describeGroup(g)
		e.Sections = append(e.Sections, s)
	}
	if rest := groups[len(visible):]; len(rest) > 0 {
		e.Sections = append(e.Sections, Section{
			Title: textformat.FormatCount(len(rest), "more group"), First: rest[0].FirstLine, Last: f.LineCount(),
			Summary: []string{"They are not listed here, but the summary at the top takes them into account."},
		})
	}
	if s := x.buildSitemapSection(detail); len(s.Notes) > 0 {
		e.Sections = append(e.Sections, s)
	}
	if crawler.Wildcard.Select(f).Source == robots.SourceNone {
		e.Sections = append(e.Sections, Section{Title: "For any unnamed crawler", Summary: []string{x.describeUnnamedCrawlers()}})
	}
	return e, ctx.Err()
}

// describeUnnamedCrawlers describes the access of unnamed crawlers when there is no "*" group.
func (x *explainer) describeUnnamedCrawlers() string {
	subject := "a crawler that the file does not name"
	if slices.ContainsFunc(x.registry, func(f crawlerRules) bool { return f.Source == robots.SourceFallback }) {
		subject += ", and that follows no other name,"
	}
	text := "There is no group for *, so " + subject + " may fetch every URL."
	if x.file.Select(crawler.Wildcard.AgentWithDialect(robots.Google)).Source != robots.SourceNone {
		text += " Google's crawlers do find a group for *, on a line that others skip."
	}
	return text
}

// countVisibleItems returns how many of count items to list. It exceeds limit by up to two, because
// summarizing one or two items saves no space.
func countVisibleItems(count, limit int) int {
	if count <= limit+2 {
		return count
	}
	return limit
}

// The classes of line in a section. Each is summarized separately, so that a long list of names
// hides no rule, and a long list of rules no Crawl-delay.
const (
	nameLines = iota
	ruleLines
	otherLines
)

// buildSection explains the lines from first up to, but excluding, end.
func (x *explainer) buildSection(title string, first, end int, detail DetailLimits) Section {
	s := Section{Title: title}
	var byClass [otherLines + 1][]int
	for n := first; n < end; n++ {
		kind, class := x.file.Kind(n, robots.RFC), otherLines
		switch {
		case kind.IsBlankOrComment() || kind == robots.Sitemap:
			continue
		case kind == robots.UserAgent:
			class = nameLines
		case kind.IsRule():
			class = ruleLines
		}
		byClass[class] = append(byClass[class], n)
		s.First = cmp.Or(s.First, n)
		s.Last = n
	}
	summarize := [...]func([]int) string{x.summarizeNames, x.summarizeRules, func(lines []int) string {
		return textformat.FormatCount(len(lines), "more line") + " that are neither names nor rules."
	}}
	for class, lines := range byClass {
		s.Notes = append(s.Notes, x.buildNotes(lines, detail, summarize[class])...)
	}
	slices.SortFunc(s.Notes, func(a, b Note) int { return a.Line - b.Line })
	return s
}

func (x *explainer) buildNotes(lines []int, detail DetailLimits, summarize func([]int) string) []Note {
	var notes []Note
	visible := countVisibleItems(len(lines), detail.MaxLines)
	for _, n := range lines[:visible] {
		notes = append(notes, x.explainLine(n))
	}
	if rest := lines[visible:]; len(rest) > 0 {
		notes = append(notes, Note{Line: rest[0], Text: summarize(rest)})
	}
	return notes
}

const sitemapsTitle = "Sitemaps, which belong to no group"

func (x *explainer) buildSitemapSection(detail DetailLimits) Section {
	lines := x.file.ListSitemapLines()
	return Section{Title: sitemapsTitle, Notes: x.buildNotes(lines, detail, func(rest []int) string {
		return textformat.FormatCount(len(rest), "more Sitemap line") + "."
	})}
}

func (x *explainer) summarizeNames(lines []int) string {
	const maxListed = 12
	names := make([]string, len(lines))
	for i, n := range lines[:min(len(lines), maxListed)] {
		names[i] = sanitize.FormatExcerpt(x.file.Value(n, robots.RFC), MaxNameLength)
	}
	return textformat.FormatCount(len(lines), "more name") + ": " + textformat.FormatList(names, maxListed) + "."
}

// summarizeRules counts the rules on lines by kind, and names their most frequent top-level
// directories.
func (x *explainer) summarizeRules(lines []int) string {
	allows, directories := 0, map[string]int{}
	for _, n := range lines {
		if x.file.Kind(n, robots.RFC) == robots.Allow {
			allows++
		}
		path, fromRoot := strings.CutPrefix(x.file.Value(n, robots.RFC), "/")
		if directory, _, found := strings.Cut(path, "/"); fromRoot && found {
			directories[directory]++
		}
	}
	text := textformat.FormatCount(len(lines), "more rule") + ", up to " + FormatLineNumber(lines[len(lines)-1]) + ": "
	switch allows {
	case 0:
		text += "all Disallow."
	case len(lines):
		text += "all Allow."
	default:
		text += textformat.FormatNumber(len(lines)-allows) + " Disallow and " + textformat.FormatNumber(allows) + " Allow."
	}
	maps.DeleteFunc(directories, func(_ string, count int) bool { return count < max(3, len(lines)/10) })
	compareFrequency := func(a, b string) int { return cmp.Or(directories[b]-directories[a], cmp.Compare(a, b)) }
	names := slices.SortedFunc(maps.Keys(directories), compareFrequency)
	var common []string
	for i, directory := range names[:min(len(names), 3)] {
		verb := " with "
		if i == 0 {
			verb = " start with "
		}
		common = append(common, textformat.FormatNumber(directories[directory])+verb+Quote("/"+directory+"/"))
	}
	if len(common) > 0 {
		text += " Of their paths, " + textformat.FormatList(common, len(common)) + "."
	}
	return text
}

// InsertNote returns a copy of e with note added to the section that contains its line.
func (e Explanation) InsertNote(note Note) Explanation {
	index := slices.IndexFunc(e.Sections, func(s Section) bool {
		if note.Kind == robots.Sitemap {
			return s.Title == sitemapsTitle
		}
		return 0 < s.First && s.First <= note.Line && note.Line <= s.Last
	})
	if index < 0 {
		return e
	}
	e.Sections = slices.Clone(e.Sections)
	s := &e.Sections[index]
	after := sort.Search(len(s.Notes), func(i int) bool { return s.Notes[i].Line > note.Line })
	s.Notes = slices.Insert(slices.Clone(s.Notes), after, note)
	return e
}
