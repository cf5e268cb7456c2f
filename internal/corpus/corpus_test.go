package corpus

import (
	"runtime"
	"testing"
)

// recordingTB records whether a test was skipped or failed.
type recordingTB struct {
	testing.TB
	outcome string
}

func (e *recordingTB) Skip(...any)  { e.recordExit("skip") }
func (e *recordingTB) Fatal(...any) { e.recordExit("fail") }

func (e *recordingTB) recordExit(outcome string) {
	e.outcome = outcome
	runtime.Goexit()
}

func TestMissingDataFailsOnlyInCI(t *testing.T) {
	t.Setenv("ROBOTSMITH_TESTDATA", "")
	for ci, expected := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		test, done := &recordingTB{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			ResolvePath(test)
		}()
		<-done
		if test.outcome != expected {
			t.Errorf("CI=%s: actual %q, expected %q", ci, test.outcome, expected)
		}
	}
}
