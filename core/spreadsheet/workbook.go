package spreadsheet

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/stringpool"
	"robotsmith/core/internal/xmlstream"
)

// smallWorkbookSize is the total row size up to which any compression ratio is accepted.
const smallWorkbookSize = 50 << 20

// A Workbook is an xlsx file's sheets, and the strings that they share.
type Workbook struct {
	Sheets  []Sheet
	strings stringpool.Pool
	// remainingBytes limits the total size of the rows still to be read. A few bytes of XML can
	// expand to a long shared string or to thousands of empty cells.
	remainingBytes int64
}

// Sheet is a worksheet of a Workbook.
type Sheet struct {
	Name  string
	entry *zip.File
}

// IsWorkbook reports whether archive is an xlsx file.
func IsWorkbook(archive *zip.Reader) bool { return slices.ContainsFunc(archive.File, isWorkbookEntry) }

func isWorkbookEntry(entry *zip.File) bool {
	return strings.EqualFold(path.Base(entry.Name), "workbook.xml")
}

// NewTable returns the rows of s. progress may be nil.
func (book *Workbook) NewTable(ctx context.Context, s Sheet, progress fileio.Progress) Table {
	return func(visit func(Row) error) error {
		visitWithinLimit := func(r Row) error {
			book.remainingBytes -= r.estimateSize()
			if book.remainingBytes < 0 {
				return fileio.ErrDecompressionBomb
			}
			return visit(r)
		}
		return ReadZipEntry(ctx, s.entry, progress, func(content io.Reader) error { return readSheet(content, &book.strings, visitWithinLimit) })
	}
}

func (r Row) estimateSize() int64 {
	const perCell = 8
	size := perCell * len(r.Cells)
	for _, cell := range r.Cells {
		size += len(cell)
	}
	return int64(size)
}

// sheetList is the schema of workbook.xml.
type sheetList struct {
	Sheets []struct {
		Name string `xml:"name,attr"`
		ID   string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

// relationshipList maps the IDs in a sheetList to zip entries.
type relationshipList struct {
	Parts []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

// OpenWorkbook reads the sheet list and shared strings of archive, which must satisfy IsWorkbook.
func OpenWorkbook(ctx context.Context, archive *zip.Reader, compressedSize int64) (*Workbook, error) {
	index := archive.File[slices.IndexFunc(archive.File, isWorkbookEntry)]
	directory := path.Dir(index.Name)
	entries := map[string]*zip.File{}
	for _, entry := range archive.File {
		entries[strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/"))] = entry
	}
	findEntry := func(target string) *zip.File {
		if !path.IsAbs(target) {
			target = path.Join(directory, target)
		}
		return entries[strings.ToLower(strings.TrimPrefix(target, "/"))]
	}
	var sheets sheetList
	var related relationshipList
	if err := errors.Join(decodeZipEntry(ctx, index, &sheets), decodeZipEntry(ctx, findEntry("_rels/workbook.xml.rels"), &related)); err != nil {
		return nil, err
	}
	if len(sheets.Sheets) > MaxTables {
		return nil, ErrTooManyTables
	}
	book := &Workbook{remainingBytes: min(fileio.ComputeDecompressedLimit(compressedSize, smallWorkbookSize), fileio.MaxDecompressedSize)}
	sharedStrings := findEntry("sharedStrings.xml")
	byID := map[string]*zip.File{}
	for _, r := range related.Parts {
		byID[r.ID] = findEntry(r.Target)
		if path.Base(r.Type) == "sharedStrings" {
			sharedStrings = byID[r.ID]
		}
	}
	for _, s := range sheets.Sheets {
		isDuplicate := slices.ContainsFunc(book.Sheets, func(other Sheet) bool { return other.entry == byID[s.ID] })
		if byID[s.ID] == nil || isDuplicate {
			return nil, fmt.Errorf("the workbook is damaged: sheet %.60q is missing", s.Name)
		}
		book.Sheets = append(book.Sheets, Sheet{Name: s.Name, entry: byID[s.ID]})
	}
	if sharedStrings == nil {
		return book, nil
	}
	err := ReadZipEntry(ctx, sharedStrings, nil, func(content io.Reader) error { return readSharedStrings(content, &book.strings) })
	book.strings.Close()
	return book, err
}

// decodeZipEntry unmarshals the small XML file entry into target.
func decodeZipEntry(ctx context.Context, entry *zip.File, target any) error {
	if entry == nil {
		return errors.New("the workbook is damaged: workbook.xml.rels is missing")
	}
	return ReadZipEntry(ctx, entry, nil, func(content io.Reader) error {
		if err := xml.NewDecoder(fileio.NewLimitedReader(content, xmlstream.MaxEntrySize, xmlstream.ErrEntryTooLarge)).Decode(target); err != nil {
			return fmt.Errorf("%w: %w", xmlstream.ErrMalformed, err)
		}
		return nil
	})
}
