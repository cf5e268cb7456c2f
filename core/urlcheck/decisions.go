package urlcheck

import "robotsmith/core/robots"

// packedDecisions stores each decision of a batch as line<<1, with the low bit set for disallow.
// That takes two bytes, or four for a file of 32,768 lines or more.
type packedDecisions struct{ low, high []uint16 }

func newPackedDecisions(count, lines int) packedDecisions {
	d := packedDecisions{low: make([]uint16, count)}
	if lines >= 1<<15 {
		d.high = make([]uint16, count)
	}
	return d
}

func (d *packedDecisions) set(i int, decision robots.Decision) {
	packed := decision.Line << 1
	if !decision.Allowed {
		packed |= 1
	}
	d.low[i] = uint16(packed)
	if d.high != nil {
		d.high[i] = uint16(packed >> 16)
	}
}

func (d *packedDecisions) get(i int) robots.Decision {
	packed := int(d.low[i])
	if d.high != nil {
		packed |= int(d.high[i]) << 16
	}
	return robots.Decision{Allowed: packed&1 == 0, Line: packed >> 1}
}
