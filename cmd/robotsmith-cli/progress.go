package main

import (
	"fmt"
	"sync"
	"time"

	"robotsmith/core/fileio"
)

// startProgress shows the percentage of job on standard error, if that is a terminal. Calling stop
// erases the line.
func (c *console) startProgress(job string) (report fileio.Progress, stop func()) {
	if !isTerminal(c.stderr) {
		return nil, func() {}
	}
	var (
		mu         sync.Mutex
		nextUpdate = time.Now().Add(time.Second / 2)
		width      int
	)
	report = func(fraction float64) {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now(); now.After(nextUpdate) {
			nextUpdate = now.Add(time.Second / 10)
			width, _ = fmt.Fprintf(c.stderr, "\r%s: %3.0f%%", job, fraction*100)
		}
	}
	return report, func() {
		if width > 0 {
			_, _ = fmt.Fprintf(c.stderr, "\r%*s\r", width, "")
		}
	}
}
