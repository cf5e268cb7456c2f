package guitest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
)

// TestEverythingAtOnce types, changes the form, loads lists and saves without
// ever waiting for the workers. "make race" runs it under the race detector.
func TestEverythingAtOnce(t *testing.T) {
	var rules, list, log strings.Builder
	for i := range 300 {
		fmt.Fprintf(&rules, "Disallow: /private/%d/*.pdf\n", i)
	}
	for i := range 5000 {
		fmt.Fprintf(&list, "https://example.com/private/%d/a.pdf\n", i)
		fmt.Fprintf(&log, "192.0.2.1 - - [01/Dec/2026:10:00:00 +0000] \"GET /private/%d/a.pdf HTTP/1.1\" 200 1 \"-\" \"GPTBot/1.2\"\n", i)
	}
	listPath := CreateTempFile(t, "urls.txt", list.String())
	logPath := CreateTempFile(t, "access.log", log.String())
	h := LaunchWithText(t, "#\n"+AdminFile+rules.String())
	tabs := h.ListTabs()
	rng := rand.New(rand.NewPCG(1, 2))
	typed, accessMode := "#", ""
	actions := []func(){
		func() {
			h.Editor.Select(len(typed), len(typed))
			h.Editor.TypedRune('x')
			typed += "x"
		},
		func() {
			accessMode = []string{"Allow", "Block"}[rng.IntN(2)]
			h.SelectAccessMode(crawler.AITraining, accessMode)
		},
		func() { h.Panes.URLs.OpenPath(listPath) },
		func() { h.StartDrop(logPath) },
		func() { h.PathField().SetText(fmt.Sprintf("/private/%d/a.pdf", rng.IntN(600))) },
		func() { tabs[rng.IntN(len(tabs))].Show() },
		func() { h.Session.File.Save(nil) },
	}
	for range 150 {
		actions[rng.IntN(len(actions))]()
		time.Sleep(time.Duration(rng.IntN(4)) * time.Millisecond)
		h.Step()
	}
	h.RunUntilIdle()
	h.SelectMenuItem("File", "Save")

	h.AssertNoDialog()
	text := h.Editor.Text()
	if !strings.HasPrefix(text, typed+"\n") || h.Session.Snapshot().Text != text {
		t.Errorf("typing was lost, or the snapshot is stale: %.80q", text)
	}
	h.AssertDecision("GPTBot", "/", accessMode == "Allow")
	AssertFileContent(t, h.Session.File.Path(), text)
}
