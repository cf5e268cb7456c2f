package sitebar_test

import (
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/gui/internal/guitest"
)

func setOrigin(h *guitest.Harness, text string) {
	h.SelectMenuItem("Site", "Set Site Address…")
	h.PressKey(fyne.KeyDelete)
	h.TypeText(text + "\n")
}

func TestSiteNameIsStoredPerFile(t *testing.T) {
	h := guitest.LaunchWithText(t, guitest.AdminFile)
	path := h.Session.File.Path()
	setOrigin(h, "ftp://shop.example")
	h.AssertDialog("Only http and https")
	h.Click("Cancel")
	setOrigin(h, "Shop.Example/blog/")
	h.AssertTitle("shop.example: robots.txt — Robotsmith")
	h.DropFiles(guitest.CreateTempFile(t, "robots.txt", guitest.AdminFile))
	h.AssertTitle("robots.txt — Robotsmith")
	guitest.AssertVisibleText(t, h.TopLayer(), "Name the Site")

	h = guitest.LaunchWithState(t, h.FyneApp, t.TempDir(), path)
	h.AssertTitle("shop.example: robots.txt — Robotsmith")
	setOrigin(h, "")
	guitest.LaunchWithState(t, h.FyneApp, t.TempDir(), path).AssertTitle("robots.txt — Robotsmith")
}

func TestDraftSiteNameIsRecoveredAndStoredOnFirstSave(t *testing.T) {
	h := guitest.Launch(t, "")
	setOrigin(h, "shop.example")
	h.Editor.Focus()
	h.TypeText("#")
	h.App.Shutdown()

	h = guitest.LaunchWithState(t, h.FyneApp, h.RecoveryDir, "")
	h.Click("Restore")
	path := filepath.Join(t.TempDir(), "robots.txt")
	h.PickerResults = []string{path}
	h.SelectMenuItem("File", "Save")
	guitest.LaunchWithState(t, h.FyneApp, t.TempDir(), path).AssertTitle("shop.example: robots.txt — Robotsmith")
}

func TestAuditAndURLListUseSiteName(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nDisallow: /maps/\nSitemap: https://cdn.shop-files.net/maps/s.xml\n")
	const finding = "/maps/s.xml"
	guitest.AssertVisibleText(t, h.Side.Pages, finding)
	h.DropFiles(guitest.CreateTempFile(t, "urls.txt", "https://cdn.shop-files.net/a\n"))
	setOrigin(h, "shop-site.net")
	guitest.AssertVisibleText(t, h.Views.Pages, "on shop-site.net")
	h.SelectMenuItem("View", "Findings")
	guitest.AssertVisibleText(t, h.Side.Pages, "No errors or warnings")
}
