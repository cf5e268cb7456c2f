package policy

import (
	"strings"
	"testing"

	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

func TestCommonEditsAddFewLines(t *testing.T) {
	var wordPressPaths Policy
	starter, _ := platform.LookupStarter("wordpress")
	wordPressPaths.AddStarter(starter)
	for name, p := range map[string]Policy{"parameter": newParameterPolicy("sort"), "platform": wordPressPaths} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, file := range corpus.ReadAllFiles(t) {
				before := robots.Parse(file.Text)
				if before.IsWebPage() || len(file.Text) > robots.GoogleSizeLimit {
					continue
				}
				text, err := tryApply(file.Text, p)
				added, limit := strings.Count(text, "\n")-strings.Count(file.Text, "\n"), 4*len(before.Groups(robots.RFC))+40
				if err != nil || added > limit {
					t.Errorf("%s: %d lines added, limit %d, error %v", file.Name, added, limit, err)
				}
				if reapplied, _ := tryApply(text, p); reapplied != text {
					t.Errorf("%s: a second run edits the file again", file.Name)
				}
			}
		})
	}
}
