// Package parallel runs functions on several goroutines, and passes a panic on to the goroutine that
// waits for them. With errgroup or sync.WaitGroup, such a panic would end the process.
package parallel

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Panic is a recovered panic.
type Panic struct {
	value any
	// Stack has one "function file:line" entry per frame, innermost first. Unlike debug.Stack, it
	// has no argument values, which can hold an IP address.
	Stack string
}

// Error includes the panic's value. It is for the runtime to print if nothing recovers the panic.
func (p *Panic) Error() string { return fmt.Sprintf("%v\n\n%s", p.value, p.Stack) }

// LogValue omits the value's text, which can quote a URL, a credential or an access log line, unless
// it is a runtime error.
func (p *Panic) LogValue() slog.Value {
	cause := fmt.Sprintf("value of type %T", p.value)
	if err, ok := p.value.(runtime.Error); ok {
		cause = err.Error()
	}
	return slog.GroupValue(slog.String("cause", cause), slog.String("stack", p.Stack))
}

// Catch calls fn and returns its panic, or nil. A panic from Group.Wait keeps its original stack.
func Catch(fn func()) (recovered *Panic) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic:
			recovered = value
		default:
			recovered = &Panic{value: value, Stack: formatPanicStack()}
		}
	}()
	fn()
	return nil
}

func formatPanicStack() string {
	const skippedFrames, maxFrames = 4, 64 // skips up to and including runtime.gopanic
	callers := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(skippedFrames, callers)])
	var stack strings.Builder
	for hasMore := true; hasMore; {
		var frame runtime.Frame
		frame, hasMore = frames.Next()
		fmt.Fprintf(&stack, "%s %s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return strings.TrimSpace(stack.String())
}

// A Group is an errgroup.Group whose Wait repeats the first panic of its goroutines.
type Group struct {
	group      *errgroup.Group
	firstPanic atomic.Pointer[Panic]
}

// NewGroup returns a group that runs at most limit goroutines at a time.
func NewGroup(limit int) *Group {
	group := new(errgroup.Group)
	group.SetLimit(limit)
	return &Group{group: group}
}

// WithContext returns an unlimited group, and a context that its first error or panic cancels.
func WithContext(ctx context.Context) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return &Group{group: group}, ctx
}

// Go runs fn on a new goroutine.
func (g *Group) Go(fn func() error) {
	g.group.Go(func() (err error) {
		if recovered := Catch(func() { err = fn() }); recovered != nil {
			g.firstPanic.CompareAndSwap(nil, recovered)
			return recovered
		}
		return err
	})
}

// Wait waits for all goroutines and returns the first error. If one panicked, it panics with a *Panic.
func (g *Group) Wait() error {
	err := g.group.Wait()
	if recovered := g.firstPanic.Load(); recovered != nil {
		panic(recovered)
	}
	return err
}
