// Package usagerights defines the uses of content and the permissions that all signal formats share.
package usagerights

// Use is a use of content that a usage signal can grant or deny.
type Use uint8

// The uses.
const (
	NoUse Use = iota
	SearchUse
	AIInputUse // as input to an AI answer
	TrainingUse
)

// UsagePermission is a usage signal's value for a use.
type UsagePermission uint8

// A missing key is Unstated, which is neither yes nor no.
const (
	Unstated UsagePermission = iota
	Granted
	Denied
)
