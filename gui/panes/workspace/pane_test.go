package workspace_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"robotsmith/core/workspace"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// launchWithSites adds two sites by pasting, and returns them with their drafts' paths.
func launchWithSites(t testing.TB) (h *guitest.Harness, servers []*guitest.Server, drafts []string) {
	dir := t.TempDir()
	pasted := "Site\tClient\n"
	for _, client := range []string{"Acme", "Rival"} {
		server := guitest.NewServer(t, guitest.AdminFile)
		servers = append(servers, server)
		drafts = append(drafts, filepath.Join(dir, strings.ReplaceAll(strings.TrimPrefix(server.URL, "http://"), ":", "_"), "robots.txt"))
		pasted += server.URL + "\t" + client + "\n"
	}
	h = guitest.Launch(t, "")
	h.SelectMenuItem("View", "Sites")
	h.PickerResults = []string{dir}
	h.Click("Choose a Folder…")
	h.Click("Add Your First Sites…")
	guitest.FindAll[interface{ TypeAddresses(string) }](h.TopLayer())[0].TypeAddresses(pasted)
	h.AssertDialog("2 sites. Left out")
	h.Click("Add and Fetch")
	guitest.AssertFileContent(t, drafts[0], guitest.AdminFile)
	return h, servers, drafts
}

func TestApplyToManyAndUndoLoseNoText(t *testing.T) {
	h, servers, drafts := launchWithSites(t)
	h.Click("House Policy…")
	h.Click("Save")
	h.Panes.Workspace.SelectSite(servers[0].URL)
	h.Click("Open in Editor")
	h.ReplaceText("/admin/", "/mine/")
	typed := h.Session.Text()

	h.SelectMenuItem("View", "Sites")
	h.Panes.Workspace.SelectSite(servers[1].URL)
	h.Click("Open in Editor")
	h.AssertDialog("Save your changes?")
	h.Click("Cancel")
	h.Click("Apply to Many…")
	h.AssertDialog("1 of 2 ticked")
	h.Click("Apply to Ticked")
	h.AssertText(typed)
	guitest.AssertFileContent(t, drafts[0], guitest.AdminFile)
	if text := guitest.ReadFile(t, drafts[1]); !strings.Contains(text, "GPTBot") {
		t.Errorf("the policy gave %q", text)
	}
	h.Click("Undo")
	guitest.AssertFileContent(t, drafts[1], guitest.AdminFile)

	h.SelectMenuItem("File", "Save")
	h.Click("Apply to Many…")
	h.AssertDialog("1 of 2 ticked") // the edited draft lacks a rule of its live file
	h.Click("Tick All")
	h.Click("Apply to Ticked")
	h.AssertDecision("GPTBot", "/", false)
	h.AssertDecision("Googlebot", "/mine/", false)
}

func TestTheHourlyCheckAndTheHistory(t *testing.T) {
	h, servers, _ := launchWithSites(t)
	fireHourlyTimer := func() {
		h.Panes.Workspace.FireHourlyTimer()
		h.RunUntilIdle()
	}
	changed := guitest.AdminFile + "\nUser-agent: GPTBot\nDisallow: /\n"
	servers[0].ServeFile(changed)
	servers[1].ServeFile("# only a comment\n" + guitest.AdminFile)
	fireHourlyTimer()
	if servers[0].RequestCount() != 1 {
		t.Fatal("a site was checked before the user turned that on")
	}
	guitest.FindAll[*widgets.CheckBox](h.Panes.Workspace.Tab.Content)[0].SetChecked(true)
	test.AssertNotificationSent(t, fyne.NewNotification("robots.txt changed on "+servers[0].URL, servers[0].URL+": GPTBot: now blocked everywhere."), fireHourlyTimer)
	test.AssertNotificationSent(t, nil, fireHourlyTimer)
	guitest.AssertVisibleText(t, h.TopLayer(), "Access changed", "Sites (1)")
	h.Panes.Workspace.SelectSite(servers[0].URL)
	h.Click("Mark as Seen")
	guitest.AssertNoVisibleText(t, h.TopLayer(), "Access changed")

	h.Click("History…")
	h.TapLink(guitest.FindAll[*richtext.Page](h.TopLayer())[0], richtext.PreventWrapping("Restore as the draft"))
	h.AssertText(changed)
	if history := h.Panes.Workspace.History(); len(history) != 2 || history[1].File.Text() != changed {
		t.Errorf("the logs would get %v", history)
	}
	h.SelectMenuItem("Edit", "Undo")
	h.AssertText(guitest.AdminFile)
	h.SelectMenuItem("File", "New")
	if history := h.Panes.Workspace.History(); history != nil {
		t.Errorf("another site got %v", history)
	}
}

