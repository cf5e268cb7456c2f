package main

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/report"
	"robotsmith/core/urllist"
)

func newReportCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Write a review from which someone can approve a draft",
		Long: `Write a review of a draft for someone who does not know robots.txt. Two pages say
what it does for each product and what it changes, with a place to sign. An appendix
has the findings, access for the tested URLs, the text and the sources. The CSV
formats hold one table each, ready for Excel.`,
		Example: `  robotsmith-cli report robots.txt --against live.txt --site example.com --output review.html
  robotsmith-cli report robots.txt --client "Example Ltd" --comment "Refuses AI training." --format markdown
  robotsmith-cli report robots.txt --format findings-csv --output findings.csv`,
		Args: requireArgs("FILE"),
	}
	var names []string
	for _, f := range report.Formats {
		names = append(names, f.Name)
	}
	var request report.Options
	baselinePath := cmd.Flags().String("against", "", "say what changes against this `OLD` file")
	cmd.Flags().StringVar(&request.Client, "client", "", "the `NAME` of whom the review is for")
	cmd.Flags().StringVar(&request.Author, "author", "", "the `NAME` of who prepared it")
	cmd.Flags().StringVar(&request.Comment, "comment", "", "`TEXT` for the reader, such as why the draft is wanted")
	site := addSiteFlag(cmd)
	listOptions := addListFlags(cmd)
	logs := cmd.Flags().StringArray("logs", nil, "add what this access `LOG`, or folder of logs, shows; may be repeated")
	logFlags := addLogFlags(cmd)
	resolveCrawlers := addAgentFlag(cmd, con)
	format := addFormatFlag(cmd, names...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		crawlers, err := resolveCrawlers()
		if err != nil {
			return err
		}
		draft, err := con.readForComparison(args[0])
		if err != nil {
			return err
		}
		request.Draft, request.Encoding = draft.File, draft.Encoding
		request.Site = site.host
		request.Crawlers = crawlers
		request.Now = time.Now()
		if *baselinePath != "" {
			baseline, err := con.readForComparison(*baselinePath)
			if err != nil {
				return err
			}
			request.Baseline, request.BaselineEncoding = baseline.File, baseline.Encoding
			request.BaselineName = filepath.Base(formatInputName(*baselinePath))
		}
		list, err := con.readURLs(cmd.Context(), listOptions, site.resolveHost(draft.File))
		if err != nil {
			return err
		}
		if list != nil {
			request.Lists = []*urllist.List{list}
			request.Pages = list.BuildPageSet()
		}
		if len(*logs) > 0 {
			request.Logs, err = con.analyzeLogs(cmd.Context(), draft.File, site, logFlags, *logs)
			if err != nil {
				return err
			}
		} else if logFlags.isAnySet() {
			return errors.New("--since, --ranges and --update-ranges need --logs")
		}
		document, err := report.Build(cmd.Context(), request)
		if err != nil {
			return err
		}
		return report.Formats[slices.Index(names, *format)].Write(document, con.out)
	}
	return cmd
}
