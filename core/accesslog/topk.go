package accesslog

import (
	"cmp"
	"slices"
	"strings"
)

// topKCounter finds the most frequent keys in bounded memory, by lossy counting. It is exact up to
// limit distinct keys of typicalKeyLength. Beyond that it evicts the less frequent half, so a
// reinserted key may have up to errorBound uncounted occurrences.
type topKCounter[T any] struct {
	limit      int
	entries    map[string]*topKEntry[T]
	errorBound int
	keyBytes   int             // total length of the keys
	freeList   []*topKEntry[T] // evicted entries, available for reuse
}

const typicalKeyLength = 100

type topKEntry[T any] struct {
	key      string
	count    int // occurrences since the key was last inserted
	maxError int // upper bound on the occurrences before that insertion
	data     T
}

// add increments the count of key and returns its entry. A new key is cloned.
func (c *topKCounter[T]) add(key string) *topKEntry[T] {
	t := c.entries[key]
	if t == nil {
		t = c.allocateEntry()
		*t = topKEntry[T]{key: strings.Clone(key), maxError: c.errorBound}
		c.entries[t.key] = t
		c.keyBytes += len(key)
	}
	t.count++
	return t
}

func (c *topKCounter[T]) allocateEntry() *topKEntry[T] {
	if c.entries == nil {
		c.entries = map[string]*topKEntry[T]{}
	} else if len(c.entries) == c.limit || c.keyBytes > c.limit*typicalKeyLength {
		c.evictLeastFrequent()
	}
	if len(c.freeList) == 0 {
		return new(topKEntry[T])
	}
	t := c.freeList[len(c.freeList)-1]
	c.freeList = c.freeList[:len(c.freeList)-1]
	return t
}

func (c *topKCounter[T]) evictLeastFrequent() {
	all := make([]*topKEntry[T], 0, len(c.entries))
	upperBounds := make([]int, 0, len(c.entries))
	for _, t := range c.entries {
		all = append(all, t)
		upperBounds = append(upperBounds, t.count+t.maxError)
	}
	slices.Sort(upperBounds)
	c.errorBound = upperBounds[len(upperBounds)/2]
	clear(c.entries)
	c.keyBytes = 0
	for _, t := range all {
		if t.count+t.maxError > c.errorBound {
			c.entries[t.key] = t
			c.keyBytes += len(t.key)
		} else {
			*t = topKEntry[T]{}
			c.freeList = append(c.freeList, t)
		}
	}
}

// listTop returns at most n entries, in descending order of count.
func (c *topKCounter[T]) listTop(n int) []*topKEntry[T] {
	all := make([]*topKEntry[T], 0, len(c.entries))
	for _, t := range c.entries {
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b *topKEntry[T]) int { return cmp.Or(b.count-a.count, strings.Compare(a.key, b.key)) })
	return all[:min(len(all), n)]
}

func (t *topKEntry[T]) toCount() Count { return Count{Requests: t.count, IsLowerBound: t.maxError > 0} }
