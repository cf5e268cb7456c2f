package diff

import (
	"cmp"
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Category classifies a Sentence, and selects its icon and color.
type Category string

// The values appear in JSON output and as CSS classes.
const (
	CategoryCritical   Category = "alarm"   // a search engine loses the site, or pages with weight
	CategoryUndecided  Category = "unknown" // the comparison is incomplete, so changes may be missing
	CategoryDisallowed Category = "closes"
	CategoryAllowed    Category = "opens"
	CategoryMixed      Category = "mixed"
	CategoryUnchanged  Category = "calm" // verified to be unchanged
	CategoryNote       Category = "aside"
)

// Sentence is a line of the form "Search engines: no change, for any URL."
type Sentence struct {
	Category Category `json:"tone"`
	Subject  string   `json:"subject"`
	Text     string   `json:"text"`
}

func (s Sentence) String() string { return s.Subject + ": " + s.Text }

const (
	unchangedText = "no change, for any URL."
	// maxEffects is the number of distinct effects that get a separate sentence.
	maxEffects = 6
)

func buildSentences(before, after *robots.File, c crawler.Comparison) []Sentence {
	var sentences []Sentence
	effects := groupEffects(c.Outcomes)
	if len(effects) > maxEffects+1 {
		rest := sharedEffect{category: CategoryMixed, text: "other changes, which differ from crawler to crawler."}
		for _, e := range effects[maxEffects:] {
			rest.crawlers = append(rest.crawlers, e.crawlers...)
		}
		effects = append(effects[:maxEffects], rest)
	}
	for _, e := range effects {
		sentences = append(sentences, Sentence{Category: e.category, Subject: explain.FormatCrawlerNames(e.crawlers, 1), Text: e.text})
	}
	if undecided := c.ListUndecided(); len(undecided) > 0 {
		sentences = append(sentences, Sentence{Category: CategoryUndecided, Subject: explain.FormatCrawlerNames(undecided, 1), Text: "undecided. The rules are too many or too intricate to compare in full, so there may be changes that are not listed."})
	}
	if nonCompliant := findNonCompliantBlocked(c.Outcomes); len(nonCompliant) > 0 {
		sentences = append(sentences, Sentence{Category: CategoryNote, Subject: explain.FormatCrawlerNames(nonCompliant, 1), Text: "not known to obey, so the block may not hold."})
	}
	sentences = append(sentences, describePreferenceChanges(before, after, c.Outcomes)...)
	sentences = append(sentences, describeUnchanged(c.Outcomes)...)
	if keys := listChangedDirectives(before, after); len(keys) > 0 {
		sentences = append(sentences, Sentence{Category: CategoryNote, Subject: textformat.FormatList(keys, len(keys)) + " lines", Text: "changed. They allow and block nothing."})
	}
	return sentences
}

// effect is what an edit does to a crawler.
type effect struct {
	category Category
	text     string
}

// sharedEffect is an effect with all the crawlers that it applies to.
type sharedEffect struct {
	effect
	crawlers []*crawler.Crawler
	rank     int
}

func groupEffects(outcomes []crawler.Outcome) []sharedEffect {
	var all []sharedEffect
	index := map[effect]int{}
	for _, o := range outcomes {
		if len(o.Changes) == 0 {
			continue
		}
		e := describeOutcome(o)
		for _, c := range o.Crawlers {
			if c.Preference {
				continue
			}
			position, ok := index[e]
			if !ok {
				position = len(all)
				index[e] = position
				all = append(all, sharedEffect{effect: e, rank: crawler.MaxRank})
			}
			s := &all[position]
			s.crawlers = append(s.crawlers, c)
			s.rank = min(s.rank, c.ComputeRank())
			if c.IsSearchEngine() && isNewlyBlocked(o.Before, o.After) {
				s.category = CategoryCritical
			}
		}
	}
	order := func(s sharedEffect) int {
		if s.category == CategoryCritical {
			return s.rank - crawler.MaxRank
		}
		return s.rank
	}
	slices.SortStableFunc(all, func(a, b sharedEffect) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(len(b.crawlers), len(a.crawlers)))
	})
	return all
}

// findNonCompliantBlocked returns the newly blocked crawlers that are not known to comply with
// robots.txt.
func findNonCompliantBlocked(outcomes []crawler.Outcome) []*crawler.Crawler {
	var nonCompliant []*crawler.Crawler
	for _, o := range outcomes {
		if len(o.Changes) == 0 || !isNewlyBlocked(o.Before, o.After) {
			continue
		}
		for _, c := range o.Crawlers {
			if !c.IsCompliant() && !c.Preference && c.Retired != crawler.Yes {
				nonCompliant = append(nonCompliant, c)
			}
		}
	}
	return nonCompliant
}

