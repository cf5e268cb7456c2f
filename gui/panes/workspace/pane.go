// Package workspace is the Sites view: one table of sites, a default policy, and an alert when a
// live file changes.
package workspace

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/accesslog"
	"robotsmith/core/livesite"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/job"
	"robotsmith/gui/preferences"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// Dependencies is what the pane needs from its window.
type Dependencies struct {
	Dialogs     *dialogs.Stack
	Files       *dialogs.Files
	Preferences preferences.Store
	Fetch       livesite.FetchFunc
	FocusEditor func()
	ShowChanges func()
}

// A Pane shows a workspace. Unlike the other panes, it keeps its state when the open site changes.
type Pane struct {
	Tab *components.Tab

	session         *session.Session
	dependencies    Dependencies
	workspace       *workspace.Workspace // nil until one is chosen
	table           workspace.Table
	isUndoDismissed bool
	history         []accesslog.Version // of the open site

	loading, previewing, watching, readingHistory *job.Job
	stopCheck                                     context.CancelFunc // nil unless a check is running
	queued                                        []workspace.Site   // added during a check

	list                        *list
	details                     *details
	bar                         *components.TaskBar
	workspaceButton             *widgets.Button
	siteControls                []*widgets.Button
	hourly                      *widgets.CheckBox
	undoNotice, loadErrorNotice *widgets.Notice
	welcome, noSites, content   fyne.CanvasObject
	sitesView                   fyne.CanvasObject
}

// New returns the view. It reads no workspace until it is shown, unless the hourly check is on.
func New(s *session.Session, dependencies Dependencies) *Pane {
	p := &Pane{
		session: s, dependencies: dependencies,
		loading: s.Jobs.NewJob(), previewing: s.Jobs.NewJob(), watching: s.Jobs.NewJob(), readingHistory: s.Jobs.NewJob(),
	}
	p.bar = components.NewTaskBar(s.Jobs, dependencies.Dialogs, p.cancel, p.reload)
	p.details = newDetails(p)
	p.list = newList(p.details.show, p.openInEditor)
	p.Tab = components.NewTab("Sites", p.buildLayout())
	p.Tab.OnShown(p.refreshWorkspace)
	s.OnFileUsed(func(string) {
		p.readOpenSite()
		if p.Tab.Visible() {
			p.reload()
		}
	})
	s.On(session.SiteChanged, p.clearHistory)
	if dependencies.Preferences.IsHourlyCheckEnabled() {
		p.scheduleCheck()
	}
	return p
}

func (p *Pane) buildLayout() fyne.CanvasObject {
	p.workspaceButton = widgets.NewButton("", fynetheme.FolderOpenIcon(), p.showWorkspaceMenu)
	p.workspaceButton.Importance = widget.LowImportance
	apply := widgets.NewButton("Apply to Many…", nil, p.applyToMany)
	check := widgets.NewButton("Check All", fynetheme.ViewRefreshIcon(), p.checkAll)
	report := widgets.NewButton("Report…", fynetheme.DocumentIcon(), p.promptForReport)
	p.siteControls = []*widgets.Button{apply, check, report}
	p.hourly = widgets.NewCheckBox("Every hour while open", p.setHourly)
	toolbar := container.NewHBox(p.workspaceButton,
		widgets.NewButton("Add Sites…", fynetheme.ContentAddIcon(), p.promptForSites),
		widgets.NewButton("House Policy…", nil, p.promptForPolicy),
		apply, layout.NewSpacer(), check, p.hourly, report)

	p.undoNotice = widgets.NewNotice(fynetheme.ConfirmIcon(), theme.AllowedTint,
		widgets.NewButton("Undo", fynetheme.ContentUndoIcon(), p.undo),
		widgets.NewButton("Dismiss", nil, p.dismissUndoNotice))
	p.loadErrorNotice = widgets.NewNotice(fynetheme.WarningIcon(), theme.WarningTint, widgets.NewButton("Details…", nil, p.showLoadErrors))

	p.noSites = newEmptyState("This folder has no sites yet",
		"Paste their addresses, or a column from a spreadsheet. Robotsmith fetches each site's robots.txt as its first draft.",
		"Add Your First Sites…", p.promptForSites)
	p.sitesView = widgets.NewBorder(nil, p.details.view, nil, nil, p.list.view)
	p.noSites.Hide()
	top := container.New(layout.NewCustomPaddedVBoxLayout(0), widgets.WithPadding(4, toolbar), p.undoNotice.View, p.loadErrorNotice.View)
	p.content = widgets.NewBorder(top, p.bar.View, nil, nil, container.NewStack(p.sitesView, p.noSites))
	p.content.Hide()
	p.welcome = newEmptyState("Look after many sites at once",
		"Give them one policy, see in one table which are live or broken, and hear when a site changes what crawlers may do.\n\n"+
			"They are kept as plain files in a folder of your choice. Pick an empty one to start, or one that you used before.",
		"Choose a Folder…", p.chooseWorkspace)
	return container.NewStack(p.content, p.welcome)
}

// newEmptyState returns the content of an empty view.
func newEmptyState(title, text, label string, action func()) fyne.CanvasObject {
	button := widgets.NewButton(label, nil, action)
	button.Importance = widget.HighImportance
	return container.NewCenter(widgets.NewCard(16, container.NewVBox(widgets.NewTitle(title), widgets.NewParagraph(text, 460), widgets.WithPadding(6, container.NewHBox(button)))))
}

func (p *Pane) showWorkspaceMenu() {
	widgets.ShowMenuBelow(p.workspaceButton,
		fyne.NewMenuItem("Choose Another Folder…", p.chooseWorkspace),
		fyne.NewMenuItem("Read the Folder Again", p.reload))
}

