package widgets

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"robotsmith/gui/theme"
)

func TestTruncationKeepsTheEndOfAPath(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(theme.New(theme.AlwaysLight))
	shown := NewCell(CellContent{Text: "/wp-content/uploads/woocommerce_transient_files/", KeepEnd: true}).TruncateText(160)
	if !strings.HasPrefix(shown, "/wp-") || !strings.Contains(shown, "…") || !strings.HasSuffix(shown, "_files/") {
		t.Errorf("the path is shown as %q", shown)
	}
}
