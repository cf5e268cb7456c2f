package crawler

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
)

var topics = []Topic{GeminiAnswers, BingTraining, TrainingPreference, Caching, ServerError, TooManyRequests}

func TestVendorDataIsValid(t *testing.T) {
	t.Parallel()
	var data vendorData
	meta, err := toml.Decode(assets.Vendors, &data)
	if err != nil || len(meta.Undecoded()) > 0 {
		t.Fatalf("%v; unknown keys: %v", err, meta.Undecoded())
	}
	for _, s := range data.Statements {
		source := data.Sources[s.Source]
		if source.Title == "" || !slices.Contains([]string{"vendor", "secondary", "standard"}, source.Evidence) {
			t.Errorf("%q has no source", s.Text)
		}
		if source.Evidence == "secondary" && !strings.Contains(s.Text, "reported") {
			t.Errorf("%q has a secondary source but is not marked as reported", s.Text)
		}
		isKnownOperator := slices.ContainsFunc(ListAll(), func(c *Crawler) bool { return c.Operator == s.Operator })
		if !slices.Contains(topics, s.Topic) || s.Operator != "" && !isKnownOperator {
			t.Errorf("%q has an unknown topic or operator", s.Text)
		}
		hasDecision := s.Decision == "allow" || s.Decision == "disallow"
		if hasDecision != (s.Topic == ServerError || s.Topic == TooManyRequests) {
			t.Errorf("%q has the decision %q", s.Text, s.Decision)
		}
	}
}

// Dated statements must leave no gap, and must not overlap.
func TestEveryDayHasOneStatementForEachOperator(t *testing.T) {
	t.Parallel()
	listOperators := func(topic Topic, day time.Time) []string {
		var names []string
		for _, s := range FindStatements(topic, day) {
			names = append(names, s.Operator)
		}
		return names
	}
	for _, topic := range topics {
		expected := slices.Compact(listOperators(topic, RegistryDate()))
		for days := range 800 {
			day := RegistryDate().AddDate(0, 0, days)
			if actual := listOperators(topic, day); len(actual) == 0 || !slices.Equal(actual, expected) {
				t.Fatalf("%s on %v: statements for %q, expected %q", topic, day, actual, expected)
			}
		}
	}
}

func TestBingStatementDependsOnDate(t *testing.T) {
	t.Parallel()
	for _, zone := range []*time.Location{time.UTC, time.FixedZone("east", 13*3600), time.FixedZone("west", -11*3600)} {
		first := time.Date(2027, time.February, 1, 0, 0, 0, 0, zone)
		if text := FindStatements(BingTraining, first.Add(-time.Second)).Join(); !strings.Contains(text, "until then") {
			t.Errorf("the day before, %v: %s", zone, text)
		}
		if text := FindStatements(BingTraining, first).Join(); !strings.Contains(text, "is the way to refuse") {
			t.Errorf("on the day, %v: %s", zone, text)
		}
	}
}
