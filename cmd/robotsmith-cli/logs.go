package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/accesslog"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

func newLogsCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logs FILE LOG...",
		Short: "Find out from access logs what crawlers really did",
		Long: `Check access logs against FILE: who is allowed but refused, who ignores the file,
which bots are unknown, and where requests are wasted. A LOG may be gzipped, or a folder.

` + accesslog.Caveat + `

Exits 1 when there are disallowed requests, and 2 when the logs cannot show any.`,
		Example: `  robotsmith-cli logs robots.txt /var/log/nginx --site example.com --since 2026-12-01
  robotsmith-cli logs robots.txt access.log --ranges Googlebot=common-crawlers.json
  ssh www cat /var/log/nginx/access.log | robotsmith-cli logs robots.txt - --format csv`,
		Args: requireArgs("FILE", "LOG..."),
	}
	site := addSiteFlag(cmd)
	flags := addLogFlags(cmd)
	format := addFormatFlag(cmd, formatText, formatCSV, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := con.readRobots(args[0])
		if err != nil {
			return err
		}
		report, err := con.analyzeLogs(cmd.Context(), file, site, flags, args[1:])
		if err != nil {
			return err
		}
		switch *format {
		case formatCSV:
			err = report.WriteCSV(con.out)
			con.logf("%s", accesslog.Caveat)
		case formatJSON:
			err = con.printLogsJSON(report)
		default:
			err = con.printLogsText(report)
		}
		if err := errors.Join(err, report.CheckConclusive()); err != nil {
			return err
		}
		return failCheckIf(report.Disallowed > 0)
	}
	return cmd
}

// logFlags holds the flags shared by the commands that read access logs.
type logFlags struct {
	since        string
	ranges       []string
	updateRanges bool
}

func addLogFlags(cmd *cobra.Command) *logFlags {
	f := &logFlags{}
	cmd.Flags().StringVar(&f.since, "since", "", "leave out requests from before this `DATE`, such as 2026-12-31 (UTC)")
	cmd.Flags().StringArrayVar(&f.ranges, "ranges", nil, "a vendor's list of a crawler's addresses, as `TOKEN=FILE`; may be repeated")
	cmd.Flags().BoolVar(&f.updateRanges, "update-ranges", false, "fetch the vendors' lists of addresses, and keep them for later runs")
	return f
}

// analyzeLogs reads the access logs at paths and warns of skipped lines and files.
func (c *console) analyzeLogs(ctx context.Context, file *robots.File, site *siteFlag, flags *logFlags, paths []string) (*accesslog.Report, error) {
	since, err := flags.parseSince()
	if err != nil {
		return nil, err
	}
	lists, err := c.loadIPRanges(ctx, flags)
	if err != nil {
		return nil, err
	}
	counter := accesslog.NewCounter(accesslog.Options{File: file, Site: site.resolveHost(file), Since: since, IPRanges: lists})
	if err := c.readLogs(ctx, counter, expandGlobs(paths...)); err != nil {
		return nil, err
	}
	report := counter.BuildReport()
	if report.NeedsSite() {
		return nil, fmt.Errorf("%w; name one with --site", report.CheckConclusive())
	}
	for _, w := range report.ListWarnings() {
		c.logWarning("logs", w)
	}
	if report.OtherHosts > 0 {
		site.warnOfInferredHost(c, file)
	}
	return report, nil
}

func (f *logFlags) isAnySet() bool { return f.since != "" || len(f.ranges) > 0 || f.updateRanges }

func (f *logFlags) parseSince() (time.Time, error) {
	if f.since == "" {
		return time.Time{}, nil
	}
	since, err := accesslog.ParseSince(f.since)
	if err != nil {
		return time.Time{}, fmt.Errorf("--since %q: %w", f.since, err)
	}
	return since, nil
}

func (c *console) readLogs(ctx context.Context, counter *accesslog.Counter, paths []string) error {
	// The live heap is so small that the garbage collector would run after every few megabytes
	// read. It runs when the heap doubles, so this untouched 32 MiB ballast reduces its frequency.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	progress, stop := c.startProgress("Reading " + textformat.FormatCount(len(paths), "log"))
	defer stop()
	var filePaths []string
	for _, path := range paths {
		if path != stdinPath {
			filePaths = append(filePaths, path)
			continue
		}
		stdin, err := c.claimStdin()
		if err != nil {
			return err
		}
		if err := counter.Read(ctx, stdin, formatInputName(path), progress); err != nil {
			return err
		}
	}
	err := counter.ReadPaths(ctx, filePaths, progress)
	c.inputPaths = append(c.inputPaths, counter.Paths()...)
	return err
}
