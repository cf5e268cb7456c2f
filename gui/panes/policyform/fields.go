package policyform

import (
	"fyne.io/fyne/v2"

	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/gui/widgets"
)

// A field is an entry for one value of the text. It submits its change on Enter, or when it loses
// the focus.
type field struct {
	widgets.Entry
	storedValue string
	editing     bool
	commit      func(typed string)
}

func (f *Pane) newField(placeholder string, feedback *message, buildPolicy func(typed string) policy.Policy) *field {
	e := &field{}
	e.commit = func(typed string) {
		f.submit(request{buildPolicy: newConstantPolicyFunc(buildPolicy(typed)), feedback: feedback})
	}
	f.fields = append(f.fields, e)
	e.PlaceHolder = placeholder
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.OnChanged = func(text string) {
		e.editing = text != e.storedValue
		if text == e.storedValue || text == "" {
			feedback.clearError()
		}
	}
	e.OnSubmitted = func(text string) {
		e.editing = text != e.storedValue // a rejected value is submitted and rejected again
		e.submit()
	}
	e.OnEscape = e.revert
	e.ExtendBaseWidget(e)
	return e
}

func (f *field) FocusGained() {
	f.Entry.FocusGained()
	widgets.ScrollIntoView(f)
}

func (f *field) TypedKey(event *fyne.KeyEvent) {
	if !widgets.PassToWindow(f, event.Name) {
		f.Entry.TypedKey(event)
	}
}

func (f *field) FocusLost() {
	f.Entry.FocusLost()
	f.submit()
}

func (f *field) submit() {
	if f.editing {
		f.editing = false
		f.commit(f.Text)
	}
}

func (f *field) revert() {
	if f.Text != f.storedValue {
		f.SetText(f.storedValue)
	}
}

// show displays the text's value. Uncommitted input is kept unless that value has changed.
func (f *field) show(value string) {
	value = sanitize.FormatExcerpt(value, 2000)
	if value != f.storedValue {
		f.storedValue = value
		f.SetText(value)
		f.editing = false
	}
}

// An input is an entry for adding values, one after another.
type input struct {
	*widgets.Entry
	form      *Pane
	feedback  *message
	onChanged func() // may be nil
	// caution is shown, and onAdded called, once a value is in the text. Both are optional.
	caution      string
	onAdded      func(typed string)
	isSubmitting bool
}

func (f *Pane) newInput(placeholder string) *input {
	in := &input{Entry: widgets.NewEntry(placeholder), form: f, feedback: newMessage()}
	in.OnChanged = func(text string) {
		if text == "" && !in.isSubmitting {
			in.feedback.clearError()
		}
		if in.onChanged != nil {
			in.onChanged()
		}
	}
	f.inputs = append(f.inputs, in)
	return in
}

// submit requests a change with the typed value. It clears the field immediately, since the next
// value may be typed before the change is applied.
func (in *input) submit(buildPolicy func(state policy.State, typed string) policy.Policy) {
	typed := in.Text
	in.isSubmitting = true
	in.SetText("")
	in.isSubmitting = false
	in.form.submit(request{
		buildPolicy: func(state policy.State) policy.Policy { return buildPolicy(state, typed) },
		feedback:    in.feedback,
		caution:     in.caution,
		onApplied: func() {
			if in.onAdded != nil {
				in.onAdded(typed)
			}
		},
		onDeclined: func() { in.restoreValue(typed) },
	})
}

// restoreValue puts back a value that was not added, for correction. It is selected, so that typing
// replaces it.
func (in *input) restoreValue(typed string) {
	if in.Text == "" {
		in.SetText(typed)
		in.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}
