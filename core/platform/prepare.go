package platform

import (
	"errors"
	"strings"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// The errors of Prepare.
var (
	ErrNotEditable = errors.New("this platform does not let you edit robots.txt")
	ErrEmpty       = errors.New("the draft is empty, so there is nothing to publish")
	ErrWebPage     = errors.New("the draft is a web page, not a robots.txt")
	ErrNotUTF8     = errors.New("the draft has bytes that are not UTF-8, which a template cannot hold")
	ErrTooLarge    = errors.New("a template cannot be made from a file over 500 KiB")
)

// Output is what to paste or upload.
type Output struct {
	Text     string
	FileName string
	Notes    []string // what was omitted or needs review
}

// Prepare returns what to paste or upload so that the platform serves the draft.
// live is the file that the site serves now, whole, or nil.
func (p *Platform) Prepare(draft, live *robots.File) (Output, error) {
	if p.Method == SettingsOnly {
		return Output{}, ErrNotEditable
	}
	if draft.IsBlank() {
		return Output{}, ErrEmpty
	}
	if draft.IsWebPage() {
		return Output{}, ErrWebPage
	}
	if live == nil || live.IsWebPage() {
		live = robots.Parse("")
	}
	out := Output{FileName: p.FileName}
	liveSplit := SplitCloudflare(live)
	siteFile := liveSplit.StripAddedLines(draft)
	switch {
	case siteFile != draft:
		out.Notes = append(out.Notes, "Cloudflare's lines were left out, as Cloudflare adds them by itself.")
	case SplitCloudflare(draft).AddedText != "":
		out.Notes = append(out.Notes, "Your draft has lines that are marked as Cloudflare's. If your site is behind Cloudflare, take them out: it adds its own.")
	}
	if p.Method != Template {
		// A platform may prepend lines, and the byte-order mark would then corrupt the draft's
		// first line.
		out.Text = strings.TrimPrefix(siteFile.Text(), sanitize.ByteOrderMark)
		return out, nil
	}
	var err error
	out.Text, err = renderShopifyTemplate(siteFile, liveSplit.SiteFile)
	return out, err
}

// StripAddedLines returns draft without its copy of Cloudflare's lines. If they differ from the
// live ones, they may contain user edits and are kept.
func (s CloudflareSplit) StripAddedLines(draft *robots.File) *robots.File {
	if s.AddedText == "" {
		return draft
	}
	draftSplit := SplitCloudflare(draft)
	if strings.Join(strings.Fields(draftSplit.AddedText), " ") != strings.Join(strings.Fields(s.AddedText), " ") {
		return draft
	}
	return draftSplit.SiteFile
}
