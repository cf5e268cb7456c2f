package urlcheck

import (
	"bytes"
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/pagemetrics"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/urllist"
)

// WriteCSV writes the decisions CSV: one line for each of rows and each crawler for which it was
// evaluated.
func (r *Results) WriteCSV(w io.Writer, rows iter.Seq[int]) error {
	out := newDecisionsCSV(w, r.File, optionalColumns{expectations: r.List.HasExpectations(), weight: r.List.Measure.IsSet()})
	cells := make([]crawlerCells, len(r.Crawlers))
	for column, c := range r.Crawlers {
		cells[column] = out.encodeCrawlerCells(c, r.columns[column].source)
	}
	for row := range rows {
		out.startURL(r.List.Text(row), r.List.Expect(row), r.List.Weight(row))
		stored, first := r.locateDecisions(row)
		for _, column := range r.Columns(row) {
			out.addLine(&cells[column], stored.get(first+r.columns[column].matcherIndex))
		}
		if err := out.flushIfFull(); err != nil {
			return err
		}
	}
	return out.flush()
}

// WriteEvaluationsCSV writes the decisions CSV for url, as the user entered it. evaluations must be
// non-empty and refer to one file.
func WriteEvaluationsCSV(w io.Writer, url string, evaluations []crawler.Evaluation) error {
	out := newDecisionsCSV(w, evaluations[0].File, optionalColumns{})
	out.startURL(url, urllist.ExpectNothing, 0)
	for _, v := range evaluations {
		cells := out.encodeCrawlerCells(v.Crawler, v.Selection.Source)
		out.addLine(&cells, v.Decision)
	}
	return out.flush()
}

// decisionsCSV writes url,crawler,decision,line,rule[,expect,result][,weight].
//
// There may be millions of lines, made of few distinct cells. encoding/csv
// encodes each of those once, and a line joins them: encoding whole lines takes
// many times as long (BenchmarkCSVAgainstWholeLines).
type decisionsCSV struct {
	out      io.Writer
	pending  []byte       // lines not yet written to out
	file     *robots.File // nil if no rule decides
	optional optionalColumns

	encoder *csv.Writer // writes to encoded
	encoded bytes.Buffer

	// Cached encoded cells, each sequence with its leading comma.
	ruleCells   []string // by line
	expectCells map[urllist.Expect]decisionCells

	// State of the current URL.
	url     string
	expect  decisionCells
	lineEnd []byte // from the weight to the newline
}

type optionalColumns struct{ expectations, weight bool }

// decisionCells holds encoded cells for each of the two decisions.
type decisionCells struct{ ifAllowed, ifDisallowed string }

func (b *decisionCells) selectCells(d robots.Decision) string {
	if d.Allowed {
		return b.ifAllowed
	}
	return b.ifDisallowed
}

// encodeCrawlerCells are the cells that depend only on the crawler and its decision.
type crawlerCells struct {
	crawlerAndDecision decisionCells
	noRule             decisionCells // the line and rule cells where no rule decides
}

func newDecisionsCSV(w io.Writer, file *robots.File, optional optionalColumns) *decisionsCSV {
	c := &decisionsCSV{out: w, file: file, optional: optional, expectCells: map[urllist.Expect]decisionCells{}}
	c.encoder = csv.NewWriter(&c.encoded)
	if file != nil {
		c.ruleCells = make([]string, file.LineCount()+1)
	}
	header := []string{"url", "crawler", "decision", "line", "rule"}
	if optional.expectations {
		header = append(header, "expect", "result")
	}
	if optional.weight {
		header = append(header, "weight")
	}
	c.pending = append(c.pending, c.encode(header...)...)
	c.pending = append(c.pending, '\n')
	return c
}

// encode returns cells as CSV, with spreadsheet formulas escaped. The result is valid until the
// next call.
func (c *decisionsCSV) encode(cells ...string) []byte {
	for i, cell := range cells {
		cells[i] = sanitize.EscapeCSVCell(cell)
	}
	c.encoded.Reset()
	_ = c.encoder.Write(cells) // a buffer never fails
	c.encoder.Flush()
	return c.encoded.Bytes()[:c.encoded.Len()-len("\n")]
}

