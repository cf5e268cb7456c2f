package publish

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotsmith/core/platform"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// CorruptionError reports that a platform's editor would change the meaning of the text.
type CorruptionError struct {
	Platform *platform.Platform
	Line     string // the first line that the editor changes
	Stored   string // that line as the editor would store it
}

func (e *CorruptionError) Error() string {
	return fmt.Sprintf("the editor of %s would save “%s” as “%s”, which changes what your file says. Do not paste the text: upload it as a file instead",
		e.Platform.Name, sanitize.FormatExcerpt(e.Line, 100), sanitize.FormatExcerpt(e.Stored, 100))
}

// adaptToTextFilter returns output in a form that keeps its meaning when p's editor stores it.
// If there is none, it returns output unchanged, with the reason.
func adaptToTextFilter(ctx context.Context, p *platform.Platform, output platform.Output) (platform.Output, *CorruptionError) {
	if p.FilterText(output.Text) == output.Text {
		return output, nil
	}
	text := decodeNonASCII(output.Text)
	draft, stored := robots.Parse(output.Text), robots.Parse(p.FilterText(text))
	// Disabled lines are comments now, but become rules again when the site-wide block is removed.
	if !isEquivalent(ctx, draft, stored) || !isEquivalent(ctx, marker.StripGeneratedBlocks(draft), marker.StripGeneratedBlocks(stored)) {
		return output, findCorruptedLine(p, robots.Parse(text))
	}
	if text != output.Text {
		output.Notes = append(output.Notes, fmt.Sprintf("Escapes such as %%C3%%A9 are written as letters (é), because the editor of %s deletes escapes. Crawlers read both forms alike.", p.Name))
	}
	if stored.Text() != text {
		output.Notes = append(output.Notes, fmt.Sprintf("The editor of %s will change some characters, such as < or %%, in lines that do not affect crawlers.", p.Name))
	}
	output.Text = text
	return output, nil
}

// findCorruptedLine reports the first directive that p's editor changes, or else the first comment.
func findCorruptedLine(p *platform.Platform, f *robots.File) *CorruptionError {
	corruption := &CorruptionError{Platform: p}
	for line := range f.Lines() {
		stored := p.FilterText(line.Text)
		if stored != line.Text && (corruption.Line == "" || line.Kind.IsDirective()) {
			corruption.Line, corruption.Stored = line.Text, stored
			if line.Kind.IsDirective() {
				break
			}
		}
	}
	return corruption
}

var nonASCIIEscapes = regexp.MustCompile(`(?i)(%[89a-f][0-9a-f])+`)

// decodeNonASCII replaces percent escapes of visible non-ASCII characters with raw UTF-8.
func decodeNonASCII(text string) string {
	return nonASCIIEscapes.ReplaceAllStringFunc(text, func(escaped string) string {
		decoded, _ := url.PathUnescape(escaped) // the pattern admits only valid escapes
		if !utf8.ValidString(decoded) || strings.ContainsFunc(decoded, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return escaped
		}
		return decoded
	})
}
