package urllist

type box struct{ x, y, width, height float32 }

func (b box) contains(x, y float32) bool {
	return b.x <= x && x < b.x+b.width && b.y <= y && y < b.y+b.height
}

func (b box) inset(margin float32) box {
	return box{x: b.x + margin, y: b.y + margin, width: max(0, b.width-2*margin), height: max(0, b.height-2*margin)}
}

// targetAspectRatio is the preferred width of a box divided by its height. Labels need wide boxes.
const targetAspectRatio = 2.5

// squarify divides bounds into one box per size, in columns from left to right. A column takes
// another box while that improves its worst aspect ratio. All sizes must be positive.
func squarify(sizes []float64, bounds box) []box {
	total := sum(sizes)
	boxes := make([]box, 0, len(sizes))
	x := bounds.x
	for len(sizes) > 0 {
		count := 1
		for count < len(sizes) && computeWorstRatio(sizes[:count+1], total, bounds) <= computeWorstRatio(sizes[:count], total, bounds) {
			count++
		}
		column := sum(sizes[:count])
		width, y := bounds.width*float32(column/total), bounds.y
		for _, size := range sizes[:count] {
			height := bounds.height * float32(size/column)
			boxes = append(boxes, box{x: x, y: y, width: width, height: height})
			y += height
		}
		x += width
		sizes = sizes[count:]
	}
	return boxes
}

// computeWorstRatio returns the largest factor by which a box of column deviates from
// targetAspectRatio.
func computeWorstRatio(column []float64, total float64, bounds box) float64 {
	columnSize := sum(column)
	width := float64(bounds.width) * columnSize / total
	worst := 0.0
	for _, size := range column {
		shape := width / (float64(bounds.height) * size / columnSize) / targetAspectRatio
		worst = max(worst, shape, 1/shape)
	}
	return worst
}

func sum(sizes []float64) float64 {
	total := 0.0
	for _, size := range sizes {
		total += size
	}
	return total
}
