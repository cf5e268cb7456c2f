package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/core/urlcheck"
	"robotsmith/core/urllist"
)

// ExpectationFailures summarizes the rows of expected.csv that a file fails.
type ExpectationFailures struct {
	Count int
	First string // such as "/blog/ should be allowed for Googlebot"
}

func (r *Row) evaluateExpectations(ctx context.Context, draft, live *robots.File) error {
	path := r.joinPath(expectationsFileName)
	if !fileio.Exists(path) {
		return nil
	}
	list, err := readExpectations(ctx, path)
	if err != nil {
		return fmt.Errorf("%s cannot be used: %s", expectationsFileName, strings.ReplaceAll(err.Error(), path, expectationsFileName))
	}
	r.DraftFailures = findFailures(ctx, list, draft)
	r.LiveFailures = r.DraftFailures
	if live != draft {
		r.LiveFailures = findFailures(ctx, list, live)
	}
	if list.UnreadableExpectations > 0 {
		return fmt.Errorf("%s has %s that cannot be read", expectationsFileName, textformat.FormatCount(list.UnreadableExpectations, "row"))
	}
	return nil
}

func readExpectations(ctx context.Context, path string) (*urllist.List, error) {
	if err := fileio.CheckRegular(path); err != nil {
		return nil, err
	}
	list, err := urllist.ReadFile(ctx, path, urllist.Options{})
	if err == nil && !list.HasExpectations() {
		return nil, errors.New("the list has no expect column")
	}
	return list, err
}

func findFailures(ctx context.Context, list *urllist.List, file *robots.File) ExpectationFailures {
	if file == nil {
		return ExpectationFailures{}
	}
	results, err := urlcheck.Evaluate(ctx, list, file, urlcheck.Options{})
	if err != nil || results.Failed == 0 {
		return ExpectationFailures{} // the only error is ctx.Err(), which the caller reports
	}
	failures := ExpectationFailures{Count: results.Failed}
	for record := range results.Records() {
		if record.Result == "fail" {
			failures.First = fmt.Sprintf("%s should be %sed for %s", sanitize.FormatExcerpt(record.URL, 80), record.Expect, record.Crawler)
			break
		}
	}
	return failures
}
