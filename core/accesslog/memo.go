package accesslog

import (
	"hash/maphash"
	"strings"
)

// memo caches the results of compute for strings that a log repeats. Keys are 48 bits of a seeded
// hash, in a table that fits the CPU cache: a map of thousands of user agents spends a third of the
// time on cache misses.
type memo[T comparable] struct {
	compute func(string) T
	seed    maphash.Seed
	// Each slot is 0, or a hash in the high bits and an index into results in the low bits. The
	// length is a power of two, and the load factor is at most 0.5.
	slots     []uint64
	usedSlots int
	// results is deduplicated, because thousands of keys, such as browser user agents, share a few
	// values.
	results       []T
	resultIndexes map[T]uint64
}

const (
	minSlots  = 1 << 8
	maxSlots  = 1 << 16
	indexMask = maxSlots - 1
)

func newMemo[T comparable](compute func(string) T) *memo[T] {
	m := &memo[T]{compute: compute, seed: maphash.MakeSeed()}
	m.reset(minSlots)
	return m
}

func (m *memo[T]) reset(slots int) {
	m.slots, m.usedSlots = make([]uint64, slots), 0
	m.results, m.resultIndexes = nil, map[T]uint64{}
}

func (m *memo[T]) get(text string) T {
	if m.usedSlots == len(m.slots)/2 {
		m.reset(min(4*len(m.slots), maxSlots))
	}
	hash := maphash.String(m.seed, text)
	key := hash&^indexMask | 1<<63
	mask := uint64(len(m.slots) - 1) //nolint:gosec // a length
	for i := hash; ; i++ {
		slot := &m.slots[i&mask]
		if *slot == 0 {
			*slot = key | m.internResult(m.compute(strings.Clone(text)))
			m.usedSlots++
		}
		if *slot&^indexMask == key {
			return m.results[*slot&indexMask]
		}
	}
}

// internResult returns the index of result in results, appending it if it is new.
func (m *memo[T]) internResult(result T) uint64 {
	index, known := m.resultIndexes[result]
	if !known {
		index = uint64(len(m.results))
		m.resultIndexes[result] = index
		m.results = append(m.results, result)
	}
	return index
}
