// Package stringpool stores millions of strings compactly, by index.
package stringpool

// BlockSize is the number of strings in a block.
const BlockSize = 4096

// Pool stores many strings concatenated in blocks, with an overhead of four bytes and no
// pointers per string.
type Pool struct {
	blocks []block
	count  int

	// The block that is being filled.
	text []byte
	ends []uint32
}

type block struct {
	text string
	ends []uint32
}

// Len returns the number of strings added.
func (p *Pool) Len() int { return p.count }

// Add appends a copy of text.
func (p *Pool) Add(text string) {
	p.count++
	p.text = append(p.text, text...)
	p.ends = append(p.ends, uint32(len(p.text)))
	if len(p.ends) == BlockSize {
		p.closeBlock()
	}
}

func (p *Pool) closeBlock() {
	p.blocks = append(p.blocks, block{text: string(p.text), ends: p.ends})
	p.text = p.text[:0]
	p.ends = make([]uint32, 0, len(p.ends))
}

// Close must be called after the last Add and before the first Get.
func (p *Pool) Close() {
	if len(p.ends) > 0 {
		p.closeBlock()
	}
	p.text, p.ends = nil, nil
}

// Get returns the string at index.
func (p *Pool) Get(index int) string {
	b, i := &p.blocks[index/BlockSize], index%BlockSize
	if i == 0 {
		return b.text[:b.ends[0]]
	}
	return b.text[b.ends[i-1]:b.ends[i]]
}
