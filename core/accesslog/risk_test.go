package accesslog

import (
	"context"
	"errors"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/core/urllist"
)

func TestDescribeRiskReturnsErrorWhenCancelled(t *testing.T) {
	list, err := urllist.NewList("list", "/search/a", "/about")
	if err != nil {
		t.Fatal(err)
	}
	trap, file := Trap{Patterns: []string{"/search/"}}, robots.Parse(sampleRobotsTxt)
	ctx, cancel := context.WithCancel(t.Context())
	if risk, err := trap.DescribeRisk(ctx, file, list.BuildPageSet()); err != nil || !strings.Contains(risk, " 1 URL ") {
		t.Errorf("got %q, %v", risk, err)
	}
	cancel()
	if risk, err := trap.DescribeRisk(ctx, file, list.BuildPageSet()); !errors.Is(err, context.Canceled) || risk != "" {
		t.Errorf("after cancellation: got %q, %v", risk, err)
	}
}
