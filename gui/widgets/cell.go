package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/sanitize"
	"robotsmith/gui/theme"
)

// CellContent is what a cell shows. The text may come straight from a file.
type CellContent struct {
	Text  string
	Color fyne.ThemeColorName // of the text and the icon; "" for the default
	Icon  fyne.Resource       // one of the theme's, or nil
	Style fyne.TextStyle
	Align fyne.TextAlign
	// KeepEnd truncates long text in the middle, because paths with a common prefix differ at the
	// end.
	KeepEnd bool
}

// NewDecisionCell shows a decision as text, icon and color. Disallowed is not red, because the user
// usually requested it.
func NewDecisionCell(allowed bool) CellContent {
	if allowed {
		return CellContent{Text: "Allowed", Color: theme.Allowed, Icon: fynetheme.ConfirmIcon(), Style: fyne.TextStyle{Bold: true}}
	}
	return CellContent{Text: "Blocked", Color: theme.Note, Icon: fynetheme.CancelIcon(), Style: fyne.TextStyle{Bold: true}}
}

// NewHeaderCell returns the content of a column header.
func NewHeaderCell(title string) CellContent {
	return CellContent{Text: title, Color: theme.Muted, Style: fyne.TextStyle{Bold: true}}
}

// A Cell is one compact line of text for tables and bars. It truncates with "…" and has no
// minimum text width. It is much cheaper than a Label.
type Cell struct {
	widget.BaseWidget
	Content    CellContent
	foreground color.Color // the theme's foreground when it was last drawn
}

const (
	cellMargin   = 6
	cellMaxRunes = 300 // more than a screen can show
)

// IconSize is the width and height of an icon beside text.
const IconSize = 16

// NewCell returns a cell that shows content.
func NewCell(content CellContent) *Cell {
	c := &Cell{Content: content}
	c.ExtendBaseWidget(c)
	return c
}

// Set replaces the content. It also repaints a cell that missed a theme change while hidden or
// pooled.
func (c *Cell) Set(content CellContent) {
	if content != c.Content || c.foreground != fynetheme.Color(fynetheme.ColorNameForeground) {
		c.Content = content
		c.Refresh()
	}
}

// FullWidth is the width at which the text is not truncated.
func (c *Cell) FullWidth() float32 {
	return c.textStart() + c.measure(sanitize.FormatExcerpt(c.Content.Text, cellMaxRunes)) + cellMargin + 1
}

func (c *Cell) textStart() float32 {
	if c.Content.Icon != nil {
		return cellMargin + IconSize + 3
	}
	return cellMargin
}

func (c *Cell) measure(text string) float32 {
	return fyne.MeasureText(text, fynetheme.TextSize(), c.Content.Style).Width
}

// TruncateText returns the text, truncated to maxWidth.
func (c *Cell) TruncateText(maxWidth float32) string {
	if maxWidth <= 0 { // as before the first layout
		return ""
	}
	text := sanitize.FormatExcerpt(c.Content.Text, cellMaxRunes)
	width := c.measure(text)
	if width <= maxWidth {
		return text
	}
	runes := []rune(text)
	cut := func(keep int) string {
		if c.Content.KeepEnd {
			return string(runes[:keep/3]) + "…" + string(runes[len(runes)-(keep-keep/3):])
		}
		return string(runes[:keep]) + "…"
	}
	// Measuring is slow, so the search starts from an estimate that assumes equal glyph widths.
	keep := max(0, int(float32(len(runes))*maxWidth/width)-1)
	for keep+1 < len(runes) && c.measure(cut(keep+1)) <= maxWidth {
		keep++
	}
	for keep > 0 && c.measure(cut(keep)) > maxWidth {
		keep--
	}
	if keep == 0 {
		return ""
	}
	return cut(keep)
}

func (c *Cell) CreateRenderer() fyne.WidgetRenderer {
	r := &cellRenderer{cell: c, text: canvas.NewText("", nil), icon: &canvas.Image{FillMode: canvas.ImageFillContain}}
	r.Refresh()
	return r
}

type cellRenderer struct {
	cell *Cell
	text *canvas.Text
	icon *canvas.Image
}

func (r *cellRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.icon, r.text} }
func (r *cellRenderer) Destroy()                     {}
func (r *cellRenderer) MinSize() fyne.Size           { return fyne.NewSize(2*cellMargin, getCellHeight()) }

func getCellHeight() float32 { return fynetheme.TextSize() + 8 }

func (r *cellRenderer) Layout(size fyne.Size) {
	start := r.cell.textStart()
	available := size.Width - start - cellMargin
	r.text.Text = r.cell.TruncateText(available)
	r.text.Move(fyne.NewPos(start, 0))
	r.text.Resize(fyne.NewSize(max(available, 0), size.Height))
	r.icon.Move(fyne.NewPos(cellMargin, (size.Height-IconSize)/2))
	r.icon.Resize(fyne.NewSquareSize(IconSize))
}

func (r *cellRenderer) Refresh() {
	r.cell.foreground = fynetheme.Color(fynetheme.ColorNameForeground)
	content := r.cell.Content
	if content.Color == "" {
		content.Color = fynetheme.ColorNameForeground
	}
	tint := fynetheme.Color(content.Color)
	r.icon.Hidden = content.Icon == nil
	// Drawing an icon parses its SVG, so the resource is reused unless it or its color changed.
	if content.Icon != nil {
		icon := fynetheme.NewColoredResource(content.Icon, content.Color)
		if r.icon.Resource == nil || r.icon.Resource.Name() != icon.Name() || tint != r.text.Color {
			r.icon.Resource = icon
			r.icon.Refresh()
		}
	}
	r.text.Color = tint
	r.text.TextSize = fynetheme.TextSize()
	r.text.TextStyle = content.Style
	r.text.Alignment = content.Align
	r.Layout(r.cell.Size())
	canvas.Refresh(r.cell)
}

// NewMutedCell returns de-emphasized text.
func NewMutedCell(text string) CellContent { return CellContent{Text: text, Color: theme.Muted} }

// NewWarningCell returns text with the warning icon and color.
func NewWarningCell(text string) CellContent {
	return CellContent{Text: text, Color: theme.Warning, Icon: fynetheme.WarningIcon()}
}
