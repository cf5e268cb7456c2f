package policyform_test

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/gui/internal/guitest"
)

const recipeFile = "# ours\r\nUser-agent: *\r\nDisallow: /wp-admin/\r\n"

func TestRecipeShowsItsEffectFirst(t *testing.T) {
	h := guitest.LaunchWithText(t, recipeFile)
	h.SelectMenuItem("Policy", "Follow a Recipe", "Block one crawler…")
	h.TypeText("a,b\n")
	h.AssertDialog("cannot hold")
	h.Click("Cancel")
	h.SelectMenuItem("Policy", "Follow a Recipe", "Block one crawler…")
	h.TypeText("AhrefsBot")
	h.AssertDialog("AhrefsBot", "blocked everywhere")
	h.AssertText(recipeFile)
	h.Click("Apply")
	h.AssertNoDialog()
	h.AssertDecision("AhrefsBot", "/", false)
}

func TestEnterNeverAppliesDestructiveRecipe(t *testing.T) {
	h := guitest.LaunchWithText(t, recipeFile)
	h.SelectMenuItem("Policy", "Follow a Recipe", "Block everything…")
	h.PressKey(fyne.KeyReturn)
	h.AssertNoDialog()
	h.AssertText(recipeFile)

	h.StartMenuItem("Policy", "Follow a Recipe", "Block everything…")
	h.PressKey(fyne.KeyReturn) // before the preview has arrived
	h.AssertDialog("Googlebot")
	h.AssertText(recipeFile)
	h.Click("Cancel")

	h.SelectMenuItem("Policy", "Follow a Recipe", "Block one crawler…")
	h.TypeText("Googlebot")
	h.Fyne.Canvas().Unfocus() // as a click on the dialog's blank area does
	h.PressKey(fyne.KeyReturn)
	h.AssertNoDialog()
	h.AssertText(recipeFile)

	h.SelectMenuItem("Policy", "Follow a Recipe", "Block one crawler…")
	h.TypeText("Googlebot\n")
	h.AssertDialog("New error")
	h.AssertText(recipeFile)
	h.Click("Apply")
	h.AssertDecision("Googlebot", "/", false)
}

func TestEveryRecipeCanTargetOneCrawler(t *testing.T) {
	for _, recipe := range policy.Recipes {
		if recipe.NamesCrawlers {
			continue
		}
		h := guitest.LaunchWithText(t, "User-agent: *\nDisallow: /blog/\n")
		before := robots.Parse(h.Editor.Text())
		h.SelectMenuItem("Policy", "Follow a Recipe", recipe.Title+"…")
		for _, input := range recipe.Inputs {
			h.FindEntry(input.Example).SetText(input.Example)
		}
		h.FindEntry("Leave empty").SetText("GPTBot")
		h.RunUntilIdle()
		h.Click("Apply")
		h.AssertNoDialog()
		var changed []string
		for _, example := range diff.Compare(t.Context(), before, h.Session.Snapshot().File).Examples {
			changed = append(changed, crawler.ListTokens(example.Crawlers)...)
		}
		if !slices.Equal(slices.Compact(changed), []string{"GPTBot"}) {
			t.Errorf("%s changed %q", recipe.Title, changed)
		}
	}
}

func TestPreviewListsUserRulesThatStayInEffect(t *testing.T) {
	h := guitest.LaunchWithText(t, "User-agent: *\nAllow: /*.css$\n")
	h.SelectMenuItem("Policy", "Follow a Recipe", "Block folders…")
	h.TypeText("/*/a/")
	h.AssertDialog("/*.css$", "stay in force")
}
