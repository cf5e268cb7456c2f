package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"robotsmith/core/fileio"
	"robotsmith/core/spreadsheet"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
)

// listFlags holds --urls and the flags that control its parsing.
type listFlags struct {
	path, column, weight string
	decimal              *string
	// requiresWeights makes ambiguous weights an error, for results that would mislead without
	// them.
	requiresWeights bool
}

var decimalMarks = map[string]spreadsheet.Decimal{"point": spreadsheet.DecimalPoint, "comma": spreadsheet.DecimalComma}

func addListFlags(cmd *cobra.Command) *listFlags {
	f := &listFlags{}
	cmd.Flags().StringVar(&f.path, "urls", "", "a `LIST` of URLs: plain text, CSV, TSV, xlsx, Search Console's zip or a sitemap")
	cmd.Flags().StringVar(&f.column, "column", "", "the list's URL column, by `NAME` or letter, if several qualify")
	cmd.Flags().StringVar(&f.weight, "weight", "", "the `COLUMN` that weighs each URL, or none (default: clicks, else traffic or visits, else impressions)")
	f.decimal = addEnumFlag(cmd, "decimal", "the decimal mark in weights such as 1.234, if the list does not show it", "auto", "point", "comma")
	return f
}

// readURLs returns inlineURLs followed by the list of --urls, or nil if there is neither, and warns
// of unusable rows. It flags rows whose host differs from site or, if site is "", from the most
// frequent host.
func (c *console) readURLs(ctx context.Context, f *listFlags, site string, inlineURLs ...string) (*urllist.List, error) {
	if f.path == "" && f.weight != "" {
		return nil, errors.New("--weight needs --urls")
	}
	if f.path == "" && len(inlineURLs) == 0 {
		return nil, nil
	}
	list, err := c.loadList(ctx, f, inlineURLs)
	if errors.As(err, new(*urllist.ColumnError)) {
		return nil, fmt.Errorf("%w\nName it with --column", err)
	}
	if err != nil {
		return nil, err
	}
	if list.WeightAmbiguity != nil && (f.weight != "" || f.requiresWeights) {
		return nil, newWeightError(list)
	}
	list = list.WithHost(site)
	c.missingSitemapCount += list.FailedSitemaps.Count
	for _, w := range list.ListWarnings() {
		c.logWarning(list.Name, w)
	}
	if list.WeightAmbiguity != nil {
		c.warnf("to weigh %s, %s", list.Name, formatWeightHint(list.WeightAmbiguity))
	}
	return list, nil
}

// newWeightError returns the error for a list whose weights are required but ambiguous.
func newWeightError(list *urllist.List) error {
	w := list.WeightAmbiguity.ToWarning()
	return fmt.Errorf("%s: %s:\n  %s\n%s", list.Name, w.Title, strings.Join(w.FormatLines(20), "\n  "), textformat.Capitalize(formatWeightHint(list.WeightAmbiguity)))
}

func formatWeightHint(q *urllist.WeightAmbiguity) string {
	if q.Columns != nil {
		return "name the column with --weight"
	}
	return "give its decimal mark with --decimal point or --decimal comma"
}

func (c *console) loadList(ctx context.Context, f *listFlags, inlineURLs []string) (*urllist.List, error) {
	progress, stop := c.startProgress("Reading the list")
	defer stop()
	options := urllist.Options{Column: f.column, Weight: f.weight, Decimal: decimalMarks[*f.decimal], ExtraURLs: inlineURLs, Progress: progress}
	switch f.path {
	case "":
		return urllist.NewList("arguments", inlineURLs...)
	case stdinPath:
		stdin, err := c.claimStdin()
		if err != nil {
			return nil, err
		}
		return urllist.Read(ctx, stdin, formatInputName(f.path), options)
	}
	c.inputPaths = append(c.inputPaths, f.path)
	return urllist.ReadFile(ctx, f.path, options)
}

func (c *console) logWarning(name string, w fileio.Warning) {
	c.warnf("%s: %s", name, w.Title)
	for _, line := range w.FormatLines(20) {
		c.logf("  %s", line)
	}
}

// checkComplete returns an error if a child sitemap failed to load, so that a command cannot
// succeed on a partial URL list.
func (c *console) checkComplete() error {
	if c.missingSitemapCount > 0 {
		return fmt.Errorf("%s could not be loaded, so the results are not complete", textformat.FormatCount(c.missingSitemapCount, "sitemap part"))
	}
	return nil
}
