package policy

import (
	"context"
	"errors"
	"strings"
	"testing"

	"robotsmith/core/robots"
)

func isSizeLimitError(err error) bool {
	failure, found := errors.AsType[*VerificationError](err)
	return found && failure.ExceedsSizeLimit
}

func getValueErrorKind(err error) ValueErrorKind {
	if failure, found := errors.AsType[*ValueError](err); found {
		return failure.Kind
	}
	return 0
}

func TestValueErrorKinds(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		policy   Policy
		expected ValueErrorKind
	}{
		"malformed path":       {wordPressFile, newPrivatePolicy("/a#b"), InvalidValue},
		"private allowed path": {wordPressFile, newAccessPolicy("GPTBot", Block, "/wp-admin/x"), ConflictingValue},
		"delay for Googlebot":  {wordPressFile, Policy{Delays: map[string]string{"Googlebot": "1"}}, UnsupportedSetting},
		"web page":             {"<!DOCTYPE html><html><body></body></html>", newPrivatePolicy("/a"), WebPageInput},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, err := tryApply(c.text, c.policy); getValueErrorKind(err) != c.expected {
				t.Errorf("error %#v, expected kind %d", err, c.expected)
			}
		})
	}
}

func TestCancelledApplyReturnsContextErrorAndNoEdits(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := Apply(cancelled, robots.Parse(wordPressFile), BlockAI.BuildPolicy())
	if !errors.Is(err, context.Canceled) || len(result.Edits) > 0 {
		t.Errorf("%d edits and error %v, expected only context.Canceled", len(result.Edits), err)
	}
	if !Read(cancelled, robots.Parse(wordPressFile)).Incomplete || Read(t.Context(), robots.Parse(wordPressFile)).Incomplete {
		t.Error("State.Incomplete must be set only after cancellation")
	}
}

func TestCommentsResemblingHiddenLinesArePreserved(t *testing.T) {
	const text = "#\x00User-agent: a\n###########\n" + wordPressFile
	edited := mustApply(t, text, newAccessPolicy("GPTBot", Block), newPrivatePolicy("/a/"))
	assertAccess(t, edited, "GPTBot / disallow", "Googlebot /a/ disallow", "Googlebot / allow")
	if actual, expected := strings.Count(edited, "###########"), 1; actual != expected || !strings.HasPrefix(edited, "#\x00User-agent: a\n") {
		t.Errorf("the comments changed in %q", edited)
	}
}
