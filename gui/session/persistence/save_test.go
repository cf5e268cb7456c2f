package persistence

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"robotsmith/core/fileio"
	"robotsmith/core/parallel"
	"robotsmith/core/robots"
	"robotsmith/gui/internal/guitest/scheduler"
	"robotsmith/gui/job"
	"robotsmith/gui/session/prompt"
)

// confirmingPrompter records each dialog's first choice, which confirms, and selects it.
type confirmingPrompter struct {
	prompt.Prompter
	labels []string
}

func (*confirmingPrompter) ShowStatus(string) {}

func (p *confirmingPrompter) Ask(_, _ string, choices ...prompt.Choice) {
	p.labels = append(p.labels, choices[0].Label)
	choices[0].Action()
}

func TestPanicsInCheckAndListenerDoNotPreventSaving(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), DefaultName)
	if err := os.WriteFile(path, []byte("# changed externally\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s, prompter, text, panicCount := &scheduler.Scheduler{}, &confirmingPrompter{}, "", 0
	f := New(Config{
		Jobs:               job.NewGroup(s, func(*parallel.Panic) { panicCount++ }),
		Prompter:           prompter,
		RecoveryDir:        t.TempDir(),
		Text:               func() string { return text },
		OnDiskStateChanged: func() {},
		OnSaved:            func(bool) { panic("failure") },
	})
	f.checkSearchBlock = func(string, string, ...*robots.File) *confirmation { panic("failure") }
	f.Reset(path, fileio.Content{})
	for _, text = range []string{"# first\n", "# second\n"} {
		f.Save(nil)
		s.RunUntilIdle()
		if actual, err := os.ReadFile(path); string(actual) != text {
			t.Errorf("file content = %q (%v), expected %q", actual, err, text)
		}
	}
	if expected := []string{"Overwrite", "Save Anyway", "Save Anyway"}; !slices.Equal(prompter.labels, expected) || panicCount != 4 {
		t.Errorf("confirmed %q with %d panics, expected %q and 4", prompter.labels, panicCount, expected)
	}
}
