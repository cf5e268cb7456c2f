package overview

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/overview"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

var tileTitles = map[crawler.Purpose]string{
	crawler.Search:     "Am I in search?",
	crawler.AISearch:   "Am I in AI answers?",
	crawler.AITraining: "Am I in AI training?",
	crawler.UserFetch:  "Open to assistants?",
}

// newTile summarizes a section: the draft's status, the live status, and a bar with one segment per
// product.
func newTile(section overview.Section, hasLive bool) fyne.CanvasObject {
	// A long status, such as "No, but some may not obey", continues in small type.
	short, rest, _ := strings.Cut(section.Draft, ", ")
	isCritical := slices.ContainsFunc(section.Rows, func(row overview.Row) bool { return row.Draft.BlocksSearch })
	result := widget.NewRichText(newHeadlineSegment(short, isCritical))
	live := widgets.CellContent{Color: theme.Muted, Align: fyne.TextAlignTrailing}
	if section.Live != section.Draft {
		// The status is not live yet, so it is labeled as the draft's.
		secondaryStyle := widget.RichTextStyle{ColorName: theme.Muted, Inline: true}
		result.Segments = slices.Insert(result.Segments, 0, widget.RichTextSegment(&widget.TextSegment{Text: "Draft  ", Style: secondaryStyle}))
	}
	if hasLive && section.Live != section.Draft {
		shortLive, _, _ := strings.Cut(section.Live, ", ")
		live.Text = "Live: " + shortLive
	}
	question := widgets.NewCell(widgets.NewHeaderCell(tileTitles[section.Purpose]))

	stripe := container.NewGridWithRows(1)
	for _, row := range section.Rows {
		stripe.Add(widgets.WithMinSize(0, 5, widgets.NewBackground(getDraftStyle(section, row).color, 2.5)))
	}
	lines := container.New(layout.NewCustomPaddedVBoxLayout(-5),
		widgets.NewBorder(nil, nil, widgets.WithMinSize(question.FullWidth(), 0, question), nil, widgets.NewCell(live)),
		widgets.NewBorder(nil, nil, result, nil, widgets.NewCell(widgets.NewMutedCell(strings.TrimPrefix(rest, "but ")))))
	padded := container.New(layout.NewCustomPaddedLayout(0, 4, 6, 6), stripe)
	return widgets.NewCard(6, container.New(layout.NewCustomPaddedVBoxLayout(0), lines, padded))
}

// gap is the space between cards.
const gap = 8

// A tileLayout gives the tiles equal widths, and has no minimum width.
type tileLayout struct{}

func (tileLayout) Layout(tiles []fyne.CanvasObject, size fyne.Size) {
	step := (size.Width + gap) / float32(len(tiles))
	for i, tile := range tiles {
		tile.Move(fyne.NewPos(step*float32(i), 0))
		tile.Resize(fyne.NewSize(step-gap, size.Height))
	}
}

func (tileLayout) MinSize(tiles []fyne.CanvasObject) fyne.Size {
	if len(tiles) == 0 {
		return fyne.Size{}
	}
	return fyne.NewSize(0, tiles[0].MinSize().Height)
}
