package monitor

import (
	"regexp"
	"strings"

	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// FormatSummary returns a status message for r. It never reports success for a site
// whose file could not be fetched.
func (r Run) FormatSummary() string {
	message := "Checked " + textformat.FormatCount(len(r.Results), "site") + "."
	if r.IsCancelled {
		message = "Cancelled after " + textformat.FormatCount(len(r.Results), "site") + "."
	}
	var changedCount, failedCount int
	for _, result := range r.Results {
		if result.Changed {
			changedCount++
		} else if result.Unreachable != "" || result.Error != "" {
			failedCount++
		}
	}
	if changedCount > 0 {
		message += " " + textformat.FormatNumber(changedCount) + " changed."
	}
	if failedCount > 0 {
		message += " " + textformat.FormatNumber(failedCount) + " gave an error or no answer."
	}
	if changedCount+failedCount == 0 && len(r.Results) > 0 {
		message += " No change of access was found."
	}
	return message
}

// An Alert is the text of a notification.
type Alert struct{ Title, Body string }

const (
	maxAlertSites        = 3
	maxAlertReasonLength = 140
)

// unsafeAlertChars matches the characters that a notification's script or markup could interpret.
// The body quotes an untrusted file.
var unsafeAlertChars = regexp.MustCompile(`[^A-Za-z0-9 .,:/_()-]`)

// BuildAlert returns one alert for all results of r that are alerts. ok is false if there are none.
func (r Run) BuildAlert() (alert Alert, ok bool) {
	var names, lines []string
	for _, result := range r.Results {
		if result.IsAlert() {
			names = append(names, result.Site.Label())
			lines = append(lines, result.Site.Label()+": "+sanitize.Truncate(result.describeAlert(), maxAlertReasonLength))
		}
	}
	if len(names) == 0 {
		return Alert{}, false
	}
	body := strings.Join(lines[:min(len(lines), maxAlertSites)], " ")
	return Alert{Title: "robots.txt changed on " + textformat.FormatList(names, 1), Body: unsafeAlertChars.ReplaceAllString(body, "")}, true
}

// describeAlert returns the reason for IsAlert.
func (r SiteResult) describeAlert() string {
	if r.Changed {
		return sanitize.Escape(strings.Join(r.Changes, " "))
	}
	return sanitize.Escape(r.Error)
}
