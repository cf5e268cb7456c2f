// Package job runs cancellable background work, delivers its results on the UI goroutine, and
// recovers its panics. It does not depend on the GUI toolkit.
package job

import (
	"context"
	"time"

	"robotsmith/core/parallel"
)

// A Scheduler runs functions on background goroutines and on the UI goroutine. Tests use an
// implementation that can detect when no work is pending.
type Scheduler interface {
	// Spawn runs work on another goroutine.
	Spawn(work func())
	// Post runs fn on the UI goroutine. Any goroutine may call it.
	Post(fn func())
	// After posts fn once the delay has passed.
	After(delay time.Duration, fn func())
}

// A Group is a set of background jobs that are canceled together: a session's, or a window's.
type Group struct {
	scheduler Scheduler
	onPanic   func(*parallel.Panic)
	ctx       context.Context
	cancel    context.CancelFunc
}

// NewGroup returns a group of jobs that run on scheduler. It calls onPanic on the UI goroutine for
// each panic in a job's work or callbacks, even if the job was canceled.
func NewGroup(scheduler Scheduler, onPanic func(*parallel.Panic)) *Group {
	ctx, cancel := context.WithCancel(context.Background())
	return &Group{scheduler: scheduler, onPanic: onPanic, ctx: ctx, cancel: cancel}
}

// Stop cancels every job of the group, now and later.
func (g *Group) Stop() { g.cancel() }

// Context is canceled when the group is stopped.
func (g *Group) Context() context.Context { return g.ctx }

// Call runs fn, and reports its panic instead of propagating it. Call it on the UI goroutine.
func (g *Group) Call(fn func()) {
	if recovered := parallel.Catch(fn); recovered != nil {
		g.scheduler.Post(func() { g.onPanic(recovered) })
	}
}

// Post runs fn on the UI goroutine, unless ctx is canceled first. Any goroutine may call it, for
// example to report progress.
func (g *Group) Post(ctx context.Context, fn func()) { g.scheduler.Post(g.guard(ctx, fn)) }

// guard returns a function that passes fn to Call, unless ctx is canceled.
func (g *Group) guard(ctx context.Context, fn func()) func() {
	return func() {
		if ctx.Err() == nil {
			g.Call(fn)
		}
	}
}

// A Job runs one kind of background work. Starting a run cancels the previous one.
type Job struct {
	// OnPanic, if set, is called instead of the finish function if the current run's work panics.
	// It must release whatever that function would have released.
	OnPanic func()

	group  *Group
	cancel context.CancelFunc // nil when nothing is running or waiting
}

// NewJob returns an idle job of the group.
func (g *Group) NewJob() *Job { return &Job{group: g} }

// Work runs off the UI goroutine. The function that it returns, if any, is called on the UI
// goroutine unless the run was canceled meanwhile.
type Work func(ctx context.Context) (finish func())

// Start cancels the previous run and starts work.
func (j *Job) Start(work Work) { j.run(j.begin(), work, func() {}) }

// slowThreshold is how long a stale result may be displayed without an indicator.
const slowThreshold = 300 * time.Millisecond

// StartWithSlowCallback is like Start for work that replaces a displayed result. It calls onSlow,
// which should mark that result as stale, if the run exceeds slowThreshold or panics.
func (j *Job) StartWithSlowCallback(onSlow func(), work Work) {
	ctx := j.begin()
	j.group.scheduler.After(slowThreshold, j.group.guard(ctx, onSlow))
	j.run(ctx, work, onSlow)
}

func (j *Job) run(ctx context.Context, work Work, markStale func()) {
	g := j.group
	g.scheduler.Spawn(func() {
		var finish func()
		recovered := parallel.Catch(func() { finish = work(ctx) })
		if recovered == nil {
			g.Post(ctx, func() { j.end(finish) })
			return
		}
		g.Post(ctx, func() {
			g.Call(markStale)
			j.end(j.OnPanic)
		})
		g.scheduler.Post(func() { g.onPanic(recovered) })
	})
}

// After cancels the previous run and calls fn on the UI goroutine after delay, unless it is
// canceled in turn. That debounces fn.
func (j *Job) After(delay time.Duration, fn func()) {
	j.group.scheduler.After(delay, j.group.guard(j.begin(), func() { j.end(fn) }))
}

// Cancel cancels the current run, if there is one.
func (j *Job) Cancel() {
	if j.cancel != nil {
		j.cancel()
		j.cancel = nil
	}
}

// Running reports whether a run is under way or waiting to start.
func (j *Job) Running() bool { return j.cancel != nil }

func (j *Job) begin() context.Context {
	j.Cancel()
	ctx, cancel := context.WithCancel(j.group.ctx)
	j.cancel = cancel
	return ctx
}

func (j *Job) end(finish func()) {
	j.Cancel()
	if finish != nil {
		finish()
	}
}
