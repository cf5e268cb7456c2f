package sitebar

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
	"robotsmith/gui/widgets"
)

const promptText = "Most sites have one, even if nobody wrote it. Start from it, so that you lose none of its rules. " +
	"Nothing is fetched until you press the button."

// The liveFilePrompt asks for the site's live file.
type liveFilePrompt struct {
	view *fyne.Container

	session      *session.Session
	dependencies BannerDependencies
	urlEntry     *widgets.Entry
	fetch        *widgets.Button
	message      *widget.Label
	// isFetching is set while a fetch that this prompt started is running.
	isFetching bool
	isAnswered bool // for this document
}

func newLiveFilePrompt(s *session.Session, dependencies BannerDependencies) *liveFilePrompt {
	q := &liveFilePrompt{session: s, dependencies: dependencies, urlEntry: widgets.NewEntry("Its address, such as example.com"), message: newMessageLabel()}
	q.urlEntry.OnSubmitted = func(string) { q.startFetch() }
	q.urlEntry.OnEscape = s.Fetcher.Cancel
	q.urlEntry.OnPaste = q.pasteIfFile
	q.fetch = widgets.NewButton("Fetch It", nil, func() {
		if q.isFetching {
			s.Fetcher.Cancel()
		} else {
			q.startFetch()
		}
	})
	q.fetch.Importance = widget.HighImportance
	title := widget.NewLabelWithStyle("Does your site already have a robots.txt?", fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
	results := container.NewHBox(
		widgets.WithMinSize(76, 0, q.fetch),
		widgets.NewButton("Open a File…", nil, q.open),
		widgets.NewButton("Paste It", nil, q.paste),
		widgets.NewButton("It Has None", nil, q.declareNoLiveFile),
	)
	row := widgets.NewBorder(nil, nil, title, results, q.urlEntry)
	q.view = newBar(widgets.NewRows(row, widgets.TrimVerticalPadding(q.message)))

	s.On(session.DocumentLoaded, q.reset)
	s.OnStatus(func(session.Status) { q.showIfUnanswered() })
	s.On(session.FetchChanged, q.handleFetchChange)
	return q
}

func (q *liveFilePrompt) reset() {
	q.isAnswered = false
	q.urlEntry.SetText("")
	q.showMessage(promptText, widget.MediumImportance)
	q.showIfUnanswered()
}

func (q *liveFilePrompt) showIfUnanswered() {
	widgets.SetVisible(q.view, !q.isAnswered && q.session.IsStarterDraft())
}

func (q *liveFilePrompt) showMessage(text string, importance widget.Importance) {
	q.message.Importance = importance
	q.message.SetText(text)
}

func (q *liveFilePrompt) showError(text string) { q.showMessage(text, widget.DangerImportance) }

// setSiteOrigin stores the typed origin, if it is valid.
func (q *liveFilePrompt) setSiteOrigin() (livesite.Target, error) {
	target, err := livesite.ParseTarget(q.urlEntry.Text)
	if err == nil {
		q.session.SetOrigin(target)
	}
	return target, err
}

func (q *liveFilePrompt) startFetch() {
	target, err := q.setSiteOrigin()
	if err != nil {
		q.showError(prompt.FormatError(err))
		return
	}
	q.isFetching = true
	q.session.Fetcher.Start(target)
}

func (q *liveFilePrompt) handleFetchChange() {
	if !q.isFetching {
		return
	}
	fetch := q.session.Site().Fetch
	q.isFetching = fetch.State == session.Fetching
	if q.isFetching {
		q.fetch.SetText("Cancel")
		q.showMessage("Fetching "+sanitize.FormatExcerpt(fetch.Target.FileURL(), 200)+"…", widget.MediumImportance)
		return
	}
	q.fetch.SetText("Fetch It")
	q.showMessage(promptText, widget.MediumImportance)
	switch {
	case !q.session.IsStarterDraft(): // the draft was saved meanwhile
	case errors.As(fetch.Err, new(*livesite.ChallengeError)):
		q.showError("A firewall answered instead of your site. Open your /robots.txt in your browser, copy what you see and press Paste It.")
	case fetch.State == session.FetchFailed:
		q.showError(prompt.FormatError(fetch.Err) + " That does not mean that the site has none.")
	case fetch.State == session.Fetched:
		q.handleResponse(fetch.Response)
	}
}

func (q *liveFilePrompt) handleResponse(response *livesite.RobotsResponse) {
	const alternatives = " Open its /robots.txt in your browser, copy what you see and press Paste It."
	host := sanitize.FormatExcerpt(response.Target.Page.Host, 60)
	switch {
	case response.File == nil && publish.IsLiveFileKnown(response):
		q.finish(host + " has no robots.txt, so this draft will be its first.")
	case response.File == nil:
		q.showError(host + " answered " + response.StatusText() + ", which does not say whether it has one." + alternatives)
	case response.File.IsWebPage():
		q.showError(host + " answered with a web page. It may have no robots.txt, or may turn programs away." + alternatives)
	case platform.SplitCloudflare(response.File).IsCloudflareOnly():
		q.finish(host + " serves only Cloudflare's lines, so this draft will be its first file.")
	case strings.TrimSpace(response.File.Text()) == "":
		q.finish("The robots.txt of " + host + " is empty, so this draft loses nothing.")
	default:
		q.session.ReplaceDraftWithFetched()
	}
}

func (q *liveFilePrompt) finish(message string) {
	q.isAnswered = true
	q.showIfUnanswered()
	q.session.ShowStatus(message)
}

func (q *liveFilePrompt) open() {
	q.dependencies.PickFile("Open your site's robots.txt", func(path string) {
		_, _ = q.setSiteOrigin() // the origin is optional here
		q.session.ReplaceDraftWithPath(path)
	})
}

func (q *liveFilePrompt) paste() {
	text := fyne.CurrentApp().Clipboard().Content()
	if len(text) > fileio.MaxFileSize || strings.TrimSpace(text) == "" || !robots.Parse(text).LooksLikeRobots() {
		q.showError("The clipboard holds no robots.txt. Open your site's /robots.txt in a browser, and copy all of it first.")
		return
	}
	_, _ = q.setSiteOrigin() // the origin is optional here
	q.session.Paste(text, true)
}

// pasteIfFile accepts a whole robots.txt that is pasted into the URL field.
func (q *liveFilePrompt) pasteIfFile(text string) (handled bool) {
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		return false
	}
	q.paste()
	return true
}

func (q *liveFilePrompt) declareNoLiveFile() {
	q.session.Fetcher.Cancel()
	_, _ = q.setSiteOrigin() // the origin is optional here
	q.session.DeclareNoLiveFile()
	q.finish("Then this draft will be its first. Choose a policy on the left, and press Publish.")
}
