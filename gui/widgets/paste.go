package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
)

// TypedShortcut normalizes line endings on paste. Fyne's Entry would keep the CR of a copied line
// or spreadsheet cell as a character.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok {
		shortcut = &fyne.ShortcutPaste{Clipboard: clipboardWithoutCR{Clipboard: paste.Clipboard}}
	}
	e.Entry.TypedShortcut(shortcut)
}

type clipboardWithoutCR struct{ fyne.Clipboard }

func (c clipboardWithoutCR) Content() string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(c.Clipboard.Content())
}
