package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/internal/testgen"
)

// timeCommand runs cmd and returns its wall time and total CPU time.
func timeCommand(b *testing.B, cmd *exec.Cmd, expectedExitCode int) (wallTime, cpu time.Duration) {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wallTime = time.Since(start)
	if cmd.ProcessState.ExitCode() != expectedExitCode {
		b.Fatalf("%v\n%s", err, out)
	}
	return wallTime, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func BenchmarkLogsAgainstGoAccess(b *testing.B) {
	if _, err := exec.LookPath("goaccess"); err != nil {
		b.Skip("needs goaccess")
	}
	binary := buildProgram(b, ".")
	b.Chdir(testgen.CreateTempDir(b, map[string]string{"access.log": testgen.GenerateAccessLog(1_000_000), "robots.txt": testgen.LogRobots, "google.json": testgen.LogRanges}))
	for b.Loop() {
		wallTime, cpu := timeCommand(b, exec.Command(binary, "logs", "robots.txt", "access.log", "--ranges=Googlebot=google.json", "--format=json"), exitCheckFailed)
		peerWallTime, peerCPUTime := timeCommand(b, exec.Command("goaccess", "access.log", "--log-format=COMBINED", "--no-progress", "-o", "out.json"), 0)
		b.ReportMetric(wallTime.Seconds(), "s")
		b.ReportMetric(cpu.Seconds(), "cpu-s")
		b.ReportMetric(peerWallTime.Seconds(), "goaccess-s")
		b.ReportMetric(peerCPUTime.Seconds(), "goaccess-cpu-s")
		b.ReportMetric(peerWallTime.Seconds()/wallTime.Seconds(), "times-as-fast")
	}
}

// infiniteLog repeats text, replacing each placeholder with the iteration number.
type infiniteLog struct {
	text, unread       []byte
	placeholderOffsets []int
	iteration          int
}

const iterationPlaceholder = "@@@@@"

func (l *infiniteLog) Read(p []byte) (int, error) {
	if len(l.unread) == 0 {
		l.iteration++
		number := fmt.Sprintf("%05d", l.iteration)
		for _, index := range l.placeholderOffsets {
			copy(l.text[index:], number)
		}
		l.unread = l.text
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// newInfiniteLog returns a month of traffic plus requests that fill every bounded table: unique
// long paths and parameters from all crawlers, and unique unknown user agents.
func newInfiniteLog() *infiniteLog {
	const line = `192.0.2.1 - - [01/Dec/2026:10:00:00 +0000] "GET /%s/%d-` + iterationPlaceholder + `/%s?n%[2]d` + iterationPlaceholder + `=1 HTTP/1.1" 200 5 "-" "%[4]s"` + "\n"
	text := bytes.NewBufferString(testgen.GenerateAccessLog(100_000))
	crawlers := crawler.ListAll()
	for i := range 10_000 {
		agent := crawlers[i%len(crawlers)].Token
		if i%10 == 0 {
			agent = fmt.Sprint("Bot", i, iterationPlaceholder)
		}
		fmt.Fprintf(text, line, []string{"admin", "open"}[i%2], i, strings.Repeat("x", 280), agent)
	}
	l := &infiniteLog{text: text.Bytes()}
	for index := range len(l.text) {
		if l.text[index] == iterationPlaceholder[0] && bytes.HasPrefix(l.text[index:], []byte(iterationPlaceholder)) {
			l.placeholderOffsets = append(l.placeholderOffsets, index)
		}
	}
	return l
}

// peakMemoryProbe is an empty reader that records the peak memory of cmd when it is read. The peak
// that Wait reports would include that of the test process.
type peakMemoryProbe struct {
	cmd       *exec.Cmd
	kibibytes float64
}

func (p *peakMemoryProbe) Read([]byte) (int, error) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &p.kibibytes) // a parse error leaves 0
	return 0, io.EOF
}

func BenchmarkLogOfTenGigabytes(b *testing.B) {
	binary := buildProgram(b, ".")
	b.Chdir(testgen.CreateTempDir(b, map[string]string{"robots.txt": testgen.LogRobots}))
	for b.Loop() {
		cmd := exec.Command(binary, "logs", "robots.txt", "-", "--format=json")
		peak := &peakMemoryProbe{cmd: cmd}
		cmd.Stdin = io.MultiReader(io.LimitReader(newInfiniteLog(), 10e9), peak)
		_, cpu := timeCommand(b, cmd, exitCheckFailed)
		b.ReportMetric(cpu.Seconds(), "cpu-s")
		b.ReportMetric(peak.kibibytes*1024/1e6, "peak-MB")
	}
}
