package explain

import (
	"cmp"
	"fmt"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Level is how much of the site one crawler may fetch.
type Level uint8

// The levels.
const (
	LevelAllowed       Level = iota
	LevelMostlyAllowed       // allowed unless a rule disallows the URL
	LevelMostlyBlocked       // disallowed unless a rule allows the URL
	LevelHomeOnly
	LevelBlocked
)

// Levels lists all levels from least to most restrictive.
var Levels = [...]Level{LevelAllowed, LevelMostlyAllowed, LevelMostlyBlocked, LevelHomeOnly, LevelBlocked}

var levelTexts = [...]struct{ key, label, predicate string }{
	LevelAllowed:       {key: "everything", label: "Allowed everywhere", predicate: "may fetch every URL"},
	LevelMostlyAllowed: {key: "most", label: "Allowed, except blocked paths", predicate: "may fetch whatever no rule blocks"},
	LevelMostlyBlocked: {key: "exceptions", label: "Blocked, except allowed paths", predicate: "may fetch only what an Allow rule opens"},
	LevelHomeOnly:      {key: "home", label: "Home page only", predicate: "may fetch only the home page"},
	LevelBlocked:       {key: "nothing", label: "Blocked everywhere", predicate: "may fetch no page at all"},
}

func (l Level) String() string { return levelTexts[l].label }

// Key returns the JSON value of l.
func (l Level) Key() string { return levelTexts[l].key }

// MarshalText writes the Key.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.Key()), nil }

// UnmarshalText reads a Key.
func (l *Level) UnmarshalText(text []byte) error {
	for _, level := range Levels {
		if level.Key() == string(text) {
			*l = level
			return nil
		}
	}
	return fmt.Errorf("unknown access level %.40q", text)
}

// BlocksSite reports whether the level is a block on the whole site, with or
// without exceptions.
func (l Level) BlocksSite() bool { return l != LevelAllowed && l != LevelMostlyAllowed }

// computeLevel returns the access level of the rule set m.
func computeLevel(m *robots.Matcher) Level {
	switch scope := m.AccessScope(); {
	case scope == robots.ScopeAll:
		return LevelAllowed
	case scope == robots.ScopeNone:
		return LevelBlocked
	case scope == robots.ScopeHomeOnly:
		return LevelHomeOnly
	case m.AllowsByDefault():
		return LevelMostlyAllowed
	}
	return LevelMostlyBlocked
}

// maxCountedPaths limits the count of exceptions, because each costs one evaluation and a larger
// exact count is not useful.
const maxCountedPaths = 50

// countExceptions counts the distinct patterns whose decision differs from the default of m, and
// returns the line of the first. It stops at maxCountedPaths+1. count is 0 if there are too many
// patterns to evaluate, or one is too long.
func countExceptions(m *robots.Matcher) (count, firstLine int) {
	allowsByDefault := m.AllowsByDefault()
	evaluated := map[string]bool{}
	for rule := range m.EachRule {
		if rule.Allow == allowsByDefault || evaluated[rule.Pattern] {
			continue
		}
		if len(evaluated) == 4*maxCountedPaths || len(rule.Pattern) > robots.GoogleLineLimit {
			return 0, firstLine
		}
		evaluated[rule.Pattern] = true
		example, matchesSomething := robots.FindExampleURL(rule.Pattern, m.Dialect())
		if !matchesSomething || m.Decide(example).Allowed == allowsByDefault {
			continue
		}
		count++
		firstLine = cmp.Or(firstLine, rule.Line)
		if count > maxCountedPaths {
			break
		}
	}
	return count, firstLine
}

// formatExceptionCount formats count, where 0 means unknown or not uniform.
func formatExceptionCount(count int) string {
	switch {
	case count == 0:
		return "except some paths"
	case count > maxCountedPaths:
		return "except over " + textformat.FormatCount(maxCountedPaths, "path")
	}
	return "except " + textformat.FormatCount(count, "path")
}

// formatLevel describes level in lower case. If isCompliant is false, a block is described as a
// request.
func formatLevel(level Level, pathCount int, isCompliant bool) string {
	block := "blocked"
	if !isCompliant {
		block = "asked to stay out"
	}
	switch level {
	case LevelAllowed:
		return "allowed"
	case LevelMostlyAllowed:
		return "allowed, " + formatExceptionCount(pathCount)
	case LevelMostlyBlocked:
		return block + ", " + formatExceptionCount(pathCount)
	case LevelHomeOnly:
		return block + ", except the home page"
	}
	return block
}
