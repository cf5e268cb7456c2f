package components

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/sanitize"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
	"robotsmith/gui/widgets/richtext"
)

// A FetchBar is a URL entry with a fetch button. It fetches only when the button or Enter is
// pressed, and displays the session's origin.
type FetchBar struct {
	View     fyne.CanvasObject
	URLEntry *widgets.Entry
	Button   *widgets.Button
	// Fetch starts the request. It is the session's Fetch unless it is replaced.
	Fetch func(livesite.Target)
	// OnStart, if set, is called just before a fetch that this bar starts.
	OnStart func()
	// OnInvalidURL, if set, is called when the entry's text is not a valid URL.
	OnInvalidURL func()

	session  *session.Session
	label    string
	parseErr error // of the entry's text; reset by the next fetch
}

// NewFetchBar returns a bar whose button has the label.
func NewFetchBar(s *session.Session, label, placeholder string) *FetchBar {
	b := &FetchBar{session: s, label: label, Fetch: s.Fetcher.Start, URLEntry: widgets.NewEntry(placeholder)}
	b.Button = widgets.NewButton(label, nil, b.toggleFetch)
	b.Button.Importance = widget.HighImportance
	b.URLEntry.OnSubmitted = func(string) { b.Start() }
	b.URLEntry.OnEscape = s.Fetcher.Cancel
	b.View = widgets.NewBorder(nil, nil, nil, widgets.WithMinSize(130, 0, b.Button), b.URLEntry)
	s.On(session.SiteChanged, func() { b.URLEntry.SetText("") })
	s.On(session.OriginChanged, func() { b.showOrigin(s.Site().Origin) })
	s.On(session.FetchChanged, b.handleFetchChange)
	return b
}

func (b *FetchBar) isFetching() bool { return b.session.Site().Fetch.State == session.Fetching }

func (b *FetchBar) toggleFetch() {
	if b.isFetching() {
		b.session.Fetcher.Cancel()
		return
	}
	b.Start()
}

// Start fetches the URL in the entry.
func (b *FetchBar) Start() {
	target, err := livesite.ParseTarget(b.URLEntry.Text)
	if err != nil {
		b.session.Fetcher.Cancel()
		b.parseErr = err
		if b.OnInvalidURL != nil {
			b.OnInvalidURL()
		}
		return
	}
	if b.OnStart != nil {
		b.OnStart()
	}
	b.Fetch(target)
}

func (b *FetchBar) handleFetchChange() {
	b.parseErr = nil
	// A fetch does not set the origin if the Sitemap lines name another host.
	if fetch := b.session.Site().Fetch; fetch.State == session.Fetched && b.URLEntry.Text == "" {
		b.showOrigin(session.FormatOrigin(fetch.Target))
	}
	if b.isFetching() {
		b.Button.SetText("Cancel")
	} else {
		b.Button.SetText(b.label)
	}
}

// showOrigin sets the entry to origin, unless its text already has the same robots.txt URL.
func (b *FetchBar) showOrigin(origin string) {
	site, err := livesite.ParseTarget(origin)
	if err != nil || hasSameRobotsURL(b.URLEntry.Text, site) {
		return
	}
	if hasSameRobotsURL(site.Page.Host, site) {
		origin = site.Page.Host
	}
	b.URLEntry.SetText(origin)
}

// hasSameRobotsURL reports whether rawURL and target have the same robots.txt URL.
func hasSameRobotsURL(rawURL string, target livesite.Target) bool {
	parsed, err := livesite.ParseTarget(rawURL)
	return err == nil && parsed.FileURL() == target.FileURL()
}

// FormatHostMismatchWarning returns a warning if the fetched host differs from site.Host. It
// returns "" if they match or either is unknown.
func FormatHostMismatchWarning(site session.Site) string {
	fetched := site.Fetch.Target.Page.Host
	if site.Fetch.Response == nil || site.Host == "" || site.Host == fetched {
		return ""
	}
	return "This is the live file of " + sanitize.FormatExcerpt(fetched, 60) + ", but your draft is for " + sanitize.FormatExcerpt(site.Host, 60) + "."
}

// RenderStatus renders why the latest request has no response: it is running, was canceled, failed
// or had an invalid URL. Otherwise it returns nil.
func (b *FetchBar) RenderStatus() []richtext.Block {
	if b.parseErr != nil {
		return []richtext.Block{richtext.Caution(richtext.Plain(prompt.FormatError(b.parseErr)))}
	}
	switch fetch := b.session.Site().Fetch; fetch.State {
	case session.Fetching:
		requestURL := fetch.Target.FileURL()
		if fetch.WithPage {
			requestURL = fetch.Target.PageURL()
		}
		return []richtext.Block{richtext.NewParagraph(richtext.Muted("Fetching " + sanitize.FormatExcerpt(requestURL, 200) + "…"))}
	case session.FetchCancelled:
		return []richtext.Block{richtext.NewParagraph(richtext.Muted("The fetch was cancelled."))}
	case session.FetchFailed:
		return renderFetchError(fetch.Err)
	default:
		return nil
	}
}

func renderFetchError(err error) []richtext.Block {
	blocks := []richtext.Block{richtext.Caution(richtext.Bold(prompt.FormatError(err)))}
	unreachable, ok := errors.AsType[*httpclient.UnreachableError](err)
	if !ok {
		return blocks
	}
	for _, redirect := range unreachable.Redirects {
		blocks = append(blocks, richtext.Indented(richtext.Muted(redirect.String())))
	}
	return append(blocks, richtext.Note(richtext.Plain(livesite.FormatAdvice(unreachable))))
}
