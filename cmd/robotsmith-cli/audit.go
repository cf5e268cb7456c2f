package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"robotsmith/core/audit"
	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
)

// auditReport is the JSON form of an audit.
type auditReport struct {
	Findings []auditRecord `json:"findings"`
}

type auditRecord struct {
	File string `json:"file,omitempty"` // only when several files are audited
	audit.Record
}

// auditOptions are the flags of the audit command.
type auditOptions struct {
	fix, write bool
	format     *string
	site       *siteFlag
	list       *urllist.List // nil without --urls
}

// buildInput returns the audit input for text, with the site and pages of --site and --urls.
func (o auditOptions) buildInput(text string) audit.Input {
	in := audit.Input{File: robots.Parse(text), Site: o.site.host}
	if o.list != nil {
		in.Pages = o.list.WithHost(o.site.resolveHost(in.File)).BuildPageSet()
	}
	return in
}

func newAuditCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit FILE...",
		Short: "List what will go wrong with a file, and fix it",
		Long: `List each file's findings, the most harmful first. Exits 1 if there is an error or a warning.
With --urls, the findings count the listed pages and clicks that each rule blocks.

--fix prints the fixed file instead. It makes only the fixes that are proved to
change no decision, or that make a mistyped line do what it plainly says. What it
did and what is left go to standard error, and the exit code is that of the
fixed file. --write replaces each FILE with its fixed form, and lists what is left.`,
		Example: `  robotsmith-cli audit robots.txt --site example.com
  robotsmith-cli audit robots.txt --urls search-console.zip
  robotsmith-cli audit sites/*/robots.txt --format json
  robotsmith-cli audit robots.txt --fix | robotsmith-cli diff robots.txt -
  robotsmith-cli audit robots.txt --fix --write`,
		Args: requireArgs("FILE..."),
	}
	options := auditOptions{format: addFormatFlag(cmd, formatText, formatJSON), site: addSiteFlag(cmd)}
	cmd.Flags().BoolVar(&options.fix, "fix", false, "print the file with the safe fixes made")
	cmd.Flags().BoolVar(&options.write, "write", false, "with --fix, replace FILE instead of printing")
	listOptions := addListFlags(cmd)
	listOptions.requiresWeights = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths := expandGlobs(args...)
		switch {
		case options.write && !options.fix:
			return errors.New("--write needs --fix")
		case options.write && slices.Contains(paths, stdinPath):
			return errors.New("--write needs a file's path, not standard input")
		case options.fix && !options.write && len(paths) > 1:
			return errors.New("--fix prints one file: give one, or add --write to fix each in place")
		}
		var err error
		options.list, err = con.readURLs(cmd.Context(), listOptions, options.site.host)
		if err != nil {
			return err
		}
		if options.fix && !options.write {
			return printFixedFile(cmd.Context(), con, paths[0], options)
		}
		return auditFiles(cmd.Context(), con, paths, options)
	}
	return cmd
}

// auditFiles prints the findings of each file in paths. A read or save error in one file does not
// stop the others.
func auditFiles(ctx context.Context, con *console, paths []string, options auditOptions) error {
	report := auditReport{Findings: []auditRecord{}}
	allPassed, failedCount := true, 0
	for _, path := range paths {
		label := "" // identifies the file when there are several
		if len(paths) > 1 {
			label = path
		}
		findings, err := auditFile(ctx, con, path, label, options)
		if err != nil && (len(paths) == 1 || ctx.Err() != nil) {
			return err
		}
		if err != nil {
			con.warnf("%v", err)
			failedCount++
			continue
		}
		allPassed = allPassed && audit.HasOnlyNotes(findings)
		if *options.format == formatText {
			printFindings(con.printf, path, findings)
			con.logf("%s: %s.", formatInputName(path), audit.FormatSummary(findings))
			continue
		}
		for _, f := range findings {
			report.Findings = append(report.Findings, auditRecord{File: label, Record: f.ToRecord()})
		}
	}
	if *options.format == formatJSON {
		if err := con.printJSON(report); err != nil {
			return err
		}
	}
	if failedCount > 0 {
		return fmt.Errorf("%d of %s could not be audited", failedCount, textformat.FormatCount(len(paths), "file"))
	}
	return failCheckIf(!allPassed)
}

// auditFile returns a file's findings. With --write it fixes the file first.
func auditFile(ctx context.Context, con *console, path, label string, options auditOptions) ([]audit.Finding, error) {
	content, err := con.readContent(path)
	if err != nil {
		return nil, err
	}
	if !options.write {
		in := options.buildInput(content.Text)
		in.UTF16 = content.Encoding == fileio.UTF16
		return audit.Run(ctx, in), nil
	}
	fixResult, err := fixContent(ctx, content, options)
	switch {
	case err != nil:
		return nil, err
	case len(fixResult.Text) > fileio.MaxFileSize:
		return nil, fmt.Errorf("%s would be over 16 MiB once fixed, so nothing was written", path)
	case needsSaving(content, fixResult):
		if err := fileio.Save(path, fixResult.Text); err != nil {
			return nil, err
		}
	}
	logFixes(con, label, content, fixResult)
	return fixResult.Remaining, nil
}

func printFixedFile(ctx context.Context, con *console, path string, options auditOptions) error {
	content, err := con.readContent(path)
	if err != nil {
		return err
	}
	fixResult, err := fixContent(ctx, content, options)
	if err != nil {
		return err
	}
	con.printEditedFile(path, fixResult.Text)
	logFixes(con, "", content, fixResult)
	printFindings(con.logf, path, fixResult.Remaining)
	return failCheckIf(!audit.HasOnlyNotes(fixResult.Remaining))
}

func fixContent(ctx context.Context, content fileio.Content, options auditOptions) (audit.FixAllResult, error) {
	fixResult, err := audit.FixAll(ctx, robots.Parse(content.Text))
	// Automatic fixes do not depend on the site, but the remaining findings do.
	if err == nil && (options.site.host != "" || options.list != nil) {
		fixResult.Remaining = audit.Run(ctx, options.buildInput(fixResult.Text))
	}
	return fixResult, err
}

func needsSaving(content fileio.Content, fixResult audit.FixAllResult) bool {
	return len(fixResult.Edits) > 0 || content.Encoding == fileio.UTF16
}

// logFixes prints the applied fixes to standard error, prefixing each line with label if it is not
// empty.
func logFixes(con *console, label string, content fileio.Content, fixResult audit.FixAllResult) {
	prefix := ""
	if label != "" {
		prefix = label + ": "
	}
	if content.Encoding == fileio.UTF16 {
		con.logf("%sFixed: converted to UTF-8 [not-utf8]", prefix)
	}
	for _, applied := range fixResult.Applied {
		con.logf("%sFixed: %s, %s [%s]", prefix, applied.Title, textformat.FormatCount(applied.LineCount, "line"), applied.Code)
	}
	for _, caution := range platform.ListSectionCautions(robots.Parse(content.Text), robots.Parse(fixResult.Text)) {
		con.logf("%s%s", prefix, caution)
	}
	if !needsSaving(content, fixResult) {
		con.logf("%sThere is nothing that can be fixed without your choice.", prefix)
	}
}

func printFindings(printf func(string, ...any), path string, findings []audit.Finding) {
	for _, f := range findings {
		r := f.ToRecord()
		printf("%s:%d:%d: %s: %s [%s]", path, r.Line, r.Column, r.Severity, r.Message, r.Code)
	}
}
