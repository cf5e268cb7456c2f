package session

import (
	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

// IsStarterDraft reports whether the document is a new draft that was never saved.
func (s *Session) IsStarterDraft() bool { return s.doc.source == SourceDraft && s.File.Path() == "" }

// declaredLiveFile is the live file as declared by the user, without a fetch.
type declaredLiveFile struct {
	isKnown   bool
	parseFile func() *robots.File // nil if the site has none
}

// DeclareNoLiveFile records the user's declaration that the site has no robots.txt.
func (s *Session) DeclareNoLiveFile() { s.declareLiveFile(nil) }

func (s *Session) declareLiveFile(file func() *robots.File) {
	s.site.declaredLive = declaredLiveFile{isKnown: true, parseFile: file}
	s.emit(FetchChanged)
}

// ReplaceDraftWithPath opens the site's own file in place of the starter draft.
func (s *Session) ReplaceDraftWithPath(path string) {
	s.readRobotsFile(s.readJob, path, func(content fileio.Content) {
		s.replaceDraft(func() {
			site := s.site
			s.LoadFile(path, content)
			if site.Origin != "" {
				s.setOrigin(site)
			}
			s.declareLiveFile(s.doc.parseOriginal)
		})
	})
}

// ReplaceDraftWithFetched opens the fetched file in place of the starter draft.
func (s *Session) ReplaceDraftWithFetched() {
	if load, ok := s.prepareFetchedLoad(); ok {
		s.replaceDraft(load)
	}
}

// replaceDraft calls load and retains the draft, so that its policy can be applied to the loaded
// file. It asks for confirmation only if the user edited the text.
func (s *Session) replaceDraft(load func()) {
	replace := func() {
		draft := s.editor.Text()
		load()
		s.doc.replacedDraft = draft
		s.reanalyze()
	}
	s.File.RunAfterPendingWrites(func() {
		if s.IsStarterDraft() && !s.doc.isUserEdited {
			replace()
		} else {
			s.File.ConfirmDiscard(replace)
		}
	})
}

// Paste imports a file copied from a CMS. If text replaces all of a new draft, or is a whole
// robots.txt pasted into an unedited draft, it becomes the original text, as one undo step. For any
// other paste, Paste does nothing and returns false.
func (s *Session) Paste(text string, replacesAll bool) (handled bool) {
	if s.doc.source == SourceFile || s.File.Path() != "" {
		return false
	}
	isUntouched := s.doc.source == SourceDraft && !s.doc.isUserEdited
	if !replacesAll && !isUntouched {
		return false
	}
	pasted := robots.Parse(text)
	if !replacesAll && len(pasted.Groups(robots.Google)) == 0 {
		return false
	}
	if err := livesite.CheckSavedCopy(pasted); err != nil {
		s.prompter.ShowError("That is not your site's robots.txt", err)
		return true
	}
	split := platform.SplitCloudflare(pasted)
	if split.IsCloudflareOnly() {
		s.ShowStatus(cloudflareOnlyMessage)
		return true
	}
	s.replaceWithPasted(split.SiteFile)
	if s.doc.replacedDraft != "" {
		s.declareLiveFile(func() *robots.File { return pasted })
	}
	if split.AddedText != "" {
		s.ShowStatus(cloudflareOmittedMessage)
	}
	return true
}

func (s *Session) replaceWithPasted(file *robots.File) {
	old := s.editor.Text()
	next, replacedDraft := Site{}, ""
	if s.doc.source == SourceDraft {
		next, replacedDraft = parseSite(s.site.Origin), old
	}
	s.switchSite(next)
	s.doc.parseOriginal = func() *robots.File { return file }
	s.doc.source = SourcePaste
	s.doc.replacedDraft = replacedDraft
	s.Apply(s.revision, []textedit.Edit{{End: len(old), Text: file.Text()}})
	s.reanalyze()
}
