package platform

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/robots"
)

// generator is an entry of assets/generators.toml.
type generator struct {
	Name, Caution string
	Begin, End    *regexp.Regexp
	Regenerates   bool
}

var loadGenerators = sync.OnceValue(func() []generator {
	var stored struct{ Generator []generator }
	if _, err := toml.Decode(assets.Generators, &stored); err != nil {
		panic("assets/generators.toml: " + err.Error())
	}
	return stored.Generator
})

// GeneratedSection is a run of lines between another program's marker comments.
type GeneratedSection struct {
	LineRange
	Text        string
	Caution     string // a warning for the user who edits the section
	Regenerates bool   // the program may overwrite an edit
}

// FindEditedSections returns the generated sections of before that are changed in after.
func FindEditedSections(before, after *robots.File) []GeneratedSection {
	return slices.DeleteFunc(findGeneratedSections(before), func(s GeneratedSection) bool { return strings.Contains(after.Text(), s.Text) })
}

// ListSectionCautions returns the caution of each section that FindEditedSections returns.
func ListSectionCautions(before, after *robots.File) []string {
	var cautions []string
	for _, section := range FindEditedSections(before, after) {
		cautions = append(cautions, section.Caution)
	}
	return cautions
}

func findGeneratedSections(f *robots.File) []GeneratedSection {
	var sections []GeneratedSection
	generators := loadGenerators()
	current, first := -1, 0
	for n := 1; n <= f.LineCount(); n++ {
		if f.Kind(n, robots.RFC) != robots.Comment {
			continue
		}
		comment := strings.TrimSpace(f.Line(n).Text)
		if current >= 0 && generators[current].End.MatchString(comment) {
			sections = append(sections, GeneratedSection{
				First: first, Last: n, Text: f.Text()[f.Line(first).Start:f.Line(n).End], Regenerates: generators[current].Regenerates,
				Caution: fmt.Sprintf("This changes lines %d to %d, which %s wrote. %s", first, n, generators[current].Name, generators[current].Caution),
			})
			current = -1
		} else if index := slices.IndexFunc(generators, func(g generator) bool { return g.Begin.MatchString(comment) }); index >= 0 && !cloudflareMarker.MatchString(comment) {
			current, first = index, n
		}
	}
	return sections
}
