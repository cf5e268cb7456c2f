package accesslog

import (
	"strings"
	"testing"

	"robotsmith/core/parallel"
)

func TestClassifierPanicReachesCallerWithoutDeadlock(t *testing.T) {
	const line = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 5 "-" "GPTBot/1.2"` + "\n"
	recovered := parallel.Catch(func() {
		_ = classifyAndCount(t.Context(), strings.NewReader(strings.Repeat(line, 50_000)), []*classifier{nil}, func(*batch) error { return nil })
	})
	if recovered == nil || !strings.Contains(recovered.Stack, "classifyBatch") {
		t.Errorf("recovered %v, expected the nil classifier's panic", recovered)
	}
}
