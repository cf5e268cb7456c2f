package monitor

import (
	"testing"

	"robotsmith/core/workspace"
)

func TestSummaryReportsSuccessOnlyForFetchedSites(t *testing.T) {
	same := SiteResult{}
	changed := SiteResult{Changed: true}
	unreachable := SiteResult{Unreachable: "it timed out"}
	failing := SiteResult{Error: "It answers 503.", IsNewError: true}
	for expected, results := range map[string][]SiteResult{
		"Checked 2 sites. No change of access was found.":           {same, same},
		"Checked 2 sites. 2 gave an error or no answer.":            {unreachable, failing},
		"Checked 2 sites. 1 changed. 1 gave an error or no answer.": {changed, unreachable},
		"Cancelled after 0 sites.":                                  nil,
	} {
		if actual := (Run{Results: results, IsCancelled: len(results) < 2}).FormatSummary(); actual != expected {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}

func TestBuildAlertLimitsAndSanitizesBody(t *testing.T) {
	run := Run{Results: []SiteResult{{Site: workspace.Site{Origin: "https://unchanged.example"}}}}
	if alert, ok := run.BuildAlert(); ok {
		t.Errorf("alert = %+v, expected none", alert)
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		run.Results = append(run.Results, SiteResult{Site: workspace.Site{Origin: "https://" + name + ".example"}, Changed: true, Changes: []string{"<b>$x"}})
	}
	expected := Alert{Title: "robots.txt changed on a.example and 3 others", Body: "a.example: bx b.example: bx c.example: bx"}
	if actual, ok := run.BuildAlert(); !ok || actual != expected {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
}
