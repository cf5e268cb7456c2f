package urllist

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"robotsmith/core/spreadsheet"
	"robotsmith/core/usagerights/robotstag"
)

var (
	metaHeadingPattern   = regexp.MustCompile(`^(metarobots|robotsmeta|robotsmetatag|metarobotstag)\d*$`)
	headerHeadingPattern = regexp.MustCompile(`^xrobotstag\d*$`)
)

// A tagReader reads the robots-tag columns of a crawl export.
type tagReader struct {
	metaColumns, headerColumns []int             // column indexes
	indexByCells               map[string]uint32 // index in List.noindex, by the text of a row's tag cells
	indexByCrawlers            map[string]uint32 // index in List.noindex, by the crawlers that noindex applies to
	key                        []byte
}

// newTagReader returns nil if the table has no such column.
func newTagReader(header spreadsheet.Row) *tagReader {
	t := &tagReader{indexByCells: map[string]uint32{}, indexByCrawlers: map[string]uint32{}}
	for column, cell := range header.Cells {
		switch keyword := toKeyword(cell); {
		case metaHeadingPattern.MatchString(keyword):
			t.metaColumns = append(t.metaColumns, column)
		case headerHeadingPattern.MatchString(keyword):
			t.headerColumns = append(t.headerColumns, column)
		}
	}
	if t.metaColumns == nil && t.headerColumns == nil {
		return nil
	}
	return t
}

// add reads the tags of the list's last row.
func (t *tagReader) add(l *List, r spreadsheet.Row) {
	if l.tags == nil {
		l.tags = make([]uint32, l.count-1)
		l.noindex = make([]func(string) bool, 1)
	}
	t.key = t.key[:0]
	for _, columns := range [][]int{t.metaColumns, t.headerColumns} {
		for _, column := range columns {
			t.key = append(append(t.key, r.Cell(column)...), 0)
		}
	}
	index, known := t.indexByCells[string(t.key)]
	if !known {
		index = t.internDirectives(l, t.parseDirectives(r))
	}
	if !known && len(t.indexByCells) < maxCachedTags {
		t.indexByCells[string(t.key)] = index
	}
	l.tags = append(l.tags, index)
}

// maxCachedTags bounds the memory used for cells that never repeat, such as those with a date.
const maxCachedTags = 1000

// internDirectives returns the index in l.noindex for directives. Rows with noindex for the same
// crawlers share an index.
func (t *tagReader) internDirectives(l *List, directives robotstag.Directives) uint32 {
	var noindex robotstag.Directives
	var crawlerKey strings.Builder
	for _, d := range directives {
		if d.Implies(robotstag.NoIndex) {
			noindex = append(noindex, robotstag.Directive{Crawler: strings.Clone(d.Crawler), Name: robotstag.NoIndex})
			crawlerKey.WriteString(d.Crawler + ",")
		}
	}
	if noindex != nil && t.indexByCrawlers[crawlerKey.String()] == 0 {
		t.indexByCrawlers[crawlerKey.String()] = uint32(len(l.noindex))
		l.noindex = append(l.noindex, noindex.HasNoindex)
	}
	return t.indexByCrawlers[crawlerKey.String()]
}

func (t *tagReader) parseDirectives(r spreadsheet.Row) robotstag.Directives {
	var directives robotstag.Directives
	for _, column := range t.metaColumns {
		directives = append(directives, robotstag.ParseMeta("robots", normalizeTagText(r.Cell(column)))...)
	}
	for _, column := range t.headerColumns {
		directives = append(directives, robotstag.ParseHeader(normalizeTagText(r.Cell(column)))...)
	}
	return directives
}

// normalizeTagText applies NFKC normalization to cell and removes trailing periods, which manual
// entry can introduce.
func normalizeTagText(cell string) string { return strings.TrimRight(norm.NFKC.String(cell), ".") }
