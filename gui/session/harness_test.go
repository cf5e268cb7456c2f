package session

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"robotsmith/core/parallel"
	"robotsmith/core/textedit"
	"robotsmith/gui/internal/guitest/scheduler"
	"robotsmith/gui/session/persistence"
	"robotsmith/gui/session/prompt"
)

const adminFile = "User-agent: *\nDisallow: /admin/\n"

// A harness is a session with a fake editor and a fake prompter.
type harness struct {
	*Session
	recoveryDir  string
	allowsPanics bool
	scheduler    *scheduler.Scheduler
	editor       *fakeEditor
	prompter     *fakePrompter
	t            *testing.T
}

// newHarness returns a session on a new file that holds text.
func newHarness(t *testing.T, text string) *harness {
	h := &harness{scheduler: &scheduler.Scheduler{}, editor: &fakeEditor{}, prompter: &fakePrompter{}, t: t, recoveryDir: t.TempDir()}
	h.Session = New(Config{
		Editor:    h.editor,
		Prompter:  h.prompter,
		Scheduler: h.scheduler,
		OnPanic: func(recovered *parallel.Panic) {
			if !h.allowsPanics {
				t.Errorf("unexpected panic: %v", recovered)
			}
		},
		RecoveryDir: h.recoveryDir,
		Origins:     fakeOriginStore{},
	})
	h.editor.onChanged = h.NotifyTextChanged
	t.Cleanup(func() {
		h.Close() // Windows cannot remove the directory while the lock file is open
		h.scheduler.Wait()
	})
	h.openFile(createTempFile(t, text))
	return h
}

func (h *harness) runUntilIdle() { h.scheduler.RunUntilIdle() }

func (h *harness) openFile(path string) {
	h.OpenPath(path)
	h.runUntilIdle()
}

// prependText inserts text at the start of the document.
func (h *harness) prependText(text string) {
	h.editor.SetText(text + h.editor.text)
	h.runUntilIdle()
}

// selectChoice asserts that the open prompt has title, and selects the choice with label.
func (h *harness) selectChoice(title, label string) {
	h.t.Helper()
	h.runUntilIdle()
	index := slices.IndexFunc(h.prompter.choices, func(c prompt.Choice) bool { return c.Label == label })
	if h.prompter.promptTitle != title || index < 0 {
		h.t.Fatalf("prompt title = %q, expected %q with the choice %q", h.prompter.promptTitle, title, label)
	}
	action := h.prompter.choices[index].Action
	h.prompter.promptTitle, h.prompter.choices = "", nil
	if action != nil {
		action()
	}
	h.runUntilIdle()
}

func createTempFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), persistence.DefaultName)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func assertFileContent(t *testing.T, path, expected string) {
	t.Helper()
	if actual, err := os.ReadFile(path); err != nil || string(actual) != expected {
		t.Errorf("file content = %q, expected %q (%v)", actual, expected, err)
	}
}

type fakeEditor struct {
	text      string
	onChanged func()
}

func (e *fakeEditor) Text() string   { return e.text }
func (e *fakeEditor) CaretLine() int { return 1 }
func (e *fakeEditor) GoToLine(int)   {}

func (e *fakeEditor) SetText(text string) {
	e.text = text
	e.onChanged()
}

func (e *fakeEditor) Apply(edits []textedit.Edit) error {
	text, err := textedit.Apply(e.text, edits)
	if err == nil {
		e.SetText(text)
	}
	return err
}

type fakePrompter struct {
	status      string
	promptTitle string // "" if no prompt is open
	choices     []prompt.Choice
	savePath    string
}

func (u *fakePrompter) ShowStatus(message string)       { u.status = message }
func (u *fakePrompter) ShowError(title string, _ error) { u.Ask(title, "") }

func (u *fakePrompter) Ask(title, _ string, choices ...prompt.Choice) {
	u.promptTitle, u.choices = title, choices
}

func (u *fakePrompter) PickSavePath(_, _ string, onDone func(string)) {
	if u.savePath != "" {
		onDone(u.savePath)
	}
}

type fakeOriginStore map[string]string

func (a fakeOriginStore) LookupOrigin(path string) string { return a[path] }
func (a fakeOriginStore) StoreOrigin(path, origin string) { a[path] = origin }
