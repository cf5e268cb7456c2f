package theme

import (
	"encoding/binary"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// Font returns a monospace font with enough line gap to draw underscores.
func (t appTheme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return monospaceFont()
	}
	return t.Theme.Font(style)
}

// monospaceFont is Fyne's own, with a gap under each line. Its underscore lies at
// the very bottom of the line, and Fyne rounds the baseline down to a whole
// pixel, so at most sizes the underscore would fall outside the text's image.
var monospaceFont = sync.OnceValue(func() fyne.Resource {
	const (
		unitsPerEmOffset = 18 // in the head table
		lineGapOffset    = 8  // in the hhea table
		gapsPerEm        = 8  // so the gap is a whole pixel from size 8 up
	)
	original := fynetheme.DefaultTextMonospaceFont()
	font := slices.Clone(original.Content())
	unitsPerEm := binary.BigEndian.Uint16(findFontTable(font, "head")[unitsPerEmOffset:])
	binary.BigEndian.PutUint16(findFontTable(font, "hhea")[lineGapOffset:], unitsPerEm/gapsPerEm)
	return fyne.NewStaticResource("spaced-"+original.Name(), font)
})

// findFontTable returns a TrueType font from the start of one of its required tables.
func findFontTable(font []byte, tag string) []byte {
	const headerSize, recordSize, offsetInRecord = 12, 16, 8
	record := font[headerSize:]
	for string(record[:len(tag)]) != tag {
		record = record[recordSize:]
	}
	return font[binary.BigEndian.Uint32(record[offsetInRecord:]):]
}
