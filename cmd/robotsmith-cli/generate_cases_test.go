package main

import (
	"encoding/json/v2"
	"os"
	"strings"
	"testing"
)

// An editCase is a robots.txt, a pipeline of commands, and assertions on the final text.
type editCase struct {
	Name, Robots string
	Steps        [][]string
	Expect       [][3]string // crawler, URL and decision
	Contains     []string
	Excludes     []string `json:"lacks"`
	IsIdempotent bool     `json:"settles"` // repeating the steps must not lengthen the text
}

func (c editCase) run(t *testing.T, text string) string {
	t.Helper()
	for _, step := range c.Steps {
		input := []string{"--into", "-"}
		if step[0] == "audit" {
			input = []string{"-"}
		}
		actual := runCLI(text, append(step, input...)...)
		if actual.exitCode == exitError || actual.stdout == "" {
			t.Fatalf("%q: %+v", step, actual)
		}
		text = actual.stdout
	}
	return text
}

func TestEditSequencesPreserveDecisions(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/edits.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var c editCase
		if err := json.Unmarshal([]byte(line), &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			text := c.run(t, c.Robots)
			for _, expected := range c.Expect {
				actual := runCLI(text, "test", "-", expected[1], "--agent", expected[0], "--format", "csv").stdout
				if !strings.Contains(actual, ","+expected[0]+","+expected[2]+",") {
					t.Errorf("expected %q, actual %s", expected, actual)
				}
			}
			for _, part := range c.Contains {
				if !strings.Contains(text, part) {
					t.Errorf("%q is missing", part)
				}
			}
			for _, part := range c.Excludes {
				if strings.Contains(text, part) {
					t.Errorf("%q is unexpectedly present", part)
				}
			}
			if c.IsIdempotent && len(c.run(t, text)) > len(text) {
				t.Error("repeating the steps adds to the text")
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}
