package help_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/panes/help"
	"robotsmith/gui/widgets/richtext"
)

func getPage(h *guitest.Harness) *richtext.Page {
	return guitest.FindAll[*richtext.Page](h.Panes.Help.View)[0]
}

func assertHelpText(h *guitest.Harness, texts ...string) {
	h.T.Helper()
	h.AssertNoDialog()
	guitest.AssertVisibleText(h.T, h.Panes.Help.View, texts...)
}

func assertHelpClosed(h *guitest.Harness) {
	h.T.Helper()
	if h.Panes.Help.View.Visible() {
		h.T.Error("the help is open")
	}
}

func TestGlossaryOpensSearchesAndLinks(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.Panes.Help.ShowTerm("$")
	assertHelpText(h, "End anchor", "the URL must end there", "Allowed  /files/menu.pdf?v=2")
	h.TypeText("budget")
	assertHelpText(h, "is willing to fetch")
	h.TypeText("zz")
	assertHelpText(h, "Nothing matches")
	h.PressKey(fyne.KeyEscape)
	assertHelpClosed(h)

	h.SelectMenuItem("Help", "Start Here and Glossary")
	assertHelpText(h, "Start here", "Directives", "Matching", "Concepts", "Crawler types", "Platforms")
	h.TapLink(getPage(h), "Disallow or noindex?")
	h.TapLink(getPage(h), "Crawling versus indexing")
	assertHelpText(h, "Crawling is fetching a page")
	h.TapLink(getPage(h), "Back to the list")
	h.TapLink(getPage(h), "Shopify")
	assertHelpText(h, "robots.txt.liquid", "Sources", "Shopify, its reference for the robots object")
}

func TestF1OpensHelpFromAnyFocusedControl(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.SiteRules)
	h.DropFiles(guitest.CreateTempFile(t, "urls.txt", guitest.SiteList))
	h.SelectMenuItem("View", "Edit")
	h.Click("Owner and review")      // its fields have a distinct type
	testedTypes := map[string]bool{} // one control of each type
	for _, tab := range h.ListTabs() {
		tab.Show()
		h.RunUntilIdle()
		for _, control := range guitest.FindAll[fyne.Focusable](h.Fyne.Content()) {
			kind := fmt.Sprintf("%T", control)
			if testedTypes[kind] {
				continue
			}
			h.Fyne.Canvas().Focus(control)
			if h.Fyne.Canvas().Focused() != control || !tab.Visible() {
				continue // it is disabled, or inside another control
			}
			testedTypes[kind] = true
			h.PressKey(fyne.KeyF1)
			if !h.Panes.Help.View.Visible() {
				t.Fatalf("F1 did nothing on a %T in %s", control, tab.Name)
			}
			h.PressKey(fyne.KeyF1)
			assertHelpClosed(h)
			if h.Fyne.Canvas().Focused() != control {
				t.Fatalf("a %T in %s did not get the keyboard back", control, tab.Name)
			}
		}
	}
	if len(testedTypes) < 9 {
		t.Errorf("only these were tried: %v", testedTypes)
	}
}

func TestEditingContinuesWhileHelpIsOpen(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.SelectMenuItem("Help", "Which rule wins?")
	if end := h.Views.Pages.Size().Width; end > h.Panes.Help.View.Position().X {
		t.Errorf("the help covers the work, which ends at %v", end)
	}
	h.SelectMenuItem("View", "Editor")
	h.TypeText("# note")
	h.AssertText("# note")
	assertHelpText(h, "Which rule wins?")
}

func TestRegistryShowsSourceAndUncertainty(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.SelectMenuItem("Help", "Crawler Directory")
	for _, c := range crawler.ListAll() {
		assertHelpText(h, c.Token+"  "+c.Operator)
	}
	h.TypeText("bytespider")
	assertHelpText(h, "Obeys robots.txt: Not known.", "A third party's page", "model-labelled")
	date := crawler.RegistryDate()
	if help.FormatStaleWarning(date) != nil {
		t.Error("a fresh list has a notice")
	}
	if actual := help.FormatStaleWarning(date.AddDate(0, 7, 0))[0].String(); !strings.Contains(actual, "over six months old") {
		t.Errorf("an old list has the notice %q", actual)
	}
}

func TestChecklist(t *testing.T) {
	h := guitest.LaunchWithText(t, "")
	h.SelectMenuItem("Help", "Publishing Checklist")
	assertHelpText(h, "Publish at the root of each host", "What robots.txt cannot do")
	h.PressKey(fyne.KeyEscape)
	assertHelpClosed(h)
}
