package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/crawler"
)

func newCrawlersCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crawlers",
		Short: "List the crawler directory",
		Long: `List every crawler that Robotsmith knows. "Obeys" is a claim, not a measurement.
Purposes and notes are model-labelled from the source page; null means not known.`,
		Example: `  robotsmith-cli crawlers
  robotsmith-cli crawlers --format json`,
		Args: requireArgs(),
	}
	format := addFormatFlag(cmd, formatText, formatJSON)
	cmd.RunE = func(*cobra.Command, []string) error {
		date := crawler.RegistryDate().Format(time.DateOnly)
		if crawler.IsRegistryStale(time.Now()) {
			con.warnf("the crawler list is of %s, over six months ago", date)
		}
		if *format == formatJSON {
			return con.printJSON(struct {
				Date     string             `json:"date"`
				Crawlers []*crawler.Crawler `json:"crawlers"`
			}{Date: date, Crawlers: crawler.ListAll()})
		}
		const row = "%-29s %-12s %-37s %-8s %-8s %-10s %-28s %s"
		con.printf(row, "TOKEN", "PURPOSE", "OPERATOR", "KIND", "OBEYS", "DATE", "PRODUCT", "SOURCE")
		for _, c := range crawler.ListAll() {
			kind := "crawler"
			if c.Retired == crawler.Yes {
				kind = "retired"
			} else if c.ControlOnly == crawler.Yes {
				kind = "switch"
			}
			con.printf(row, c.Token, c.Purpose, c.Operator, kind, c.Compliance, cmp.Or(c.EvidenceDate, "unknown"),
				cmp.Or(crawler.FindProductName(c.Token), "-"), cmp.Or(c.EvidenceURL, c.DocURL, "none"))
		}
		con.logf("Crawler list of %s. OBEYS is a claim, not a measurement.", date)
		return nil
	}
	return cmd
}
