// Package prompt describes dialogs and status messages without depending on the GUI toolkit.
package prompt

import (
	"strings"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// A Prompter shows a session's dialogs and status messages.
type Prompter interface {
	// ShowStatus shows a transient status message. An empty message clears it.
	ShowStatus(message string)
	// Ask shows a dialog and calls the Action of the selected choice.
	Ask(title, message string, choices ...Choice)
	// ShowError shows err in a dialog whose title names the failed operation.
	ShowError(title string, err error)
	// PickSavePath shows a save dialog, and calls onDone unless the user cancels.
	PickSavePath(title, name string, onDone func(path string))
}

// A Choice is one button of a dialog. Selecting it closes the dialog.
type Choice struct {
	Label     string
	Action    func() // may be nil
	Primary   bool   // has the initial focus, so Enter selects it
	Cancel    bool   // Escape selects it
	StaysOpen bool   // Action closes the dialog itself, on success
}

// FormatError formats err as a sanitized sentence for display.
func FormatError(err error) string {
	return textformat.Capitalize(strings.TrimSuffix(sanitize.FormatExcerpt(err.Error(), 600), ".")) + "."
}
