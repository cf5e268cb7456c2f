package guitest

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

const (
	firstSiteList = "https://first.example/first-listed\n"
	firstSiteFile = "User-agent: *\nDisallow: /first-live/\n"
)

func (h *Harness) fetchLiveFile(site *Server) {
	h.Panes.LiveFile.Tab.Activate()
	h.FindEntry("A site or page").SetText(site.URL)
	h.Click("Fetch")
}

// loadFirstSiteData sets every kind of site data.
func (h *Harness) loadFirstSiteData() {
	h.DropFiles(CreateTempFile(h.T, "first-urls.txt", firstSiteList), CreateTempFile(h.T, "first.log", BlogRequest))
	h.Panes.Tester.TestURL("", "/first-typed")
	h.fetchLiveFile(NewServer(h.T, firstSiteFile))
	h.Click("Compare with Draft")
}

func (h *Harness) exportReport() string {
	path := filepath.Join(h.T.TempDir(), "review.html")
	h.PickerResults = []string{path}
	h.SelectMenuItem("File", "Export for Review…")
	h.Click("Export…")
	return ReadFile(h.T, path)
}

func TestSwitchingSitesClearsSiteData(t *testing.T) {
	const second = "User-agent: *\nDisallow: /second/\n"
	paste := func(h *Harness, text string) {
		h.FyneApp.Clipboard().SetContent(text)
		h.Editor.Focus()
		h.SelectMenuItem("Edit", "Select All")
		h.SelectMenuItem("Edit", "Paste")
	}
	for name, switchSite := range map[string]func(*Harness){
		"open": func(h *Harness) {
			h.PickerResults = []string{CreateTempFile(h.T, "robots.txt", second)}
			h.SelectMenuItem("File", "Open…")
		},
		"drop":  func(h *Harness) { h.DropFiles(CreateTempFile(h.T, "robots.txt", second)) },
		"new":   func(h *Harness) { h.SelectMenuItem("File", "New") },
		"paste": func(h *Harness) { paste(h, second) },
		"fetched": func(h *Harness) {
			h.fetchLiveFile(NewServer(h.T, second))
			h.Click("Open in Editor")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := Launch(t, "")
			h.loadFirstSiteData()
			if actual := h.exportReport(); !strings.Contains(actual, "/first-listed") || !strings.Contains(actual, "/first-typed") {
				t.Fatal("the first site's own review lacks its URLs")
			}
			switchSite(h)
			AssertVisibleText(t, h.Status.View, "The URL list and the logs were closed")
			if actual := h.exportReport(); strings.Contains(actual, "/first-") || strings.Contains(actual, "first.example") {
				t.Error("the report contains data of the first site")
			}
			for _, tab := range h.ListTabs() {
				tab.Show()
				h.RunUntilIdle()
				AssertNoVisibleText(t, tab.Content, "/first-", "first-urls", "first.log", "the file on 127.0.0.1")
			}
			if name != "fetched" && h.Session.Site().Fetch.Response != nil {
				t.Error("the fetched file stayed")
			}
		})
	}
}

func TestSiteDataSurvivesSaveAndReload(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.loadFirstSiteData()
	h.PickerResults = []string{filepath.Join(t.TempDir(), "copy.txt")}
	h.SelectMenuItem("File", "Save As…")
	h.SelectMenuItem("File", "Reload from Disk")
	h.DropFiles(h.Session.File.Path())
	site := h.Session.Site()
	if site.List == nil || site.Logs == nil || site.Fetch.Response == nil || !h.Session.Snapshot().HasCustomBaseline() {
		t.Errorf("the site = %+v", site)
	}
}

func TestOpeningSameSitesLiveFileKeepsURLList(t *testing.T) {
	site := NewServer(t, AdminFile)
	h := LaunchWithText(t, SiteRules)
	h.DropFiles(CreateTempFile(t, "urls.txt", site.URL+"/a\n"))
	h.fetchLiveFile(site)
	h.Click("Open in Editor")
	h.AssertText(AdminFile)
	if h.Session.Site().List == nil {
		t.Error("the list was closed")
	}
}

