package urllist

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"robotsmith/core/internal/stringpool"
)

// mergeDuplicates keeps the first row of each URL, with the sum of the weights of all its rows.
func (l *List) mergeDuplicates() {
	first := l.findFirstOccurrences()
	if first == nil {
		return
	}
	for row, firstRow := range first {
		if int(firstRow) == row {
			continue
		}
		l.weights[firstRow] += l.weights[row]
		l.hosts.remove(l.URL(row).Host)
		if l.tags != nil && l.tags[firstRow] == 0 {
			l.tags[firstRow] = l.tags[row]
		}
	}
	var unique stringpool.Pool
	count := 0
	for row, firstRow := range first {
		if int(firstRow) != row {
			continue
		}
		unique.Add(l.Text(row))
		l.weights[count] = l.weights[row]
		if l.tags != nil {
			l.tags[count] = l.tags[row]
		}
		count++
	}
	unique.Close()
	l.DuplicateCount = l.count - count
	l.urls, l.count = unique, count
	l.weights = slices.Clone(l.weights[:count])
}

// findFirstOccurrences returns, for each row, the first row with the same text, or nil if there are
// no duplicates. Rows from Options.ExtraURLs are never merged. It uses an open-addressing hash
// table, because a map would cost more than evaluating the URLs.
func (l *List) findFirstOccurrences() []int32 {
	type slot struct {
		hash uint32
		row  int32 // 1-based; 0 marks an empty slot
	}
	slots := make([]slot, 1<<bits.Len(uint(l.count+l.count/2)))
	mask := uint64(len(slots) - 1)
	seed := maphash.MakeSeed()
	var first []int32
	// Hashing a batch before probing lets the CPU overlap the cache misses.
	var hashes [256]uint64
	for start := l.extraCount; start < l.count; start += len(hashes) {
		batch := hashes[:min(len(hashes), l.count-start)]
		for i := range batch {
			batch[i] = maphash.String(seed, l.Text(start+i))
		}
		for i, hash := range batch {
			row, high := start+i, uint32(hash>>32)
			slotIndex := hash & mask
			for slots[slotIndex].row != 0 && (slots[slotIndex].hash != high || l.Text(int(slots[slotIndex].row-1)) != l.Text(row)) {
				slotIndex = (slotIndex + 1) & mask
			}
			if slots[slotIndex].row == 0 {
				slots[slotIndex] = slot{hash: high, row: int32(row + 1)}
				continue
			}
			if first == nil {
				first = l.listRowIndexes()
			}
			first[row] = slots[slotIndex].row - 1
		}
	}
	return first
}

func (l *List) listRowIndexes() []int32 {
	rows := make([]int32, l.count)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}
