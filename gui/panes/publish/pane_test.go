package publish_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/policy"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/theme"
	"robotsmith/gui/widgets"
)

const (
	userRules         = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\nDisallow: /members/\n"
	applyLabel        = "Apply My Policy to the Live File"
	cloudflareSection = "# BEGIN Cloudflare Managed content\nUser-agent: CCBot\nDisallow: /\n# END Cloudflare Managed Content\n"
)

// A wizard is the Publish view of a window, with a site to publish to.
type wizard struct {
	*guitest.Harness
	site *guitest.Server
}

// startWizard opens Publish on the starter draft, and fetches the live file there.
func startWizard(t *testing.T, live string) wizard {
	w := wizard{Harness: guitest.Launch(t, ""), site: guitest.NewServer(t, live)}
	w.Click("Publish…")
	w.TypeText(w.site.URL + "\n")
	return w
}

func (w wizard) assertText(texts ...string) {
	w.T.Helper()
	guitest.AssertVisibleText(w.T, w.Panes.Publish.Tab.Content, texts...)
}

func (w wizard) assertNoText(texts ...string) {
	w.T.Helper()
	guitest.AssertNoVisibleText(w.T, w.Panes.Publish.Tab.Content, texts...)
}

// selectStep clicks a step in the list of steps.
func (w wizard) selectStep(step int) {
	guitest.FindAll[*widgets.Tappable](w.Panes.Publish.Tab.Content)[step-1].Tapped(nil)
	w.RunUntilIdle()
}

func (w wizard) tapLink(link string) {
	w.T.Helper()
	w.TapLink(guitest.FindPage(w.Panes.Publish.Tab), link)
}

func (w wizard) choosePlatform(name string) {
	w.selectStep(2)
	guitest.FindAll[*widgets.DropDown](w.Panes.Publish.Tab.Content)[0].SetSelected(name)
	w.RunUntilIdle()
}

func (w wizard) clipboard() string { return w.FyneApp.Clipboard().Content() }

func TestEnterAdvancesFromStarterDraftToLive(t *testing.T) {
	w := wizard{Harness: guitest.Launch(t, ""), site: guitest.NewServer(t, "")}
	sitemap := "Sitemap: " + w.site.URL + "/wp-sitemap.xml\n"
	w.site.ServeFile(userRules + sitemap)
	w.Click("Publish…")
	w.assertText("What does your site say now?")
	w.TypeText(w.site.URL)
	if w.site.RequestCount() != 0 {
		t.Fatal("it fetched before it was asked to")
	}
	w.PressKey(fyne.KeyReturn)
	w.assertText("would lose 2 rules and 1 sitemap", "Disallow: /members/", "3 lines would be lost")

	w.PressKey(fyne.KeyReturn)
	w.assertText("Nothing in your live file would be lost.", "GPTBot")
	w.AssertDecision("GPTBot", "/", false)
	w.AssertDecision("Googlebot", "/members/a", false)
	w.PressKey(fyne.KeyReturn)
	w.assertText("Your site looks like WordPress.", "wp-content. (unconfirmed)")

	w.PressKey(fyne.KeyReturn)
	saved := filepath.Join(t.TempDir(), "robots.txt")
	w.PickerResults = []string{saved}
	w.PressKey(fyne.KeyReturn)
	text := guitest.ReadFile(t, saved)
	if w.PickerRequests[0].Name != "robots.txt" || text != w.Editor.Text() || !strings.Contains(text, userRules) || !strings.Contains(text, sitemap) {
		t.Fatalf("proposed %q, and saved:\n%s", w.PickerRequests[0].Name, text)
	}
	w.assertText("Saved. Now put it on your site.")

	w.PressKey(fyne.KeyReturn)
	w.assertText("Did it work?")
	w.PressKey(fyne.KeyReturn)
	w.assertText("Your policy is not live yet.", "still serves the file that it had before")
	w.site.ServeFile(text)
	w.PressKey(fyne.KeyReturn)
	w.assertText("Your policy is live.", "May search engines read my site?  Yes", "May AI models be trained on my pages?  No")
	if w.site.RequestCount() != 3 {
		t.Errorf("it made %d requests", w.site.RequestCount())
	}
}

func TestAPolicyThatWasNeverAppliedIsOfferedAgain(t *testing.T) {
	w := wizard{Harness: guitest.Launch(t, ""), site: guitest.NewServer(t, userRules)}
	w.FindEntry("Its address").SetText(w.site.URL)
	w.Click("Fetch It")
	w.AssertText(userRules)
	w.Click("Publish…")
	w.assertText("Your policy is not in this draft yet.")
	w.PressKey(fyne.KeyReturn)
	w.assertText("Nothing in your live file would be lost.")
	w.AssertDecision("GPTBot", "/", false)
	w.AssertDecision("Googlebot", "/members/a", false)

	w.site.ServeFile(w.Editor.Text())
	w.tapLink("Fetch the live file")
	w.assertText("Your site already has this text.")
}

