package editor

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// clipboardContent is the last copied text. The system clipboard holds only UTF-8 and ends at a
// NUL, so the exact bytes are kept here for pasting.
type clipboardContent struct{ exact, shared string }

func (e *Editor) copyTo(clipboard fyne.Clipboard) {
	text := e.doc.SelectedText()
	if text == "" {
		return
	}
	e.copied = clipboardContent{exact: text, shared: strings.ReplaceAll(text, "\x00", "\uFFFD")}
	if !utf8.ValidString(text) { // validating is much faster than converting
		e.copied.shared = strings.ToValidUTF8(e.copied.shared, "\uFFFD")
	}
	clipboard.SetContent(e.copied.shared)
}

func (e *Editor) pasteFrom(clipboard fyne.Clipboard) {
	text := clipboard.Content()
	if text == e.copied.shared {
		text = e.copied.exact
	}
	start, end := e.doc.Selection()
	if text == "" || !e.checkSizeLimit(len(text)-(end-start)) {
		return
	}
	overAll := end-start == e.doc.Len()
	if e.OnPaste != nil && e.OnPaste(text, overAll) {
		return
	}
	e.Insert(text)
}

// checkSizeLimit reports whether the text may grow by growth bytes, and calls OnTooLarge if not.
func (e *Editor) checkSizeLimit(growth int) bool {
	if e.MaxSize == 0 || growth <= 0 || e.doc.Len()+growth <= e.MaxSize {
		return true
	}
	if e.OnTooLarge != nil {
		e.OnTooLarge()
	}
	return false
}
