package job

import (
	"context"
	"slices"
	"testing"

	"robotsmith/core/parallel"
	"robotsmith/gui/internal/guitest/scheduler"
)

func TestPanicIsReportedOnceAndJobCanRestart(t *testing.T) {
	t.Parallel()
	fail := func() { panic("failure") }
	failWork := func(context.Context) func() { panic("failure") }
	for _, c := range []struct {
		name     string
		start    func(*Job)
		expected []string
	}{
		{"work", func(j *Job) { j.Start(failWork) }, []string{"cleanup", "report"}},
		{"canceled work", func(j *Job) { j.Start(failWork); j.Cancel() }, []string{"report"}},
		{"finish", func(j *Job) { j.Start(func(context.Context) func() { return fail }) }, []string{"report"}},
		{"timer", func(j *Job) { j.After(0, fail) }, []string{"report"}},
		{"post", func(j *Job) { j.group.Post(t.Context(), fail) }, []string{"report"}},
		{"worker goroutine", func(j *Job) {
			j.Start(func(context.Context) func() {
				workers := parallel.NewGroup(1)
				workers.Go(func() error { panic("failure") })
				_ = workers.Wait()
				return nil
			})
		}, []string{"cleanup", "report"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var actual []string
			s := &scheduler.Scheduler{}
			j := NewGroup(s, func(*parallel.Panic) { actual = append(actual, "report") }).NewJob()
			j.OnPanic = func() { actual = append(actual, "cleanup") }
			c.start(j)
			s.RunUntilIdle()
			if !slices.Equal(actual, c.expected) || j.Running() {
				t.Errorf("calls = %q and Running = %v, expected %q and false", actual, j.Running(), c.expected)
			}
			isFinished := false
			j.Start(func(context.Context) func() { return func() { isFinished = true } })
			s.RunUntilIdle()
			if !isFinished {
				t.Error("the next run did not finish")
			}
		})
	}
}

func TestPanicMarksDisplayedResultStale(t *testing.T) {
	t.Parallel()
	s, staleCount := &scheduler.Scheduler{}, 0
	j := NewGroup(s, func(*parallel.Panic) {}).NewJob()
	j.StartWithSlowCallback(func() { staleCount++ }, func(context.Context) func() { panic("failure") })
	s.RunUntilIdle()
	if staleCount != 1 {
		t.Errorf("onSlow was called %d times, expected 1", staleCount)
	}
}
