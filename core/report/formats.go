package report

import (
	"bufio"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	htmltemplate "html/template"
	"io"
	"strings"
	"sync"
	"text/template"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// Format is an output format of a Document.
type Format struct {
	Name        string // on the command line
	Label       string
	Description string
	FileName    string
	Write       func(d *Document, w io.Writer) error
}

// Formats lists all output formats, the default first.
var Formats = []Format{
	{
		Name: "html", Label: "Web page", FileName: "robots-review.html", Write: writeHTML,
		Description: "To read, print as PDF and sign. It loads nothing from outside.",
	},
	{
		Name: "markdown", Label: "Markdown", FileName: "robots-review.md", Write: writeMarkdown,
		Description: "The same review, for a ticket or a pull request.",
	},
	{
		Name: "json", Label: "JSON", FileName: "robots-review.json", Write: writeJSON,
		Description: "The same review, for other programs.",
	},
	{
		Name: "crawlers-csv", Label: "Access by crawler (CSV)", FileName: "robots-crawlers.csv", Write: writeCrawlers,
		Description: "How much of the site each crawler in the directory may fetch.",
	},
	{
		Name: "urls-csv", Label: "Access by URL (CSV)", FileName: "robots-urls.csv", Write: writeURLs,
		Description: "Every URL of the loaded list, or else the tested path, for each crawler.",
	},
	{
		Name: "findings-csv", Label: "Findings (CSV)", FileName: "robots-findings.csv", Write: writeFindings,
		Description: "Every finding, with its line and an example.",
	},
}

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.md
	markdownSource string
)

var sharedFuncs = map[string]any{
	"number":     textformat.FormatNumber,
	"count":      textformat.FormatCount,
	"capitalize": textformat.Capitalize,
	"join":       strings.Join,
	"onlyAsks":   func() string { return explain.Disclaimer },
	"names":      formatAllNames,
	"evidence":   formatEvidence,
}

// formatAllNames lists the names of crawlers without truncation.
func formatAllNames(crawlers []*crawler.Crawler) string {
	return explain.FormatCrawlerNamesInline(crawlers, len(crawlers))
}

var evidenceLabels = map[string]string{"vendor": "The vendor's own word", "secondary": "A third party's report", "standard": "A standard"}

// formatEvidence describes the type and the date of s.
func formatEvidence(s crawler.Source) string {
	if s.Date == "" {
		return evidenceLabels[s.Evidence] + ", undated."
	}
	return evidenceLabels[s.Evidence] + ", as of " + s.Date + "."
}

var loadHTMLTemplate = sync.OnceValue(func() *htmltemplate.Template {
	return htmltemplate.Must(htmltemplate.New("").Funcs(sharedFuncs).Funcs(htmltemplate.FuncMap{
		"style":  func() htmltemplate.CSS { return htmltemplate.CSS(pageStyle) },
		"levels": func() []explain.Level { return explain.Levels[:] },
	}).Parse(pageSource))
})

var loadMarkdownTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(sharedFuncs).Funcs(template.FuncMap{
		"text": escapeMarkdownText, "code": formatCodeSpan, "cell": escapeMarkdownCell, "draft": formatDraftBlock, "diff": formatDiffBlock,
		"next": func(i int) int { return i + 1 },
	}).Parse(markdownSource))
})

func writeHTML(d *Document, w io.Writer) error {
	return executeBuffered(w, d, loadHTMLTemplate().Execute)
}
func writeMarkdown(d *Document, w io.Writer) error {
	return executeBuffered(w, d, loadMarkdownTemplate().Execute)
}

func executeBuffered(w io.Writer, d *Document, execute func(io.Writer, any) error) error {
	out := bufio.NewWriter(w)
	if err := execute(out, d); err != nil {
		return err
	}
	return out.Flush()
}

func writeJSON(d *Document, w io.Writer) error {
	encoder := jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.EscapeForHTML(true), sanitize.JSONOptions)
	return json.MarshalEncode(encoder, d, sanitize.JSONOptions)
}