// describeOutcome describes an outcome that has changes.
func describeOutcome(o crawler.Outcome) effect {
	blocked, allowed := quoteExampleURLs(o.Changes)
	switch scope := o.After.AccessScope(); {
	case scope == robots.ScopeNone && allowed == "":
		return effect{category: CategoryDisallowed, text: "now blocked everywhere."}
	case scope == robots.ScopeAll && blocked == "":
		return effect{category: CategoryAllowed, text: "now allowed everywhere."}
	case scope == robots.ScopeHomeOnly && blocked == "":
		return effect{category: CategoryAllowed, text: "now allowed on the home page, and nowhere else."}
	case scope == robots.ScopeHomeOnly:
		return effect{category: CategoryDisallowed, text: "now blocked everywhere but the home page."}
	}
	switch wasAllowed, isAllowed := o.Before.AllowsByDefault(), o.After.AllowsByDefault(); {
	case wasAllowed && !isAllowed:
		return effect{category: CategoryDisallowed, text: "now blocked everywhere, apart from the exceptions in the file."}
	case !wasAllowed && isAllowed:
		return effect{category: CategoryAllowed, text: "now allowed, apart from the URLs that the file singles out."}
	case allowed == "":
		return effect{category: CategoryDisallowed, text: "now blocked from more URLs, such as " + blocked + "."}
	case blocked == "":
		return effect{category: CategoryAllowed, text: "now allowed on more URLs, such as " + allowed + "."}
	}
	return effect{category: CategoryMixed, text: "now blocked from URLs such as " + blocked + ", and allowed on others, such as " + allowed + "."}
}

// quoteExampleURLs quotes the first URL that is newly blocked and the first newly allowed.
func quoteExampleURLs(changes []robots.Change) (blocked, allowed string) {
	for _, c := range changes {
		switch {
		case c.After.Allowed && allowed == "":
			allowed = explain.Quote(c.URL.Path)
		case !c.After.Allowed && blocked == "":
			blocked = explain.Quote(c.URL.Path)
		}
	}
	return blocked, allowed
}

var preferenceCategories = map[explain.Preference]Category{
	explain.NotStated:         CategoryNote,
	explain.GrantedEverywhere: CategoryAllowed,
	explain.DeniedEverywhere:  CategoryDisallowed,
	explain.DeniedOnSomePaths: CategoryMixed,
}

// describePreferenceChanges describes the preference tokens, for which a missing group and an
// allowing group give the same decisions but have different meanings.
func describePreferenceChanges(before, after *robots.File, outcomes []crawler.Outcome) []Sentence {
	var sentences []Sentence
	for _, o := range outcomes {
		for _, c := range o.Crawlers {
			if !c.Preference {
				continue
			}
			subject := "AI training preference (" + c.Token + ")"
			previous, current := explain.ReadPreference(before, c), explain.ReadPreference(after, c)
			switch {
			case previous != current:
				sentences = append(sentences, Sentence{Category: preferenceCategories[current], Subject: subject, Text: "was " + previous.String() + "; now " + current.String() + "."})
			case len(o.Changes) > 0:
				sentences = append(sentences, Sentence{Category: CategoryMixed, Subject: subject, Text: "now granted or refused for different URLs."})
			}
		}
	}
	return sentences
}

// describeUnchanged describes only the crawlers that were verified to be unchanged.
func describeUnchanged(outcomes []crawler.Outcome) []Sentence {
	type counts struct{ same, notSame int }
	var search, rest counts
	for _, o := range outcomes {
		for _, c := range o.Crawlers {
			t := &rest
			if c.IsSearchEngine() {
				t = &search
			}
			switch {
			case c.Preference:
			case o.Equivalence() == robots.Same:
				t.same++
			default:
				t.notSame++
			}
		}
	}
	var subjects []string
	switch {
	case search.notSame+rest.notSame == 0:
		return []Sentence{{Category: CategoryUnchanged, Subject: "Every crawler", Text: unchangedText}}
	case search.notSame == 0:
		subjects = append(subjects, "Search engines")
	}
	if rest.same > 0 || search.notSame > 0 && search.same > 0 {
		subjects = append(subjects, "All other crawlers")
	}
	sentences := make([]Sentence, len(subjects))
	for i, subject := range subjects {
		sentences[i] = Sentence{Category: CategoryUnchanged, Subject: subject, Text: unchangedText}
	}
	return sentences
}

// reportedKinds are the directives that matter to the user but affect no decision.
var reportedKinds = []robots.Kind{robots.Sitemap, robots.CrawlDelay, robots.ContentSignal, robots.ContentUsage, robots.License}

// listChangedDirectives returns the keys of the reportedKinds that differ between the files.
func listChangedDirectives(before, after *robots.File) []string {
	readValues := func(f *robots.File) map[robots.Kind][]string {
		byKind := map[robots.Kind][]string{}
		for n := 1; n <= f.LineCount(); n++ {
			if kind := f.Kind(n, robots.RFC); slices.Contains(reportedKinds, kind) {
				byKind[kind] = append(byKind[kind], f.Value(n, robots.RFC))
			}
		}
		return byKind
	}
	previous, current := readValues(before), readValues(after)
	var keys []string
	for _, kind := range reportedKinds {
		if !slices.Equal(previous[kind], current[kind]) {
			keys = append(keys, kind.Key())
		}
	}
	return keys
}
