package gui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/core/fileio"
	"robotsmith/gui/session"
	"robotsmith/gui/session/persistence"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

// The notices are bars across the top of the window, about the file as a whole.
type notices struct {
	view                       fyne.CanvasObject
	encoding, changed, missing *widgets.Notice
}

func newNotices(s *session.Session) *notices {
	n := &notices{
		encoding: widgets.NewNotice(fynetheme.ErrorIcon(), theme.BlockedTint,
			widgets.NewButton("Save as UTF-8", fynetheme.DocumentSaveIcon(), func() { s.File.Save(nil) })),
		changed: widgets.NewNotice(fynetheme.WarningIcon(), theme.WarningTint,
			widgets.NewButton("Reload", fynetheme.ViewRefreshIcon(), s.Reload),
			widgets.NewButton("Keep My Text", nil, s.File.IgnoreDiskChange)),
		missing: widgets.NewNotice(fynetheme.WarningIcon(), theme.WarningTint,
			widgets.NewButton("Save It Again", fynetheme.DocumentSaveIcon(), func() { s.File.Save(nil) })),
	}
	n.view = container.New(layout.NewCustomPaddedVBoxLayout(0), n.encoding.View, n.changed.View, n.missing.View)
	s.OnStatus(n.update)
	return n
}

func (n *notices) update(status session.Status) {
	n.encoding.ShowIf(status.Encoding == fileio.UTF16,
		"Error: this file is stored as UTF-16, which crawlers cannot read. "+
			"The decisions shown here apply only once it is saved as UTF-8.")
	n.changed.ShowIf(status.DiskState == persistence.DiskChanged, status.Name+" was changed by another program.")
	n.missing.ShowIf(status.DiskState == persistence.DiskMissing, status.Name+" was deleted or moved. The text here may be its last copy.")
}