func (p *Pane) chooseWorkspace() {
	p.dependencies.Files.PickDirectory("Choose a folder for your sites", func(dir string) {
		p.withWorkspace(dir, func(err error) { p.dependencies.Dialogs.ShowError("The folder was not opened", err) }, p.reload)
	})
}

// refreshWorkspace reloads the workspace, since other processes may have changed it.
func (p *Pane) refreshWorkspace() {
	if p.workspace != nil {
		p.reload()
		return
	}
	if dir := p.dependencies.Preferences.WorkspaceDirectory(); dir != "" {
		p.withWorkspace(dir, p.showErrorStatus, p.reload)
	}
}

func (p *Pane) showErrorStatus(err error) { p.session.ShowStatus(prompt.FormatError(err)) }

// withWorkspace opens the workspace at dir, and calls failed or then.
func (p *Pane) withWorkspace(dir string, failed func(error), then func()) {
	p.session.Jobs.NewJob().Start(func(context.Context) func() {
		store, err := workspace.Open(dir)
		return func() {
			if err != nil {
				failed(err)
				return
			}
			if p.workspace == nil || p.workspace.Dir() != store.Dir() {
				p.setWorkspace(store)
			}
			then()
		}
	})
}

func (p *Pane) setWorkspace(store *workspace.Workspace) {
	p.cancel()
	p.workspace = store
	p.dependencies.Preferences.SetWorkspaceDirectory(store.Dir())
	p.workspaceButton.SetText(sanitize.FormatExcerpt(filepath.Base(store.Dir()), 16))
	p.isUndoDismissed = false
	p.list.showAll()
	p.show(workspace.Table{})
	p.bar.ShowSummary(widgets.NewMutedCell("Reading the folder…"))
	widgets.SetVisible(p.noSites, false)
	widgets.SetVisible(p.welcome, false)
	widgets.SetVisible(p.content, true)
}

// reload reads the workspace again. The old table stays visible meanwhile.
func (p *Pane) reload() {
	store := p.workspace
	if store == nil {
		return
	}
	p.loading.Start(func(ctx context.Context) func() {
		table, err := store.Load(ctx, p.bar.NewProgressReporter(ctx, "Reading the sites…"))
		return func() {
			p.show(table)
			if err != nil {
				widgets.SetVisible(p.noSites, false)
				p.bar.ShowStale(prompt.FormatError(err))
			}
		}
	})
}

func (p *Pane) show(table workspace.Table) {
	p.table = table
	hasSites := len(table.Rows) > 0
	p.list.setTable(table)
	widgets.SetVisible(p.sitesView, hasSites)
	widgets.SetVisible(p.noSites, !hasSites)
	for _, button := range p.siteControls {
		widgets.SetEnabled(button, hasSites)
	}
	p.Tab.Focus = nil
	if hasSites {
		p.Tab.Focus = p.list.grid
	}
	p.hourly.Checked = p.dependencies.Preferences.IsHourlyCheckEnabled()
	p.hourly.Refresh()

	var names []string
	for _, loadErrors := range table.LoadErrors {
		names = append(names, loadErrors.Name)
	}
	p.loadErrorNotice.ShowIf(len(names) > 0, textformat.FormatList(names, 2)+" could not be loaded.")
	p.showUndoNotice()
	badge := ""
	if alerts := table.CountRows(func(r workspace.Row) bool { return r.Severity() == workspace.SeverityError }); alerts > 0 {
		badge = textformat.FormatNumber(alerts)
	}
	p.Tab.SetBadge(badge)
	if p.stopCheck == nil {
		p.bar.ShowSummary(widgets.NewMutedCell(table.FormatSummary()))
	}
}

func (p *Pane) showLoadErrors() {
	var blocks []richtext.Block
	for _, loadErrors := range p.table.LoadErrors {
		blocks = append(blocks, newWarningBlock(loadErrors.Name, loadErrors.Message))
	}
	p.dependencies.Dialogs.ShowPage("What could not be loaded", blocks, dialogs.CloseChoice)
}

func (p *Pane) cancel() {
	p.queued = nil
	if p.stopCheck != nil {
		p.stopCheck()
	}
	p.previewing.Cancel()
	p.bar.ShowSummary(widgets.NewMutedCell(p.table.FormatSummary()))
	if p.loading.Running() {
		p.loading.Cancel()
		p.bar.ShowStale("Reading was cancelled, so the table may be out of date.")
	}
}

// store runs write, which is not cancellable. On success it calls then, which may be nil, and
// reloads the workspace.
func (p *Pane) store(write func(context.Context, *workspace.Workspace) error, failed func(error), then func()) {
	store := p.workspace
	p.session.Jobs.NewJob().Start(func(ctx context.Context) func() {
		err := write(ctx, store)
		return func() {
			if err != nil {
				failed(err)
				return
			}
			p.reload()
			if then != nil {
				then()
			}
		}
	})
}

func (p *Pane) showNotSaved(err error) { p.dependencies.Dialogs.ShowError("That was not saved", err) }

// openInEditor makes a site's draft the window's document, and shows the editor.
func (p *Pane) openInEditor(row *workspace.Row) {
	if !row.HasDraft {
		p.session.ShowStatus(row.Label() + " has no draft to open. Check it, or restore one from its history.")
		return
	}
	p.open(row.Site, p.dependencies.FocusEditor)
}

// open calls then once the site's draft is the document. The session prompts about unsaved text of
// another file; unsaved text of this draft is kept.
func (p *Pane) open(site workspace.Site, then func()) {
	opened := func() {
		p.session.SetOrigin(site.Target())
		p.readOpenSite() // a different origin resets the session's site state
		then()
	}
	if p.session.File.HasPath(site.DraftPath()) {
		opened()
		return
	}
	p.session.OpenPathThen(site.DraftPath(), opened)
}
