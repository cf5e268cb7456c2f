package help

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
)

// Group is the display name of a glossary section.
type Group string

// The groups, as assets/glossary.toml spells them.
const (
	StartHere    Group = "Start here"
	Directives   Group = "Directives"
	Matching     Group = "Matching"
	Concepts     Group = "Concepts"
	CrawlerTypes Group = "Crawler types"
	Platforms    Group = "Platforms"
)

// Groups lists them in the order in which they are shown.
var Groups = []Group{StartHere, Directives, Matching, Concepts, CrawlerTypes, Platforms}

// Term is a glossary entry, the answer to a common question, or a platform's steps.
type Term struct {
	Title   string
	Group   Group
	Aliases []string `toml:"also"` // other names that find it
	Text    []string // paragraphs
	Example string   // a robots.txt, or ""
	// Blocks and Allows are paths that show what the example does under "*".
	Blocks, Allows []string
	Related        []string         `toml:"see"` // titles of related terms
	Sources        []crawler.Source // for the statements about vendors in Text
}

// A storedTerm is a Term with references to the dated statements that are appended to its text.
type storedTerm struct {
	Term
	Statements []crawler.Topic
	Products   []string // names of the products whose limitations and controls are appended
}

// Glossary holds every term, group by group.
type Glossary []Term

// NewGlossary returns the glossary, using the vendor statements valid at now.
func NewGlossary(now time.Time) Glossary {
	var g Glossary
	for _, stored := range loadContent().Term {
		g = append(g, stored.resolve(now))
	}
	for _, p := range platform.ListAll() {
		g = append(g, newPlatformTerm(p))
	}
	slices.SortStableFunc(g, func(a, b Term) int { return slices.Index(Groups, a.Group) - slices.Index(Groups, b.Group) })
	return g
}

func (s storedTerm) resolve(now time.Time) Term {
	t := s.Term
	t.Text = slices.Clone(t.Text)
	for _, p := range crawler.ListProducts() {
		if !slices.Contains(s.Products, p.Name) {
			continue
		}
		t.Text = append(t.Text, p.Name+": "+p.Limitation)
		for _, control := range p.Controls {
			t.Text = append(t.Text, control.Title+": "+control.Instructions+" "+control.SideEffect)
			t.Sources = crawler.AppendSources(t.Sources, control.Source)
		}
	}
	for _, topic := range s.Statements {
		statements := crawler.FindStatements(topic, now)
		t.Text = append(t.Text, statements.Join())
		t.Sources = crawler.AppendSources(t.Sources, statements.ListSources()...)
	}
	return t
}

func newPlatformTerm(p *platform.Platform) Term {
	t := Term{Title: p.Name, Group: Platforms, Aliases: []string{p.Key}, Related: []string{"robots.txt"}, Sources: p.ListSources()}
	for i, step := range p.Steps {
		t.Text = append(t.Text, fmt.Sprintf("%d. %s", i+1, step))
	}
	for _, pitfall := range p.Pitfalls {
		t.Text = append(t.Text, "Take care: "+pitfall.String())
	}
	return t
}

// Lookup finds a term by its title or an alias, ignoring case.
func (g Glossary) Lookup(name string) (Term, bool) {
	for _, t := range g {
		if t.hasName(name) {
			return t, true
		}
	}
	return Term{}, false
}

func (t Term) hasName(name string) bool {
	same := func(s string) bool { return strings.EqualFold(s, name) }
	return same(t.Title) || slices.ContainsFunc(t.Aliases, same)
}

// Search returns the terms that contain every word of query: exact name matches, then matches in a
// name or group, then matches in the text. An empty query returns all terms, in group order.
func (g Glossary) Search(query string) []Term {
	var exact, nameMatches, textMatches []Term
	for _, t := range g {
		names := t.Title + " " + strings.Join(t.Aliases, " ") + " " + string(t.Group)
		switch {
		case t.hasName(strings.TrimSpace(query)):
			exact = append(exact, t)
		case containsAllWords(names, query):
			nameMatches = append(nameMatches, t)
		case containsAllWords(names+" "+strings.Join(t.Text, " "), query):
			textMatches = append(textMatches, t)
		}
	}
	return slices.Concat(exact, nameMatches, textMatches)
}
