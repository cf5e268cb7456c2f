package fileio

import (
	"fmt"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// maxErrorSamples bounds the memory used for a malformed input.
const maxErrorSamples = 1000

// RecordError describes an input record that could not be parsed. Its fields are sanitized for
// display.
type RecordError struct {
	Position string `json:"place"` // such as "line 7"
	Text     string `json:"text"`
	Reason   string `json:"reason"`
}

func (p RecordError) String() string {
	if p.Position == "" {
		return p.Text + " (" + p.Reason + ")"
	}
	return fmt.Sprintf("%s: %s (%s)", p.Position, p.Text, p.Reason)
}

// RecordErrors counts all record errors and stores the first maxErrorSamples.
type RecordErrors struct {
	Count   int
	Samples []RecordError
}

// Position is a line or row number. It is formatted only when an error is stored.
type Position struct {
	Unit   string // "line" or "row", prefixed with the file name if there are several files
	Number int
}

func (p Position) String() string {
	if p.Unit == "" {
		return ""
	}
	return fmt.Sprintf("%s %d", sanitize.Escape(p.Unit), p.Number)
}

// IsFull reports whether further errors are counted without being stored.
func (p *RecordErrors) IsFull() bool { return len(p.Samples) == maxErrorSamples }

// Add counts an error, and stores it unless Samples is full.
func (p *RecordErrors) Add(position Position, text string, reason error) {
	p.Count++
	if !p.IsFull() {
		p.Samples = append(p.Samples, RecordError{Position: position.String(), Text: sanitize.FormatExcerpt(text, 120), Reason: sanitize.FormatExcerpt(reason.Error(), 200)})
	}
}

// Warning describes a non-fatal condition in an input.
type Warning struct {
	Title        string // a few words, such as "3 rows could not be read"
	Details      []string
	OmittedCount int // number of occurrences not in Details
}

// FormatLines returns at most limit details, followed by a line with the number omitted.
func (w Warning) FormatLines(limit int) []string {
	shownCount := min(limit, len(w.Details))
	lines := w.Details[:shownCount:shownCount]
	if omittedCount := len(w.Details) - shownCount + w.OmittedCount; omittedCount > 0 {
		lines = append(lines, "and "+textformat.FormatCount(omittedCount, "other"))
	}
	return lines
}

// ToWarning returns a Warning with the given title and one detail per sample.
func (p *RecordErrors) ToWarning(title string) Warning {
	w := Warning{Title: title, OmittedCount: p.Count - len(p.Samples)}
	for _, sample := range p.Samples {
		w.Details = append(w.Details, sample.String())
	}
	return w
}
