package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"robotsmith/core/diff"
)

var (
	// A word is a quotation with its attached punctuation, or a run of non-space characters.
	markdownWord = regexp.MustCompile(`“[^”]+”[^ ]*|[^ ]+`)
	quotedWord   = regexp.MustCompile(`^“(.+)”([.,;:)]*)$`)
	proseWord    = regexp.MustCompile(`^\(?(robots\.txt|\pL[\pL\pN'’-]*|\pN[\pL\pN,–-]*%?)[.,;:?)]*$`)
	listMarker   = regexp.MustCompile(`^ *\d+[.)]( |$)`)
	backticks    = regexp.MustCompile("`+")
)

// escapeMarkdownText prevents s from being parsed as Markdown. Anything but a plain word becomes a
// code span: backslash escapes would not stop a code hosting site from turning @name into a mention
// or a URL into a link.
func escapeMarkdownText(s string) string {
	if listMarker.MatchString(s) {
		return formatCodeSpan(s)
	}
	return markdownWord.ReplaceAllStringFunc(strings.TrimSpace(s), func(word string) string {
		if proseWord.MatchString(word) {
			return word
		}
		if parts := quotedWord.FindStringSubmatch(word); parts != nil {
			return formatCodeSpan(parts[1]) + parts[2]
		}
		if trimmed := strings.TrimRight(word, ".,;:"); trimmed != "" {
			return formatCodeSpan(trimmed) + word[len(trimmed):]
		}
		return formatCodeSpan(word)
	})
}

func formatCodeSpan(s string) string {
	if strings.TrimSpace(s) == "" {
		return ""
	}
	fence := buildFence(s, 1)
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}

// escapeMarkdownCell escapes "|" so that s stays in one table cell.
func escapeMarkdownCell(s string) string { return strings.ReplaceAll(s, "|", `\|`) }

// buildFence returns a run of at least minLength backticks that s does not contain.
func buildFence(s string, minLength int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		minLength = max(minLength, len(run)+1)
	}
	return strings.Repeat("`", minLength)
}

func formatCodeBlock(language, body string) string {
	fence := buildFence(body, 3)
	return fence + language + "\n" + body + fence
}

func formatDraftBlock(lines []DraftLine) string {
	var body strings.Builder
	for _, l := range lines {
		body.WriteString(strings.TrimRight(fmt.Sprintf("%*d  %s", len(strconv.Itoa(len(lines))), l.Number, l.Text), " ") + "\n")
	}
	return formatCodeBlock("text", body.String())
}

func formatDiffBlock(rows []diff.Row) string {
	var body strings.Builder
	for _, row := range rows {
		if row.Op == diff.Skipped {
			body.WriteString("@@ " + row.Text + " @@\n")
		} else {
			body.WriteString(row.Op.Sign() + row.Text + "\n")
		}
	}
	return formatCodeBlock("diff", body.String())
}
