package urllist

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/xmlstream"
	"robotsmith/core/sitemap"
	"robotsmith/core/spreadsheet"
	"robotsmith/internal/testgen"
)

// buildSingleSheetWorkbook returns an xlsx file whose only worksheet has the XML sheet.
func buildSingleSheetWorkbook(t testing.TB, sheet string) string {
	return buildArchive(t, buildWorkbookEntries(sheet))
}

func buildWorkbookEntries(sheet string) map[string]string {
	return map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="/xl/worksheets/sheet1.xml"/></Relationships>`,
		"xl/sharedStrings.xml":       `<sst><si><r><t>/ri</t></r><r><t>ch</t></r><rPh><t>sound</t></rPh></si><si/><si><t>/a_x005F_x0041_</t></si></sst>`,
		"xl/worksheets/sheet1.xml":   sheet,
	}
}

func buildArchive(t testing.TB, files map[string]string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range files {
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestLimits(t *testing.T) {
	long := "/" + strings.Repeat("x", fileio.MaxLineLength+8192)
	var oversizedHeader bytes.Buffer
	archive := zip.NewWriter(&oversizedHeader)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: fileio.MaxDecompressedSize + 1})
	_ = archive.Close()
	var sameName bytes.Buffer
	archive = zip.NewWriter(&sameName)
	for range spreadsheet.MaxTables + 1 {
		_, _ = archive.Create("Pages.csv")
	}
	_ = archive.Close()
	oneLongString := buildWorkbookEntries(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 1000))
	oneLongString["xl/sharedStrings.xml"] = "<sst><si><t>/" + strings.Repeat("a", 1e5) + "</t></si></sst>"
	for name, c := range map[string]struct {
		content  string
		expected error
	}{
		"long line":           {"/a\n" + long + "\n", fileio.ErrLineTooLong},
		"long CSV line":       {"url,n\n/a,1\n" + long + ",2\n", fileio.ErrLineTooLong},
		"long address":        {buildSitemap("urlset", "url", long), fileio.ErrLineTooLong},
		"too many URLs":       {strings.Repeat(testgen.Gzip(strings.Repeat("/a\n", 1<<20)), 10), errTooManyURLs},
		"gzip bomb":           {strings.Repeat(testgen.Gzip(strings.Repeat("/", 16<<20)), 129), fileio.ErrDecompressedTooLarge},
		"smaller gzip bomb":   {strings.Repeat(testgen.Gzip(strings.Repeat("\r", 16<<20)), 20), fileio.ErrDecompressionBomb},
		"deep XML":            {"<urlset>" + strings.Repeat("<url>", 1e5), xmlstream.ErrTooDeep},
		"endless XML":         {"<urlset><url>" + strings.Repeat(" ", 5<<20), xmlstream.ErrEntryTooLarge},
		"xlsx bomb":           {buildSingleSheetWorkbook(t, strings.Repeat("<row/>", 2<<20)), fileio.ErrDecompressionBomb},
		"xlsx past 2 GiB":     {oversizedHeader.String(), fileio.ErrDecompressedTooLarge},
		"deep XML in xlsx":    {buildSingleSheetWorkbook(t, strings.Repeat("<row>", 1e5)), xmlstream.ErrTooDeep},
		"sheet cut short":     {buildSingleSheetWorkbook(t, "<worksheet><sheetData><row/>"), xmlstream.ErrTruncated},
		"repetitive gzip":     {strings.Repeat(testgen.Gzip("/"+strings.Repeat("a", 1<<19)+"\n"), 120), fileio.ErrDecompressionBomb},
		"xlsx of empty cells": {buildSingleSheetWorkbook(t, strings.Repeat(`<row><c t="s"><v>0</v></c><c r="XFD1"><v>1</v></c></row>`, 1000)), fileio.ErrDecompressionBomb},
		"xlsx of one string":  {buildArchive(t, oneLongString), fileio.ErrDecompressionBomb},
		"cell off the sheet":  {buildSingleSheetWorkbook(t, `<row><c r="ZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`), spreadsheet.ErrOutsideSheet},
		"long xml:base":       {`<feed xml:base="https://example.com/` + strings.Repeat("a/", sitemap.MaxBaseLength) + `"></feed>`, sitemap.ErrBaseTooLong},
		"one name many times": {sameName.String(), spreadsheet.ErrTooManyTables},
		"too many crawlers":   {"url,crawler\n/a,\"" + strings.Repeat("x,", 300) + "\"\n", errTooManyCrawlers},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := readString(t, "l", c.content); !errors.Is(err, c.expected) {
				t.Errorf("got %v, expected %v", err, c.expected)
			}
		})
	}
}

func TestInputAtLimitsIsRead(t *testing.T) {
	longest := "/" + strings.Repeat("x", fileio.MaxLineLength-1)
	if l := mustRead(t, "l", longest+"\n/a\n"); l.Len() != 2 || l.Text(0) != longest {
		t.Errorf("a line of 1 MiB gave %d URLs", l.Len())
	}
	oneLine := "<urlset>" + strings.Repeat("<url><loc>"+pageA+"</loc></url>", 30000) + "</urlset>"
	if l := mustRead(t, "l", oneLine); l.Len() != 30000 || len(oneLine) < fileio.MaxLineLength {
		t.Errorf("a sitemap on one line gave %d URLs", l.Len())
	}
}

func TestEntitiesAreNotExpanded(t *testing.T) {
	l := mustRead(t, "l", `<!DOCTYPE urlset [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>`+buildSitemap("urlset", "url", "/&b;"))
	if l.Text(0) != "/&b;" {
		t.Errorf("got %q", l.Text(0))
	}
}

func TestReadingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	content := strings.NewReader(strings.Repeat(pageA+"\n", 1e5))
	_, err := Read(ctx, content, "l", Options{Progress: func(float64) { cancel() }})
	if !errors.Is(err, context.Canceled) || content.Len() == 0 {
		t.Errorf("got %v with %d bytes left", err, content.Len())
	}
}

func TestSheetsSharingZipEntryAreRejected(t *testing.T) {
	parts := buildWorkbookEntries(readAllCellTypesSheet(t))
	parts["xl/workbook.xml"] = `<workbook><sheets><sheet name="S" r:id="a"/><sheet name="T" r:id="a"/></sheets></workbook>`
	if _, err := readString(t, "l", buildArchive(t, parts)); err == nil || !strings.Contains(err.Error(), `sheet "T" is missing`) {
		t.Errorf("got %v", err)
	}
}

func TestEquivalentRobotsTagsAreInterned(t *testing.T) {
	l := mustRead(t, "l.csv", "Address,X-Robots-Tag 1\n"+testgen.RepeatNumbered(2*maxCachedTags, "/%[1]d,noindex max-snippet:%[1]d\n")+"/last,bingbot: noindex\n")
	last := l.Page(l.Len() - 1)
	if len(l.noindex) != 3 || !l.Page(l.Len()-2).Noindex("Googlebot") || last.Noindex("Googlebot") || !last.Noindex("Bingbot") {
		t.Errorf("%d distinct noindex entries", len(l.noindex))
	}
}
