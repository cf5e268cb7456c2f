package policyform_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/panes/policyform"
	"robotsmith/gui/widgets"
)

const blogFile = "# ours\r\nUser-agent: *\r\nDisallow: /wp-admin/\r\n"

func TestFirstLaunchShowsTheDefaultPreset(t *testing.T) {
	h := guitest.Launch(t, "")
	if actual := h.Panes.Form.Preset().Selected; actual != policy.SearchNotTraining.Label || h.Session.File.HasUnsavedChanges() {
		t.Errorf("the preset is %q, unsaved %v", actual, h.Session.File.HasUnsavedChanges())
	}
	h.AssertDecision("GPTBot", "/", false)
	h.AssertDecision("OAI-SearchBot", "/", true)
}

func TestAccessModeChangeIsOneUndoStep(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	training := h.Panes.Form.AccessMode(crawler.AITraining)
	training.SetSelected("Block")
	h.RunUntilIdle()
	h.AssertDecision("ClaudeBot", "/", false)
	if !strings.HasPrefix(h.Editor.Text(), blogFile) {
		t.Errorf("the owner's lines changed: %q", h.Editor.Text())
	}
	h.Editor.Undo()
	h.RunUntilIdle()
	h.AssertText(blogFile)
	if training.Selected != "Allow" {
		t.Errorf("after undo the form says %q", training.Selected)
	}
}

func TestRapidSelectionsAreAllApplied(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Panes.Form.AccessMode(crawler.AITraining).SetSelected("Block")
	h.Panes.Form.AccessMode(crawler.AISearch).SetSelected("Home page only")
	h.TypeText("# typed meanwhile\n")
	h.AssertDecision("GPTBot", "/", false)
	h.AssertDecision("PerplexityBot", "/a", false)
	if !strings.HasPrefix(h.Editor.Text(), "# typed meanwhile\r\n") {
		t.Errorf("the typing is lost: %q", h.Editor.Text())
	}
}

func TestFormFollowsTheText(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile+"User-agent: GPTBot\r\nDisallow: /\r\n")
	guitest.AssertVisibleText(t, h.Panes.Form.View, "Mixed", "Blocked: GPTBot. The rest are allowed.", "/wp-admin/", "do not reach AdsBot-Google")
	h.Click("AI training")
	h.Panes.Form.CrawlerAccessMode("GPTBot").SetSelected(policyform.FollowsPurpose)
	h.RunUntilIdle()
	h.AssertText(blogFile)
	h.Click("Repeat for Every Crawler")
	h.AssertDecision("AdsBot-Google", "/wp-admin/", false)
}

func TestInvalidValuesAreRejectedInline(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("/a#b\n")
	h.AssertText(blogFile)
	guitest.AssertVisibleText(t, h.Panes.Form.View, "has a #")
	h.Panes.Form.PrivateField().SetText("")
	h.TypeText("https://example.com/cart/\n")
	h.AssertDecision("Googlebot", "/cart/1", false)
	if h.Panes.Form.PrivateField().Text != "" || strings.Contains(guitest.CollectVisibleText(h.Panes.Form.View), "has a #") {
		t.Error("the field or its message was not cleared")
	}
}

func TestSettingsAreWrittenToText(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Click("Owner and review")
	h.Fyne.Canvas().Focus(h.Panes.Form.OwnerField())
	h.TypeText("Web team")
	h.Editor.Focus()
	h.Panes.Form.Signal(robots.ContentSignal).SetChecked(true)
	h.RunUntilIdle()
	h.AssertText("# Owner: Web team\r\n# ours\r\nUser-agent: *\r\nContent-Signal: search=yes, ai-input=yes, ai-train=yes\r\nDisallow: /wp-admin/\r\n")
}

