package gui

import (
	"context"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/textformat"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session/persistence"
)

// offerRecovery offers to restore orphaned recovery copies. If there are none, it shows a message
// only if isUserRequest.
func (w *Window) offerRecovery(isUserRequest bool) {
	w.jobs.NewJob().Start(func(context.Context) func() {
		orphans := persistence.FindOrphans(w.app.recoveryDir)
		return func() {
			if len(orphans) > 0 {
				w.promptToRecover(orphans)
			} else if isUserRequest {
				w.Status.ShowMessage("There is no unsaved text to recover.")
			}
		}
	})
}

func (w *Window) promptToRecover(orphans []persistence.Orphan) {
	const maxListed = 6
	lines := []string{appName + " ended before this was saved:", ""}
	for _, o := range orphans[:min(len(orphans), maxListed)] {
		name := "New " + persistence.DefaultName
		if len(o.Path) > 0 {
			name = formatPathLabel(string(o.Path))
		}
		lines = append(lines, "•  "+name+", "+o.Time.Local().Format("2 Jan 15:04"))
	}
	if len(orphans) > maxListed {
		lines = append(lines, "•  and "+textformat.FormatCount(len(orphans)-maxListed, "other"))
	}
	lines = append(lines, "", "Restoring changes no file until you save.")
	forEach := func(fn func(persistence.Orphan)) func() {
		return func() {
			for _, o := range orphans {
				fn(o)
			}
		}
	}
	w.Dialogs.Ask("Restore unsaved text?", strings.Join(lines, "\n"),
		dialogs.Choice{Label: "Discard", Action: forEach(persistence.Orphan.Discard)},
		dialogs.Choice{Label: "Not Now", Cancel: true, Action: forEach(persistence.Orphan.Release)},
		dialogs.Choice{Label: "Restore", Primary: true, Action: forEach(w.restoreOrphan)},
	)
}

// restoreOrphan opens o in this window if the session can restore it, or else in a new window.
func (w *Window) restoreOrphan(o persistence.Orphan) {
	w.jobs.NewJob().Start(func(context.Context) func() {
		stored, _ := fileio.ReadRegular(string(o.Path)) // an unreadable file is treated as empty
		return func() {
			target := w
			if !w.Session.File.CanRestore(o) {
				target = w.app.newWindow()
				target.Fyne.Show()
			}
			target.Session.Restore(o, stored)
		}
	})
}
