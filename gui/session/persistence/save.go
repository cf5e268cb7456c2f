package persistence

import (
	"context"
	"path/filepath"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/gui/session/prompt"
)

// A pendingSave is a save that is about to happen.
type pendingSave struct {
	path string
	text string
	// previousText is the content of the file at path or, if it is unreadable, the document's last
	// saved text.
	previousText string
}

// A confirmation is a dialog shown before a save. Only the button with confirmLabel continues the
// save.
type confirmation struct{ title, message, confirmLabel string }

var uncheckedConfirmation = confirmation{
	title:        "Save without the search check?",
	message:      "Robotsmith could not check whether this text blocks search engines. You can save it, but check it before you publish it.",
	confirmLabel: "Save Anyway",
}

// A saveQueue serializes saves and defers the operations that depend on them.
type saveQueue struct {
	isBusy    bool
	saveCount int // successful saves only
	queue     []func()
}

func (s *saveQueue) runWhenIdle(fn func()) {
	if s.isBusy {
		s.queue = append(s.queue, fn)
		return
	}
	fn()
}

func (s *saveQueue) release() {
	queue := s.queue
	s.isBusy, s.queue = false, nil
	for _, fn := range queue {
		s.runWhenIdle(fn)
	}
}

// RunAfterPendingWrites calls fn once pending edits are applied and no save is running.
func (f *File) RunAfterPendingWrites(fn func()) { f.Flush(func() { f.saveQueue.runWhenIdle(fn) }) }

// Save writes the text to its file, and prompts for a path if there is none. It calls onDone, if
// not nil, on success.
func (f *File) Save(onDone func()) {
	f.RunAfterPendingWrites(func() {
		if f.state.path == "" {
			f.SaveAs(onDone)
			return
		}
		f.saveTo(f.state.path, onDone)
	})
}

// SaveAs is Save to a file that the user chooses.
func (f *File) SaveAs(onDone func()) {
	name := DefaultName
	if f.state.path != "" {
		name = filepath.Base(f.state.path)
	}
	f.config.Prompter.PickSavePath("Save As", name, func(path string) {
		f.RunAfterPendingWrites(func() { f.saveTo(ResolvePath(path), onDone) })
	})
}

// saveTo shows any required confirmations, then writes the text to path.
func (f *File) saveTo(path string, onDone func()) {
	f.saveQueue.isBusy = true
	save := pendingSave{path: path, text: f.config.Text(), previousText: f.state.savedText}
	saved, name := *f.state, f.FormatName()
	var confirmations []confirmation
	checkJob := f.config.Jobs.NewJob()
	// A failed check must not make the text impossible to save.
	checkJob.OnPanic = func() { f.confirmAndWrite(append(confirmations, uncheckedConfirmation), save, onDone) }
	checkJob.Start(func(context.Context) func() {
		if content, err := fileio.ReadRegular(path); err == nil {
			save.previousText = content.Text
		}
		if fileio.IsSameFile(path, saved.path) && fileio.HasChanged(path, saved.hash) {
			confirmations = append(confirmations, confirmation{
				title: "The file has changed on disk",
				message: "Another program changed " + name + " after it was opened here. " +
					"Saving will overwrite those changes. To keep both versions, cancel and use Save As.",
				confirmLabel: "Overwrite",
			})
		}
		if q := f.checkSearchBlock(save.text, "Save Anyway", robots.Parse(save.previousText)); q != nil {
			confirmations = append(confirmations, *q)
		}
		return func() { f.confirmAndWrite(confirmations, save, onDone) }
	})
}

func (f *File) confirmAndWrite(confirmations []confirmation, save pendingSave, onDone func()) {
	if len(confirmations) == 0 {
		f.writeFile(save, onDone)
		return
	}
	q := confirmations[0]
	f.config.Prompter.Ask(q.title, q.message,
		prompt.Choice{Label: q.confirmLabel, Action: func() { f.confirmAndWrite(confirmations[1:], save, onDone) }},
		prompt.Choice{Label: "Cancel", Cancel: true, Primary: true, Action: f.cancelSave},
	)
}

// cancelSave also discards the queued operations, which depend on the save.
func (f *File) cancelSave() {
	f.saveQueue.queue = nil
	f.saveQueue.release()
}

func (f *File) writeFile(save pendingSave, onDone func()) {
	writeJob := f.config.Jobs.NewJob()
	writeJob.OnPanic = f.cancelSave
	writeJob.Start(func(context.Context) func() {
		if err := fileio.Save(save.path, save.text); err != nil {
			return func() {
				f.cancelSave()
				f.config.Prompter.Ask("The file was not saved", prompt.FormatError(err)+" Your text is still here.",
					prompt.Choice{Label: "Save As…", Action: func() { f.SaveAs(onDone) }},
					prompt.Choice{Label: "Close", Cancel: true, Primary: true},
				)
			}
		}
		hash := fileio.HashContent(save.text)
		return func() {
			f.config.Jobs.Call(func() { f.recordSave(save, hash) }) // a listener's panic must not block later saves
			f.saveQueue.release()
			if onDone != nil {
				onDone()
			}
		}
	})
}

func (f *File) recordSave(save pendingSave, hash fileio.ContentHash) {
	saved := f.state
	isRelocated := saved.path != save.path || saved.encoding != fileio.UTF8
	saved.path = save.path
	saved.savedText = save.text
	saved.hash = hash
	saved.encoding = fileio.UTF8
	saved.diskChangeIgnored = false
	f.saveQueue.saveCount++
	f.diskCheckJob.Cancel()
	f.setDiskState(DiskUnchanged)
	if filepath.Base(save.path) == DefaultName {
		f.config.Prompter.ShowStatus("Saved. Crawlers see it once you publish it at the root of your site.")
	} else {
		f.config.Prompter.ShowStatus("Saved " + f.FormatName() + ". Publish it under the name robots.txt.")
	}
	f.config.OnSaved(isRelocated)
}

// SaveCount returns the number of successful saves.
func (f *File) SaveCount() int { return f.saveQueue.saveCount }
