package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"robotsmith/core/fileio"
)

// saveResults calls run and replaces the file at path with its output. The file is unchanged if run
// fails, or returns errCheckFailed without output.
func (c *console) saveResults(path string, run func() error) error {
	var runErr error
	errDiscard := errors.New("discard the results")
	saveErr := fileio.SaveFunc(path, func(file io.Writer) error {
		counted := &countingWriter{writer: file}
		restore := c.redirectOutput(counted)
		defer restore()
		runErr = run()
		if err := c.out.Flush(); err != nil {
			return err
		}
		hasResults := runErr == nil || errors.Is(runErr, errCheckFailed) && counted.byteCount > 0
		if !hasResults {
			return errDiscard
		}
		// An edited robots.txt may overwrite its original; a report must not overwrite an input.
		if c.hasRead(path) && !fileio.IsSameFile(path, c.editedPath) {
			runErr = fmt.Errorf("--output: %s is an input of this command, and would be lost; name another file", path)
			return errDiscard
		}
		return nil
	})
	if saveErr != nil && !errors.Is(saveErr, errDiscard) {
		return saveErr
	}
	return runErr
}

// redirectOutput sends the results to w until restore is called.
func (c *console) redirectOutput(w io.Writer) (restore func()) {
	stdout := c.stdout
	c.stdout = w
	c.out.Reset(w)
	return func() {
		c.stdout = stdout
		c.out.Reset(stdout)
	}
}

// hasRead reports whether path refers to one of the command's input files, including through a
// link.
func (c *console) hasRead(path string) bool {
	return slices.ContainsFunc(c.inputPaths, func(input string) bool { return fileio.IsSameFile(input, path) })
}

type countingWriter struct {
	writer    io.Writer
	byteCount int
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.writer.Write(p)
	w.byteCount += n
	return n, err
}
