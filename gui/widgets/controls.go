package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Button is also activated by Enter; Fyne's button handles only Space.
type Button struct {
	widget.Button
	OnKey   func(fyne.KeyName) // for the other keys; may be nil
	OnFocus func(focused bool) // may be nil
}

// NewButton returns a button; the label or the icon may be empty.
func NewButton(label string, icon fyne.Resource, tapped func()) *Button {
	b := &Button{Text: label, Icon: icon, OnTapped: tapped}
	b.ExtendBaseWidget(b)
	return b
}

func (b *Button) FocusGained() {
	if b.OnFocus != nil {
		b.OnFocus(true)
	}
	b.Button.FocusGained()
	ScrollIntoView(b)
}

func (b *Button) FocusLost() {
	if b.OnFocus != nil {
		b.OnFocus(false)
	}
	b.Button.FocusLost()
}

func (b *Button) TypedKey(event *fyne.KeyEvent) {
	if PassToWindow(b, event.Name) {
		return
	}
	switch {
	case b.hasHiddenFocus():
	case event.Name == fyne.KeySpace || isEnter(event.Name):
		b.Tapped(nil)
	case b.OnKey != nil:
		b.OnKey(event.Name)
	}
}

// hasHiddenFocus reports whether the button was hidden while it had the focus.
func (b *Button) hasHiddenFocus() bool {
	c := fyne.CurrentApp().Driver().CanvasForObject(b)
	return c != nil && c.Focused() == b && HasHiddenFocus(c)
}

// HasHiddenFocus reports whether the focused control or an ancestor is hidden. Fyne keeps sending
// it key events.
func HasHiddenFocus(c fyne.Canvas) bool {
	focused, ok := c.Focused().(fyne.CanvasObject)
	driver := fyne.CurrentApp().Driver()
	if !ok || driver.CanvasForObject(focused) != c {
		return false
	}
	// The driver reports the canvas origin as the position of an object that is not visible.
	offset, _ := c.InteractiveArea()
	return driver.AbsolutePositionForObject(focused).Add(offset).IsZero()
}

// An Entry is a one-line text field that reports Escape and the down arrow. In a
// dialog, Escape goes to the dialog, and so does Enter unless OnSubmitted is set.
type Entry struct {
	widget.Entry
	OnEscape, OnDown func()             // may be nil
	OnKey            func(fyne.KeyName) // called for the other keys; may be nil
	// OnPaste, if set, may handle a paste instead of the field.
	OnPaste func(text string) (handled bool)
}

// NewEntry returns an empty field.
func NewEntry(placeholder string) *Entry {
	e := &Entry{}
	e.PlaceHolder = placeholder
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

// HandlePaste calls OnPaste, and reports whether that handled the paste.
func (e *Entry) HandlePaste(paste *fyne.ShortcutPaste) bool {
	return e.OnPaste != nil && e.OnPaste(paste.Clipboard.Content())
}

// SetText also clears the selection. Fyne's Entry keeps it, so the next keys would replace part of
// the new text.
func (e *Entry) SetText(text string) {
	if text == "" && e.Text == "" {
		return // each new document empties a dozen fields, and Fyne would draw them all again
	}
	if e.SelectedText() != "" {
		e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	}
	e.Entry.SetText(text)
}

func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	ScrollIntoView(e)
}

func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	if PassToWindow(e, event.Name) {
		return
	}
	switch {
	case event.Name == fyne.KeyEscape && e.OnEscape != nil:
		e.OnEscape()
	case e.OnSubmitted == nil && !e.MultiLine && PassEnterToDialog(e, event.Name):
	case event.Name == fyne.KeyDown && e.OnDown != nil:
		e.OnDown()
	default:
		e.Entry.TypedKey(event)
		if e.OnKey != nil {
			e.OnKey(event.Name)
		}
	}
}

// A DropDown is a Select that scrolls into view on focus, and has an Entry's outline.
type DropDown struct{ widget.Select }

// NewDropDown returns a list with nothing selected.
func NewDropDown(options []string, changed func(string)) *DropDown {
	d := &DropDown{Options: options, OnChanged: changed}
	d.ExtendBaseWidget(d)
	return d
}

func (d *DropDown) FocusGained() {
	d.Select.FocusGained()
	ScrollIntoView(d)
}

func (d *DropDown) CreateRenderer() fyne.WidgetRenderer {
	outline := &canvas.Rectangle{
		StrokeWidth:  1,
		StrokeColor:  fynetheme.Color(fynetheme.ColorNameInputBorder),
		CornerRadius: fynetheme.InputRadiusSize(),
	}
	return outlinedRenderer{WidgetRenderer: d.Select.CreateRenderer(), outline: outline}
}

type outlinedRenderer struct {
	fyne.WidgetRenderer
	outline *canvas.Rectangle
}

func (r outlinedRenderer) Objects() []fyne.CanvasObject {
	return append(slices.Clip(r.WidgetRenderer.Objects()), r.outline)
}

func (r outlinedRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.outline.Resize(size)
}

func (r outlinedRenderer) Refresh() {
	if stroke := fynetheme.Color(fynetheme.ColorNameInputBorder); stroke != r.outline.StrokeColor {
		r.outline.StrokeColor = stroke
		r.resetArrowIcon()
	}
	r.WidgetRenderer.Refresh()
}

// resetArrowIcon makes the next Refresh redraw the arrow. An Icon that was hidden during a theme
// change would otherwise keep its old color.
func (r outlinedRenderer) resetArrowIcon() {
	for _, object := range r.WidgetRenderer.Objects() {
		if arrow, ok := object.(*widget.Icon); ok {
			arrow.SetResource(nil)
		}
	}
}

// A CheckBox is a Check that scrolls into view on focus.
type CheckBox struct{ widget.Check }

// NewCheckBox returns an unchecked box.
func NewCheckBox(label string, changed func(bool)) *CheckBox {
	c := &CheckBox{Text: label, OnChanged: changed}
	c.ExtendBaseWidget(c)
	return c
}

func (c *CheckBox) FocusGained() {
	c.Check.FocusGained()
	ScrollIntoView(c)
}

// ShowChoice displays value in list without firing OnChanged. If value is not an option, it
// displays placeholder.
func ShowChoice(list *DropDown, value, placeholder string) {
	if !slices.Contains(list.Options, value) {
		value = ""
	} else {
		placeholder = " " // a placeholder would widen the list though it is not shown
	}
	if list.Selected != value || list.PlaceHolder != placeholder {
		list.Selected = value
		list.PlaceHolder = placeholder
		list.Refresh()
	}
}

// SetEnabled enables or disables a control.
func SetEnabled(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}

// Focus gives the focus to a visible control.
func Focus(control interface {
	fyne.CanvasObject
	fyne.Focusable
}) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(control); c != nil {
		c.Focus(control)
	}
}

// SelectImportance returns high importance for the primary button, which Enter activates.
func SelectImportance(isPrimary bool) widget.Importance {
	if isPrimary {
		return widget.HighImportance
	}
	return widget.MediumImportance
}
