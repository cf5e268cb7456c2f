// Package help holds the offline help: the glossary, the publishing checklist and descriptions of
// the registered crawlers.
package help

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/crawler"
)

// Item is one titled entry of a list.
type Item struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// content is the embedded help as it is stored.
type content struct {
	Term  []storedTerm
	Step  []storedStep
	Limit []Item
}

type storedStep struct {
	Item
	Statements crawler.Topic // the topic whose dated statements are appended to Text, or ""
}

// loadContent decodes the embedded help once. It panics on invalid TOML, which the tests detect.
var loadContent = sync.OnceValue(func() content {
	var c content
	if _, err := toml.Decode(assets.Glossary+assets.Publishing, &c); err != nil {
		panic("decoding the embedded help: " + err.Error())
	}
	return c
})

// BuildChecklist returns the steps of publishing a file, using the vendor statements
// valid at now.
func BuildChecklist(now time.Time) []Item {
	var steps []Item
	for _, stored := range loadContent().Step {
		step := stored.Item
		if stored.Statements != "" {
			step.Text += " " + crawler.FindStatements(stored.Statements, now).Join()
		}
		steps = append(steps, step)
	}
	return steps
}

// ListLimitations returns what robots.txt cannot do.
func ListLimitations() []Item { return slices.Clone(loadContent().Limit) }

func containsAllWords(text, query string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
