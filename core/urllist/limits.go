package urllist

import (
	"robotsmith/core/fileio"
)

// The limits on a list. docs/sites.md states them.
const (
	maxURLs = 10_000_000
	// maxCompressedSize limits a compressed input that must be buffered in memory.
	maxCompressedSize = 512 << 20
)

var (
	errTooManyURLs        = fileio.LimitError("row count exceeds the limit of 10,000,000; split the list")
	errCompressedTooLarge = fileio.LimitError("compressed size exceeds the limit of 512 MiB; split the list")
)
