//go:build window && linux

package benchmark

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/policy"
	"robotsmith/core/workspace"
	"robotsmith/gui/internal/guitest"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testgen"
)

// A workload is one size of every input.
type workload struct {
	name                              string
	file                              string // of the corpus
	urlCount, requestCount, siteCount int
}

var workloads = []workload{
	{name: "small", file: "www.nj.com.txt", urlCount: 100, requestCount: 1000, siteCount: 5},
	{name: "usual", file: "www.linkedin.com.txt", urlCount: 10_000, requestCount: 30_000, siteCount: 100},
	{name: "tenfold", file: corpus.LargestFile, urlCount: 100_000, requestCount: 300_000, siteCount: 1000},
}

// BenchmarkViews runs the scenario of every view at three input sizes.
func BenchmarkViews(b *testing.B) {
	for _, load := range workloads {
		b.Run(load.name, func(b *testing.B) {
			text := corpus.ReadRobotsFile(b, load.file)
			if len(text) > 450_000 { // past Google's limit the form would refuse
				text = text[:450_000]
			}
			for _, part := range []struct {
				name string
				run  func(scenario, workload)
			}{
				{name: "edit", run: runEditingScenario},
				{name: "policy", run: runPolicyScenario},
				{name: "lists", run: runListScenario},
				{name: "publish", run: runPublishScenario},
				{name: "sites", run: runWorkspaceScenario},
			} {
				b.Run(part.name, func(b *testing.B) {
					win.openText(b, "")
					part.run(scenario{B: b, text: text + "\nDisalow: /old/\n"}, load)
				})
			}
		})
	}
}

func runEditingScenario(s scenario, _ workload) {
	win.prepareFile(s.B, s.text)
	s.measure("open", newMenuAction("Open…"), "Disalow")
	s.measure("type", func() { win.editor.TypedRune('#') }, "") // with the recovery copy
	s.measure("page-down", newKeyAction(fyne.KeyPageDown), "")
	win.runAndWait(s.B, func() { fyne.CurrentApp().Clipboard().SetContent(s.text) })
	s.measure("paste", newMenuAction("Paste"), "")
	s.measure("undo", newMenuAction("Undo"), "")
	win.runAndWait(s.B, newMenuAction("Replace…"))
	s.measure("find", s.newFillAction("Find", "allow"), " of ")
	win.runAndWait(s.B, s.newFillAction("Replace with", "ALLOW"))
	s.measure("replace-all", s.newClickAction("Replace All"), "Replaced")
	win.runAndWait(s.B, newKeyAction(fyne.KeyEscape))
	s.measure("explain", newMenuAction("Explain"), "AI training")
	s.measure("changes", newMenuAction("Changes"), "Text")
	s.measure("test-a-path", s.newFillAction("Test a path", "/admin/a.pdf"), "Googlebot")
	s.measure("save", newMenuAction("Save"), "Saved")
	s.measure("help", newMenuAction("Crawler Directory"), "GPTBot")
	win.runAndWait(s.B, func() { win.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyF1}) })
	s.measure("theme", newMenuAction("Dark"), "")
	win.runAndWait(s.B, newMenuAction("Light"))
	win.runAndWait(s.B, newMenuAction("Findings"))
}

func runPolicyScenario(s scenario, _ workload) {
	win.openText(s.B, s.text)
	s.measure("fix-preview", s.newClickAction("Fix All…"), "Decisions")
	s.measure("fix", s.newClickAction("Apply"), "")
	s.measure("preset", newMenuAction(policy.SearchNotTraining.Label), "")
	s.measure("open-row", s.newClickAction("AI training"), "Each crawler")
	win.runAndWait(s.B, s.newClickAction("AI training"))
	s.measure("recipe", newMenuAction("Block a file type…"), "File ending")
	s.measure("recipe-preview", s.newFillAction("pdf", "odt"), "Decisions")
	win.runAndWait(s.B, s.newClickAction("Cancel"))
	s.measure("overview", newMenuAction("Overview"), "Am I in search?")
	s.measure("review-dialog", newMenuAction("Export for Review…"), "Author")
	s.setPickedFile("review.html", "")
	s.measure("review", s.newClickAction("Export…"), "Exported")
}

func runListScenario(s scenario, load workload) {
	win.openText(s.B, s.text)
	s.setPickedFile("pages.csv", testgen.GenerateCSVExport(load.urlCount))
	s.measure("urls", newMenuAction("Open URL List or Sitemap…"), "Whole site")
	s.measure("urls-page-down", func() { win.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown}) }, "")
	s.measure("urls-search", s.newFillAction("Search URLs", "blog"), "Showing")
	s.setPickedFile("table.csv", "")
	s.measure("urls-export", newMenuAction("Export URL Table as CSV…"), "Exported")
	s.setPickedFile("access.log", testgen.GenerateAccessLog(load.requestCount))
	s.measure("logs", newMenuAction("Open Access Log…"), "Googlebot")
	win.runAndWait(s.B, newMenuAction("Close URL List"))
}

func runPublishScenario(s scenario, _ workload) {
	site := guitest.NewServer(s, s.text+"Disallow: /only-live/\n")
	win.openText(s.B, s.text)
	win.runAndWait(s.B, newMenuAction(policy.SearchNotTraining.Label))
	s.measure("publish", newMenuAction("Publish…"), "What does your site say now?")
	win.runAndWait(s.B, s.newFillAction("Your site", site.URL))
	s.measure("fetch", s.newClickAction("Fetch Live File"), "What changes for crawlers")
	win.runAndWait(s.B, s.newClickAction("Continue Without"))
	s.measure("copy-step", s.newClickAction("Next"), "Copy Text")
	s.measure("check", newMenuAction("Check My Site"), "Checked")
	s.measure("live-file", newMenuAction("Live File"), "Because of")
	s.measure("server-rules", newMenuAction("Server Rules"), "would be refused")
	s.measure("server-chosen", s.newSelectAction("nginx"), "Try it first")
}

func runWorkspaceScenario(s scenario, load workload) {
	ws, err := workspace.Create(s.TempDir())
	if err != nil {
		s.Fatal(err)
	}
	all := corpus.ReadAllFiles(s)
	var additions []workspace.AddRequest
	for i := range load.siteCount {
		path := corpus.ResolvePath(s, "corpus", "files", all[i*len(all)/load.siteCount].Name)
		additions = append(additions, workspace.AddRequest{Origin: fmt.Sprintf("site%d.example", i), DraftPath: path})
	}
	if _, err := ws.Add(s.Context(), additions); err != nil {
		s.Fatal(err)
	}
	if err := ws.WriteDefaultPolicy(s.Context(), policy.Spec{Preset: policy.SearchNotTraining.Name}); err != nil {
		s.Fatal(err)
	}
	win.runAndWait(s.B, newMenuAction("Sites"))
	win.pickedPath = ws.Dir()
	s.measure("open-folder", s.newOpenWorkspaceAction(), "Checked")
	s.measure("search", s.newFillAction("Find a site", "site"), "")
	s.measure("apply-preview", s.newClickAction("Apply to Many…"), "ticked")
	s.measure("apply", s.newClickAction("Apply to Ticked"), "")
	win.runAndWait(s.B, func() { win.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyEscape}) })
}

// setPickedFile writes content to a file, which the next file dialog returns.
func (s scenario) setPickedFile(name, content string) {
	win.pickedPath = filepath.Join(s.TempDir(), name)
	if err := os.WriteFile(win.pickedPath, []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
}
