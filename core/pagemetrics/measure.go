package pagemetrics

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Kind is what a column of numbers counts.
type Kind uint8

// The metric kinds, in order of preference for a list's weight column.
const (
	Unweighted Kind = iota
	Clicks
	Traffic // a tool's estimate of the visits from search
	Visits
	Views
	Users
	Impressions
	Other
)

// Measure is the column that supplies the weights of a list.
type Measure struct {
	Column string // its heading, or its letter if it has none
	Kind   Kind
}

// IsSet reports whether there are weights.
func (m Measure) IsSet() bool { return m.Kind != Unweighted }

// CountsVisits reports whether a positive weight shows that users visited the page.
func (m Measure) CountsVisits() bool { return m.IsSet() && m.Kind < Impressions }

// CountsSearch reports whether a weight shows that the page is in search results.
func (m Measure) CountsSearch() bool {
	return m.Kind == Clicks || m.Kind == Traffic || m.Kind == Impressions
}

var unitNames = map[Kind]string{
	Clicks: "click", Traffic: "estimated visit", Visits: "visit", Views: "view", Users: "user", Impressions: "impression",
}

// FormatPlural returns the plural unit, such as "clicks", or the quoted column heading for kind
// Other.
func (m Measure) FormatPlural() string {
	if noun, known := unitNames[m.Kind]; known {
		return noun + "s"
	}
	return "“" + sanitize.FormatExcerpt(m.Column, 30) + "”"
}

// FormatTitle returns the capitalized unit, such as "Clicks", or the column heading for kind Other.
func (m Measure) FormatTitle() string {
	if m.Kind == Other {
		return sanitize.FormatExcerpt(m.Column, 30)
	}
	return textformat.Capitalize(m.FormatPlural())
}

// FormatAmount returns weight with its unit, such as "1,204 clicks".
func (m Measure) FormatAmount(weight float64) string {
	if noun, known := unitNames[m.Kind]; known && FormatWeight(weight) == "1" {
		return "1 " + noun
	}
	return FormatWeight(weight) + " " + m.FormatPlural()
}

// FormatShare returns part as a share of total, such as "31% of your clicks".
func (m Measure) FormatShare(part, total float64) string {
	switch {
	case part == 0:
		return "none of your " + m.FormatPlural()
	case RoundWeight(part) >= RoundWeight(total):
		return "all of your " + m.FormatPlural()
	}
	return FormatPercent(part, total) + " of your " + m.FormatPlural()
}

// FormatPercent returns part as a whole percentage of total. It never rounds to 0% or 100%.
func FormatPercent(part, total float64) string {
	share := 100 * part / total
	switch {
	case part == 0:
		return "0%"
	case RoundWeight(part) >= RoundWeight(total):
		return "100%"
	case share < 1:
		return "under 1%"
	case share > 99:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", share)
}

// FormatWeight returns weight with two decimals at most, and with none from 100: "0.35", "1,204".
func FormatWeight(weight float64) string {
	if weight >= 100 {
		return humanize.Commaf(math.Round(weight))
	}
	return humanize.Commaf(math.Round(weight*100) / 100)
}

// RoundWeight rounds weight to six decimals, which removes the floating-point error of a sum.
func RoundWeight(weight float64) float64 {
	if weight == math.Trunc(weight) {
		return weight
	}
	return math.Round(weight*1e6) / 1e6
}
