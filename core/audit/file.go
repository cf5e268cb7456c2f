package audit

import (
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Checks of the file as a whole.

func checkHTMLPage(p *pass) []occurrence {
	if !p.isWebPage {
		return nil
	}
	first := 1
	for p.getKind(first) == robots.Blank {
		first++
	}
	consequence := "Crawlers obey only the lines that happen to be free of markup"
	if len(p.file.Groups(robots.RFC))+len(p.file.Groups(robots.Google)) == 0 {
		consequence = "Crawlers find no rules and may fetch everything"
	}
	return []occurrence{{Diagnostic: newLineDiagnostic(p.file.Line(first), "%s, because this is a web page, not a robots.txt.", consequence)}}
}

func checkNotUTF8(p *pass) []occurrence {
	var occurrences []occurrence
	if p.utf16 {
		occurrences = append(occurrences, occurrence{
			Diagnostic: newFileDiagnostic("Crawlers can read none of the file and may fetch everything, because it is stored as UTF-16."),
			kind:       "utf-16",
			fixes:      []suggestedFix{newSyntacticFix("Save as UTF-8", nil)},
		})
	}
	if utf8.ValidString(p.file.Text()) {
		return occurrences
	}
	for l := range p.file.Lines() {
		index := findInvalidByte(l.Text)
		if index < 0 {
			continue
		}
		if p.mustStop(len(occurrences)) {
			break
		}
		span := robots.Span{Start: l.Start + index, End: l.Start + index + 1}
		escaped := sanitize.Escape(l.Text[index : index+1])
		switch {
		case span.Start >= l.CommentSpan.Start:
			occurrences = append(occurrences, occurrence{
				Diagnostic:            newSpanDiagnostic(l, span, "An editor may garble this comment, which crawlers skip, because the byte %s is not UTF-8.", escaped),
				isNote:                true,
				leavesLineUnexplained: true,
			})
		case l.Kind.IsRule():
			occurrences = append(occurrences, occurrence{
				Diagnostic: newSpanDiagnostic(l, span, "This rule misses URLs that are spelt in UTF-8, as nearly all are, because the byte %s is not UTF-8.", escaped),
			})
		case l.Kind.IsDirective():
			occurrences = append(occurrences, occurrence{
				Diagnostic: newSpanDiagnostic(l, span, "Crawlers do not read this line as it was meant, because the byte %s is not UTF-8.", escaped),
			})
		}
	}
	return occurrences
}

func findInvalidByte(text string) int {
	for index, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[index:], "\uFFFD") {
			return index
		}
	}
	return -1
}

func checkTooLarge(p *pass) []occurrence {
	excess := len(p.file.Text()) - robots.GoogleSizeLimit
	if excess <= 0 {
		return nil
	}
	for l := range p.file.Lines() {
		if l.Next > robots.GoogleSizeLimit {
			return []occurrence{{
				Diagnostic: newSpanDiagnostic(l, l.Span, "Google ignores the last %s, from line %d on, because it reads only the first 500 KiB; other crawlers may too.",
					humanize.IBytes(uint64(excess)), l.Number),
				impactKeys:          []string{"the end of the file"},
				appliesToCloudflare: true,
			}}
		}
	}
	return nil
}

func checkLineTooLong(p *pass) []occurrence {
	var occurrences []occurrence
	for n := 1; n <= p.file.LineCount(); n++ {
		if p.getKind(n).IsBlankOrComment() {
			continue
		}
		// Truncation inside a comment has no effect.
		l := p.file.Line(n)
		if len(l.Text) > robots.GoogleLineLimit && l.ContentSpan().End-l.Start > robots.GoogleLineLimit {
			occurrences = append(occurrences, occurrence{
				Diagnostic: newLineDiagnostic(l, "Google ignores the end of this line, because it reads only the first %s bytes of one.", textformat.FormatNumber(robots.GoogleLineLimit)),
			})
		}
	}
	return occurrences
}