func TestSwitchingSitesCancelsSiteJobs(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	h.Panes.URLs.OpenPath(CreateTempFile(t, "urls.txt", firstSiteList))
	h.Panes.Logs.Load([]string{CreateTempFile(t, "first.log", BlogRequest)})
	h.Session.Baseline.SetPath(CreateTempFile(t, "first.txt", firstSiteFile))
	h.Session.LoadDraft()
	h.RunUntilIdle()
	if site := h.Session.Site(); site.List != nil || site.Logs != nil || h.Session.Snapshot().HasCustomBaseline() {
		t.Errorf("the new site = %+v", site)
	}
}

func TestBaselineUpdatesAfterEachFetch(t *testing.T) {
	site := NewServer(t, AdminFile)
	h := LaunchWithText(t, AdminFile)
	h.fetchLiveFile(site)
	h.Click("Compare with Draft")
	changes := h.Panes.Diff.Tab.Content
	AssertVisibleText(t, changes, "Nothing differs from the file on 127.0.0.1")

	site.ServeFile(AdminFile + "Disallow: /new/\n")
	h.fetchLiveFile(site)
	h.SelectMenuItem("View", "Changes")
	AssertVisibleText(t, changes, "Against the file on 127.0.0.1", "Disallow: /new/")
	AssertNoVisibleText(t, changes, "Nothing differs")

	site.RemoveFile()
	h.fetchLiveFile(site)
	h.SelectMenuItem("View", "Changes")
	AssertNoVisibleText(t, changes, "127.0.0.1")
	AssertVisibleText(t, h.Status.View, "no longer compares")
}

func TestBaselineUpdatesWhenFileChanges(t *testing.T) {
	h := LaunchWithText(t, AdminFile)
	other := CreateTempFile(t, "other.txt", AdminFile)
	h.PickerResults = []string{other}
	h.SelectMenuItem("View", "Changes")
	h.Click("Other File…")
	AssertVisibleText(t, h.Side.Pages, "Nothing differs from other.txt")
	WriteFile(t, other, AdminFile+"Disallow: /new/\n")
	h.Session.CheckDisk()
	h.RunUntilIdle()
	AssertVisibleText(t, h.Side.Pages, "Against other.txt", "Disallow: /new/")
}

func TestCopyAndExportAskBeforeBlockingSearch(t *testing.T) {
	const blocked = "User-agent: *\nDisallow: /\n"
	h := LaunchWithText(t, AdminFile)
	h.ReplaceText("/admin/", "/")
	h.SelectMenuItem("File", "Copy Draft")
	h.AssertDialog("Block search engines", "Googlebot")
	h.PressKey(fyne.KeyReturn)
	if actual := h.FyneApp.Clipboard().Content(); actual != "" {
		t.Errorf("Enter copied %q", actual)
	}
	h.SelectMenuItem("File", "Copy Draft")
	h.Click("Copy Anyway")
	if actual := h.FyneApp.Clipboard().Content(); actual != blocked {
		t.Errorf("clipboard content = %q", actual)
	}

	path := filepath.Join(t.TempDir(), "draft.txt")
	h.PickerResults = []string{path}
	h.SelectMenuItem("File", "Export Draft…")
	h.PressKey(fyne.KeyReturn)
	if len(h.PickerRequests) > 0 {
		t.Error("Enter went on to export")
	}
	h.SelectMenuItem("File", "Export Draft…")
	h.Click("Export Anyway")
	AssertFileContent(t, path, blocked)

	h = LaunchWithText(t, blocked) // a staging site's file
	h.SelectMenuItem("File", "Copy Draft")
	h.AssertNoDialog()
	h.fetchLiveFile(NewServer(t, AdminFile))
	h.SelectMenuItem("File", "Copy Draft")
	h.AssertDialog("Block search engines")
}