func TestApplyIsOneUndoStep(t *testing.T) {
	w := startWizard(t, userRules)
	w.StartClick(applyLabel)
	w.Click(applyLabel) // a double click
	w.tapLink("Undo")
	w.AssertText(policy.DefaultDraft())
	w.assertText("would lose 2 rules")
}

func TestApplyCanBeCancelledAndNeverOverwritesANewerText(t *testing.T) {
	w := startWizard(t, userRules)
	w.StartClick(applyLabel)
	w.Wait()
	w.StepWithDelayedPosts(0)
	w.Click("Applying… Cancel")
	w.AssertText(policy.DefaultDraft())

	w.StartClick(applyLabel)
	w.ReplaceText("Allow: /\n", "Disallow: /new/\n")
	newer := w.Editor.Text()
	w.RunUntilIdle()
	w.AssertText(newer)
}

func TestLiveBlockIsKeptUntilUserRemovesIt(t *testing.T) {
	w := startWizard(t, userRules+"\nUser-agent: PerplexityBot\nDisallow: /\n")
	w.Click(applyLabel)
	w.assertText("Your live file blocks PerplexityBot")
	w.AssertDecision("PerplexityBot", "/", false)
	w.tapLink("Let the blocked crawlers in")
	w.AssertDecision("PerplexityBot", "/", true)
	w.AssertDecision("PerplexityBot", "/members/", false)
	w.AssertDecision("GPTBot", "/", false)
}

func TestEnterNeverKeepsALiveBlockOnSearch(t *testing.T) {
	w := startWizard(t, "User-agent: *\nDisallow: /\n")
	w.assertText("This draft lets them in.")
	w.PressKey(fyne.KeyReturn)
	w.AssertText(policy.DefaultDraft())
	w.assertText("What is your site built on?")

	w.selectStep(1)
	w.Click(applyLabel)
	w.assertText("This draft keeps search engines out", "Search is blocked")
	w.tapLink("Let the blocked crawlers in")
	w.AssertDecision("Googlebot", "/", true)
	w.AssertDecision("GPTBot", "/", false)
}

func TestCloudflareLinesAreNeitherLostNorMerged(t *testing.T) {
	w := startWizard(t, cloudflareSection+userRules)
	w.assertText("would lose 2 rules from", "Cloudflare adds lines")
	w.Click(applyLabel)
	if strings.Contains(w.Editor.Text(), "Cloudflare") {
		t.Errorf("the draft is:\n%s", w.Editor.Text())
	}
}

func TestUnreadableResponseWithdrawsNothingIsLost(t *testing.T) {
	for name, test := range map[string]struct {
		status         int
		body, expected string
	}{
		"challenge":    {http.StatusAccepted, "", "May be out of date"},
		"server error": {http.StatusServiceUnavailable, "", "May be out of date"},
		"web page":     {http.StatusOK, "<!DOCTYPE html><html><body>Log in</body></html>", "No file to compare"},
	} {
		t.Run(name, func(t *testing.T) {
			w := startWizard(t, "User-agent: *\nDisallow:\n")
			w.assertText("Nothing is lost")
			w.site.SetResponse(test.status, nil, test.body)
			w.tapLink("Fetch the live file")
			w.assertText(test.expected)
			w.assertNoText("Nothing is lost")
		})
	}
}

func TestOnlyAMissingFileMeansThatNothingIsLost(t *testing.T) {
	for status, expected := range map[int]string{
		http.StatusNotFound:           "no robots.txt of its own, so nothing is lost",
		http.StatusGone:               "no robots.txt of its own, so nothing is lost",
		http.StatusForbidden:          "403 Forbidden, which does not say whether",
		http.StatusServiceUnavailable: "503 Service Unavailable, which does not say whether",
	} {
		w := wizard{Harness: guitest.Launch(t, ""), site: guitest.NewServer(t, "")}
		w.site.SetResponse(status, nil, "")
		w.Click("Publish…")
		w.TypeText(w.site.URL + "\n")
		w.assertText(expected)
		if strings.Contains(expected, "does not say") {
			w.assertNoText("othing is lost")
		}
	}
}

func TestCopyConfirmsUnacceptedLosses(t *testing.T) {
	w := startWizard(t, userRules)
	w.selectStep(3)
	w.Click("Copy Text")
	w.AssertDialog("Lose lines of your live file?", "2 rules")
	w.PressKey(fyne.KeyReturn)
	w.assertText(applyLabel)
	if w.clipboard() != "" {
		t.Fatal("it was copied all the same")
	}
	w.Click("Continue Without Them")
	w.Click("Next")
	w.Click("Copy Text")
	w.AssertNoDialog()
	if w.clipboard() != policy.DefaultDraft() {
		t.Errorf("copied %q", w.clipboard())
	}
}

