package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// A Notice is a tinted bar with a message and buttons. It takes no space while hidden.
type Notice struct {
	View    *fyne.Container
	message *Cell
}

// NewNotice returns a hidden notice.
func NewNotice(icon fyne.Resource, tint fyne.ThemeColorName, buttons ...fyne.CanvasObject) *Notice {
	message := NewCell(CellContent{Icon: icon, Style: fyne.TextStyle{Bold: true}})
	row := container.NewBorder(nil, nil, nil, container.NewHBox(buttons...), message)
	view := WithBackground(tint, WithPadding(4, row))
	view.Hide()
	return &Notice{View: view, message: message}
}

// ShowIf shows the notice with a message, or hides it.
func (n *Notice) ShowIf(shown bool, message string) {
	if shown {
		content := n.message.Content
		content.Text = message
		n.message.Set(content)
	}
	SetVisible(n.View, shown)
}
