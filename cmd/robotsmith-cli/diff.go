package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"robotsmith/core/crawler"
	"robotsmith/core/diff"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
)

func newDiffCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Prove what changed, for every crawler and URL",
		Long: `Compare what two files allow, over all possible URLs, for every crawler in the
directory, every name in either file, and *. Each change comes with a URL that
shows it. With --urls, the listed URLs that change are shown as well, and the
pages and clicks that search engines lose come first.

Exits 1 when access differs, when the comparison could not be finished, or when
just one of the files is UTF-16, which crawlers cannot read.`,
		Example: `  robotsmith-cli diff live.txt robots.txt
  git show HEAD:robots.txt | robotsmith-cli diff - robots.txt --format json
  robotsmith-cli diff live.txt robots.txt --urls sitemap.xml`,
		Args: requireArgs("OLD", "NEW"),
	}
	listOptions := addListFlags(cmd)
	format := addFormatFlag(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		before, err := con.readForComparison(args[0])
		if err != nil {
			return err
		}
		after, err := con.readForComparison(args[1])
		if err != nil {
			return err
		}
		list, err := con.readURLs(cmd.Context(), listOptions, after.File.InferSitemapHost())
		if err != nil {
			return err
		}
		comparison := diff.CompareStored(cmd.Context(), before, after).WithImpact(cmd.Context(), list.BuildPageSet())
		printResult := con.printDiff
		if *format == formatJSON {
			printResult = con.printDiffJSON
		}
		if err := printResult(cmd.Context(), comparison, list); err != nil {
			return err
		}
		return failCheckIf(comparison.Equivalence != robots.Same)
	}
	return cmd
}

func (c *console) printDiff(ctx context.Context, comparison diff.Changes, list *urllist.List) error {
	for _, s := range comparison.Sentences {
		c.printf("%s", s)
	}
	if len(comparison.Examples) > 0 {
		c.printf("")
		c.printf("%s, each with a URL that shows it:", textformat.FormatCount(len(comparison.Examples), "distinct change"))
	}
	formatCrawlers := explain.MemoizeByCrawlers(func(crawlers []*crawler.Crawler) string { return explain.FormatCrawlerNames(crawlers, 3) })
	printExample := func(url string, e diff.Example) {
		// Every argument is already escaped for a terminal.
		fmt.Fprintf(c.out, "\n%s\n  for  %s\n  was  %s\n  now  %s\n", sanitize.FormatExcerpt(url, 2000), formatCrawlers(e.Crawlers), e.Before, e.After)
	}
	for _, e := range comparison.Examples {
		printExample(e.URL.Path, e)
	}
	if list == nil {
		return nil
	}
	isFirst := true
	tally, err := comparison.VisitListedChanges(ctx, list, func(row int, e diff.Example) {
		if isFirst {
			c.printf("")
			c.printf("In %s:", list.Name)
		}
		isFirst = false
		printExample(list.Text(row), e)
	})
	c.printf("")
	c.printf("%s", tally)
	return err
}

// maxTokensInJSON limits the output size: 10,000 tokens that share 10,000 changes would produce a
// gigabyte. The largest real files need half of this limit.
const maxTokensInJSON = 5_000_000

// truncateToTokenLimit drops the examples that follow the one that exceeds maxTokensInJSON.
func truncateToTokenLimit(examples []diff.Example) []diff.Example {
	tokenCount := 0
	for i, e := range examples {
		if tokenCount > maxTokensInJSON {
			return examples[:i]
		}
		tokenCount += len(e.Crawlers)
	}
	return examples
}

// diffSummary holds the members of the diff command's JSON output that follow "changes".
type diffSummary struct {
	Equivalence  string           `json:"verdict"`
	Sentences    []diff.Sentence  `json:"summary"`
	Undecided    []string         `json:"undecided"`
	OmittedCount int              `json:"left_out"`
	ListCounts   *diff.ListCounts `json:"urls,omitzero"`
}

// printDiffJSON streams the changes, because list may produce millions of them.
func (c *console) printDiffJSON(ctx context.Context, comparison diff.Changes, list *urllist.List) error {
	examples := truncateToTokenLimit(comparison.Examples)
	listTokens := explain.MemoizeByCrawlers(crawler.ListTokens)
	summary := diffSummary{
		Equivalence: comparison.Equivalence.String(), Sentences: comparison.Sentences,
		Undecided: crawler.ListTokens(comparison.Undecided), OmittedCount: len(comparison.Examples) - len(examples),
	}
	return c.printJSONStream("changes", func(printItem func([]byte, error) error) (any, error) {
		var printErr error
		printRecord := func(record diff.ChangeRecord) {
			if printErr == nil {
				printErr = printItem(marshalJSON(record))
			}
		}
		for _, e := range examples {
			printRecord(e.BuildRecord(listTokens(e.Crawlers)))
		}
		if list == nil {
			return summary, printErr
		}
		counts, err := comparison.VisitListedChanges(ctx, list, func(row int, e diff.Example) {
			record := e.BuildRecord(listTokens(e.Crawlers))
			record.URL, record.Listed = list.Text(row), true
			printRecord(record)
		})
		summary.ListCounts = &counts
		if counts.ChangedCount > 0 {
			summary.Equivalence = robots.Different.String() // a changed URL in list resolves an undecided comparison
		}
		return summary, cmp.Or(err, printErr)
	})
}
