package robots

import (
	"slices"
	"strings"

	"github.com/dunglas/httpsfv"

	"robotsmith/core/usagerights"
)

// SignalKinds lists the lines that state how pages may be used. None blocks a fetch.
var SignalKinds = []Kind{ContentSignal, ContentUsage}

type signalKey struct {
	name string
	use  usagerights.Use
}

// signalKeys holds the keys of each kind of signal, in their conventional order.
var signalKeys = map[Kind][]signalKey{
	ContentSignal: {{"search", usagerights.SearchUse}, {"ai-input", usagerights.AIInputUse}, {"ai-train", usagerights.TrainingUse}},
	ContentUsage:  {{"train-ai", usagerights.TrainingUse}, {"search", usagerights.SearchUse}, {"ai-use", usagerights.AIInputUse}},
}

// ListUses returns the uses that a kind of signal has keys for, in their customary order.
func (k Kind) ListUses() []usagerights.Use {
	var uses []usagerights.Use
	for _, key := range signalKeys[k] {
		uses = append(uses, key.use)
	}
	return uses
}

// FindSignalKey returns the key by which a kind of signal names a use.
func (k Kind) FindSignalKey(use usagerights.Use) string {
	for _, key := range signalKeys[k] {
		if key.use == use {
			return key.name
		}
	}
	return ""
}

// SignalValues returns the values that signal kind k uses for yes and no.
func (k Kind) SignalValues() (yes, no string) {
	if k == ContentUsage {
		return "y", "n"
	}
	return "yes", "no"
}

// Signal is the value of a Content-Signal or Content-Usage line.
type Signal struct {
	Kind  Kind
	Line  int    // 0 for a value that is in no file
	Path  string // "" if the signal applies to the whole site
	Items []SignalItem
	// Malformed marks a Content-Usage value that is not a structured-field dictionary. The IETF
	// draft then requires the whole line to be ignored.
	Malformed bool
}

// SignalItem is one "key=value" of a signal.
type SignalItem struct {
	Text       string // as written
	Key, Value string // trimmed, and in lower case
	// Use and IntendedPermission are the author's apparent intent, even with a Defect.
	// Signal.ResolvePermission returns what a crawler reads.
	Use                usagerights.Use
	IntendedPermission usagerights.UsagePermission
	Defect             SignalDefect
}

// SignalDefect is the reason why crawlers ignore an item.
type SignalDefect uint8

// The defects.
const (
	NoSignalDefect SignalDefect = iota
	InvalidSyntax               // not "key=value" in the syntax of this kind of signal
	UnknownKey                  // Content-Usage allows that, and skips the item
	ForeignKey                  // the key belongs to the other kind of signal
	InvalidValue
)

// ParseSignal reads a signal's value.
func ParseSignal(kind Kind, value string) Signal {
	s := Signal{Kind: kind}
	if strings.HasPrefix(value, "/") {
		s.Path = strings.Fields(value)[0]
		value = strings.TrimSpace(value[len(s.Path):])
	}
	s.Malformed = kind == ContentUsage && !isDictionary(value)
	for text := range strings.SplitSeq(value, ",") {
		s.Items = append(s.Items, parseSignalItem(kind, strings.TrimSpace(text)))
	}
	return s
}

func isDictionary(value string) bool {
	_, err := httpsfv.UnmarshalDictionary([]string{value})
	return err == nil
}

// useLevels are the valid values of Content-Signal's "use" key.
var useLevels = []string{"immediate", "reference", "full"}

func parseSignalItem(kind Kind, text string) SignalItem {
	key, itemValue, hasEquals := strings.Cut(text, "=")
	if kind == ContentUsage {
		itemValue, _, _ = strings.Cut(itemValue, ";") // parameters follow
	}
	item := SignalItem{Text: text, Key: FoldName(strings.TrimSpace(key)), Value: FoldName(strings.TrimSpace(itemValue))}
	item.Use = lookupUse(item.Key)
	switch item.Value {
	case "y", "yes":
		item.IntendedPermission = usagerights.Granted
	case "n", "no":
		item.IntendedPermission = usagerights.Denied
	}
	if kind == ContentSignal {
		itemValue = item.Value // only Content-Usage is case-sensitive
	}
	yes, no := kind.SignalValues()
	switch {
	case item.Key == "" || kind == ContentUsage && !isDictionary(text) || kind == ContentSignal && !hasEquals:
		item.Defect = InvalidSyntax
	case kind == ContentSignal && item.Key == "use":
		if !slices.Contains(useLevels, item.Value) {
			item.Defect = InvalidValue
		}
	case item.Use == usagerights.NoUse:
		item.Defect = UnknownKey
	case item.Key != kind.FindSignalKey(item.Use):
		item.Defect = ForeignKey
	case itemValue != yes && itemValue != no:
		item.Defect = InvalidValue
	}
	return item
}

