// Package statusbar is the status bar at the bottom of the window.
package statusbar

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/gui/job"
	"robotsmith/gui/session"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

const (
	defaultMessage  = "robots.txt asks; it does not protect"
	messageLifetime = 8 * time.Second
)

// A Bar shows a transient message, and the caret position, size and encoding of the file.
type Bar struct {
	View                                         fyne.CanvasObject
	row                                          *fyne.Container
	message, caret, size, encoding, registryDate *widgets.Cell
	expiry                                       *job.Job
}

// New returns a status bar. jobs schedules the expiry of its messages.
func New(jobs *job.Group) *Bar {
	b := &Bar{
		message:      widgets.NewCell(widgets.NewMutedCell(defaultMessage)),
		caret:        widgets.NewCell(widgets.NewMutedCell("")),
		size:         widgets.NewCell(widgets.NewMutedCell("")),
		encoding:     widgets.NewCell(widgets.NewMutedCell("")),
		registryDate: widgets.NewCell(buildRegistryDateCell(time.Now())),
		expiry:       jobs.NewJob(),
	}
	b.row = container.New(statusLayout{}, b.message, b.caret, b.size, b.encoding, b.registryDate)
	b.View = widgets.WithBackground(theme.Panel, widgets.WithPadding(2, b.row))
	return b
}

// ShowMessage shows message for a few seconds. An empty message clears it.
func (b *Bar) ShowMessage(message string) {
	if message == "" {
		b.message.Set(widgets.NewMutedCell(defaultMessage))
		return
	}
	b.message.Set(widgets.CellContent{Text: message, Style: fyne.TextStyle{Bold: true}})
	b.expiry.After(messageLifetime, func() { b.ShowMessage("") })
}

// ShowCaret shows the caret position.
func (b *Bar) ShowCaret(line, column int) {
	b.caret.Set(widgets.NewMutedCell(fmt.Sprintf("Line %d, column %d", line, column)))
}

// ShowFile shows the size and the encoding of a parsed snapshot.
func (b *Bar) ShowFile(snapshot *session.Snapshot) {
	b.size.Set(buildSizeCell(snapshot.File))
	b.encoding.Set(buildEncodingCell(snapshot))
	b.row.Layout.Layout(b.row.Objects, b.row.Size())
}

func buildSizeCell(f *robots.File) widgets.CellContent {
	size := len(f.Text())
	text := textformat.FormatCount(f.LineCount(), "line") + ", " + humanize.IBytes(uint64(size))
	limit := humanize.IBytes(robots.GoogleSizeLimit)
	if size > robots.GoogleSizeLimit {
		return widgets.NewWarningCell(text + ": over the " + limit + " limit")
	}
	return widgets.NewMutedCell(text + " of " + limit)
}

func buildEncodingCell(s *session.Snapshot) widgets.CellContent {
	switch {
	case s.Encoding != fileio.UTF8:
		return widgets.NewWarningCell(s.Encoding.String())
	case !s.ValidUTF8:
		return widgets.NewWarningCell("Not valid UTF-8")
	}
	return widgets.NewMutedCell(s.Encoding.String())
}

func buildRegistryDateCell(now time.Time) widgets.CellContent {
	text := "Crawler list of " + crawler.RegistryDate().Format(time.DateOnly)
	if crawler.IsRegistryStale(now) {
		return widgets.NewWarningCell(text + ", over six months old")
	}
	return widgets.NewMutedCell(text)
}

// statusLayout gives each cell its minimum width, and the message the rest.
type statusLayout struct{}

func (statusLayout) Layout(cells []fyne.CanvasObject, size fyne.Size) {
	// The caret cell has a fixed width, so that typing never moves the other cells.
	const gap, caretWidth = 12, 170
	right := size.Width
	for i, cell := range slices.Backward(cells) {
		width := cell.(*widgets.Cell).FullWidth() + gap
		switch i {
		case 0:
			width = right
		case 1:
			width = caretWidth
		}
		width = min(width, right)
		right -= width
		cell.Move(fyne.NewPos(right, 0))
		cell.Resize(fyne.NewSize(width, size.Height))
	}
}

func (statusLayout) MinSize(cells []fyne.CanvasObject) fyne.Size { return cells[0].MinSize() }
