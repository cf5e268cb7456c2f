package urllist

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/spreadsheet"
)

var (
	errNoTables    = errors.New("the zip archive contains neither an xlsx workbook nor a CSV file; extract it, or save the list as .xlsx or CSV")
	errNoURLsInZip = fmt.Errorf("%w. In Search Console, export the Performance report, or one reason of the Page indexing report and not its overview", ErrNoURLs)
)

// readArchive reads a workbook or a zip of CSV files. source is used directly if it supports random
// access; otherwise content, which has the same bytes, is buffered.
func (l *loader) readArchive(source, content io.Reader, size inputSize) error {
	file, isFile := source.(io.ReaderAt)
	length := size.compressed
	if !isFile || length == 0 || length != size.decompressed {
		data, err := io.ReadAll(fileio.NewLimitedReader(content, maxCompressedSize, errCompressedTooLarge))
		if err != nil {
			return err
		}
		file, length = bytes.NewReader(data), int64(len(data))
	}
	archive, err := spreadsheet.OpenArchive(file, length)
	if err != nil {
		return err
	}
	if spreadsheet.IsWorkbook(archive) {
		return l.readWorkbook(archive, length)
	}
	return l.readZippedTables(archive)
}

// isListEntry reports whether entry is a CSV, TSV or text file. It excludes directories and macOS
// metadata files.
func isListEntry(entry *zip.File) bool {
	name := path.Base(entry.Name)
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(path.Ext(name)))
}

// readZippedTables reads the archive entry that lists pages. Entry names are localized, so it is
// identified by content.
func (l *loader) readZippedTables(archive *zip.Reader) error {
	lists := slices.DeleteFunc(slices.Clone(archive.File), func(entry *zip.File) bool { return !isListEntry(entry) })
	switch {
	case len(lists) == 0:
		return errNoTables
	case len(lists) > spreadsheet.MaxTables:
		return spreadsheet.ErrTooManyTables
	}
	entries := map[string]*zip.File{}
	var found []layout
	for _, entry := range lists {
		name := strings.ToValidUTF8(entry.Name, "?")
		entries[name] = entry
		err := spreadsheet.ReadZipEntry(l.ctx, entry, nil, func(content io.Reader) error {
			_, head, err := fileio.DecodeText(content)
			found = append(found, assignSheet(name, detectTextLayouts(head))...)
			return err
		})
		if err != nil {
			return err
		}
	}
	selected, err := l.selectSheet(found)
	if errors.Is(err, ErrNoURLs) {
		return errNoURLsInZip
	}
	if err != nil {
		return err
	}
	err = spreadsheet.ReadZipEntry(l.ctx, entries[selected.sheet], l.options.Progress, func(content io.Reader) error {
		text, head, err := fileio.DecodeText(content)
		if err != nil {
			return err
		}
		return l.readText(text, head, selected.sheet, spreadsheet.FormatColumnLetters(selected.urlColumn))
	})
	l.list.Source = strings.Replace(selected.describeColumn(), "of sheet", "of", 1)
	return err
}

// detectTextLayouts returns the candidate layouts of head, the start of a table or a plain list.
func detectTextLayouts(head string) []layout {
	head = trimPartialLine(head)
	if _, found, level := findSeparator(head); level != confidenceNone {
		return found
	}
	return detectLayouts(spreadsheet.NewLineTable(strings.NewReader(head)).ReadHead())
}

func assignSheet(name string, found []layout) []layout {
	for i := range found {
		found[i].sheet = name
	}
	return found
}

// selectSheet selects one of the layouts of several tables, and records the other tables that list
// pages. Tables of search queries and filters may contain a few URLs too.
func (l *loader) selectSheet(found []layout) (layout, error) {
	found = slices.DeleteFunc(found, func(c layout) bool { return c.urlCount == 0 && len(c.header.Cells) > 1 })
	pageLists := filterPreferred(found, layout.isPageList)
	if l.options.Column == "" {
		found = pageLists
	}
	selected, err := selectLayout(found, l.options.Column)
	if err != nil {
		return selected, err
	}
	for _, other := range pageLists {
		if other.sheet != selected.sheet && other.urlCount > 1 && !slices.Contains(l.list.otherSheets, other.sheet) {
			l.list.otherSheets = append(l.list.otherSheets, other.sheet)
		}
	}
	return selected, nil
}

// isPageList reports whether most sample rows have a URL.
func (l layout) isPageList() bool {
	return 2*countFunc(l.sampleRows, func(r spreadsheet.Row) bool { return isURL(r.Cell(l.urlColumn)) }) > len(l.sampleRows)
}

// readWorkbook reads the sheet that lists pages.
func (l *loader) readWorkbook(archive *zip.Reader, compressedSize int64) error {
	book, err := spreadsheet.OpenWorkbook(l.ctx, archive, compressedSize)
	if err != nil {
		return err
	}
	var found []layout
	for _, sheet := range book.Sheets {
		head, err := book.NewTable(l.ctx, sheet, nil).ReadHeadChecked()
		if err != nil {
			return err
		}
		found = append(found, assignSheet(sheet.Name, detectLayouts(head))...)
	}
	selected, err := l.selectSheet(found)
	if err != nil {
		return err
	}
	sheetIndex := slices.IndexFunc(book.Sheets, func(s spreadsheet.Sheet) bool { return s.Name == selected.sheet })
	forEachRow := book.NewTable(l.ctx, book.Sheets[sheetIndex], l.options.Progress)
	return forEachRow(l.newTableReader(selected, "row").readRow)
}
