package components

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/fileio"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A TaskBar is the footer of a pane that processes large inputs. It shows a summary and warnings
// or, during a long job, its progress and a Cancel button.
type TaskBar struct {
	View *fyne.Container

	jobs        *job.Group
	dialogs     *dialogs.Stack
	message     *widgets.Cell
	details     *widgets.Button
	resume      *widgets.Button // restarts a canceled or stale job
	cancel      *widgets.Button
	progressBar *widget.ProgressBar
	progressRow *fyne.Container
}

// progressInterval is the time between progress updates. It also delays the first, so that short
// jobs do not flicker.
const progressInterval = 200 * time.Millisecond

// NewTaskBar returns a bar whose buttons call cancel and resume.
func NewTaskBar(jobs *job.Group, stack *dialogs.Stack, cancel, resume func()) *TaskBar {
	b := &TaskBar{
		jobs:        jobs,
		dialogs:     stack,
		message:     widgets.NewCell(widgets.CellContent{}),
		progressBar: widget.NewProgressBar(),
		details:     widgets.NewButton("", fynetheme.WarningIcon(), nil),
		resume:      widgets.NewButton("Check Again", fynetheme.ViewRefreshIcon(), resume),
		cancel:      widgets.NewButton("Cancel", fynetheme.CancelIcon(), cancel),
	}
	b.progressRow = container.NewHBox(widgets.WithMinSize(140, 0, b.progressBar), b.cancel)
	b.details.Importance = widget.LowImportance
	b.resume.Importance = widget.LowImportance
	b.cancel.Importance = widget.LowImportance
	b.details.Hidden = true
	b.resume.Hidden = true
	b.progressRow.Hidden = true
	line := container.NewBorder(nil, nil, nil, container.NewHBox(b.details, b.resume, b.progressRow), b.message)
	b.View = widgets.WithBackground(theme.Panel, widgets.WithMinSize(0, b.cancel.MinSize().Height, line))
	return b
}

// NewProgressReporter returns a progress callback that any goroutine may call until ctx is
// canceled.
func (b *TaskBar) NewProgressReporter(ctx context.Context, label string) fileio.Progress {
	started := time.Now()
	var lastTick atomic.Int64
	return func(fraction float64) {
		if tick := int64(time.Since(started) / progressInterval); tick > 0 && lastTick.Swap(tick) < tick {
			b.jobs.Post(ctx, func() { b.ShowProgress(label, fraction) })
		}
	}
}

// ShowProgress shows label and the completed fraction, from 0 to 1.
func (b *TaskBar) ShowProgress(label string, fraction float64) {
	b.message.Set(widgets.NewMutedCell(label))
	b.progressBar.SetValue(fraction)
	b.setState(true, false)
}

// ShowSummary ends any progress with a summary.
func (b *TaskBar) ShowSummary(summary widgets.CellContent) {
	b.message.Set(summary)
	b.setState(false, false)
}

// ShowStale shows reason, why the results are stale, with a button that restarts the job.
func (b *TaskBar) ShowStale(reason string) {
	b.message.Set(widgets.NewWarningCell(reason))
	b.setState(false, true)
}

func (b *TaskBar) setState(busy, stale bool) {
	if busy != b.progressRow.Visible() || stale != b.resume.Visible() {
		b.progressRow.Hidden, b.resume.Hidden = !busy, !stale
		b.View.Refresh()
	}
}

// SetWarnings shows a button that names the first warning and lists them all.
func (b *TaskBar) SetWarnings(input string, warnings []fileio.Warning) {
	b.details.Hidden = len(warnings) == 0
	if len(warnings) > 0 {
		b.details.Text = warnings[0].Title
		if len(warnings) > 1 {
			b.details.Text += fmt.Sprintf(" (+%d)", len(warnings)-1)
		}
		b.details.OnTapped = func() { b.showWarnings(input, warnings) }
	}
	b.View.Refresh()
}

func (b *TaskBar) showWarnings(input string, warnings []fileio.Warning) {
	var blocks []richtext.Block
	var all []string
	for _, warning := range warnings {
		title := richtext.Caution(richtext.Bold(warning.Title))
		title.TopMargin = 8
		blocks = append(blocks, title)
		all = append(all, warning.Title)
		for _, line := range warning.FormatLines(len(warning.Details)) {
			blocks = append(blocks, richtext.Indented(richtext.Plain(line)))
			all = append(all, line)
		}
	}
	copyAll := dialogs.Choice{Label: "Copy", Action: func() { fyne.CurrentApp().Clipboard().SetContent(strings.Join(all, "\n")) }}
	b.dialogs.ShowPage("About "+input, blocks, copyAll, dialogs.CloseChoice)
}
