package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"robotsmith/core/crawler"
	"robotsmith/core/workspace"
)

type sitesJSON struct {
	Sites      []siteJSON            `json:"sites"`
	LoadErrors []workspace.LoadError `json:"damaged,omitempty"`
}

type siteJSON struct {
	Origin   string                  `json:"address"`
	Draft    string                  `json:"draft"`
	Live     workspace.PublishStatus `json:"live"`
	Changed  bool                    `json:"changed"`
	Errors   int                     `json:"errors"`
	Warnings int                     `json:"warnings"`

	Client             string                     `json:"client,omitempty"`
	Policy             workspace.PolicyCompliance `json:"policy"`
	NoncompliantTokens []string                   `json:"lacks,omitempty"`
	Status             int                        `json:"status,omitzero"`
	Checked            string                     `json:"checked,omitempty"`
	LastChanged        string                     `json:"last_changed,omitempty"`
	LastChange         []string                   `json:"last_change,omitempty"`
	Failed             int                        `json:"failed"`
	Problems           []string                   `json:"problems,omitempty"`
}

func newSiteJSON(row workspace.Row) siteJSON {
	record := siteJSON{
		Origin: row.Origin, Draft: row.RelativeDraftPath(), Live: row.PublishStatus, Changed: row.LastCheck.Changed,
		Errors: row.ErrorCount, Warnings: row.WarningCount,
		Client: row.Client, Policy: row.Compliance, NoncompliantTokens: crawler.ListTokens(row.MissingBlocks), Status: row.LastCheck.Status,
		Checked: workspace.FormatTimestamp(row.LastCheck.Time), LastChanged: workspace.FormatTimestamp(row.LastCheck.ChangedAt),
		LastChange: row.LastCheck.Changes, Failed: row.LiveFailures.Count,
	}
	for _, problem := range row.Problems {
		record.Problems = append(record.Problems, problem.String())
	}
	return record
}

func printSites(con *console, table workspace.Table, format string) error {
	table = table.LimitToLastCheck()
	if format == formatJSON {
		all := sitesJSON{Sites: []siteJSON{}, LoadErrors: table.LoadErrors}
		for _, row := range table.Rows {
			all.Sites = append(all.Sites, newSiteJSON(row))
		}
		return con.printJSON(all)
	}
	rows := table.SelectRows(workspace.View{})
	columns := tabwriter.NewWriter(con.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, "SITE\tSEARCH\tAI SEARCH\tTRAINING\tFETCHERS\tFINDINGS\tPOLICY\tDRAFT\tCHECKED\tCHANGED")
	for _, row := range rows {
		cells := []string{row.Label()}
		for _, access := range row.DraftAccess {
			cells = append(cells, access.FormatLabel())
		}
		cells = append(cells, row.FormatFindings(), row.FormatCompliance(), row.FormatPublishStatus(), workspace.FormatTime(row.LastCheck.Time), workspace.FormatTime(row.LastCheck.ChangedAt))
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	for _, row := range rows {
		printSiteProblems(con, row)
	}
	con.printf("")
	con.printf("%s", table.FormatSummary())
	return nil
}

func printSiteProblems(con *console, row *workspace.Row) {
	isKnownChange := row.LastCheck.Changed && !row.HasUnseenChange()
	if len(row.Problems) == 0 && !isKnownChange {
		return
	}
	con.printf("")
	con.printf("%s", row.Label())
	if isKnownChange {
		con.printf("  Access changed, as expected: %s", strings.Join(row.LastCheck.Changes, " "))
	}
	for _, problem := range row.Problems {
		con.printf("  %s", problem)
	}
}
