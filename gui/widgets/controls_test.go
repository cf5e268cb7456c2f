package widgets

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
)

func TestAButtonInsideSomethingHiddenTakesNoKeys(t *testing.T) {
	test.NewTempApp(t)
	presses := 0
	button := NewButton("Remove", nil, func() { presses++ })
	bar := container.NewHBox(button)
	test.NewTempWindow(t, WithPadding(4, bar)).Canvas().Focus(button)
	enter := &fyne.KeyEvent{Name: fyne.KeyReturn}
	button.TypedKey(enter)
	bar.Hide()
	button.TypedKey(enter)
	if presses != 1 {
		t.Errorf("it was pressed %d times", presses)
	}
}

func TestAShrinkingScrollLeavesNoGap(t *testing.T) {
	test.NewTempApp(t)
	tall := WithMinSize(0, 500, &fyne.Container{})
	scroll := NewShrinkingScroll(container.NewVBox(WithMinSize(0, 300, &fyne.Container{}), tall))
	test.NewTempWindow(t, scroll).Resize(fyne.NewSize(200, 200))
	scroll.ScrollToBottom()
	tall.Hide()
	scroll.Content.Resize(fyne.NewSize(scroll.Size().Width, 300)) // as the real driver does before a frame
	if bottom := scroll.Content.Position().Y + 300; bottom != scroll.Size().Height {
		t.Errorf("the content ends at %v of %v", bottom, scroll.Size().Height)
	}
}
