package policyform_test

import (
	"testing"

	"fyne.io/fyne/v2/test"
	fynetheme "fyne.io/fyne/v2/theme"

	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
)

func TestParametersAreSuggestedAddedAndRemoved(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisallow:\n")
	form := h.Panes.Form.View
	h.Panes.URLs.OpenPath(guitest.CreateTempFile(t, "urls.txt", "/a?sort=1\n/b?page=2&sort=1\n/c?sort=2&resort=1\n"))
	h.RunUntilIdle()
	h.Edit.Show()
	h.ClickIn(form, "Parameters")
	guitest.AssertVisibleText(t, form, "In your URL list", "3 URLs", "resort")

	h.ClickIn(form, "sort")
	h.AssertDecision("Googlebot", "/b?page=2&sort=1", false)
	h.AssertDecision("Googlebot", "/c?resort=1", true)
	h.AssertDecision("AdsBot-Google", "/a?sort=1", true)
	guitest.AssertVisibleText(t, form, "1 parameter")
	guitest.AssertNoVisibleText(t, form, "3 URLs")

	for _, button := range guitest.FindAll[*widgets.Button](form) {
		if button.Icon == fynetheme.DeleteIcon() {
			test.Tap(button)
		}
	}
	h.RunUntilIdle()
	h.AssertDecision("Googlebot", "/a?sort=1", true)
	guitest.AssertVisibleText(t, form, "3 URLs")

	h.Panes.URLs.Close()
	h.RunUntilIdle()
	guitest.AssertNoVisibleText(t, form, "In your URL list")
}

func TestAParameterTypedAsAPrivatePathIsListedAndTested(t *testing.T) {
	h := guitest.LaunchWithText(t, blogFile)
	h.Fyne.Canvas().Focus(h.Panes.Form.PrivateField())
	h.TypeText("?sort=\n")
	guitest.AssertVisibleText(t, h.Panes.Form.View, "listed under Parameters", "1 parameter")
	h.AssertDecision("Googlebot", h.PathField().Text, false)
}

func TestAnAdTrackingParameterIsConfirmedFirst(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	h.Click("Parameters")
	h.Fyne.Canvas().Focus(h.FindEntry("Add a name"))
	h.TypeText("gclid\n")
	h.AssertText(guitest.AdminFile)
	h.Click("Block It")
	h.AssertDecision("Googlebot", "/?gclid=1", false)
	h.AssertDecision("AdIdxBot", "/?gclid=1", true)
}
