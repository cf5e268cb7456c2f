package marker

import (
	"regexp"
	"slices"

	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// A SavedSignalValue is a marker comment above a signal that stores one key's value before a block.
type SavedSignalValue struct {
	Line       int
	Key        string
	Permission usagerights.UsagePermission
}

var (
	savedValueRegexp = regexp.MustCompile(`^# Before the block, ([a-z-]+) was (yes|no|not stated)\.$`)
	savedValueLabels = []string{usagerights.Unstated: "not stated", usagerights.Granted: "yes", usagerights.Denied: "no"}
)

// String returns the marker comment.
func (m SavedSignalValue) String() string {
	return "# Before the block, " + m.Key + " was " + savedValueLabels[m.Permission] + "."
}

func parseSavedValue(comment string) (SavedSignalValue, bool) {
	parts := savedValueRegexp.FindStringSubmatch(comment)
	if parts == nil {
		return SavedSignalValue{}, false
	}
	return SavedSignalValue{Key: parts[1], Permission: usagerights.UsagePermission(slices.Index(savedValueLabels, parts[2]))}, true
}

// ListSavedValues returns the saved values directly above line n.
func ListSavedValues(f *robots.File, n int) []SavedSignalValue {
	var savedValues []SavedSignalValue
	for above := n - 1; ; above-- {
		m, ok := parseSavedValue(GetCommentLine(f, above))
		if !ok {
			slices.Reverse(savedValues)
			return savedValues
		}
		m.Line = above
		savedValues = append(savedValues, m)
	}
}
