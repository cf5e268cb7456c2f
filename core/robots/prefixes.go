package robots

import (
	"math/bits"
	"slices"
	"strings"
)

// prefixTree orders rules by their literal prefix. Each node's parent is its longest proper prefix,
// so one binary search and a walk to the root find every prefix of a path.
type prefixTree struct {
	sortKeys []uint64 // packPrefix of each node's prefix, stored separately for cache locality
	nodes    []prefixNode
	rules    []*rule // by prefix, then by precedence
}

type prefixNode struct {
	prefix     string
	parent     int32 // -1 for a root
	start, end int32 // the node's range in rules
}

// packPrefix packs the eight bytes after the first slash of path into an integer with the same sort
// order, so that most comparisons take one instruction.
func packPrefix(path string) uint64 {
	if len(path) > 8 {
		return bits.ReverseBytes64(loadUint64(path[1:]))
	}
	var n uint64
	for i := len(path) - 1; i > 0; i-- {
		n = n>>8 | uint64(path[i])<<56
	}
	return n
}

// newPrefixTree takes ownership of rules and reorders them.
func newPrefixTree(rules []*rule) prefixTree {
	slices.SortFunc(rules, func(a, b *rule) int {
		if order := strings.Compare(a.prefix(), b.prefix()); order != 0 {
			return order
		}
		return compareByPrecedence(a, b)
	})
	t := prefixTree{rules: rules, nodes: make([]prefixNode, 0, len(rules)), sortKeys: make([]uint64, 0, len(rules))}
	for i, r := range rules {
		last := len(t.nodes) - 1
		if last >= 0 && t.nodes[last].prefix == r.prefix() {
			t.nodes[last].end++
			continue
		}
		t.nodes = append(t.nodes, prefixNode{r.prefix(), t.findPrefixAncestor(int32(last), r.prefix()), int32(i), int32(i + 1)})
		t.sortKeys = append(t.sortKeys, packPrefix(r.prefix()))
	}
	return t
}

// findFloor returns the last node that does not sort after path, or -1.
func (t *prefixTree) findFloor(path string) int32 {
	pathKey := packPrefix(path)
	low, high := 0, len(t.sortKeys)
	for low < high {
		mid := int(uint(low+high) >> 1)
		if nodeKey := t.sortKeys[mid]; nodeKey < pathKey || nodeKey == pathKey && t.nodes[mid].prefix <= path {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return int32(low - 1)
}

// findPrefixAncestor returns n or its nearest ancestor that is a prefix of path, or -1.
func (t *prefixTree) findPrefixAncestor(n int32, path string) int32 {
	for n >= 0 && !strings.HasPrefix(path, t.nodes[n].prefix) {
		n = t.nodes[n].parent
	}
	return n
}

func (t *prefixTree) getNodeRules(n int32) []*rule { return t.rules[t.nodes[n].start:t.nodes[n].end] }

// forEachOverlapping yields the rules whose prefix is a prefix or an extension of prefix. No other
// rule can match a path that starts with prefix.
func (t *prefixTree) forEachOverlapping(prefix string, yield func(*rule) bool) bool {
	last := t.findFloor(prefix)
	for n := t.findPrefixAncestor(last, prefix); n >= 0; n = t.nodes[n].parent {
		for _, r := range t.getNodeRules(n) {
			if !yield(r) {
				return false
			}
		}
	}
	for n := last + 1; int(n) < len(t.nodes) && strings.HasPrefix(t.nodes[n].prefix, prefix); n++ {
		for _, r := range t.getNodeRules(n) {
			if !yield(r) {
				return false
			}
		}
	}
	return true
}
