package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/sanitize"
)

// writeCSV writes records with a byte-order mark, and escapes cells that a spreadsheet would
// evaluate.
func writeCSV(w io.Writer, records [][]string) error {
	for _, record := range records {
		for i, cell := range record {
			record[i] = sanitize.EscapeCSVCell(cell)
		}
	}
	if _, err := io.WriteString(w, sanitize.ByteOrderMark); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(records)
}

func writeCrawlers(d *Document, w io.Writer) error {
	records := [][]string{{"crawler", "operator", "purpose", "access", "follows", "first_line", "said_to_obey", "retired", "level", "product", "signal"}}
	reader := explain.NewAccessReader(d.file)
	for _, c := range append(crawler.ListAll(), crawler.Wildcard) {
		access, rules := reader.ReadAccess(c), c.Select(d.file)
		firstLine := 0
		if groups := rules.Groups(); len(groups) > 0 {
			firstLine = groups[0].FirstLine
		}
		label, scope := access.Level.String(), access.Level.Key()
		switch {
		case c.Preference:
			label, scope = "AI training is "+explain.ReadPreference(d.file, c).String(), ""
		case access.Level.BlocksSite() && !c.IsCompliant():
			label = access.Describe()
		}
		records = append(records, []string{
			c.Token, c.Operator, c.FormatPurposeLabel(), label, rules.Name, formatLineCell(firstLine), string(c.Compliance), c.Retired.String(),
			scope, crawler.FindProductName(c.Token), formatPreferenceCell(access.Usage),
		})
	}
	return writeCSV(w, records)
}

var preferenceLabels = map[explain.Permission]string{
	explain.UsageGranted:      "granted",
	explain.UsagePartlyDenied: "refused in part",
	explain.UsageDenied:       "refused",
}

func formatPreferenceCell(preference explain.UsagePreference) string {
	if preference.Permission == explain.UsageUnstated {
		return ""
	}
	return preferenceLabels[preference.Permission] + " by " + preference.Source + ", " + explain.FormatLineNumber(preference.Line)
}

// writeURLs writes the last of the tables: the loaded list, if there is one.
func writeURLs(d *Document, w io.Writer) error {
	if _, err := io.WriteString(w, sanitize.ByteOrderMark); err != nil {
		return err
	}
	t := d.Tested[len(d.Tested)-1]
	return t.results.WriteTable(w, t.results.List.AllRows(), t.changed)
}

func writeFindings(d *Document, w io.Writer) error {
	return writeCSV(w, buildFindingRows(d.allFindings))
}

func formatLineCell(line int) string {
	if line == 0 {
		return ""
	}
	return strconv.Itoa(line)
}
