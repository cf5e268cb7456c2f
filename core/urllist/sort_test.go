package urllist

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRowOrderMatchesStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	content := "url,traffic,expect\n"
	for range 3000 {
		var path strings.Builder
		for range rng.IntN(8) {
			path.WriteString([]string{"a", "b", "é", "folder/"}[rng.IntN(4)])
		}
		content += fmt.Sprintf("/%s,%v,allow\n", path.String(), float64(rng.IntN(50))/4)
	}
	l := mustRead(t, "l.csv", content)
	byURL, byWeight := l.listRowIndexes(), l.listRowIndexes()
	slices.SortStableFunc(byURL, func(a, b int32) int { return strings.Compare(l.Text(int(a)), l.Text(int(b))) })
	slices.SortStableFunc(byWeight, func(a, b int32) int { return cmp.Compare(l.Weight(int(b)), l.Weight(int(a))) })
	if l.Len() != 3000 || !slices.Equal(l.RowsByURL(), byURL) {
		t.Errorf("%d rows are not in the order of their URLs", l.Len())
	}
	if l.TotalWeight == 0 || !slices.Equal(l.RowsByWeight(), byWeight) {
		t.Error("the rows are not in the order of their weights")
	}
}
