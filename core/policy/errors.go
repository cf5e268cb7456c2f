package policy

import (
	"errors"
	"fmt"

	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/sanitize"
)

// VerificationError reports an edit that was rejected because it could not be verified.
type VerificationError = verify.Error

// The values of VerificationError.Kind; package verify documents them.
const (
	TooComplex          = verify.TooComplex
	NoConvergence       = verify.NoConvergence
	LongerRule          = verify.LongerRule
	WrongDecision       = verify.WrongDecision
	UnrequestedAllow    = verify.UnrequestedAllow
	UnrequestedDisallow = verify.UnrequestedDisallow
	AccessNotApplied    = verify.AccessNotApplied
	IrreversibleBlock   = verify.IrreversibleBlock
)

// ValueError reports an input value that cannot be written to the file.
type ValueError struct {
	Kind    ValueErrorKind
	Value   string // "" if Problem is a complete message
	Problem string
}

// ValueErrorKind classifies a ValueError.
type ValueErrorKind uint8

const (
	// InvalidValue means that the value is malformed, or names no preset, purpose or signal.
	InvalidValue ValueErrorKind = iota + 1
	// MissingValue means that a required recipe input is empty.
	MissingValue
	// ConflictingValue means that the value contradicts the file or another value.
	ConflictingValue
	// UnsupportedSetting means that the setting does not apply to the crawler.
	UnsupportedSetting
	// MixedAccessModes means that the file's access modes imply no value for a signal.
	MixedAccessModes
	// WebPageInput means that the text to edit is a web page.
	WebPageInput
)

func (e *ValueError) Error() string {
	if e.Value == "" {
		return e.Problem
	}
	return fmt.Sprintf("“%s” %s", sanitize.FormatExcerpt(e.Value, 60), e.Problem)
}

// IsValueError reports whether err is caused by an input value, not by a failed verification.
func IsValueError(err error) bool {
	_, isValueError := errors.AsType[*ValueError](err)
	return isValueError
}
