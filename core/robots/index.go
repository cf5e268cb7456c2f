package robots

import (
	"math/bits"
	"slices"
	"strings"
)

// index finds the few rules that could match a path. Most rules are indexed by their literal
// prefix. Wildcard rules often share a prefix such as "/", so from minIndexedWildcards on they are
// indexed by their rarest trigram instead.
type index struct {
	prefixes prefixTree

	// A hash table of trigrams: slot s holds byTrigram[slots[s]:slots[s+1]].
	slots     []int32
	shift     uint8
	byTrigram []trigramRule
}

type trigramRule struct {
	trigram       uint32
	requiredBytes byteSet
	rule          *rule
}

const (
	trigramLength       = 3
	minIndexedWildcards = 8
)

func newIndex(rules []rule) *index {
	wildcardCount, patternBytes := 0, 0
	for i := range rules {
		if rules[i].hasWildcard() {
			wildcardCount++
			patternBytes += len(rules[i].pattern)
		}
	}
	ix := &index{}
	byPrefix := make([]*rule, 0, len(rules))
	var counter trigramCounter
	if wildcardCount >= minIndexedWildcards {
		counter = countTrigrams(rules, patternBytes)
		ix.byTrigram = make([]trigramRule, 0, wildcardCount)
	}
	for i := range rules {
		r := &rules[i]
		if r.hasWildcard() && counter.counts != nil {
			if trigram, ok := counter.findRarest(r.pattern); ok {
				ix.byTrigram = append(ix.byTrigram, trigramRule{trigram: trigram, requiredBytes: r.computeRequiredBytes(), rule: r})
				continue
			}
		}
		byPrefix = append(byPrefix, r)
	}
	ix.prefixes = newPrefixTree(byPrefix)
	ix.fillSlots()
	return ix
}

func (ix *index) fillSlots() {
	if len(ix.byTrigram) == 0 {
		return
	}
	// The table is sparse, so that nearly every trigram of a path hashes to an empty slot.
	size := bits.Len(uint(len(ix.byTrigram))) + 4
	ix.shift = uint8(32 - size)
	slices.SortFunc(ix.byTrigram, func(a, b trigramRule) int {
		if a.trigram == b.trigram {
			return compareByPrecedence(a.rule, b.rule)
		}
		return int(hashTrigram(a.trigram)>>1) - int(hashTrigram(b.trigram)>>1)
	})
	ix.slots = make([]int32, 1<<size+1)
	slot := 0
	for i, p := range ix.byTrigram {
		for ; slot <= int(hashTrigram(p.trigram)>>ix.shift); slot++ {
			ix.slots[slot] = int32(i)
		}
	}
	for ; slot < len(ix.slots); slot++ {
		ix.slots[slot] = int32(len(ix.byTrigram))
	}
}

// hashTrigram is a multiplicative hash. Use its high bits.
func hashTrigram(trigram uint32) uint32 { return trigram * 0x9E3779B1 }

// shiftTrigram advances a three-byte window by the byte c.
func shiftTrigram(trigram uint32, c byte) uint32 { return (trigram<<8 | uint32(c)) & 0xFFFFFF }

func (ix *index) findMatch(c *matchState) {
	t := &ix.prefixes
	for n := t.findPrefixAncestor(t.findFloor(c.path), c.path); n >= 0; n = t.nodes[n].parent {
		for _, r := range t.getNodeRules(n) {
			c.cost++
			if !r.outranks(c.best) {
				break
			}
			if c.isCandidate(r) && r.matchesTail(c.path[r.prefixLength:]) {
				c.best = r
			}
		}
	}
	if ix.slots == nil {
		return
	}
	var trigram uint32
	for i, path, slots, shift := 0, c.path, ix.slots, ix.shift&31; i < len(path); i++ {
		trigram = shiftTrigram(trigram, path[i])
		slot := hashTrigram(trigram) >> shift
		if from, to := slots[slot], slots[slot+1]; from < to {
			c.tryTrigramRules(ix.byTrigram[from:to], trigram, i+1-trigramLength)
		}
	}
}

// tryTrigramRules tries the candidates indexed under trigram, which starts at c.path[offset].
func (c *matchState) tryTrigramRules(candidates []trigramRule, trigram uint32, offset int) {
	// Scan a large slot only at the first occurrence of the trigram in the path.
	if len(candidates) > minIndexedWildcards && (offset < 0 || strings.Index(c.path, c.path[offset:offset+trigramLength]) < offset) {
		return
	}
	c.cost += len(candidates)
	for _, p := range candidates {
		if p.trigram == trigram && p.requiredBytes&^c.pathBytes == 0 {
			c.tryRule(p.rule)
		}
	}
}

// trigramCounter counts approximately how often each trigram occurs in wildcard rules.
type trigramCounter struct {
	counts []uint16
	shift  uint8
}

func countTrigrams(rules []rule, patternBytes int) trigramCounter {
	size := min(bits.Len(uint(patternBytes))+1, 20)
	counter := trigramCounter{make([]uint16, 1<<size), uint8(32 - size)}
	for i := range rules {
		if rules[i].hasWildcard() {
			forEachTrigram(rules[i].pattern, func(trigram uint32) {
				if count := counter.findCount(trigram); *count < 1<<16-1 {
					*count++
				}
			})
		}
	}
	return counter
}

func (c trigramCounter) findCount(trigram uint32) *uint16 {
	return &c.counts[hashTrigram(trigram)>>c.shift]
}

func (c trigramCounter) findRarest(pattern string) (rarest uint32, ok bool) {
	var minCount uint16
	forEachTrigram(pattern, func(trigram uint32) {
		if count := *c.findCount(trigram); !ok || count <= minCount {
			rarest, minCount, ok = trigram, count, true
		}
	})
	return rarest, ok
}

func forEachTrigram(pattern string, visit func(trigram uint32)) {
	var trigram uint32
	literalLength := 0
	for i := range len(pattern) {
		if pattern[i] == '*' {
			literalLength = 0
			continue
		}
		trigram = shiftTrigram(trigram, pattern[i])
		literalLength++
		if literalLength >= trigramLength {
			visit(trigram)
		}
	}
}
