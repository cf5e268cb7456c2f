package editor

import (
	"slices"
	"strings"
	"testing"

	"robotsmith/gui/widgets/editor"
)

func TestSyntaxColors(t *testing.T) {
	for line, expected := range map[string][]string{
		"\uFEFFuser-agent: GPTBot # x": {"user-agent primary", "GPTBot accent", "# x placeholder"},
		"  Disallow: /a$b*.pdf$":       {"Disallow error", "* accent", "$ accent"},
		"Allow:/":                      {"Allow success"},
		"Sitemap: https://a.example/*": {"Sitemap primary"},
		"Disalow: /*":                  nil,
		"Disallow /a":                  nil,
	} {
		var actual []string
		for _, span := range highlightLine(1, line) {
			actual = append(actual, line[span.Start:span.End]+" "+string(span.Color))
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%q: got %q, expected %q", line, actual, expected)
		}
	}
}

func TestFirstCompletion(t *testing.T) {
	for marked, expected := range map[string]string{
		"|":                         "User-agent: ",
		"\uFEFF  dis|":              "\uFEFF  Disallow: ",
		"Dis|alow:  /a":             "Disallow: /a",
		"User-agent: |":             "User-agent: *",
		"User-agent: gptb|":         "User-agent: GPTBot",
		"User-agent: GPTB|x # mine": "User-agent: GPTBot # mine",
		"User-agent: googlebot|":    "User-agent: Googlebot",
		"User-agent: GPTBot|":       "",
		"User-agent: * |":           "",
		"Disallow: /gpt|":           "",
		"# dis|":                    "",
		"User-agent: # g|":          "",
	} {
		line := strings.Replace(marked, "|", "", 1)
		actual := ""
		if found := findCompletions(line, strings.Index(marked, "|")); len(found.Choices) > 0 {
			actual = line[:found.Start] + found.Choices[0].Text + line[found.End:]
		}
		if actual != expected {
			t.Errorf("%q: got %q, expected %q", marked, actual, expected)
		}
	}
	gptBot := editor.Choice{Text: "GPTBot", Detail: "AI training · OpenAI"}
	if choices := findCompletions("User-agent: openai", 18).Choices; !slices.Contains(choices, gptBot) {
		t.Errorf("an operator's name offers %v", choices)
	}
}

func FuzzColorsAndCompletionsAreWithinLine(f *testing.F) {
	for _, line := range []string{"\uFEFF User-agent :\tG # c", "Disallow *$#:", ":", "user-agent:#", "User-agent:  "} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		done := 0
		for _, span := range highlightLine(1, line) {
			if span.Start < done || span.End > len(line) {
				t.Fatalf("colour %v after %d", span, done)
			}
			done = span.End
		}
		for caret := range min(len(line), 60) + 1 {
			if c := findCompletions(line, caret); len(c.Choices) > 0 && (c.Start > caret || c.End < caret || c.End > len(line)) {
				t.Fatalf("at %d, %d to %d would be replaced", caret, c.Start, c.End)
			}
		}
	})
}
