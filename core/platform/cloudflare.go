package platform

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textedit"
)

// LineRange is the lines from First to Last, both included.
type LineRange struct{ First, Last int }

// CloudflareSplit is a live file split into Cloudflare's lines and the site's.
type CloudflareSplit struct {
	// SiteFile is the file without Cloudflare's lines: the one to edit, audit and compare with a
	// draft. It is the live file itself if Cloudflare added nothing.
	SiteFile *robots.File
	// AddedText is Cloudflare's text, or "", and Ranges are its lines in the live file.
	AddedText string
	Ranges    []LineRange
}

// cloudflareMarker matches the first and last lines of both kinds of block. The crawler names
// between them vary.
var cloudflareMarker = regexp.MustCompile(`(?i)^\s*#\s*(BEGIN|END) Cloudflare (Managed content|Bot Preference Sync)`)

// ListCloudflareNotes returns the advice to show when Cloudflare adds lines.
func ListCloudflareNotes() []Advice { return slices.Clone(loadCatalog().cloudflare) }

// SplitCloudflare separates what Cloudflare adds to live: its blocks, and its comments about
// content signals, which precede a block or are all that a free zone serves. A block without an end
// marker stays in SiteFile, since its end is unknown.
func SplitCloudflare(live *robots.File) CloudflareSplit {
	split := CloudflareSplit{SiteFile: live, Ranges: findMarkedBlocks(live)}
	leadingCount := countLeadingComments(live)
	switch {
	case leadingCount == 0:
	case len(split.Ranges) > 0 && split.Ranges[0].First <= leadingCount:
		if mentionsSignals(live, split.Ranges[0].First-1) {
			split.Ranges[0].First = 1
		}
	case leadingCount == live.LineCount() && mentionsSignals(live, leadingCount):
		split.Ranges = []LineRange{{First: 1, Last: leadingCount}}
	}
	if len(split.Ranges) == 0 {
		return split
	}
	text := live.Text()
	var siteText, added strings.Builder
	copiedEnd := 0
	for _, r := range split.Ranges {
		start, end := live.Line(r.First).Start, live.Line(r.Last).Next
		siteText.WriteString(text[copiedEnd:start])
		added.WriteString(text[start:end])
		copiedEnd = end
	}
	siteText.WriteString(text[copiedEnd:])
	split.SiteFile = robots.Parse(siteText.String())
	split.AddedText = added.String()
	return split
}

// findMarkedBlocks returns the range of each pair of markers, including the blank lines after it.
func findMarkedBlocks(f *robots.File) []LineRange {
	var blocks []LineRange
	begin := 0
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, robots.RFC) != robots.Comment {
			continue
		}
		marker := cloudflareMarker.FindStringSubmatch(f.Line(n).Text)
		switch {
		case marker == nil:
		case strings.EqualFold(marker[1], "BEGIN"):
			begin = n
		case begin > 0:
			for n < f.LineCount() && f.Kind(n+1, robots.RFC) == robots.Blank {
				n++
			}
			blocks = append(blocks, LineRange{First: begin, Last: n})
			begin = 0
		}
	}
	return blocks
}

// countLeadingComments counts the comments and blank lines at the start of f.
func countLeadingComments(f *robots.File) int {
	for n := 1; n <= f.LineCount(); n++ {
		if !f.Kind(n, robots.RFC).IsBlankOrComment() {
			return n - 1
		}
	}
	return f.LineCount()
}

// mentionsSignals reports whether lines 1 to last contain "content signal".
func mentionsSignals(f *robots.File, last int) bool {
	return last > 0 && containsFold(f.Text()[:f.Line(last).End], "content signal")
}

// IsCloudflareOnly reports whether Cloudflare generated the whole live file.
func (s CloudflareSplit) IsCloudflareOnly() bool {
	return s.AddedText != "" && s.SiteFile.IsBlank()
}

// IsAdded reports whether line n of the live file is Cloudflare's.
func (s CloudflareSplit) IsAdded(n int) bool {
	i := sort.Search(len(s.Ranges), func(i int) bool { return s.Ranges[i].Last >= n })
	return i < len(s.Ranges) && s.Ranges[i].First <= n
}

// MapToLiveLine converts line n of SiteFile to its line number in the live file.
func (s CloudflareSplit) MapToLiveLine(n int) int {
	for _, r := range s.Ranges {
		if n >= r.First {
			n += r.Last - r.First + 1
		}
	}
	return n
}

// ComposeLiveFile returns the live file after draft replaces SiteFile, and the number of
// Cloudflare's lines that precede the draft.
func (s CloudflareSplit) ComposeLiveFile(draft *robots.File) (served *robots.File, linesAbove int) {
	if s.AddedText == "" {
		return draft, 0
	}
	prefix := strings.TrimRight(s.AddedText, "\r\n") + "\n"
	return robots.Parse(prefix + strings.TrimPrefix(draft.Text(), sanitize.ByteOrderMark)), robots.Parse(prefix).LineCount()
}

// MapEdits converts edits of s.SiteFile into edits of live, the file that s was split from. The
// result leaves Cloudflare's lines unchanged, and keeps a leading section first.
func (s CloudflareSplit) MapEdits(live *robots.File, edits []textedit.Edit) []textedit.Edit {
	for _, r := range s.Ranges {
		last := live.Line(r.Last)
		start, length := live.Line(r.First).Start, last.Next-live.Line(r.First).Start
		var mapped []textedit.Edit
		for _, e := range edits {
			switch {
			case e.Start > start, e.Start == start && (e.End > start || r.First == 1):
				if e.Start == start && last.End == last.Next {
					e.Text = textedit.DetectLineEnding(live.Text()) + e.Text
				}
				e.Start, e.End = e.Start+length, e.End+length
			case e.End > start:
				mapped = append(mapped, textedit.Edit{Start: start + length, End: e.End + length})
				e.End = start
			}
			mapped = append(mapped, e)
		}
		edits = textedit.SortEdits(mapped)
	}
	return edits
}
