package urllist

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// RowsByURL returns all rows, stably sorted by text. The caller must not modify the slice.
func (l *List) RowsByURL() []int32 { return l.byURL() }

// RowsByWeight returns all rows, stably sorted by descending weight. The caller must not modify the
// slice.
func (l *List) RowsByWeight() []int32 { return l.byWeight() }

// A keyedRow stores its sort key inline. Loading two scattered strings for each comparison is
// several times slower.
type keyedRow struct {
	key uint64
	row int32
}

func sortByKey(rows []keyedRow) {
	slices.SortFunc(rows, func(a, b keyedRow) int {
		if a.key == b.key {
			return int(a.row - b.row)
		}
		return cmp.Compare(a.key, b.key)
	})
}

func (l *List) sortRows(sort func([]keyedRow)) []int32 {
	keyed := make([]keyedRow, l.count)
	for row := range keyed {
		keyed[row].row = int32(row)
	}
	sort(keyed)
	rows := make([]int32, l.count)
	for i, k := range keyed {
		rows[i] = k.row
	}
	return rows
}

func (l *List) sortRowsByWeight() []int32 {
	return l.sortRows(func(rows []keyedRow) {
		for row := range rows {
			rows[row].key = ^math.Float64bits(l.Weight(row)) // non-negative floats have the same order as their bit patterns
		}
		sortByKey(rows)
	})
}

func (l *List) sortRowsByURL() []int32 {
	return l.sortRows(func(rows []keyedRow) { l.sortByText(rows, 0) })
}

// sortByText sorts rows whose texts are equal up to offset. The key is the next seven bytes,
// followed by the number of those bytes that the text has.
func (l *List) sortByText(rows []keyedRow, offset int) {
	const step = 7
	for i := range rows {
		var key [step + 1]byte
		key[step] = byte(copy(key[:step], l.Text(int(rows[i].row))[offset:]))
		rows[i].key = binary.BigEndian.Uint64(key[:])
	}
	sortByKey(rows)
	for len(rows) > 0 {
		runLength := 1
		for runLength < len(rows) && rows[runLength].key == rows[0].key {
			runLength++
		}
		if runLength > 1 && byte(rows[0].key) == step {
			l.sortByText(rows[:runLength], offset+step)
		}
		rows = rows[runLength:]
	}
}