func TestCopyAndSaveAskBeforeSearchIsBlocked(t *testing.T) {
	w := startWizard(t, "User-agent: *\nDisallow:\n")
	w.ReplaceText("User-agent: *\nAllow: /", "User-agent: *\nDisallow: /")
	w.RunUntilIdle()
	w.assertText("This draft can cost you visits from search.")
	w.selectStep(3)
	for _, button := range []string{"Copy Text", "Save robots.txt…"} {
		w.Click(button)
		w.AssertDialog("Block search engines from the whole site?")
		w.PressKey(fyne.KeyReturn)
	}
	if w.clipboard() != "" || len(w.PickerRequests) > 0 {
		t.Error("Enter let the text go out")
	}
}

func TestEachPlatformGetsItsOutputFormat(t *testing.T) {
	w := startWizard(t, "# we use Shopify as our ecommerce platform\nUser-agent: *\nDisallow: /cart/\n")
	w.Click(applyLabel)
	w.selectStep(3)
	out := filepath.Join(t.TempDir(), "template")
	w.PickerResults = []string{out}
	w.Click("Save robots.txt.liquid…")
	if actual := guitest.ReadFile(t, out); w.PickerRequests[0].Name != "robots.txt.liquid" || !strings.Contains(actual, "robots.default_groups") {
		t.Errorf("proposed %q, and saved:\n%s", w.PickerRequests[0].Name, actual)
	}

	w.choosePlatform("Squarespace")
	w.selectStep(3)
	w.assertText("nothing to copy", "Crawlers")
	w.assertNoText("Copy Text", "Save robots", "Saved")

	w.choosePlatform("Wix")
	w.selectStep(3)
	w.assertText("Changed since")
	w.Click("Copy Text")
	if w.clipboard() != w.Editor.Text() {
		t.Errorf("copied %q", w.clipboard())
	}
}

