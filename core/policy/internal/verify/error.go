package verify

import (
	"fmt"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// ErrorKind classifies why an edit could not be verified.
type ErrorKind uint8

const (
	// TooComplex means that a comparison exceeded its budget.
	TooComplex ErrorKind = iota + 1
	// NoConvergence means that overlapping wildcard rules exceeded the solver's limits.
	NoConvergence
	// LongerRule means that no readable rule can override the rule that decides Path.
	LongerRule
	// WrongDecision means that Path would not get the requested decision.
	WrongDecision
	// UnrequestedAllow means that the edit would also allow Path for Crawler.
	UnrequestedAllow
	// UnrequestedDisallow means that the edit would also disallow Path for Crawler.
	UnrequestedDisallow
	// AccessNotApplied means that Crawler would not get the access mode ModeLabel.
	AccessNotApplied
	// IrreversibleBlock means that removing the block of Crawler would not restore its rules.
	IrreversibleBlock
)

// Error reports an edit that was rejected because it could not be verified.
type Error struct {
	Kind ErrorKind
	// Crawler, Path and ModeLabel are set if the comment on Kind names them.
	Crawler   *crawler.Crawler
	Path      string
	ModeLabel string
	// ExceedsSizeLimit is set if Google's size limit is the likely cause.
	ExceedsSizeLimit bool
}

// ErrTooComplex is the error of kind TooComplex.
var ErrTooComplex error = &Error{Kind: TooComplex}

// ErrNoConvergence is the error of kind NoConvergence.
var ErrNoConvergence error = &Error{Kind: NoConvergence}

// WithFileSize returns e with ExceedsSizeLimit computed from the edited file f.
func (e Error) WithFileSize(f *robots.File) error {
	e.ExceedsSizeLimit = len(f.Text()) > robots.GoogleSizeLimit
	return &e
}

func (e *Error) Error() string {
	hint := "lines that crawlers read in different ways may be the cause: see the findings"
	if e.ExceedsSizeLimit {
		hint = "Google reads only the first 500 KiB of a file, so shorten this one first"
	}
	path := sanitize.FormatExcerpt(e.Path, 80)
	switch e.Kind {
	case NoConvergence:
		return "nothing was changed: this file's wildcard rules overlap in too many ways to write the edit safely"
	case LongerRule:
		return fmt.Sprintf("nothing was changed: a longer rule would go on deciding %s; test that path to find the rule, and shorten it", path)
	case WrongDecision:
		return fmt.Sprintf("nothing was changed: %s would be decided wrongly; %s", path, hint)
	case UnrequestedAllow:
		return fmt.Sprintf("nothing was changed: the edit would also open %s to %s; %s", path, FormatCrawlerName(e.Crawler), hint)
	case UnrequestedDisallow:
		return fmt.Sprintf("nothing was changed: the edit would also block %s for %s; %s", path, FormatCrawlerName(e.Crawler), hint)
	case AccessNotApplied:
		return fmt.Sprintf("nothing was changed: %s cannot be set to “%s”; %s", FormatCrawlerName(e.Crawler), e.ModeLabel, hint)
	case IrreversibleBlock:
		return fmt.Sprintf("nothing was changed: %s would not get its rules back when it is allowed again; %s", FormatCrawlerName(e.Crawler), hint)
	default:
		return "nothing was changed: this file's rules are too complex to verify that the edit is safe"
	}
}

// FormatCrawlerName returns the sanitized name of c for a message.
func FormatCrawlerName(c *crawler.Crawler) string {
	if c == crawler.Wildcard {
		return "crawlers that are not named"
	}
	return sanitize.FormatExcerpt(c.Token, 60)
}
