package gui

import (
	"robotsmith/core/policy"
	"robotsmith/gui/components"
	"robotsmith/gui/panes/accesslog"
	"robotsmith/gui/panes/diff"
	"robotsmith/gui/panes/editor"
	"robotsmith/gui/panes/explain"
	"robotsmith/gui/panes/findings"
	"robotsmith/gui/panes/help"
	"robotsmith/gui/panes/livesite"
	"robotsmith/gui/panes/overview"
	"robotsmith/gui/panes/policyform"
	"robotsmith/gui/panes/publish"
	"robotsmith/gui/panes/serverconfig"
	"robotsmith/gui/panes/sitebar"
	"robotsmith/gui/panes/urllist"
	"robotsmith/gui/panes/urltester"
	"robotsmith/gui/panes/workspace"
)

// Panes are the parts of a window that show its session.
type Panes struct {
	SiteName     *sitebar.SiteName
	Banner       *sitebar.Banner
	Form         *policyform.Pane
	Editor       *editor.Pane
	Findings     *findings.Pane
	Explain      *explain.Pane
	Diff         *diff.Pane
	Tester       *urltester.Pane
	URLs         *urllist.Pane
	LiveFile     *livesite.Pane
	Page         *livesite.PagePane
	Overview     *overview.Pane
	Publish      *publish.Pane
	ServerConfig *serverconfig.Pane
	Logs         *accesslog.Pane
	Workspace    *workspace.Pane
	Help         *help.Pane
}

// buildPanes constructs each pane with the session and its callbacks to other panes.
func (w *Window) buildPanes() {
	s, p := w.Session, &w.Panes
	p.Help = help.New(help.Dependencies{Canvas: w.Fyne.Canvas(), Dialogs: w.Dialogs})
	p.Editor = editor.New(s, w.Editor, editor.Dependencies{
		Dialogs: w.Dialogs,
		Canvas:  w.Fyne.Canvas(),
		Show:    w.showEdit,
	})
	p.SiteName = sitebar.NewSiteName(s, sitebar.SiteNameDependencies{Dialogs: w.Dialogs})
	p.Banner = sitebar.NewBanner(s, sitebar.BannerDependencies{
		Dialogs:  w.Dialogs,
		PickFile: w.files.PickFile,
	})
	p.Form = policyform.New(s, policyform.Dependencies{
		Dialogs:    w.Dialogs,
		Show:       w.showEdit,
		Test:       func(token, url string) { p.Tester.TestURL(token, url) },
		ShowRecipe: func(recipe policy.Recipe) { policyform.ShowRecipe(s, w.Dialogs, recipe) },
	})
	p.Tester = urltester.New(s, urltester.Dependencies{
		Dialogs:      w.Dialogs,
		Names:        w.app.customCrawlers,
		SetHighlight: w.Editor.SetHighlight,
		FocusEditor:  w.focusEditor,
	})
	p.Findings = findings.New(s, findings.Dependencies{
		Dialogs:     w.Dialogs,
		SetMarks:    w.Editor.SetMarks,
		Test:        p.Tester.TestURL,
		ShowTerm:    p.Help.ShowTerm,
		FocusEditor: w.focusEditor,
	})
	p.Explain = explain.New(s, explain.Dependencies{
		ShowTerm:    p.Help.ShowTerm,
		ShowCrawler: p.Help.ShowCrawler,
		FocusEditor: w.focusEditor,
	})
	p.Diff = diff.New(s, diff.Dependencies{
		PickFile:    w.files.PickFile,
		Test:        p.Tester.TestURL,
		FocusEditor: w.focusEditor,
	})
	p.URLs = urllist.New(s, urllist.Dependencies{
		Dialogs: w.Dialogs,
		Files:   w.files,
		Names:   w.app.customCrawlers,
		Test:    p.Tester.TestURL,
	})
	p.LiveFile = livesite.New(s, livesite.Dependencies{
		Names:       w.app.customCrawlers,
		ShowChanges: p.Diff.Tab.Show,
	})
	p.Page = livesite.NewPage(s, livesite.PageDependencies{
		Dialogs: w.Dialogs,
		Test:    p.Tester.TestURL,
	})
	p.ServerConfig = serverconfig.New(s, serverconfig.Dependencies{
		Dialogs:  w.Dialogs,
		Files:    w.files,
		ShowLogs: func() { p.Logs.Tab.Activate() },
	})
	p.Publish = publish.New(s, publish.Dependencies{
		Canvas:      w.Fyne.Canvas(),
		Dialogs:     w.Dialogs,
		Files:       w.files,
		Undo:        w.Editor.Undo,
		ShowChanges: p.Diff.Tab.Show,
		Sections:    []*components.Tab{p.LiveFile.Tab, p.Page.Tab, p.ServerConfig.Tab},
	})
	p.Overview = overview.New(s, overview.Dependencies{
		CheckPage:   p.Page.Tab.Activate,
		Dialogs:     w.Dialogs,
		FocusEditor: w.focusEditor,
		ShowCrawler: p.Help.ShowCrawler,
	})
	p.Workspace = workspace.New(s, workspace.Dependencies{
		Dialogs:     w.Dialogs,
		Files:       w.files,
		Preferences: w.app.preferences,
		Fetch:       w.app.fetch,
		FocusEditor: w.focusEditor,
		ShowChanges: p.Diff.Tab.Show,
	})
	p.Logs = accesslog.New(s, accesslog.Dependencies{
		History:         p.Workspace.History,
		ShowServerRules: p.ServerConfig.Tab.Activate,
		Dialogs:         w.Dialogs,
		Files:           w.files,
		Test:            p.Tester.TestURL,
		Lists:           w.app.desktop.IPRanges,
	})
}
