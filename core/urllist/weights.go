package urllist

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/sanitize"
	"robotsmith/core/spreadsheet"
)

var errNotNumber = errors.New("not a number, so it counts as 0")

// WeightAmbiguity describes a choice that the user must make before a list can have weights.
type WeightAmbiguity struct {
	// Columns lists the candidates for Options.Weight. If it is nil, Value is ambiguous and
	// Options.Decimal must be set.
	Columns  []Column
	Column   string          // the heading above Value
	Value    string          // such as "1.234"
	Position fileio.Position // the position of Value
}

// ToWarning returns a warning that explains why the list has no weights.
func (q *WeightAmbiguity) ToWarning() fileio.Warning {
	if q.Columns != nil {
		return fileio.Warning{Title: "it is not weighed, as more than one column could be its weight", Details: describeColumns(q.Columns)}
	}
	return fileio.Warning{Title: "it is not weighed, as its numbers are ambiguous", Details: []string{q.DescribeValue()}}
}

// DescribeValue returns a sentence that describes the two interpretations of Value.
func (q *WeightAmbiguity) DescribeValue() string {
	return fmt.Sprintf("On %s, “%s” in column “%s” could be a number in the thousands, or one with three decimals.",
		q.Position, sanitize.Escape(q.Value), sanitize.FormatExcerpt(q.Column, 40))
}

// FindSeparator returns the point or the comma in Value.
func (q *WeightAmbiguity) FindSeparator() spreadsheet.Decimal {
	n, _ := spreadsheet.ParseNumber(q.Value)
	return n.AmbiguousSeparator
}

// ListDecimalOptions returns the Options.Decimal values that interpret the separator in Value as a
// thousands separator and as a decimal separator.
func (q *WeightAmbiguity) ListDecimalOptions() (thousands, fraction spreadsheet.Decimal) {
	return q.FindSeparator().ToOpposite(), q.FindSeparator()
}

// A weightReader reads a table's weight column.
type weightReader struct {
	numberColumn
	weights          []float64           // by row of the list
	requestedDecimal spreadsheet.Decimal // Options.Decimal
	tableDecimal     spreadsheet.Decimal // the separator implied by all columns of the sample rows

	votes          spreadsheet.DecimalVotes // the separators implied by the weight column
	ambiguousRows  []ambiguousRow
	firstAmbiguity WeightAmbiguity
	// Whether the column has integers without separators from 1 to 999, and from 1000 up.
	hasSmallInteger, hasLargeInteger bool
}

type ambiguousRow struct {
	row       int32
	separator spreadsheet.Decimal
}

// selectWeightColumn picks the table's weight column, if it has one.
func (b *builder) selectWeightColumn(l layout, options Options) {
	columns := l.findNumberColumns()
	b.list.NumberColumns = describeNumberColumns(columns)
	if strings.EqualFold(options.Weight, NoWeight) {
		return
	}
	switch candidates := l.findWeightCandidates(columns, options.Weight); {
	case len(candidates) == 1:
		b.weightReader = &weightReader{numberColumn: candidates[0], weights: make([]float64, b.list.count, b.list.count+b.expectedRows), requestedDecimal: options.Decimal, tableDecimal: l.detectDecimalSeparator()}
	case len(candidates) > 1:
		b.list.WeightAmbiguity = &WeightAmbiguity{Columns: describeNumberColumns(candidates)}
	}
}

// checkRequestedWeight returns a *WeightError if the requested weight column was not found.
func (b *builder) checkRequestedWeight(requested string) error {
	if requested == "" || strings.EqualFold(requested, NoWeight) || b.weightReader != nil {
		return nil
	}
	return &WeightError{Requested: requested, Columns: b.list.NumberColumns}
}

func (l layout) detectDecimalSeparator() spreadsheet.Decimal {
	var votes spreadsheet.DecimalVotes
	for _, r := range l.sampleRows {
		for _, cell := range r.Cells {
			if n, ok := spreadsheet.ParseNumber(strings.Trim(cell, "%")); ok {
				votes.Add(n.Decimal)
			}
		}
	}
	return votes.FindConsensus()
}

// add reads the weight of the list's next row.
func (w *weightReader) add(r spreadsheet.Row, position fileio.Position, unreadable *fileio.RecordErrors) {
	cell := r.Cell(w.index)
	n, ok := spreadsheet.ParseNumber(cell)
	if !ok {
		n = spreadsheet.Number{}
		if !spreadsheet.IsEmptyValue(cell) {
			unreadable.Add(position, cell, errNotNumber)
		}
	}
	w.votes.Add(n.Decimal)
	if n.Value > 0 && spreadsheet.IsDigits(cell) {
		w.hasSmallInteger = w.hasSmallInteger || n.Value < 1000
		w.hasLargeInteger = w.hasLargeInteger || n.Value >= 1000
	}
	if n.AmbiguousSeparator != spreadsheet.DecimalUnknown {
		if w.ambiguousRows == nil {
			w.firstAmbiguity = WeightAmbiguity{Column: w.Column, Value: strings.Clone(cell), Position: position}
		}
		w.ambiguousRows = append(w.ambiguousRows, ambiguousRow{row: int32(len(w.weights)), separator: n.AmbiguousSeparator})
	}
	w.weights = append(w.weights, n.Value)
}

// resolveAmbiguous corrects the ambiguous weights. It returns false if the decimal separator cannot
// be determined.
func (w *weightReader) resolveAmbiguous() bool {
	decimal := w.requestedDecimal
	isInteger := w.Kind != pagemetrics.Traffic && w.Kind != pagemetrics.Other // counts such as clicks have no fraction
	if !isInteger {
		decimal = cmp.Or(decimal, w.votes.FindConsensus(), w.tableDecimal)
	}
	if decimal == spreadsheet.DecimalUnknown {
		return isInteger || w.ambiguousRows == nil || w.hasThousandsSeparators()
	}
	for _, d := range w.ambiguousRows {
		if d.separator == decimal {
			w.weights[d.row] /= 1000
		}
	}
	return true
}

// hasThousandsSeparators reports whether a traffic column with no unambiguous fraction has
// separators exactly where grouped integers would. It is unlikely that all fractions have three
// decimals while the other numbers have none.
func (w *weightReader) hasThousandsSeparators() bool {
	return w.hasSmallInteger && !w.hasLargeInteger && w.votes == spreadsheet.DecimalVotes{} && w.Kind == pagemetrics.Traffic
}

// applyWeights sets the list's weights, or else its WeightAmbiguity.
func (b *builder) applyWeights() {
	w, l := b.weightReader, b.list
	if w == nil {
		return
	}
	if !w.resolveAmbiguous() {
		l.WeightAmbiguity = &w.firstAmbiguity
		return
	}
	if w.ambiguousRows != nil && w.hasThousandsSeparators() && cmp.Or(w.requestedDecimal, w.tableDecimal) == spreadsheet.DecimalUnknown {
		l.separatorWarning = fmt.Sprintf("“%s” on %s was read as a number in the thousands, since the column's other numbers are whole.",
			sanitize.Escape(w.firstAmbiguity.Value), w.firstAmbiguity.Position)
	}
	l.Measure = w.Measure
	l.WeightKey = spreadsheet.FormatColumnLetters(w.index)
	l.weights = w.weights
	for _, weight := range l.weights {
		l.TotalWeight += weight
	}
	l.TotalWeight = pagemetrics.RoundWeight(l.TotalWeight)
	if l.assertions == nil { // each row of a regression list is a separate test, so duplicates are kept
		l.mergeDuplicates()
	}
}
