package workspace

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
)

// CheckState is the stored result of a site's checks.
type CheckState struct {
	Time time.Time `toml:"time"` // of the last check; zero if there was none
	// Unreachable is the reason why the last check got no response, or "".
	Unreachable string `toml:"unreachable,omitempty"`
	// Status is the HTTP status of the last response. Error describes that response if it neither
	// contained the file nor confirmed that there is none.
	Status int    `toml:"status,omitzero"`
	Error  string `toml:"error,omitempty"`
	// IsNewError and Changed are set if the last check was the first to find the error, or the
	// access change.
	IsNewError bool `toml:"new_error,omitempty"`
	Changed    bool `toml:"changed,omitempty"`

	// ChangedAt is when the last access change was found, and Changes describes it.
	ChangedAt time.Time `toml:"changed_at,omitempty"`
	Changes   []string  `toml:"changes,omitempty"`
	// Unseen is set from a change until MarkSeen, unless it was the draft going live.
	Unseen bool `toml:"unseen,omitempty"`
}

type checkStateFile struct {
	header
	CheckState
}

func (s Site) readCheckState() (CheckState, error) {
	var stored checkStateFile
	err := readTOML(s.joinPath(checkStateFileName), &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return CheckState{}, nil
	}
	if err != nil {
		return CheckState{}, err
	}
	return stored.CheckState, nil
}

// ReadLastCheckTime returns the time of the last check, or the zero time if none is known.
func (s Site) ReadLastCheckTime() time.Time {
	state, _ := s.readCheckState()
	return state.Time
}

func (s Site) writeCheckState(c CheckState) error {
	return writeTOML(s.joinPath(checkStateFileName), checkStateFile{Format: FormatVersion, CheckState: c})
}

// RecordCheck stores the response or the fetchErr of a request that started at requestTime, and
// returns the new state. A site without a draft gets its first. If ctx is cancelled before the lock
// is acquired, it stores nothing.
func (f *Workspace) RecordCheck(ctx context.Context, site Site, requestTime time.Time, response *livesite.RobotsResponse, fetchErr error) (state CheckState, err error) {
	err = f.withLock(ctx, func() (err error) {
		// A stored change must also be reported, so this step ignores cancellation.
		state, err = site.recordResponse(context.WithoutCancel(ctx), requestTime, response, fetchErr)
		return err
	})
	return state, err
}

// recordResponse stores the result of a fetch. The workspace must be locked.
func (s Site) recordResponse(ctx context.Context, requestTime time.Time, response *livesite.RobotsResponse, fetchErr error) (CheckState, error) {
	last, err := s.readCheckState()
	if errors.Is(err, errNewerFormat) {
		return last, err
	}
	next := last // an unreadable state file is replaced
	next.Changed = false
	next.IsNewError = false
	if last.Time.After(requestTime) && last.Time.Before(time.Now()) {
		return next, nil // a concurrent check has stored a newer response
	}
	next.Time = requestTime.UTC()
	if fetchErr != nil {
		next.Unreachable = describeFetchError(fetchErr)
		return next, s.writeCheckState(next)
	}
	next.Unreachable = ""
	next.Status = response.Status
	next.Error = ""
	if !publish.IsLiveFileKnown(response) {
		next.Error = "It answers " + response.StatusText() + ". " + response.DescribeEffect()
		next.IsNewError = last.Error == "" || isBlockingStatus(response.Status) && !isBlockingStatus(last.Status)
		return next, s.writeCheckState(next)
	}
	err = s.recordFile(ctx, response, &next)
	return next, errors.Join(err, s.writeCheckState(next))
}

// isBlockingStatus reports whether Googlebot stops crawling when robots.txt returns status.
func isBlockingStatus(status int) bool {
	response := livesite.RobotsResponse{Status: status, Time: time.Now()}
	return !response.Evaluate(googlebot).Allowed
}

func describeFetchError(err error) string {
	if unreachable, ok := errors.AsType[*httpclient.UnreachableError](err); ok {
		return unreachable.DescribeCause()
	}
	return err.Error()
}

// recordFile adds the live file to the history if it is new, and records any access change in next.
func (s Site) recordFile(ctx context.Context, response *livesite.RobotsResponse, next *CheckState) error {
	version := Version{Time: next.Time, NoFile: response.File == nil}
	live := response.File
	if version.NoFile {
		live = robots.Parse("")
	}
	last, before, readErr := s.readLatestVersion()
	isDraftLive := before != nil && before.Text() != live.Text() && s.isDraftGoingLive(ctx, before, live)
	// Until the history has a non-blank file, each response may supply the first draft.
	if readErr == nil && (before == nil || robots.Parse(ExtractDraft(before)).IsBlank()) {
		if err := s.initializeFromResponse(response, live); err != nil {
			return err
		}
	}
	if before != nil && last.NoFile == version.NoFile && before.Text() == live.Text() {
		return nil
	}
	event := buildEvent(ctx, Event{Version: last, File: before}, version, live)
	if before != nil && before.IsWebPage() && live.IsWebPage() && !event.AccessChanged {
		return nil // HTML pages often differ on each request
	}
	if event.AccessChanged {
		next.Changed = true
		next.Unseen = !isDraftLive
		next.ChangedAt = next.Time
		next.Changes = event.DescribeChanges()
	}
	return errors.Join(readErr, s.addVersion(version, last, live.Text()))
}

// isDraftGoingLive reports whether the only change from before to live is that the draft was
// published.
func (s Site) isDraftGoingLive(ctx context.Context, before, live *robots.File) bool {
	_, draft, err := s.readDraft()
	return err == nil && platform.SplitCloudflare(live).AddedText == platform.SplitCloudflare(before).AddedText &&
		publish.VerifyLiveFile(ctx, draft, live).IsSiteFileLive
}

// initializeFromResponse sets a missing or blank draft and a missing platform. An HTML page creates
// no draft.
func (s Site) initializeFromResponse(response *livesite.RobotsResponse, live *robots.File) error {
	text := ExtractDraft(live)
	_, draft, err := s.readDraft()
	if errors.Is(err, errNoDraft) && !live.IsWebPage() || err == nil && draft.IsBlank() && text != "" {
		if err := fileio.Save(s.DraftPath(), text); err != nil {
			return err
		}
	}
	detected := platform.Detect(response.File, response.Header).Platform
	if detected == nil || s.readSettings() != nil || s.Platform != "" {
		return nil
	}
	s.Platform = detected.Key
	return s.writeSettings()
}

// MarkSeen records that the user has seen the change found at changedAt. A later change stays
// unseen.
func (f *Workspace) MarkSeen(ctx context.Context, site Site, changedAt time.Time) error {
	return f.withLock(ctx, func() error {
		state, err := site.readCheckState()
		if err != nil || !state.ChangedAt.Equal(changedAt) {
			return err
		}
		state.Unseen = false
		return site.writeCheckState(state)
	})
}
