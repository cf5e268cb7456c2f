package help

// Internals exported for the external tests.

var FormatStaleWarning = formatStaleWarning