func TestLeavingAStagingBlockAsksAboutSearch(t *testing.T) {
	h := guitest.Launch(t, "")
	h.SelectMenuItem("Policy", "Apply a Preset", policy.BlockAll.Label)
	h.Click("Apply Anyway")
	h.AssertDecision("Googlebot", "/", false)
	h.SelectMenuItem("Policy", "Apply a Preset", policy.SearchNotTraining.Label)
	h.Click("Go Live")
	h.AssertText(policy.DefaultDraft())
}

func TestSaveCommitsPendingFieldInput(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Click("Owner and review")
	h.Fyne.Canvas().Focus(h.Panes.Form.OwnerField())
	h.TypeText("Web team")
	h.SelectMenuItem("File", "Save")
	guitest.AssertFileContent(t, h.Session.File.Path(), "# Owner: Web team\r\n"+blogFile)
}

func TestClosePromptsForPendingSelection(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Panes.Form.AccessMode(crawler.AITraining).SetSelected("Block")
	h.SelectMenuItem("File", "Close Window")
	h.AssertDialog("Save your changes?")
}

func TestRejectedValueIsClearedWithItsMessage(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Click("Owner and review")
	date := h.Panes.Form.ReviewField()
	h.Fyne.Canvas().Focus(date)
	h.TypeText("soon\n")
	if date.Text != "soon" || len(h.Panes.Form.Messages()) != 1 {
		t.Fatalf("the field holds %q, with %d messages", date.Text, len(h.Panes.Form.Messages()))
	}
	h.Editor.Focus()
	h.TypeText("#")
	if date.Text != "" {
		t.Errorf("the form still shows %q, which the text does not hold", date.Text)
	}
}

func TestTheWheelScrollsTheFormOverAField(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Click("Crawl-delay")
	h.Panes.Form.Scroll().Refresh() // the real driver lays out before each frame
	scope := func() fyne.Position { return h.FyneApp.Driver().AbsolutePositionForObject(h.Panes.Form.PrivateField()) }
	before := scope()
	test.Scroll(h.Fyne.Canvas(), before.AddXY(20, 12), 0, -30)
	if after := scope(); after.Y != before.Y-30 {
		t.Errorf("the field went from %v to %v", before, after)
	}
}

func TestRapidlyAddedValuesAreNotConcatenated(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile+"User-agent: *\r\nAllow: /\r\n")
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("/p1/\n/a#b\n/p2/\n")
	if actual := h.Session.Snapshot().Policy.Private; !slices.Equal(actual, []string{"/wp-admin/", "/p1/", "/p2/"}) {
		t.Errorf("the private paths are %q", actual)
	}
	guitest.AssertVisibleText(t, h.Panes.Form.View, "has a #")
	h.TypeText("/p3/\n") // replaces the rejected value, which was restored to the field
	h.AssertDecision("Googlebot", "/p3/", false)

	h.SelectAccessMode(crawler.AITraining, "Block")
	h.Click("AI training")
	h.Fyne.Canvas().Focus(h.FindEntry("Add a path, such as /press/"))
	h.TypeText("/press/\n/docs/\n")
	h.AssertDecision("GPTBot", "/press/", true)
	h.AssertDecision("GPTBot", "/docs/", true)
}

func TestErrorIsClearedWithItsField(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Click("Owner and review")
	for refused, field := range map[string]fyne.Focusable{
		"soon": h.Panes.Form.ReviewField(),
		"/a#b": h.Panes.Form.PrivateField(),
	} {
		h.Fyne.Canvas().Focus(field)
		h.TypeText(refused + "\n")
		guitest.AssertVisibleText(t, h.Panes.Form.View, refused)
		for range refused {
			h.PressKey(fyne.KeyBackspace)
		}
		guitest.AssertNoVisibleText(t, h.Panes.Form.View, refused)
	}
}