func TestSavingOverTheOpenFileSavesIt(t *testing.T) {
	w := wizard{Harness: guitest.LaunchWithText(t, userRules)}
	w.ReplaceText("/members/", "/club/")
	w.Click("Publish…")
	w.selectStep(3)
	w.assertText("has not been compared")
	w.PickerResults = []string{w.Session.File.Path()}
	w.Click("Save robots.txt…")
	guitest.AssertFileContent(t, w.Session.File.Path(), w.Editor.Text())
	if w.Session.File.HasUnsavedChanges() {
		t.Error("the document counts as unsaved")
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	w := startWizard(t, userRules)
	w.Click(applyLabel)
	w.site.SetResponse(http.StatusOK, http.Header{"Age": {"7200"}}, userRules)
	w.SelectMenuItem("Site", "Check My Site")
	w.assertText("not live yet", "Its copy is 2 hours old")
	w.Click("Copy Result")
	if actual := w.clipboard(); !strings.HasPrefix(actual, "Your policy is not live yet.\n") || !strings.Contains(actual, "2 hours old") {
		t.Errorf("copied %q", actual)
	}

	w.site.ServeFile("User-agent: *\nDisallow: /\n")
	for range 2 { // checking a wrong file twice must not make it the previous file
		w.Click("Check My Site")
		w.assertText("differs from your draft", "Googlebot", "WordPress")
	}

	w.site.Stop()
	w.Click("Check My Site")
	w.assertText("Could not fetch")
	w.assertNoText("differs from your draft", "Copy Result")
	w.selectStep(3)
	w.assertNoText("has not been compared")
}

func TestAnEditAfterTheCheckIsNotLive(t *testing.T) {
	w := startWizard(t, userRules)
	w.Click(applyLabel)
	w.site.ServeFile(w.Editor.Text())
	w.SelectMenuItem("Site", "Check My Site")
	w.assertText("Your policy is live.")
	w.SelectMenuItem("View", "Editor")
	w.ReplaceText("Disallow: /members/\n", "Disallow: /members/\nDisallow: /drafts/\n")
	w.SelectMenuItem("View", "Publish")
	w.assertText("Your policy is not live yet.")
	w.SelectMenuItem("Edit", "Undo")
	w.assertText("Your policy is live.")
}

func TestChangingSiteResetsSteps(t *testing.T) {
	w := startWizard(t, userRules)
	w.Click(applyLabel)
	w.choosePlatform("Wix")
	w.selectStep(3)
	w.Click("Copy Text")
	w.site.ServeFile(w.Editor.Text())
	w.SelectMenuItem("Site", "Check My Site")
	w.assertText("Wix", "Copied", "Your policy is live.")

	other := guitest.NewServer(t, guitest.AdminFile)
	w.FindEntry("Your site").SetText(other.URL)
	w.Click("Check My Site")
	w.assertText("differs from your draft")
	w.assertNoText("Wix", "Copied", "is live")

	w.Session.LoadDraft()
	w.SelectMenuItem("View", "Publish")
	w.assertText("Not compared yet", "Not checked yet")
	if actual := w.FindEntry("Your site").Text; actual != "" {
		t.Errorf("the address is still %q", actual)
	}
}

func TestFileOfAnotherSiteIsLabeled(t *testing.T) {
	w := wizard{Harness: guitest.Launch(t, ""), site: guitest.NewServer(t, userRules)}
	w.Click("Name the Site")
	w.TypeText("blog.example\n")
	w.Panes.LiveFile.Tab.Activate()
	w.FindEntry("A site or page").SetText(w.site.URL)
	w.Click("Fetch")
	w.Click("Publish…")
	w.assertText("but your draft is for blog.example")
	if actual := w.FindEntry("Your site").Text; actual != "blog.example" {
		t.Errorf("the address is %q", actual)
	}
}

func TestLiveFileColorsOnlyDifferencesFromDraft(t *testing.T) {
	w := startWizard(t, userRules)
	w.Click(applyLabel)
	colors := func() map[fyne.ThemeColorName]int {
		w.Panes.LiveFile.Tab.Activate()
		w.Click("Fetch")
		counts := map[fyne.ThemeColorName]int{}
		for _, cell := range guitest.FindAll[*widgets.Cell](w.Panes.LiveFile.Tab.Content) {
			counts[cell.Content.Color]++
		}
		for _, block := range guitest.FindPage(w.Panes.LiveFile.Tab).Blocks {
			counts[block.IconColor]++
		}
		return counts
	}
	if old := colors(); old[theme.Allowed] > 0 || old[theme.Error] > 0 || old[theme.Warning] < 2 {
		t.Errorf("the old file has the colours %v", old)
	}
	w.site.ServeFile(w.Editor.Text())
	if live := colors(); live[theme.Allowed] != 1 || live[theme.Error] > 0 || live[theme.Warning] > 0 {
		t.Errorf("her own file has the colours %v", live)
	}
	w.site.ServeFile("User-agent: *\nDisallow: /\n")
	if closed := colors(); closed[theme.Error] == 0 {
		t.Errorf("a file that shuts out search has the colours %v", closed)
	}
}

func TestCheckKeepsTheAddressOfStepOneWhenTheSitemapNamesAnotherHost(t *testing.T) {
	const text = userRules + "Sitemap: https://www.example.com/sitemap.xml\n"
	w := wizard{Harness: guitest.LaunchWithText(t, text), site: guitest.NewServer(t, text)}
	w.Click("Publish…")
	w.TypeText(w.site.URL + "\n")
	w.SelectMenuItem("Site", "Check My Site")
	w.assertText("Checked " + w.site.URL)
}

func TestTheCopyStepRepeatsWhatSearchWouldLose(t *testing.T) {
	w := wizard{Harness: guitest.LaunchWithText(t, "User-agent: *\nDisallow: /blog/\n"), site: guitest.NewServer(t, "")}
	w.DropFiles(guitest.CreateTempFile(t, "pages.csv", "Top pages,Clicks\nhttps://example.com/blog/a,90\nhttps://example.com/shop,10\n"))
	w.Click("Publish…")
	w.TypeText(w.site.URL + "\n")
	w.selectStep(3)
	w.assertText("Copy Text", "90% of your clicks")
}

func TestAStagingDraftCanGoLiveFromPublish(t *testing.T) {
	w := wizard{Harness: guitest.LaunchWithText(t, "User-agent: *\nDisallow: /\nDisallow: /a/\n")}
	w.Click("Publish…")
	w.assertText("Go Live removes that block", "only your draft")
	w.Click("Go Live…")
	w.Click("Apply")
	w.AssertText("User-agent: *\nDisallow: /a/\n")
	w.assertNoText("Go Live…")
}

func TestYoastGetsRawTextOrTheUploadSteps(t *testing.T) {
	w := wizard{Harness: guitest.LaunchWithText(t, "User-agent: *\nDisallow: /caf%C3%A9/\n")}
	w.Click("Publish…")
	w.choosePlatform("WordPress with Yoast")
	w.selectStep(3)
	w.Click("Copy Text")
	if actual := w.clipboard(); actual != "User-agent: *\nDisallow: /café/\n" {
		t.Errorf("clipboard = %q", actual)
	}
	w = wizard{Harness: guitest.LaunchWithText(t, "User-agent: *\nDisallow: /a%20b/\n")}
	w.Click("Publish…")
	w.choosePlatform("WordPress with Yoast")
	w.selectStep(3)
	w.assertText("Disallow: /ab/", "file manager")
	w.assertNoText("Copy Text")
}
