package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"robotsmith/core/diff"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
)

func newTestCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test FILE [URL...]",
		Short: "Decide URLs for each crawler",
		Long: `Decide each URL for each crawler, and show the rule that decides.

Exits 1 when a URL is disallowed. If the list has an "expect" column (allow or
disallow), it exits 1 only when an expectation fails; a "crawler" column says
whom a row is about.`,
		Example: `  robotsmith-cli test robots.txt /admin/ https://example.com/blog/
  robotsmith-cli test robots.txt /blog/ --agent GPTBot --agent Googlebot
  robotsmith-cli test robots.txt --urls sitemap.xml.gz --format csv
  robotsmith-cli test robots.txt --urls expected.csv`,
		Args: requireArgs("FILE", "[URL...]"),
	}
	listOptions := addListFlags(cmd)
	site := addSiteFlag(cmd)
	resolveCrawlers := addAgentFlag(cmd, con)
	dialect := addEnumFlag(cmd, "reading", "how the file is read; auto takes each crawler's own reading", "auto", "rfc", "google")
	format := addFormatFlag(cmd, formatText, formatCSV, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && listOptions.path == "" {
			return errors.New("there is nothing to test: give a URL or a path after FILE, or --urls LIST")
		}
		if err := rejectWindowsPaths(args[1:]); err != nil {
			return err
		}
		crawlers, err := resolveCrawlers()
		if err != nil {
			return err
		}
		content, err := con.readContent(args[0])
		if err != nil {
			return err
		}
		file := robots.Parse(content.Text)
		con.warnOfWebPage(args[0], file)
		list, err := con.readURLs(cmd.Context(), listOptions, site.resolveHost(file), args[1:]...)
		if err != nil {
			return err
		}
		if list.OtherHosts > 0 {
			site.warnOfInferredHost(con, file)
		}
		if list.HasExpectations() {
			file = diff.StoredFile{File: file, Encoding: content.Encoding}.GetEffectiveFile()
		}
		progress, stop := con.startProgress("Deciding")
		results, err := urlcheck.Evaluate(cmd.Context(), list, file, urlcheck.Options{Crawlers: crawlers, Dialect: parseDialect(*dialect), Progress: progress})
		stop()
		if err != nil {
			return err
		}
		if err := con.printResults(results, *format); err != nil {
			return err
		}
		if list.HasExpectations() && content.Encoding == fileio.UTF16 {
			con.warnf("%s: the test fails while the file is UTF-16; it was run as crawlers read that file, with no rules", list.Name)
			return cmp.Or(con.concludeTest(results), errCheckFailed)
		}
		return con.concludeTest(results)
	}
	return cmd
}

// parseDialect returns the dialect called name, or nil for "auto".
func parseDialect(name string) *robots.Dialect {
	var dialect robots.Dialect
	if dialect.UnmarshalText([]byte(name)) != nil {
		return nil
	}
	return &dialect
}

// concludeTest prints the warnings about r and returns the error that determines the exit code.
func (c *console) concludeTest(r *urlcheck.Results) error {
	if r.SearchBlocked > 0 {
		c.warnf("%s: search engines may not fetch %s in this sitemap", r.List.Name, textformat.FormatCount(r.SearchBlocked, "URL"))
	}
	switch {
	case r.List.UnreadableExpectations > 0:
		return fmt.Errorf("%s could not be read, so the test is not complete", textformat.FormatCount(r.List.UnreadableExpectations, "expectation"))
	case r.List.HasExpectations():
		if r.Failed > 0 {
			c.warnf("%s: the expectation fails in %s", r.List.Name, textformat.FormatCount(r.Failed, "row"))
		}
		return failCheckIf(r.Failed > 0)
	}
	return failCheckIf(r.Blocked > 0)
}
