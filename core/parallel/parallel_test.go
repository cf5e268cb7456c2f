package parallel

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
)

func panicInWorker() error { panic("request from 192.0.2.1") }

func TestWaitRepeatsPanicWithWorkerStack(t *testing.T) {
	t.Parallel()
	group, ctx := WithContext(t.Context())
	group.Go(func() error {
		<-ctx.Done() // blocks forever unless the panic cancels ctx
		return ctx.Err()
	})
	group.Go(panicInWorker)
	recovered := Catch(func() { _ = group.Wait() })
	if recovered == nil || !strings.HasPrefix(recovered.Stack, "robotsmith/core/parallel.panicInWorker ") {
		t.Fatalf("recovered %v, expected a stack that starts at panicInWorker", recovered)
	}
}

func TestWaitReturnsErrorWithoutPanic(t *testing.T) {
	t.Parallel()
	group, expected := NewGroup(1), errors.New("failure")
	group.Go(func() error { return nil })
	group.Go(func() error { return expected })
	var actual error
	if recovered := Catch(func() { actual = group.Wait() }); recovered != nil || !errors.Is(actual, expected) {
		t.Errorf("Wait returned %v and panicked with %v, expected only %v", actual, recovered, expected)
	}
}

func TestLogHasValueOnlyOfRuntimeErrors(t *testing.T) {
	t.Parallel()
	for expectedCause, fn := range map[string]func(){
		"value of type string":                                func() { _ = panicInWorker() },
		"value of type *errors.errorString":                   func() { panic(errors.New("request from 192.0.2.1")) },
		"runtime error: index out of range [1] with length 1": func() { _ = strings.Fields("192.0.2.1")[1] },
	} {
		t.Run(expectedCause, func(t *testing.T) {
			var log strings.Builder
			slog.New(slog.NewTextHandler(&log, nil)).Error("failure", "panic", Catch(fn))
			actual := log.String()
			if !strings.Contains(actual, expectedCause) || !strings.Contains(actual, "parallel_test.go:") || strings.Contains(actual, "192.0.2.1") {
				t.Errorf("log = %s, expected the cause and the stack, and no IP address", actual)
			}
		})
	}
}
