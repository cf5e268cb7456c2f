package spreadsheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"robotsmith/core/fileio"
)

// NewLineTable returns a single-column table of the lines of text.
func NewLineTable(text io.Reader) Table {
	return func(visit func(Row) error) error {
		cells := make([]string, 1)
		return fileio.ForEachLine(text, func(number int, line string) error {
			line = fileio.TrimInvisible(line)
			if line == "" || fileio.IsComment(line) {
				return nil
			}
			if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
				line = strings.ReplaceAll(line[1:len(line)-1], `""`, `"`)
			}
			cells[0] = line
			return visitRow(visit, number, cells)
		})
	}
}

// NewDelimitedTable returns a table that parses text as CSV with the given separator.
func NewDelimitedTable(text io.Reader, separator rune) Table {
	return func(visit func(Row) error) error {
		limited := fileio.NewLimitedReader(text, fileio.MaxLineLength, fileio.ErrLineTooLong)
		records := csv.NewReader(limited)
		records.Comma = separator
		records.FieldsPerRecord = -1
		records.LazyQuotes = true
		records.ReuseRecord = true
		records.TrimLeadingSpace = separator != '\t'
		afterComment := false
		visitMarked := func(r Row) error {
			r.AfterComment = afterComment
			afterComment = false
			return visit(r)
		}
		for {
			limited.Reset()
			cells, err := records.Read()
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case errors.Is(err, fileio.ErrLineTooLong):
				return fmt.Errorf("%w, or a quote that is not closed", err)
			case err != nil:
				return err
			}
			if fileio.IsComment(cells[0]) && (strings.HasPrefix(cells[0], "# ") || strings.Join(cells[1:], "") == "") {
				afterComment = true
				continue
			}
			number, _ := records.FieldPos(0)
			if err := visitRow(visitMarked, number, cells); err != nil {
				return err
			}
		}
	}
}
