package textedit

import (
	"errors"
	"testing"
)

func TestApply(t *testing.T) {
	actual, err := Apply("abcdef", []Edit{{4, 6, "X"}, {0, 1, ""}, {4, 4, "1"}, {4, 4, "2"}})
	if expected := "bcd12X"; err != nil || actual != expected {
		t.Errorf("actual %q, error %v; expected %q", actual, err, expected)
	}
}

func TestApplyRejectsConflicts(t *testing.T) {
	for _, edits := range [][]Edit{{{0, 3, ""}, {2, 4, ""}}, {{5, 9, ""}}, {{3, 2, ""}}, {{-1, 0, ""}}} {
		if _, err := Apply("abcdef", edits); !errors.Is(err, ErrConflict) {
			t.Errorf("%v: error %v, expected ErrConflict", edits, err)
		}
	}
}

func TestDetectLineEnding(t *testing.T) {
	for text, expected := range map[string]string{
		"": "\n", "a": "\n", "a\nb\n": "\n", "a\r\nb": "\r\n", "a\rb\r": "\r", "a\nb\r\nc\r\n": "\r\n",
	} {
		if actual := DetectLineEnding(text); actual != expected {
			t.Errorf("DetectLineEnding(%q) = %q, expected %q", text, actual, expected)
		}
	}
}
