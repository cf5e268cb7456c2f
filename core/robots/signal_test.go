package robots

import (
	"testing"

	"robotsmith/core/usagerights"
)

func TestSignalTrainingPermission(t *testing.T) {
	t.Parallel()
	for line, expected := range map[string]usagerights.UsagePermission{
		"Content-Usage: train-ai=n, search=y":         usagerights.Denied,
		"Content-Usage: train-ai=n,train-ai=y":        usagerights.Granted,
		"Content-Usage: train-ai=n, train-ai=maybe":   usagerights.Unstated,
		"Content-Usage: train-ai=n;why=cost, bots=y":  usagerights.Denied,
		"Content-Usage: /a/ train-ai=y":               usagerights.Granted,
		"Content-Usage: train-ai=n, Search=y":         usagerights.Unstated,
		"Content-Usage: train-ai = n":                 usagerights.Unstated,
		"Content-Usage: train-ai=n,":                  usagerights.Unstated,
		"Content-Usage: train-ai=N":                   usagerights.Unstated,
		"Content-Usage: train-ai=no":                  usagerights.Unstated,
		`Content-Usage: train-ai="n"`:                 usagerights.Unstated,
		"Content-Usage: ai-train=n":                   usagerights.Unstated,
		"Content-Signal: search=yes, AI-Train = No":   usagerights.Denied,
		"Content-Signal: ai-train=no, ai-train=yes":   usagerights.Denied,
		"Content-Signal: ai-train=yes, use=reference": usagerights.Granted,
		"Content-Signal: ai-train=n":                  usagerights.Unstated,
		"Content-Signal: train-ai=no":                 usagerights.Unstated,
	} {
		t.Run(line, func(t *testing.T) {
			if actual := Parse(line).Signal(1).ResolvePermission(usagerights.TrainingUse); actual != expected {
				t.Errorf("%s: actual %v, expected %v", line, actual, expected)
			}
		})
	}
}

func TestParseSignalSplitsPathAndItems(t *testing.T) {
	t.Parallel()
	s := ParseSignal(ContentSignal, "/blog/ Search = Yes,ai-train=no")
	expected := SignalItem{Text: "Search = Yes", Key: "search", Value: "yes", Use: usagerights.SearchUse, IntendedPermission: usagerights.Granted}
	if s.Path != "/blog/" || len(s.Items) != 2 || s.Items[0] != expected || s.String() != "Content-Signal: /blog/ Search = Yes, ai-train=no" {
		t.Errorf("actual %+v", s)
	}
}

func TestSignalDefects(t *testing.T) {
	t.Parallel()
	for line, expected := range map[string]SignalDefect{
		"Content-Usage: train-ai=n":     NoSignalDefect,
		"Content-Usage: Train-ai=n":     InvalidSyntax,
		"Content-Usage: bots=n":         UnknownKey,
		"Content-Usage: ai-train=n":     ForeignKey,
		"Content-Usage: search=yes":     InvalidValue,
		"Content-Signal: use=full":      NoSignalDefect,
		"Content-Signal: use=some":      InvalidValue,
		"Content-Signal: ai-train":      InvalidSyntax,
		"Content-Signal: ai-use=no":     ForeignKey,
		"Content-Signal: ai-trainer=no": UnknownKey,
	} {
		t.Run(line, func(t *testing.T) {
			if actual := Parse(line).Signal(1).Items[0].Defect; actual != expected {
				t.Errorf("%s: actual %v, expected %v", line, actual, expected)
			}
		})
	}
}

func TestLongestSignalPathTakesPrecedence(t *testing.T) {
	t.Parallel()
	f := Parse("User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /blog/ train-ai=y\nContent-Usage: /blog/old/ search=y\n" +
		"Content-Signal: /blog/paid/ ai-train=no\nAllow: /\n")
	for path, expected := range map[string]struct {
		permission usagerights.UsagePermission
		line       int
	}{"/a": {usagerights.Denied, 2}, "/blog/a": {usagerights.Granted, 3}, "/blog/old/a": {usagerights.Unstated, 0}, "/blog/paid/a": {usagerights.Denied, 5}} {
		t.Run(path, func(t *testing.T) {
			u, _ := ParseURL(path)
			if permission, line := ResolvePermission(f.ListSignals(f.Groups(RFC)), usagerights.TrainingUse, u); permission != expected.permission || line != expected.line {
				t.Errorf("%s: actual %v on line %d, expected %+v", path, permission, line, expected)
			}
		})
	}
}

func FuzzSignal(f *testing.F) {
	f.Add("/a train-ai=n;x, search=y")
	f.Add("ai-train = no, use=full")
	f.Fuzz(func(t *testing.T, value string) {
		for _, kind := range SignalKinds {
			s := ParseSignal(kind, value)
			for _, use := range kind.ListUses() {
				if s.Malformed && s.ResolvePermission(use) != usagerights.Unstated {
					t.Errorf("%q is malformed, and yet states something", value)
				}
			}
		}
	})
}
