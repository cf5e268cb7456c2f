package widgets

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// NewBorder is container.NewBorder, but Tab goes through it in reading order;
// Fyne's own starts in the centre. Any part may be nil.
func NewBorder(top, bottom, left, right, centre fyne.CanvasObject) *fyne.Container {
	parts := []fyne.CanvasObject{top, left, centre, right, bottom}
	parts = slices.DeleteFunc(parts, func(o fyne.CanvasObject) bool { return o == nil })
	return container.New(layout.NewBorderLayout(top, bottom, left, right), parts...)
}

// SetVisible shows or hides object, and lays out its ancestors again. Show and Hide alone do not:
// an object that was never painted cannot find its window, and Fyne can miss that its siblings must
// move.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible == object.Visible() {
		return
	}
	if visible {
		object.Show()
	} else {
		object.Hide()
	}
	for _, win := range fyne.CurrentApp().Driver().AllWindows() {
		layOutAncestors(win.Content(), object)
		win.Canvas().Refresh(object)
	}
}

// layOutAncestors searches object for changed, and lays out every container on the path to it.
func layOutAncestors(object, changed fyne.CanvasObject) (found bool) {
	if object == changed {
		return true
	}
	holds := func(child fyne.CanvasObject) bool { return layOutAncestors(child, changed) }
	switch o := object.(type) {
	case *fyne.Container:
		found = slices.ContainsFunc(o.Objects, holds)
		if found && o.Layout != nil {
			o.Layout.Layout(o.Objects, o.Size())
		}
	case *refreshBoundary:
		found = holds(o.content)
	case *container.Split:
		found = holds(o.Leading) || holds(o.Trailing)
	case *container.Scroll:
		found = holds(o.Content)
		if found {
			o.Content.Resize(o.Content.MinSize().Max(o.Size()))
		}
	}
	return found
}

// layOutRecursively lays out object and its descendants, since Fyne can miss that a row has shrunk.
// Refresh would also redraw every text and icon.
func layOutRecursively(object fyne.CanvasObject) {
	if b, ok := object.(*refreshBoundary); ok {
		object = b.content
	}
	c, ok := object.(*fyne.Container)
	if !ok || c.Hidden {
		return
	}
	if c.Layout != nil {
		c.Layout.Layout(c.Objects, c.Size())
	}
	for _, child := range c.Objects {
		layOutRecursively(child)
	}
}

// NewRows returns a vertical box with little padding.
func NewRows(objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(2), objects...)
}

// NewTitle returns the title of a dialog or a card.
func NewTitle(text string) *widget.Label {
	return &widget.Label{Text: text, TextStyle: fyne.TextStyle{Bold: true}, SizeName: fynetheme.SizeNameSubHeadingText}
}

// NewHeadline returns the large, bold text that leads a view. The color may be "".
func NewHeadline(text string, color fyne.ThemeColorName) *widget.TextSegment {
	style := widget.RichTextStyle{ColorName: color, SizeName: fynetheme.SizeNameHeadingText, TextStyle: fyne.TextStyle{Bold: true}, Inline: true}
	return &widget.TextSegment{Text: text, Style: style}
}

// NewWrappedLabel returns a label that breaks its lines to fit.
func NewWrappedLabel(text string) *widget.Label {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	return label
}

// NewParagraph returns wrapped text whose height is known before it is shown, as a dialog requires.
func NewParagraph(text string, width float32) fyne.CanvasObject {
	label := NewWrappedLabel(text)
	label.Resize(fyne.NewSize(width, label.MinSize().Height))
	return WithMinSize(width, 0, label)
}

// WithMinSize gives object a minimum size.
func WithMinSize(width, height float32, object fyne.CanvasObject) *fyne.Container {
	spacer := canvas.NewRectangle(color.Transparent)
	spacer.SetMinSize(fyne.NewSize(width, height))
	return container.NewStack(spacer, object)
}

// WithPadding adds margin on every side of object.
func WithPadding(margin float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(margin, margin, margin, margin), object)
}

// WithBackground puts an object on a background that follows the theme.
func WithBackground(fill fyne.ThemeColorName, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewBackground(fill, 0), object)
}

// TrimVerticalPadding removes most of a label's top and bottom padding.
func TrimVerticalPadding(text fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(-5, -3, 0, 0), text)
}