func TestClientReport(t *testing.T) {
	h, servers, _ := launchWithSites(t)
	path := filepath.Join(t.TempDir(), "report.html")
	h.PickerResults = []string{path}
	h.Click("Report…")
	guitest.FindAll[*widgets.DropDown](h.TopLayer())[0].SetSelectedIndex(1)
	h.Click("Export…")
	if page := guitest.ReadFile(t, path); !strings.Contains(page, servers[0].URL) || strings.Contains(page, servers[1].URL) {
		t.Errorf("Acme's report is %s", page)
	}
}

func TestExceptionTypedAsLabelIsApplied(t *testing.T) {
	h, servers, drafts := launchWithSites(t)
	h.Panes.Workspace.SelectSite(servers[0].URL)
	h.Click("Settings…")
	h.FindEntry("Such as GPTBot").SetText("training")
	h.Click("Save")
	h.AssertDialog("did you mean")
	h.FindEntry("Such as GPTBot").SetText("AI training, ")
	h.Click("Save")
	h.Click("Apply to Many…")
	h.Click("Save and Preview…")
	h.AssertDialog("1 of 1 ticked")
	h.Click("Apply to Ticked")
	guitest.AssertFileContent(t, drafts[0], guitest.AdminFile)
}

func TestAddingFilesFetchesNothingAndComparesWithTheHistory(t *testing.T) {
	h, _, _ := launchWithSites(t)
	server := guitest.NewServer(t, guitest.AdminFile)
	h.Click("Add Sites…")
	h.PickerResults = []string{guitest.CreateTempFile(t, "robots.txt", guitest.SiteRules)}
	h.Click("One robots.txt…")
	h.FindEntry("Such as example.com").SetText(server.URL)
	h.Click("Add")
	before := server.RequestCount()
	h.Click("Check All")
	if before != 0 || server.RequestCount() != 1 {
		t.Errorf("adding made %d requests, and checking %d", before, server.RequestCount()-before)
	}
	h.Panes.Workspace.SelectSite(server.URL)
	h.Click("History…")
	h.TapLink(guitest.FindAll[*richtext.Page](h.TopLayer())[0], richtext.PreventWrapping("Compare with the draft"))
	h.AssertText(guitest.SiteRules)
	if compared := h.Session.Snapshot().Baseline.Text(); compared != guitest.AdminFile || !h.Panes.Diff.Tab.Visible() {
		t.Errorf("it is compared with %q", compared)
	}
}

// BenchmarkShow1000 measures the UI goroutine's work after 1,000 sites are loaded.
func BenchmarkShow1000(b *testing.B) {
	h, _, _ := launchWithSites(b)
	table := workspace.Table{Rows: make([]workspace.Row, 1000)}
	for i := range table.Rows {
		row := &table.Rows[i]
		row.Name = fmt.Sprintf("site%d.example", i)
		row.Origin = "https://" + row.Name
		row.Client = fmt.Sprint("Client ", i%97)
		row.Problems = []workspace.Problem{{Severity: workspace.Severity(i % 4), Title: "A problem"}}
	}
	for b.Loop() {
		h.Panes.Workspace.ShowTable(table)
	}
}

func TestPublishTakesThePlatformFromTheSitesSettings(t *testing.T) {
	h, servers, drafts := launchWithSites(t)
	settings := filepath.Join(filepath.Dir(drafts[0]), "site.toml")
	guitest.WriteFile(t, settings, guitest.ReadFile(t, settings)+"platform = \"wordpress\"\n")
	h.Panes.Workspace.SelectSite(servers[0].URL)
	h.Click("Open in Editor")
	h.Click("Publish…")
	guitest.AssertVisibleText(t, h.Panes.Publish.Tab.Content, "WordPress")

	h.SelectMenuItem("View", "Sites")
	h.Panes.Workspace.SelectSite(servers[1].URL)
	h.Click("Open in Editor")
	h.Click("Publish…")
	guitest.AssertVisibleText(t, h.Panes.Publish.Tab.Content, "Choose a platform")
}
