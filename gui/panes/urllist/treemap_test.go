package urllist

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

func TestBoxAreasAreProportionalToSize(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	bounds := box{width: 1200, height: 150}
	for range 100 {
		sizes := make([]float64, 1+rng.IntN(17))
		for i := range sizes {
			sizes[i] = 1 + 100*rng.Float64()
		}
		boxes := squarify(sizes, bounds)
		for i, b := range boxes {
			share := float64(b.width * b.height / (bounds.width * bounds.height))
			x, y := b.x+b.width/2, b.y+b.height/2
			first := slices.IndexFunc(boxes, func(other box) bool { return other.contains(x, y) })
			if math.Abs(share-sizes[i]/sum(sizes)) > 1e-4 || first != i || !bounds.contains(x, y) {
				t.Fatalf("box %d of %v is %+v", i, sizes, b)
			}
		}
	}
}

// New objects would make Fyne lay the treemap out again in every frame.
func TestLayoutCreatesNoObjects(t *testing.T) {
	test.NewTempApp(t)
	m := newTreemap(nil, nil)
	m.setTiles([]tile{{size: 1, fill: theme.Panel, bar: 0.5, barColor: theme.Blocked, lines: []widgets.CellContent{{Text: "/a/"}}}})
	m.Resize(fyne.NewSize(300, treemapHeight))
	renderer := test.TempWidgetRenderer(t, m)
	before := slices.Clone(renderer.Objects())
	renderer.Layout(m.Size())
	if len(before) != 3 || !slices.Equal(before, renderer.Objects()) {
		t.Errorf("the objects went from %v to %v", before, renderer.Objects())
	}
}
