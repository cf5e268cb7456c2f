package editor

import "fyne.io/fyne/v2"

// Internals exported for the external tests.

func (p *Pane) FindBar() fyne.CanvasObject { return p.find.view }