// encodeTrailingCells encodes cells that follow others on their line.
func (c *decisionsCSV) encodeTrailingCells(cells ...string) string {
	return string(c.encode(append([]string{""}, cells...)...))
}

// encodeBothDecisions encodes the result of cells for allow and for disallow.
func (c *decisionsCSV) encodeBothDecisions(cells func(robots.Decision) []string) decisionCells {
	return decisionCells{
		ifAllowed:    c.encodeTrailingCells(cells(robots.Decision{Allowed: true})...),
		ifDisallowed: c.encodeTrailingCells(cells(robots.Decision{Allowed: false})...),
	}
}

func (c *decisionsCSV) encodeCrawlerCells(target *crawler.Crawler, source robots.SelectionSource) crawlerCells {
	return crawlerCells{
		crawlerAndDecision: c.encodeBothDecisions(func(d robots.Decision) []string { return []string{target.Token, d.Keyword()} }),
		noRule: c.encodeBothDecisions(func(d robots.Decision) []string {
			return []string{"", formatNoPreferenceNote(target, target.ClassifyAccess(source, d.Allowed))}
		}),
	}
}

// formatNoPreferenceNote returns a note for StatusNoPreference, so that "allow" for a token that
// the file does not name is not mistaken for permission. It returns "" for any other status.
func formatNoPreferenceNote(target *crawler.Crawler, status crawler.AccessStatus) string {
	if status != crawler.StatusNoPreference {
		return ""
	}
	return explain.FormatStatusNote(target, status)
}

func (c *decisionsCSV) startURL(url string, expect urllist.Expect, weight float64) {
	c.url = sanitize.EscapeCSVCell(url)
	if strings.Contains(c.url, ",") || strings.Contains(c.url, `"`) { // rare; other URLs need no quoting
		c.url = string(c.encode(url))
	}
	if c.optional.expectations {
		c.expect = c.encodeExpectCells(expect)
	}
	c.lineEnd = c.lineEnd[:0]
	if c.optional.weight {
		c.lineEnd = appendWeight(append(c.lineEnd, ','), weight)
	}
	c.lineEnd = append(c.lineEnd, '\n')
}

func appendWeight(line []byte, weight float64) []byte {
	if integer := int64(weight); float64(integer) == weight { // the common case, and much faster than AppendFloat
		return strconv.AppendInt(line, integer, 10)
	}
	return strconv.AppendFloat(line, pagemetrics.RoundWeight(weight), 'f', -1, 64)
}

func (c *decisionsCSV) encodeExpectCells(expect urllist.Expect) decisionCells {
	cells, known := c.expectCells[expect]
	if !known {
		cells = c.encodeBothDecisions(func(d robots.Decision) []string { return []string{expect.String(), expect.FormatResult(d)} })
		c.expectCells[expect] = cells
	}
	return cells
}

func (c *decisionsCSV) encodeRuleCells(cells *crawlerCells, d robots.Decision) string {
	if d.Line == 0 {
		return cells.noRule.selectCells(d)
	}
	if c.ruleCells[d.Line] == "" {
		c.ruleCells[d.Line] = c.encodeTrailingCells(strconv.Itoa(d.Line), c.file.RuleText(d.Line))
	}
	return c.ruleCells[d.Line]
}

func (c *decisionsCSV) addLine(cells *crawlerCells, d robots.Decision) {
	line := append(c.pending, c.url...)
	line = append(line, cells.crawlerAndDecision.selectCells(d)...)
	line = append(line, c.encodeRuleCells(cells, d)...)
	line = append(line, c.expect.selectCells(d)...)
	c.pending = append(line, c.lineEnd...)
}

func (c *decisionsCSV) flushIfFull() error {
	if len(c.pending) < 64<<10 {
		return nil
	}
	return c.flush()
}

func (c *decisionsCSV) flush() error {
	_, err := c.out.Write(c.pending)
	c.pending = c.pending[:0]
	return err
}
