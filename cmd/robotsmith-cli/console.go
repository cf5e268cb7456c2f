package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

const (
	programName = "robotsmith-cli"
	stdinPath   = "-"
)

// console holds a command's standard streams. It escapes text from input files, so a terminal never
// interprets control sequences in them.
type console struct {
	// out buffers the results. It retains the first write error, which run reports, so commands
	// need not check each write.
	out *bufio.Writer

	stdin          io.Reader
	isStdinClaimed bool
	stdout, stderr io.Writer

	// These fields prevent --output from overwriting an input file with a report.
	inputPaths []string // the paths that were read
	editedPath string   // the input file of which the output is a new version, or ""

	missingSitemapCount int // child sitemaps of the sitemap indexes that failed to load
}

func newConsole(stdin io.Reader, stdout, stderr io.Writer) *console {
	return &console{out: bufio.NewWriterSize(stdout, 64<<10), stdin: stdin, stdout: stdout, stderr: stderr}
}

// printf prints one line of results.
func (c *console) printf(format string, args ...any) {
	_, _ = c.out.WriteString(sanitize.Escape(fmt.Sprintf(format, args...)) + "\n")
}

// printFile prints text byte for byte to a pipe or a file, and with control characters escaped to a
// terminal.
func (c *console) printFile(text string) {
	if !isTerminal(c.stdout) {
		_, _ = c.out.WriteString(text)
		return
	}
	for line := range robots.Parse(text).Lines() {
		c.printf("%s", line.Text)
	}
}

// printEditedFile is printFile for a new version of the file at path, which --output may replace.
func (c *console) printEditedFile(path, text string) {
	c.editedPath = path
	c.printFile(text)
}

// logf flushes the buffered results and prints a message to standard error.
func (c *console) logf(format string, args ...any) {
	_ = c.out.Flush()
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		_, _ = fmt.Fprintln(c.stderr, sanitize.Escape(strings.TrimSuffix(line, "\n")))
	}
}

// warnf is logf with the program name as a prefix, for warnings and errors.
func (c *console) warnf(format string, args ...any) { c.logf(programName+": "+format, args...) }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}
