package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	linkPattern         = regexp.MustCompile(`\]\(([^):]+)\)`) // a colon marks an absolute URL
	headingPattern      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	nonAnchorCharacters = regexp.MustCompile(`[^\w -]`)
)

func listAnchors(page string) (anchors []string) {
	for _, h := range headingPattern.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(nonAnchorCharacters.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkTargetExists(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range linkPattern.FindAllStringSubmatch(string(text), -1) {
			name, anchor, _ := strings.Cut(l[1], "#")
			target := page
			if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			linked, err := os.ReadFile(target)
			if err != nil || anchor != "" && !slices.Contains(listAnchors(string(linked)), anchor) {
				t.Errorf("%s links to %s, which is not there", page, l[1])
			}
		}
	}
}
