package report_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
)

func TestExportForReview(t *testing.T) {
	const original = "User-agent: *\nDisallow: /admin/\n"
	h := guitest.LaunchWithText(t, original)
	h.TypeText("User-agent: GPTBot\nDisallow: /\n")
	h.Panes.Tester.TestURL("", "/typed/path")
	h.DropFiles(guitest.CreateTempFile(t, "urls.txt", "https://example.com/listed/a\nhttps://example.com/listed/b\n"))

	out := filepath.Join(t.TempDir(), "review.md")
	h.PickerResults = []string{out}
	h.SelectMenuItem("File", "Export for Review…")
	h.AssertDialog("against the original file", "3 tested URLs")
	h.PressKey(fyne.KeyDown)
	h.PressKey(fyne.KeyReturn)
	actual := guitest.ReadFile(t, out)
	for _, expected := range []string{"# Review", "GPTBot: now blocked everywhere.", "/typed/path", "/listed/b"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%q is not in:\n%s", expected, actual)
		}
	}
	if strings.Contains(actual, filepath.Dir(h.Session.File.Path())) || h.PickerRequests[0].Name != "robots-review.md" {
		t.Errorf("proposed %q, or wrote a local path", h.PickerRequests[0].Name)
	}

	h.PickerResults = []string{h.Session.File.Path()}
	h.SelectMenuItem("File", "Export for Review…")
	h.Click("Export…")
	h.AssertDialog("Nothing was exported")
	if guitest.ReadFile(t, h.Session.File.Path()) != original {
		t.Error("the export replaced the open file")
	}
}

func TestReviewOfANewDraftHasNoOriginal(t *testing.T) {
	h := guitest.Launch(t, "")
	h.SelectMenuItem("File", "Export for Review…")
	h.AssertDialog("compares with no earlier file", "example URLs")
}

// exportMarkdown exports from the open dialog, and returns the review.
func exportMarkdown(h *guitest.Harness) string {
	out := filepath.Join(h.T.TempDir(), "review.md")
	h.PickerResults = []string{out}
	guitest.FindAll[*widgets.RowTable](h.TopLayer())[0].SelectRow(1)
	h.Click("Export…")
	return guitest.ReadFile(h.T, out)
}

func TestReviewNamesSiteOwnerAndReviewer(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.SelectMenuItem("File", "Export for Review…")
	h.FindEntry("Such as example.com").SetText("https://shop.example/blog/")
	h.FindEntry("Optional: whom").SetText("The bakery")
	h.FindEntry("Optional: who prepared").SetText("The agency")
	h.FindEntry("Optional: a note").SetText("Please sign by Friday")
	actual := exportMarkdown(h)
	for _, expected := range []string{"draft for `shop.example`\n", "The bakery", "The agency", "Please sign by Friday"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%q is not in:\n%s", expected, actual)
		}
	}
}

func TestReviewComparesWithTheSitesOwnLiveFileOnly(t *testing.T) {
	own := guitest.NewServer(t, "User-agent: GPTBot\nDisallow: /\n")
	h := guitest.LaunchWithText(t, guitest.AdminFile+"Sitemap: "+own.URL+"/sitemap.xml\n")
	fetch := func(site *guitest.Server) {
		h.Panes.LiveFile.Tab.Activate()
		h.FindEntry("A site or page").SetText(site.URL)
		h.Click("Fetch")
		h.SelectMenuItem("File", "Export for Review…")
	}
	fetch(own)
	if actual := h.FindEntry("Such as example.com").Text; "http://"+actual != own.URL {
		t.Errorf("the site is %q", actual)
	}
	actual := exportMarkdown(h)
	for _, expected := range []string{"Before: the live file", "| OpenAI training | `GPTBot` | ✕ Blocked | → ✓ Allowed, except 1 path |"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%q is not in:\n%s", expected, actual)
		}
	}

	fetch(guitest.NewServer(t, guitest.SiteRules))
	h.AssertDialog("against the original file")
	h.Click("Cancel")

	own.SetResponse(http.StatusForbidden, nil, "")
	fetch(own)
	h.AssertDialog("against the original file")
}
