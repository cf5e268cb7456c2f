package explain

import (
	"strings"

	"robotsmith/core/textformat"
)

// A lineDescription describes the effect of a line, either as a sentence ("Blocks every URL.") or
// after another clause ("Google reads it as Disallow: it blocks every URL.").
type lineDescription struct {
	subject        string // "it" or "it is"; omitted by format
	predicate      string // starts in lower case, and ends in a full stop
	extraSentences []string
	term           string // the related glossary entry, or ""
}

// newActionDescription returns a description with a predicate such as "blocks every URL.".
func newActionDescription(predicate, term string) lineDescription {
	return lineDescription{subject: "it", predicate: predicate, term: term}
}

// newStateDescription returns a description with a predicate such as "ignored, because …".
func newStateDescription(predicate, term string) lineDescription {
	return lineDescription{subject: "it is", predicate: predicate, term: term}
}

// add appends whole sentences, and skips any that is "".
func (m *lineDescription) add(sentences ...string) {
	for _, sentence := range sentences {
		if sentence != "" {
			m.extraSentences = append(m.extraSentences, sentence)
		}
	}
}

func (m lineDescription) format() string { return m.joinSentences(textformat.Capitalize(m.predicate)) }

func (m lineDescription) formatAfter(lead string) string {
	return m.joinSentences(lead + ": " + m.subject + " " + m.predicate)
}

func (m lineDescription) joinSentences(first string) string {
	return strings.Join(append([]string{first}, m.extraSentences...), " ")
}
