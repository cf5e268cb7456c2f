// Package spreadsheet streams the rows of CSV files and xlsx workbooks, and parses numbers in
// any regional format.
package spreadsheet

import (
	"errors"
	"slices"

	"robotsmith/core/fileio"
)

const (
	// MaxHeadRows is the number of rows sampled to detect a table's layout.
	MaxHeadRows  = 500
	maxHeadCells = 500_000
)

var errHeadFull = errors.New("table head is full")

// Row is a table's row, its cells trimmed.
type Row struct {
	Number int
	Cells  []string
	// AfterComment is true if a comment precedes the row. Only NewDelimitedTable sets it.
	AfterComment bool
}

// Cell returns the cell in column, or "" if column is out of range.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// CountNonEmpty returns the number of non-empty cells.
func (r Row) CountNonEmpty() int {
	count := 0
	for _, cell := range r.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// Table calls visit with each row that is not empty. The row's cells are reused.
type Table func(visit func(Row) error) error

// ReadHead returns the table's first rows, stopping at the first error.
func (t Table) ReadHead() []Row {
	rows, _ := t.ReadHeadChecked()
	return rows
}

// ReadHeadChecked is like ReadHead, but also returns the error.
func (t Table) ReadHeadChecked() ([]Row, error) {
	var head Head
	err := t(func(r Row) error {
		head.Add(r)
		if head.isFull() {
			return errHeadFull
		}
		return nil
	})
	if errors.Is(err, errHeadFull) {
		return head.Rows, nil
	}
	return head.Rows, err
}

// Head keeps the first rows of a table.
type Head struct {
	Rows      []Row
	cellCount int
}

func (h *Head) isFull() bool { return len(h.Rows) == MaxHeadRows || h.cellCount > maxHeadCells }

// Add stores a copy of r, unless the head is full.
func (h *Head) Add(r Row) {
	if !h.isFull() {
		h.cellCount += len(r.Cells)
		h.Rows = append(h.Rows, Row{Number: r.Number, Cells: slices.Clone(r.Cells)})
	}
}

// visitRow trims a record's cells and, unless they are all empty, visits them.
func visitRow(visit func(Row) error, number int, cells []string) error {
	empty := true
	for i, cell := range cells {
		cells[i] = fileio.TrimInvisible(cell)
		empty = empty && cells[i] == ""
	}
	if empty {
		return nil
	}
	return visit(Row{Number: number, Cells: cells})
}

// FormatColumnLetters returns the name of a 0-based column: "A" for 0 and "AA" for 26.
func FormatColumnLetters(column int) string {
	if column < 26 {
		return string(rune('A' + column))
	}
	return FormatColumnLetters(column/26-1) + FormatColumnLetters(column%26)
}
