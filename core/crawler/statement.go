package crawler

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

// Topic is what a statement is about.
type Topic string

// The topics, as written in assets/vendors.toml.
const (
	GeminiAnswers      Topic = "gemini-answers"      // what else a block on Google-Extended does
	BingTraining       Topic = "bing-training"       // whether robots.txt can opt out of Microsoft's training
	TrainingPreference Topic = "training-preference" // which operators support __usage_ai-training
	Caching            Topic = "caching"             // how long an old copy of the file is used
	ServerError        Topic = "server-error"        // crawler behavior after a 5xx status
	TooManyRequests    Topic = "too-many-requests"   // crawler behavior after status 429
)

// Source is the document that supports a fact.
type Source struct {
	Title    string `json:"title"`
	URL      string `json:"url,omitempty"`
	Evidence string `json:"evidence"`       // "vendor", "secondary" or "standard"
	Date     string `json:"date,omitempty"` // of the copy that was read
}

// AppendSources appends each of more whose URL is not yet in list.
func AppendSources(list []Source, more ...Source) []Source {
	for _, source := range more {
		samePage := func(listed Source) bool { return listed == source || source.URL != "" && listed.URL == source.URL }
		if !slices.ContainsFunc(list, samePage) {
			list = append(list, source)
		}
	}
	return list
}

// Statement is a fact about a vendor, as one or two user-facing sentences.
type Statement struct {
	Topic    Topic
	Operator string // as written in the registry; "" for the default statement
	Text     string
	// Decision is "allow" or "disallow" if the topic is an HTTP error status.
	Decision string
	Source   Source
}

// Statements is a list of statements that are valid on the same day.
type Statements []Statement

// A datedStatement is valid from From until the day before Before. Either may be zero.
type datedStatement struct {
	Topic          Topic
	Operator       string
	Text, Decision string
	Source         string
	From, Before   time.Time
}

type vendorData struct {
	Sources    map[string]Source `toml:"source"`
	Statements []datedStatement  `toml:"statement"`
}

// loadVendors cannot fail in a build whose tests pass.
var loadVendors = sync.OnceValue(func() vendorData {
	var data vendorData
	if _, err := toml.Decode(assets.Vendors, &data); err != nil {
		panic("assets/vendors.toml: " + err.Error())
	}
	return data
})

// isValidOn reports whether s is valid at now. It compares calendar days, each in its own time
// zone.
func (s datedStatement) isValidOn(now time.Time) bool {
	day := now.Format(time.DateOnly)
	started := s.From.IsZero() || s.From.Format(time.DateOnly) <= day
	ended := !s.Before.IsZero() && s.Before.Format(time.DateOnly) <= day
	return started && !ended
}

// FindStatements returns the statements on topic that are valid at now.
func FindStatements(topic Topic, now time.Time) Statements {
	data := loadVendors()
	var found Statements
	for _, s := range data.Statements {
		if s.Topic == topic && s.isValidOn(now) {
			found = append(found, Statement{
				Topic: s.Topic, Operator: s.Operator, Text: s.Text, Decision: s.Decision, Source: data.Sources[s.Source],
			})
		}
	}
	return found
}

// Join returns the statements as one paragraph.
func (statements Statements) Join() string {
	texts := make([]string, len(statements))
	for i, s := range statements {
		texts[i] = s.Text
	}
	return strings.Join(texts, " ")
}

// ListSources returns the source of each statement.
func (statements Statements) ListSources() []Source {
	sources := make([]Source, len(statements))
	for i, s := range statements {
		sources[i] = s.Source
	}
	return sources
}

// FindByCrawler returns the statement about the crawler's operator, or else the general one.
func (statements Statements) FindByCrawler(c *Crawler) Statement {
	var general Statement
	for _, s := range statements {
		switch s.Operator {
		case c.Operator:
			return s
		case "":
			general = s
		}
	}
	return general
}
