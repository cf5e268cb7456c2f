// Package scheduler lets tests run background jobs step by step.
package scheduler

import (
	"slices"
	"sync"
	"time"
)

// Timers with a delay of at least minIgnoredDelay never fire, so that tests can read transient
// status messages.
const minIgnoredDelay = 5 * time.Second

// A Scheduler runs work on real goroutines. Posted functions and timers run only when the test,
// which acts as the UI goroutine, calls Step.
type Scheduler struct {
	workers sync.WaitGroup
	mu      sync.Mutex
	posted  []func()
	timers  []func()
}

// Spawn runs work on another goroutine.
func (s *Scheduler) Spawn(work func()) { s.workers.Go(work) }

// Post queues fn for the next Step.
func (s *Scheduler) Post(fn func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posted = append(s.posted, fn)
}

// After queues fn for the next Step, unless delay is at least minIgnoredDelay.
func (s *Scheduler) After(delay time.Duration, fn func()) {
	if delay < minIgnoredDelay {
		s.timers = append(s.timers, fn)
	}
}

// Wait returns once no work is running.
func (s *Scheduler) Wait() { s.workers.Wait() }

// Step runs the queued functions and timers without waiting for running work, and reports whether
// it ran any.
func (s *Scheduler) Step() bool {
	s.mu.Lock()
	due := slices.Concat(s.posted, s.timers)
	s.posted, s.timers = nil, nil
	s.mu.Unlock()
	for _, fn := range due {
		fn()
	}
	return len(due) > 0
}

// StepWithDelayedPosts simulates slow work: only the first postCount posted functions run before
// the timers fire.
func (s *Scheduler) StepWithDelayedPosts(postCount int) {
	s.Wait()
	delayed := slices.Clone(s.posted[postCount:])
	s.posted = s.posted[:postCount]
	s.Step()
	for _, fn := range delayed {
		s.Post(fn)
	}
}

// RunUntilIdle runs until no work, posted function or timer is pending.
func (s *Scheduler) RunUntilIdle() {
	s.Wait()
	for s.Step() {
		s.Wait()
	}
}
