package robots

import (
	"slices"
	"strings"
	"testing"
)

// lineFragments are fragments of real files, and inputs that force the parser's slow path.
var lineFragments = []string{
	"\n", "\n", "\r", "\r\n", "\nUser-agent: ", "\nUSER-AGENT:", "\nuseragent:", "\nUser-agent a", "\nDisallow: ", "\ndisallow: /",
	"\nAllow: /", "\nAllow:*", "\nSitemap:", "\nCrawl-delay: 1", "Disalow ", "a", "b", "A", "*", " ", "  ", "\t", "\v", "#", "\x00",
	":", "/", "\x8a", "é", strings.Repeat("x", 120), strings.Repeat(" ", 130),
}

// parseLinesNaively parses each line of text separately, in dialect r.
func parseLinesNaively(text string, r Dialect) (lines []Line) {
	for start := measureBOM(text); start < len(text); {
		end := start + strings.IndexAny(text[start:]+"\n", "\r\n")
		lineText := text[start:end]
		if r == Google {
			lineText, _, _ = strings.Cut(lineText[:max(0, min(len(lineText), GoogleLineLimit, GoogleSizeLimit-start))], "\x00")
		}
		lines, start = append(lines, ParseLine(lineText)), end+1
		if strings.HasPrefix(text[end:], "\r\n") {
			start++
		}
	}
	return lines
}

// findGroupsNaively returns the groups, and the indexes of those that match each name.
func findGroupsNaively(lines []Line, r Dialect) (groups []Group, byName map[string][]int) {
	byName = map[string][]int{}
	for i, l := range lines {
		n, last := i+1, len(groups)-1
		if l.DialectKind(r) == UserAgent && (last < 0 || groups[last].FirstRuleLine != 0) {
			groups, last = append(groups, Group{FirstLine: n}), last+1
		}
		if last < 0 {
			continue
		}
		g := &groups[last]
		g.EndLine = n + 1
		if l.DialectKind(r).IsRule() {
			g.LastRuleLine = n
			if g.FirstRuleLine == 0 {
				g.FirstRuleLine = n
			}
		}
		if l.DialectKind(r) == UserAgent {
			g.LastUserAgentLine = n
			token, fullName := ParseAgentNames(l.Value, r)
			for _, name := range []string{FoldName(token), FoldName(fullName)} {
				byName[name] = slices.Compact(append(byName[name], last))
			}
		}
	}
	delete(byName, "")
	return groups, byName
}

func assertMatchesNaiveParse(t *testing.T, text string) {
	t.Helper()
	f, suffix := Parse(text), text[max(0, len(text)-2000):]
	for _, r := range Dialects {
		lines := parseLinesNaively(text, r)
		if len(lines) != f.LineCount() {
			t.Fatalf("%q has %d lines, not %d", suffix, len(lines), f.LineCount())
		}
		for i, l := range lines {
			kind, value := f.Kind(i+1, r), f.Value(i+1, r)
			if kind != l.DialectKind(r) || value != l.Value && (r == RFC || kind.IsDirective()) {
				t.Fatalf("%v, line %d of %q: actual %v %q, expected %v %q", r, i+1, suffix, kind, value, l.DialectKind(r), l.Value)
			}
		}
		groups, byName := findGroupsNaively(lines, r)
		if !slices.Equal(f.Groups(r), groups) {
			t.Fatalf("%v, %q: groups = %v, expected %v", r, suffix, f.Groups(r), groups)
		}
		for _, name := range append(f.ListAgentNames(RFC), "nobody", "") {
			var expected []Group
			for _, i := range byName[FoldName(name)] {
				expected = append(expected, groups[i])
			}
			// A name is found by a scan at first, and by a map later.
			for _, lookupCount := range []int{0, maxLinearLookups} {
				f.selectionCache.lookupCount = lookupCount
				if actual := f.findGroupsByName(name, r, nil); !slices.Equal(actual, expected) {
					t.Fatalf("%v, %q in %q: groups = %v, expected %v", r, name, suffix, actual, expected)
				}
			}
		}
	}
}

func TestParseAgreesWithNaiveParse(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3000) {
		d := newRuleGenerator(seed, lineFragments...)
		assertMatchesNaiveParse(t, bom[:d.IntN(4)]+d.generateText(60, false))
	}
}

func TestParseAgreesAtEverySizeLimitOffset(t *testing.T) {
	t.Parallel()
	const suffix = "\r\nUser-agent a b\nAllow: /ab # c\r\nUser-agent: c\nDisallow: /d\n"
	for overflow := range len(suffix) + 1 {
		assertMatchesNaiveParse(t, strings.Repeat("#", GoogleSizeLimit-len(suffix)+overflow)+suffix)
	}
}

func TestTruncationCanCreateUserAgentLine(t *testing.T) {
	t.Parallel()
	assertDecision(t, "a NUL hides the third word", Parse("User-agent a\x00 b\nDisallow: /\n"), "a", "/", Google, "disallow")
}
