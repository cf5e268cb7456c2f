package persistence

import "robotsmith/gui/session/prompt"

// ConfirmDiscard calls onDone once the text is saved or the user agrees to discard it.
func (f *File) ConfirmDiscard(onDone func()) {
	f.RunAfterPendingWrites(func() {
		f.refreshDiskState(f.discardCheckJob, func() {
			f.RunAfterPendingWrites(func() { f.promptToDiscard(onDone) })
		})
	})
}

func (f *File) promptToDiscard(onDone func()) {
	if !f.HasUnsavedChanges() {
		onDone()
		return
	}
	title := "Save your changes?"
	message := f.FormatName() + " has changes that are not saved."
	if f.state.diskState == DiskMissing {
		title = "Save the last copy?"
		message = f.FormatName() + " was deleted or moved, so the text here may be its last copy."
	}
	save := func() {
		f.Save(func() { f.ConfirmDiscard(onDone) })
	}
	f.config.Prompter.Ask(title, message,
		prompt.Choice{Label: "Don't Save", Action: onDone},
		prompt.Choice{Label: "Cancel", Cancel: true},
		prompt.Choice{Label: "Save", Primary: true, Action: save},
	)
}

// ConfirmReload calls onDone once no save is running and the user agrees to lose any unsaved text.
func (f *File) ConfirmReload(onDone func()) {
	f.saveQueue.runWhenIdle(func() {
		if !f.HasUnsavedChanges() {
			onDone()
			return
		}
		f.config.Prompter.Ask("Reload and lose your changes?",
			"The text will be replaced by "+f.FormatName()+" as it is on disk.",
			prompt.Choice{Label: "Reload", Action: onDone},
			prompt.Choice{Label: "Cancel", Cancel: true, Primary: true},
		)
	})
}
