package robots

import (
	"math/bits"
	"strings"
)

// loneCRToLF replaces a lone CR with LF, and preserves all byte offsets.
var loneCRToLF = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// findLineStarts returns a record for each line from the byte offset first, with only its start
// set. A line ends at LF, CRLF or CR.
func findLineStarts(text string, first int) []lineRecord {
	records := make([]lineRecord, strings.Count(text, "\n")+1)
	records[0].start = uint32(first)
	// Scanning by blocks is twice as fast as searching for each LF.
	n := 1
	for block := 0; block < len(text); block += blockSize {
		for found := findLineFeeds(text[block:]); found != 0; found &= found - 1 {
			records[n].start = uint32(block + bits.TrailingZeros64(found) + 1)
			n++
		}
	}
	if hasLoneCR(text, records[1:]) {
		return findLineStarts(loneCRToLF.Replace(text), first)
	}
	if int(records[n-1].start) == len(text) {
		n--
	}
	return records[:n]
}

func hasLoneCR(text string, afterLF []lineRecord) bool {
	loneCount := strings.Count(text, "\r")
	for i := 0; i < len(afterLF) && loneCount > 0; i++ {
		if offset := int(afterLF[i].start) - 2; offset >= 0 && text[offset] == '\r' {
			loneCount--
		}
	}
	return loneCount > 0
}

const blockSize = 64

// findLineFeeds sets bit i if byte i of s is LF, for the first block of s.
func findLineFeeds(s string) (found uint64) {
	if len(s) >= blockSize {
		return findLineFeedsInWord(loadUint64(s[0:8])) | findLineFeedsInWord(loadUint64(s[8:16]))<<8 |
			findLineFeedsInWord(loadUint64(s[16:24]))<<16 | findLineFeedsInWord(loadUint64(s[24:32]))<<24 |
			findLineFeedsInWord(loadUint64(s[32:40]))<<32 | findLineFeedsInWord(loadUint64(s[40:48]))<<40 |
			findLineFeedsInWord(loadUint64(s[48:56]))<<48 | findLineFeedsInWord(loadUint64(s[56:64]))<<56
	}
	offset := 0
	for ; offset+8 <= len(s); offset += 8 {
		found |= findLineFeedsInWord(loadUint64(s[offset:])) << offset
	}
	for ; offset < len(s); offset++ {
		if s[offset] == '\n' {
			found |= 1 << offset
		}
	}
	return found
}

// findLineFeedsInWord is findLineFeeds for the eight bytes of word.
func findLineFeedsInWord(word uint64) uint64 {
	const (
		eachByte = 0x0101010101010101
		low      = 0x7F * eachByte
		gather   = 0x0002040810204081 // moves each byte's top bit into the top byte
	)
	x := word ^ '\n'*eachByte
	// The sum carries into the top bit of every byte of x that is not zero.
	zeros := ^((x&low + low) | x | low)
	return zeros * gather >> 56
}

// loadUint64 returns the first eight bytes of s as a little-endian integer.
func loadUint64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
