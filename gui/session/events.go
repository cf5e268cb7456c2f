package session

// An Event is a change of session state that listeners can subscribe to with On.
type Event int

// The events.
const (
	// EditsApplied follows each call of Apply that changed the text.
	EditsApplied Event = iota
	// AnalysisSlow means that the displayed results are noticeably stale.
	AnalysisSlow
	// DocumentLoaded precedes the first snapshot of another document.
	DocumentLoaded
	// SiteChanged means that the session has switched sites. A pane must then clear all data of the
	// previous site.
	SiteChanged
	// OriginChanged means that Site.Origin may have changed.
	OriginChanged
	// ListChanged means that the URL list was replaced or closed.
	ListChanged
	// LogsChanged means that the access logs were analyzed or closed.
	LogsChanged
	// FetchChanged means that Site.Fetch, the live file or the fetched page has changed.
	FetchChanged
	// PlatformChanged means that SetPlatform has changed Site.Platform.
	PlatformChanged
	// JobPanicked follows a panic in one of the session's jobs. A pane must then stop waiting for
	// a result, which may never arrive.
	JobPanicked
	eventCount
)

// listeners holds the callbacks registered with the On methods.
type listeners struct {
	events       [eventCount][]func()
	snapshot     [stageCount][]func(*Snapshot)
	nextSnapshot [stageCount][]func(*Snapshot) // called once each
	caret        []func(line int)
	status       []func(Status)
	fileUsed     []func(path string)
}

// On calls fn each time that event occurs.
func (s *Session) On(event Event, fn func()) {
	s.listeners.events[event] = append(s.listeners.events[event], fn)
}

func (s *Session) emit(event Event) {
	for _, fn := range s.listeners.events[event] {
		fn()
	}
}
