package workspace

import (
	_ "embed"
	"encoding/csv"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
	"robotsmith/internal/version"
)

// A Report summarizes all sites of a workspace, or those of one client.
type Report struct {
	Table
	Client   string // "" for all
	Prepared time.Time
}

// BuildReport returns the report on client's sites, or on all sites if client is "". A client's
// report contains nothing about any other site.
func (t Table) BuildReport(client string, now time.Time) (Report, error) {
	client = strings.TrimSpace(client)
	if client == "" {
		return Report{Table: t, Prepared: now}, nil
	}
	filtered := Table{
		Rows:          slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return !strings.EqualFold(r.Client, client) }),
		LoadErrors:    slices.DeleteFunc(slices.Clone(t.LoadErrors), func(d LoadError) bool { return !strings.EqualFold(d.client, client) }),
		DefaultPolicy: t.DefaultPolicy,
	}
	if len(filtered.Rows) == 0 {
		return Report{}, fmt.Errorf("no site has the client %q", client)
	}
	for i := range filtered.LoadErrors {
		filtered.LoadErrors[i].Message = "its settings could not be loaded" // the cause may name another site
	}
	return Report{Table: filtered, Client: filtered.Rows[0].Client, Prepared: now}, nil
}

//go:embed report.html
var reportTemplate string

// WriteHTML writes the report as one self-contained page.
func (r Report) WriteHTML(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"escape":     sanitize.Escape,
		"formatTime": FormatTime,
		"rows":       func() []*Row { return r.SelectRows(View{}) },
		"titles":     listPurposeTitles,
		"class":      func(g Severity) string { return [...]string{"fine", "todo", "warning", "alarm"}[g] },
		"onlyAsks":   func() string { return explain.Disclaimer },
		"version":    func() string { return version.Number },
	}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

func listPurposeTitles() []string {
	var titles []string
	for _, column := range PurposeColumns {
		titles = append(titles, column.Title)
	}
	return titles
}

var csvHeader = []string{
	"address", "client", "platform",
	"draft_search", "draft_ai_search", "draft_training", "draft_fetchers",
	"live_search", "live_ai_search", "live_training", "live_fetchers",
	"errors", "warnings", "policy", "live", "checked", "last_changed", "last_change", "problems",
}

// WriteCSV writes a row for each site, most severe first, and then one for each load error.
func (r Report) WriteCSV(w io.Writer) error {
	records := [][]string{csvHeader}
	for _, row := range r.SelectRows(View{}) {
		records = append(records, row.buildCSVRecord())
	}
	for _, loadError := range r.LoadErrors {
		record := make([]string, len(csvHeader))
		record[0] = sanitize.EscapeCSVCell(loadError.Name)
		record[len(record)-1] = sanitize.EscapeCSVCell("Damaged: " + loadError.Message)
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (r Row) buildCSVRecord() []string {
	record := []string{r.Origin, r.Client, r.Platform}
	for _, access := range slices.Concat(r.DraftAccess[:], r.LiveAccess[:]) {
		record = append(record, access.FormatLabel())
	}
	var problems []string
	for _, problem := range r.Problems {
		problems = append(problems, problem.String())
	}
	record = append(record, strconv.Itoa(r.ErrorCount), strconv.Itoa(r.WarningCount), string(r.Compliance), string(r.PublishStatus),
		FormatTimestamp(r.LastCheck.Time), FormatTimestamp(r.LastCheck.ChangedAt), strings.Join(r.LastCheck.Changes, " "), strings.Join(problems, " "))
	for i, cell := range record {
		record[i] = sanitize.EscapeCSVCell(cell)
	}
	return record
}

// FormatTimestamp formats t as RFC 3339 in UTC, or returns "" for the zero time.
func FormatTimestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
