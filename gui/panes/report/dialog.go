// Package report is the dialog that exports the review document.
package report

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/core/report"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
	"robotsmith/core/urllist"
	"robotsmith/gui/components"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// Dependencies is what the dialog needs from its window.
type Dependencies struct {
	Dialogs *dialogs.Stack
	Files   *dialogs.Files
	Names   *components.CustomCrawlers
	// Logs returns a function that computes the open logs' report for a snapshot, or nil if no log
	// is open.
	Logs func(*session.Snapshot) accesslog.Source
}

// Show prompts for a format and a file, and writes the review of the current text.
func Show(s *session.Session, dependencies Dependencies) {
	s.File.Flush(func() {
		s.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
			promptForFormat(dependencies, newRequest(s, snap, dependencies.Names.List()), dependencies.Logs(snap))
		})
	})
}

var formatColumns = []widgets.Column{
	{Title: "Format", Width: 185},
	{Title: "What it holds", Width: 440, Share: 1},
}

func buildFormatCell(row, column int) widgets.CellContent {
	if column == 0 {
		return widgets.CellContent{Text: report.Formats[row].Label}
	}
	return widgets.NewMutedCell(report.Formats[row].Description)
}

func promptForFormat(dependencies Dependencies, request report.Options, logs accesslog.Source) {
	table := widgets.NewRowTable(formatColumns, func() int { return len(report.Formats) }, buildFormatCell)
	scope := widget.NewLabel(describeScope(request))
	scope.Importance = widget.LowImportance
	site := widgets.NewEntry("Such as example.com")
	site.SetText(request.Site)
	client := widgets.NewEntry("Optional: whom it is for")
	author := widgets.NewEntry("Optional: who prepared it")
	comment := widgets.NewEntry("Optional: a note for whoever signs")
	withLogs := widgets.NewCheckBox("Include what the logs show", nil)
	withLogs.Checked, withLogs.Hidden = logs != nil, logs == nil
	export := func() {
		includeLogs := withLogs.Checked
		request.Site = extractHost(site.Text)
		request.Client = client.Text
		request.Author = author.Text
		request.Comment = comment.Text
		format := report.Formats[table.Selected]
		dependencies.Files.Export("Export for Review", format.FileName, func(ctx context.Context, out io.Writer) error {
			if includeLogs {
				counted, err := logs(ctx)
				if err != nil {
					return err
				}
				request.Logs = counted
			}
			document, err := report.Build(ctx, request)
			if err != nil {
				return err
			}
			return format.Write(document, out)
		})
	}
	fields := container.New(layout.NewFormLayout(),
		widget.NewLabel("Site"), site,
		widget.NewLabel("Client"), client,
		widget.NewLabel("Author"), author,
		widget.NewLabel("Comment"), comment)
	content := container.NewVBox(widgets.WithMinSize(640, 175, table.View), fields, withLogs, scope)
	dialog := dependencies.Dialogs.Show("Export for Review", content,
		dialogs.CancelChoice,
		dialogs.Choice{Label: "Export…", Primary: true, Action: export})
	table.OnSubmit = dialog.Submit
	table.SelectRow(0)
	dialog.Focus(table)
}

// extractHost returns the host of typed if it is a URL, and otherwise typed unchanged.
func extractHost(typed string) string {
	target, err := livesite.ParseTarget(typed)
	if err != nil {
		return strings.TrimSpace(typed)
	}
	return target.Page.Host
}

// getLiveFile returns the site's live file, which is empty if the site has none, or nil if it has
// not been fetched.
func getLiveFile(site session.Site) *robots.File {
	response := site.Fetch.Response
	if response == nil || response.Target.Page.Host != site.Host || !publish.IsLiveFileKnown(response) {
		return nil
	}
	if response.File == nil {
		return robots.Parse("")
	}
	return response.File
}

func newRequest(s *session.Session, snap *session.Snapshot, added []*crawler.Crawler) report.Options {
	site := s.Site()
	request := report.Options{Draft: snap.File, Encoding: snap.Encoding, Site: site.Host, Now: time.Now(), Crawlers: crawler.ListMain()}
	live := getLiveFile(site)
	switch {
	case snap.HasCustomBaseline():
		request.Baseline = snap.Baseline
		request.BaselineName = snap.FormatBaselineName()
		request.BaselineEncoding = snap.BuildStoredBaseline().Encoding
	case live != nil:
		split := platform.SplitCloudflare(live)
		request.Baseline = split.SiteFile
		request.BaselineName = "the live file"
		if split.AddedText != "" {
			request.BaselineName += " without Cloudflare's lines"
		}
	case snap.Source != session.SourceDraft:
		request.Baseline = snap.Original
		request.BaselineName = "the original file"
		request.BaselineEncoding = snap.BuildStoredBaseline().Encoding
	}
	for _, c := range added {
		if !slices.Contains(request.Crawlers, c) {
			request.Crawlers = append(request.Crawlers, c)
		}
	}
	tested, err := urllist.NewList("The tested path", site.TestedURL)
	if err == nil && strings.TrimSpace(site.TestedURL) != "" {
		request.Lists = append(request.Lists, tested)
	}
	if site.List != nil {
		request.Lists = append(request.Lists, site.List)
		request.Pages = site.List.BuildPageSet()
	}
	return request
}

// describeScope describes what the review will cover, and how to change that.
func describeScope(r report.Options) string {
	against := "It compares with no earlier file. To add the live one, fetch it in the Overview."
	if r.Baseline != nil {
		against = "It says what changes against " + r.BaselineName + "."
	}
	count := 0
	for _, list := range r.Lists {
		count += list.Len()
	}
	if count == 0 {
		return against + "\nIt shows a few example URLs. For your own, test a path or open a list in Many URLs."
	}
	return against + "\nIt covers " + textformat.FormatCount(count, "tested URL") + "."
}
