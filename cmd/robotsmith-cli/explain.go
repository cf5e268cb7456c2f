package main

import (
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/explain"
)

func newExplainCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain FILE",
		Short: "Read a file out in plain English",
		Long: `Say what a file means for search engines, AI search, AI training and
user-triggered fetchers, then what each group and line does. Long groups are
summed up unless --all is given.`,
		Example: `  robotsmith-cli explain robots.txt
  robotsmith-cli explain robots.txt --all | less`,
		Args: requireArgs("FILE"),
	}
	all := cmd.Flags().Bool("all", false, "explain every line, however long the file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := con.readRobots(args[0])
		if err != nil {
			return err
		}
		detail := explain.Brief
		if *all {
			detail = explain.Full
		}
		e, err := explain.DescribeFile(cmd.Context(), file, detail, time.Now())
		if err != nil {
			return err
		}
		for _, a := range e.Access {
			con.printAccess(a)
		}
		con.printf("%s", explain.Disclaimer)
		for _, s := range e.Sections {
			con.printSection(s)
		}
		return nil
	}
	return cmd
}

func (c *console) printAccess(a explain.Access) {
	c.printf("%s: %s", a.Purpose.Label(), a.Heading)
	c.printf("  %s", a.Consequence)
	for _, share := range a.Partitions {
		c.printf("  %s: %s", share.Label, explain.FormatCrawlerNames(share.Crawlers, 4))
	}
	for _, note := range a.Notes {
		c.printf("  %s", note)
	}
	c.printf("")
}

func (c *console) printSection(s explain.Section) {
	c.printf("")
	if lines := s.FormatLineRange(); lines != "" {
		c.printf("%s (%s)", s.Title, lines)
	} else {
		c.printf("%s", s.Title)
	}
	for _, sentence := range s.Summary {
		c.printf("  %s", sentence)
	}
	for _, note := range s.Notes {
		if note.Source == "" {
			c.printf("  %5s  %s", "…", note.Text)
			continue
		}
		c.printf("  %5d  %s", note.Line, note.Source)
		c.printf("           %s", note.Text)
	}
}
