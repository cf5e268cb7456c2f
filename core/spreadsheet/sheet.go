package spreadsheet

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/stringpool"
	"robotsmith/core/internal/xmlstream"
)

// The maximum dimensions of a worksheet.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
)

var (
	// ErrOutsideSheet is returned for a cell beyond the maximum dimensions.
	ErrOutsideSheet = fileio.LimitError("a cell reference exceeds the limit of 1,048,576 rows or 16,384 columns")
	errNoSuchString = errors.New("the workbook is damaged: a cell's text is missing")
)

// A textCollector collects the text of the values in a worksheet or the shared string table.
type textCollector struct {
	*xmlstream.Reader
	inPhonetic bool // inside a phonetic guide for Japanese text, which is not part of the value
}

func (p *textCollector) enterElement(t *xmlstream.Tag) error {
	p.inPhonetic = p.inPhonetic || string(t.Name) == "rPh"
	p.Collecting = !p.inPhonetic && (string(t.Name) == "v" || string(t.Name) == "t")
	return nil
}

func (p *textCollector) leaveElement(t *xmlstream.Tag) {
	p.inPhonetic = p.inPhonetic && string(t.Name) != "rPh"
	p.Collecting = false
}

// escapedCharacterPattern matches the xlsx escape for a character that XML cannot represent.
var escapedCharacterPattern = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (p *textCollector) takeText() string {
	text := string(p.Text)
	p.Text = p.Text[:0]
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacterPattern.ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(r))
	})
}

func readSharedStrings(content io.Reader, shared *stringpool.Pool) error {
	p := &textCollector{Reader: xmlstream.NewReader(content)}
	return p.ForEachElement(p.enterElement, func(t *xmlstream.Tag) error {
		p.leaveElement(t)
		if string(t.Name) != "si" {
			return nil
		}
		if len(p.Text) > fileio.MaxLineLength/2 { // a Pool block must stay under 4 GiB
			return xmlstream.ErrEntryTooLarge
		}
		shared.Add(p.takeText())
		p.ResetLimit()
		return nil
	})
}

// A sheetReader turns a sheet's elements into rows.
type sheetReader struct {
	textCollector
	shared *stringpool.Pool
	visit  func(Row) error

	rowNumber int
	cells     []string
	column    int
	cellType  byte // 'n' for a number, 's' for a shared string, 't' for other text
}

func readSheet(content io.Reader, shared *stringpool.Pool, visit func(Row) error) error {
	s := &sheetReader{Reader: xmlstream.NewReader(content), shared: shared, visit: visit}
	return s.ForEachElement(s.handleStart, s.handleEnd)
}

func (s *sheetReader) handleStart(t *xmlstream.Tag) error {
	switch string(t.Name) {
	case "row":
		s.rowNumber++
		if declaredNumber, err := strconv.Atoi(string(t.FindAttribute("r"))); err == nil && declaredNumber > s.rowNumber {
			s.rowNumber = declaredNumber
		}
		s.cells = s.cells[:0]
		s.column = -1
	case "c":
		s.column = max(s.column+1, parseColumnReference(t.FindAttribute("r")))
		s.Text = s.Text[:0]
		switch string(t.FindAttribute("t")) {
		case "", "n":
			s.cellType = 'n'
		case "s":
			s.cellType = 's'
		default:
			s.cellType = 't'
		}
	}
	if s.rowNumber > maxSheetRows || s.column >= maxSheetColumns {
		return ErrOutsideSheet
	}
	return s.enterElement(t)
}

func (s *sheetReader) handleEnd(t *xmlstream.Tag) error {
	s.leaveElement(t)
	if s.Depth <= 2 { // a row, or an item after the rows, such as a link
		s.ResetLimit()
	}
	switch {
	case string(t.Name) == "row":
		return visitRow(s.visit, s.rowNumber, s.cells)
	case string(t.Name) != "c" || len(s.Text) == 0 || s.column < len(s.cells):
		return nil
	}
	value, err := s.decodeValue()
	for len(s.cells) < s.column {
		s.cells = append(s.cells, "")
	}
	s.cells = append(s.cells, value)
	return err
}

func (s *sheetReader) decodeValue() (string, error) {
	if s.cellType == 's' {
		index, err := strconv.Atoi(string(bytes.TrimSpace(s.Text)))
		if err != nil || index < 0 || index >= s.shared.Len() {
			return "", errNoSuchString
		}
		return s.shared.Get(index), nil
	}
	// A stored number always has a decimal point. A trailing zero prevents 1.234 from being treated
	// as ambiguous, as it is in CSV.
	_, decimals, _ := bytes.Cut(s.Text, []byte("."))
	if s.cellType == 'n' && len(decimals) == 3 && IsDigits(string(decimals)) {
		s.Text = append(s.Text, '0')
	}
	return s.takeText(), nil
}

// parseColumnReference returns 2 for "C7", and -1 for no reference.
func parseColumnReference(reference []byte) int {
	column := 0
	for _, c := range reference {
		if c < 'A' || c > 'Z' || column > maxSheetColumns {
			break
		}
		column = column*26 + int(c-'A') + 1
	}
	return column - 1
}
