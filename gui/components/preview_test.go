package components

import (
	"context"
	"errors"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/gui/session"
)

func TestCanceledPreviewReturnsError(t *testing.T) {
	t.Parallel()
	const text = "User-agent: *\n"
	snapshot := &session.Snapshot{Text: text, File: robots.Parse(text)}
	edits := []textedit.Edit{{Start: len(text), End: len(text), Text: "Disallow: /\n"}}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := PreviewEdits(ctx, snapshot, edits, crawler.Compare); !errors.Is(err, context.Canceled) {
		t.Errorf("PreviewEdits returned %v, expected context.Canceled", err)
	}
	if _, err := PreviewRiskyEdits(ctx, snapshot, edits); !errors.Is(err, context.Canceled) {
		t.Errorf("PreviewRiskyEdits returned %v, expected context.Canceled", err)
	}
}