// lookupUse returns the use of the key name in either kind of signal, or NoUse.
func lookupUse(name string) usagerights.Use {
	for _, kind := range SignalKinds {
		for _, key := range signalKeys[kind] {
			if key.name == name {
				return key.use
			}
		}
	}
	return usagerights.NoUse
}

// NewSignalItem returns the item that states permission for use in a signal of the given kind.
func NewSignalItem(kind Kind, use usagerights.Use, permission usagerights.UsagePermission) SignalItem {
	itemValue, no := kind.SignalValues()
	if permission == usagerights.Denied {
		itemValue = no
	}
	return parseSignalItem(kind, kind.FindSignalKey(use)+"="+itemValue)
}

// String returns the signal as a line of robots.txt.
func (s Signal) String() string {
	texts := make([]string, len(s.Items))
	for i, item := range s.Items {
		texts[i] = item.Text
	}
	return s.Kind.Key() + ": " + strings.TrimSpace(s.Path+" "+strings.Join(texts, ", "))
}

// ResolvePermission returns the permission that a crawler reads from s for use. In Content-Usage
// the last value of a repeated key applies. Content-Signal has no such rule, so Denied takes
// precedence.
func (s Signal) ResolvePermission(use usagerights.Use) usagerights.UsagePermission {
	permission := usagerights.Unstated
	for _, item := range s.Items {
		switch {
		case s.Malformed || item.Key != s.Kind.FindSignalKey(use):
		case s.Kind == ContentSignal && (permission == usagerights.Denied || item.Defect != NoSignalDefect):
		case item.Defect != NoSignalDefect:
			permission = usagerights.Unstated
		default:
			permission = item.IntendedPermission
		}
	}
	return permission
}

// FindUseLevel returns the value of Content-Signal's "use" key, or "".
func (s Signal) FindUseLevel() string {
	for _, item := range s.Items {
		if s.Kind == ContentSignal && item.Key == "use" && item.Defect == NoSignalDefect {
			return item.Value
		}
	}
	return ""
}

// Signal returns the usage signal on line n, which must contain one.
func (f *File) Signal(n int) Signal {
	s := ParseSignal(f.Kind(n, RFC), f.Value(n, RFC))
	s.Line = n
	return s
}

// ListSignals returns the usage signals in the groups, in file order.
func (f *File) ListSignals(groups []Group) []Signal {
	var signals []Signal
	for _, g := range groups {
		for n := g.FirstLine; n < g.EndLine; n++ {
			if f.Kind(n, RFC).IsUsageSignal() {
				signals = append(signals, f.Signal(n))
			}
		}
	}
	return signals
}

// ResolvePermission returns the permission that signals state for use on u, and its line. Within
// each kind, the lines with the longest matching path apply. If they disagree, Denied takes
// precedence. Signals apply only to allowed URLs, which the caller must check.
func ResolvePermission(signals []Signal, use usagerights.Use, u URL) (permission usagerights.UsagePermission, line int) {
	lengths := make([]int, len(signals))
	maxLengths := map[Kind]int{}
	for i, s := range signals {
		if s.Path != "" {
			lengths[i] = ComputePatternLength(s.Path, RFC)
			if newDisallowMatcher(s.Path, RFC).Decide(u).Allowed {
				lengths[i] = -1
			}
		}
		maxLengths[s.Kind] = max(maxLengths[s.Kind], lengths[i])
	}
	for i, s := range signals {
		stated := s.ResolvePermission(use)
		if lengths[i] == maxLengths[s.Kind] && stated != usagerights.Unstated && stated != permission && permission != usagerights.Denied {
			permission, line = stated, s.Line
		}
	}
	return permission, line
}
