package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

const formWidth = 540

// An originListField takes origins, one per line. A long paste is stored outside the field, since
// Fyne's field slows down with each line.
type originListField struct {
	widgets.Entry
	pastedText string
}

func newOriginListField() *originListField {
	box := &originListField{}
	box.MultiLine = true
	box.PlaceHolder = "example.com\nshop.example.com"
	box.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	box.ExtendBaseWidget(box)
	box.SetMinRowsVisible(7)
	return box
}

func (b *originListField) TypedKey(event *fyne.KeyEvent) {
	if !widgets.PassToWindow(b, event.Name) {
		b.Entry.TypedKey(event)
	}
}

func (b *originListField) AcceptsTab() bool { return false }

func (b *originListField) TypedShortcut(shortcut fyne.Shortcut) {
	const longestShown = 5000
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok && len(paste.Clipboard.Content()) > longestShown {
		b.pastedText += paste.Clipboard.Content() + "\n"
		b.SetPlaceHolder("The pasted list is too long to show here. It is counted below.")
		b.OnChanged(b.Text)
		return
	}
	b.Entry.TypedShortcut(shortcut)
}

func (p *Pane) promptForSites() {
	box := newOriginListField()
	client := widgets.NewEntry("Optional: whose sites these are")
	count := widgets.NewCell(widgets.CellContent{})
	box.OnChanged = func(text string) { count.Set(buildCountCell(workspace.ParseSiteList(box.pastedText + text))) }
	var dialog *dialogs.Dialog
	add := func() {
		found, skipped := workspace.ParseSiteList(box.pastedText + box.Text)
		if len(found) == 0 {
			count.Set(buildCountCell(found, skipped))
			return
		}
		dialog.Close()
		p.addSites(found, client.Text)
	}
	fromDisk := func(label string, pick func(string, func(string)), then func(path, client string)) *widgets.Button {
		return widgets.NewButton(label, nil, func() {
			pick("Add from files", func(path string) {
				dialog.Close()
				then(path, client.Text)
			})
		})
	}
	dialog = p.dependencies.Dialogs.Show("Add sites", container.NewVBox(
		widgets.NewParagraph("Paste addresses, or a spreadsheet's column. A second column names each one's client. "+
			"Each site is asked once for its robots.txt.", formWidth),
		box, count,
		container.New(layout.NewFormLayout(), widget.NewLabel("Client"), client, widget.NewLabel("Or from files"), container.NewHBox(
			fromDisk("One robots.txt…", p.dependencies.Files.PickFile, p.promptForFileOrigin),
			fromDisk("A Folder of Them…", p.dependencies.Files.PickDirectory, p.confirmFiles)))),
		dialogs.CancelChoice, dialogs.Choice{Label: "Add and Fetch", Primary: true, StaysOpen: true, Action: add})
	dialog.Focus(box)
}

func buildCountCell(found []workspace.AddRequest, skipped []string) widgets.CellContent {
	text := textformat.FormatCount(len(found), "site") + "."
	if len(found) == 0 {
		text = "No address yet."
	}
	if len(skipped) > 0 {
		return widgets.NewWarningCell(text + " Left out as not an address: " + textformat.FormatList(skipped, 2))
	}
	return widgets.NewMutedCell(text)
}

func (p *Pane) promptForFileOrigin(path, client string) {
	p.session.Jobs.NewJob().Start(func(context.Context) func() {
		addition := workspace.NewFileAddRequest(path)
		return func() {
			address := widgets.NewEntry("Such as example.com")
			address.SetText(addition.Origin)
			problem := widgets.NewCell(widgets.CellContent{})
			var dialog *dialogs.Dialog
			add := func() {
				if _, err := workspace.ParseOrigin(address.Text); err != nil {
					problem.Set(widgets.NewWarningCell(prompt.FormatError(err)))
					return
				}
				dialog.Close()
				p.addSites([]workspace.AddRequest{{Origin: address.Text, DraftPath: path}}, client)
			}
			about := widgets.NewParagraph("A copy of the file becomes the site's draft. Nothing is fetched until you check.", formWidth)
			dialog = p.dependencies.Dialogs.Show("Which site is this file for?", container.NewVBox(about, address, problem),
				dialogs.CancelChoice, dialogs.Choice{Label: "Add", Primary: true, StaysOpen: true, Action: add})
			dialog.Focus(address)
		}
	})
}

func (p *Pane) confirmFiles(root, client string) {
	p.previewing.Start(func(ctx context.Context) func() {
		found, err := workspace.FindFiles(ctx, root)
		if err != nil {
			return func() { p.dependencies.Dialogs.ShowError("The folder was not read", err) }
		}
		blocks := []richtext.Block{richtext.NewParagraph(richtext.Muted("A copy of each file becomes that site's draft. Nothing is fetched until you check."))}
		for _, addition := range found {
			name := strings.TrimPrefix(addition.DraftPath, filepath.Clean(root)+string(filepath.Separator))
			if addition.Origin == "" {
				blocks = append(blocks, newWarningBlock(name, "left out, since nothing says which site it is for. Add it as one file."))
			} else {
				blocks = append(blocks, richtext.NewParagraph(richtext.Bold(addition.Origin), richtext.Muted("  from "+sanitize.Escape(name))))
			}
		}
		named := slices.DeleteFunc(found, func(a workspace.AddRequest) bool { return a.Origin == "" })
		return func() {
			if len(named) == 0 {
				blocks[0] = richtext.NewParagraph(richtext.Plain("No robots.txt there says which site it is for, by its name, its folder or a Sitemap line."))
				p.dependencies.Dialogs.ShowPage("Nothing to add", blocks, dialogs.CloseChoice)
				return
			}
			p.dependencies.Dialogs.ShowPage("Add "+textformat.FormatCount(len(named), "site")+"?", blocks,
				dialogs.CancelChoice, dialogs.Choice{Label: "Add", Primary: true, Action: func() { p.addSites(named, client) }})
		}
	})
}

// addSites stores the sites, and fetches those that were added without a file.
func (p *Pane) addSites(additions []workspace.AddRequest, client string) {
	for i := range additions {
		additions[i].Client = cmp.Or(strings.TrimSpace(client), additions[i].Client)
	}
	var results []workspace.AddResult
	store := p.workspace
	p.session.ShowStatus("Adding " + textformat.FormatCount(len(additions), "site") + "…")
	p.store(func(ctx context.Context, store *workspace.Workspace) (err error) {
		results, err = store.Add(ctx, additions)
		return err
	}, p.showNotSaved, func() {
		p.list.showAll()
		p.showAddResults(results)
		if additions[0].DraftPath == "" && store == p.workspace {
			p.checkSites(workspace.ListAddedSites(results), nil)
		}
	})
}

func (p *Pane) showAddResults(results []workspace.AddResult) {
	p.session.ShowStatus("Added " + textformat.FormatCount(len(workspace.ListAddedSites(results)), "site") + ".")
	var left []richtext.Block
	for _, added := range results {
		switch {
		case added.Err != nil:
			left = append(left, newWarningBlock(added.Origin, prompt.FormatError(added.Err)))
		case added.AlreadyExists:
			left = append(left, richtext.NewParagraph(richtext.Bold(added.Site.Label()), richtext.Plain(" was here already, and is left as it was.")))
		}
	}
	if len(left) > 0 {
		p.dependencies.Dialogs.ShowPage(textformat.FormatCount(len(left), "site")+" not added", left, dialogs.CloseChoice)
	}
}