func TestFormResetsForNewDocument(t *testing.T) {
	scopes := func(h *guitest.Harness) (tops []float32) {
		for _, b := range guitest.FindAll[*widgets.Button](h.Panes.Form.View) {
			tops = append(tops, h.FyneApp.Driver().AbsolutePositionForObject(b).Y)
		}
		return tops
	}
	expected := scopes(guitest.Launch(t, ""))

	h := guitest.LaunchWithText(t, blogFile+"Disallow: /a/\nDisallow: /b/\nDisallow: /c/\nUser-agent: GPTBot\nDisallow: /\n")
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("/a#b\n")
	h.Panes.Form.Scroll().Refresh()
	h.Panes.Form.Scroll().ScrollToBottom()
	h.SelectMenuItem("File", "New")
	if actual := scopes(h); !slices.Equal(actual, expected) || h.Panes.Form.PrivateField().Text != "" {
		t.Errorf("the buttons are at %v, expected %v; the field holds %q", actual, expected, h.Panes.Form.PrivateField().Text)
	}
}

func TestChangeThatAddsWarningNeedsConfirmation(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("/_next/\n")
	h.AssertDialog("New warning", "/_next/")
	h.AssertText(blogFile)
	h.PressKey(fyne.KeyReturn)
	h.AssertNoDialog()
	h.AssertText(blogFile)

	h.PressKey(fyne.KeyReturn) // the path is restored to its field
	h.Click("Apply Anyway")
	h.AssertDecision("Googlebot", "/_next/static/a.js", false)
}

func TestCancellingDestructivePresetRevertsForm(t *testing.T) {
	h := guitest.Launch(t, "")
	h.Panes.Form.Preset().SetSelected(policy.BlockAll.Label)
	h.RunUntilIdle()
	h.AssertDialog("Googlebot")
	h.PressKey(fyne.KeyReturn)
	h.AssertText(policy.DefaultDraft())
	if actual := h.Panes.Form.Preset().Selected; actual != policy.SearchNotTraining.Label {
		t.Errorf("the form shows %q", actual)
	}
}

func TestEveryStarterShowsItsCautionAndRaisesNoWarning(t *testing.T) {
	for _, starter := range platform.LoadStarters() {
		h := guitest.Launch(t, "")
		h.SelectMenuItem("Policy", "Add a Platform's Paths", starter.Name)
		h.AssertNoDialog()
		guitest.AssertVisibleText(t, h.Panes.Form.View, starter.Name+": "+starter.Note)
	}
}

func TestFormShowsSideEffectsAndLimitsOfBlock(t *testing.T) {
	h := guitest.Launch(t, "")
	view := h.Panes.Form.View
	guitest.AssertVisibleText(t, view, "Gemini", "AI Overviews", "This may not stop Microsoft training")
	h.Click("AI training")
	now := time.Now()
	guitest.AssertVisibleText(t, view,
		crawler.FindStatements(crawler.GeminiAnswers, now).Join(),
		crawler.FindStatements(crawler.BingTraining, now).Join())

	guitest.AssertNoVisibleText(t, view, "not stop Google AI Overviews")
	h.SelectAccessMode(crawler.AISearch, "Block")
	h.Click("AI search")
	guitest.AssertVisibleText(t, view, "not stop Google AI Overviews", "Search Console")
}

func TestAddingPrivatePathWarnsAboutGoogleAndTestsPath(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	field := h.Panes.Form.PrivateField()
	h.Fyne.Canvas().Focus(field)
	h.TypeText("https://example.com/drafts/\n")
	guitest.AssertVisibleText(t, h.Panes.Form.View, "takes those pages from Google")
	guitest.AssertVisibleText(t, h.Panes.Tester.Tab.Content, "Blocked for Googlebot: /drafts/")
	if h.Fyne.Canvas().Focused() != field {
		t.Error("the keyboard left the field")
	}
}

func TestFormListsUserRulesThatStayInEffect(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nAllow: /*.css$\n")
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("/*/a/\n")
	guitest.AssertVisibleText(t, h.Panes.Form.View, "/*.css$", "stay in force")
}
