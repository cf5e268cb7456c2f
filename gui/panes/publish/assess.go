package publish

import (
	"cmp"
	"context"

	"robotsmith/core/livesite"
	"robotsmith/core/overview"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/gui/session"
)

// A liveFile is the known state of the site's live file.
type liveFile struct {
	isKnown  bool
	file     *robots.File             // nil if the site has none
	response *livesite.RobotsResponse // nil if the file was not fetched but supplied by the user
}

func (l liveFile) isWebPage() bool { return l.file != nil && l.file.IsWebPage() }

// assessmentInput holds the inputs of all steps. It is immutable, so a worker may read it.
type assessmentInput struct {
	snap     *session.Snapshot
	live     liveFile
	chosen   *platform.Platform // by the user, or nil
	recorded *platform.Platform // in the workspace, or nil
	// detected is the platform that an earlier response of the site indicated, or nil.
	detected      *platform.Platform
	checkResponse *livesite.RobotsResponse // the response to Check My Site, or nil
	previousFile  *robots.File             // the live file before publishing, or nil
}

// An assessment is what the four steps show.
type assessment struct {
	assessmentInput
	publish.Assessment
	canGoLive    bool
	mergeRequest publish.MergeOptions
	recognition  platform.Detection
	platform     *platform.Platform // chosen, recorded or detected; otherwise nil
	result       publish.Result     // empty unless the site was checked
	summaries    []overview.Section // empty unless the draft is live
}

func assess(ctx context.Context, input assessmentInput) *assessment {
	a := &assessment{assessmentInput: input}
	draft := input.snap.File
	var header map[string][]string
	if input.live.response != nil {
		header = input.live.response.Header
	}
	a.recognition = platform.Detect(input.live.file, header)
	if a.recognition.Platform == nil && input.detected != nil {
		a.recognition = platform.Detection{Platform: input.detected, Evidence: "Its earlier robots.txt showed that."}
	}
	a.platform = cmp.Or(input.chosen, input.recorded, a.recognition.Platform)
	a.Assessment = publish.AssessDraft(ctx, publish.AssessOptions{
		Draft: draft, Live: input.live.file, IsLiveKnown: input.live.isKnown, Platform: cmp.Or(a.platform, platform.LookupGenericServer()),
	})
	if input.live.isKnown {
		a.Plan.Changes = a.Plan.Changes.WithImpact(ctx, input.snap.Pages)
	}
	a.canGoLive = policy.CanGoLive(draft)
	a.mergeRequest = publish.MergeOptions{Live: input.live.file, Draft: draft, Original: input.snap.Original}
	if a.isLiveText() && a.lacksPolicy() {
		a.mergeRequest = publish.MergeOptions{Live: input.live.file, Draft: robots.Parse(input.snap.ReplacedDraft)}
	}
	if input.checkResponse != nil {
		a.result = publish.Check(ctx, publish.CheckOptions{Response: input.checkResponse, Draft: draft, Baseline: input.previousFile, Platform: a.platform})
	}
	if a.result.Status == publish.Live {
		a.summaries = overview.Build(ctx, overview.NewLiveFromResponse(input.checkResponse), draft, input.checkResponse.Time).Sections
	}
	return a
}

// lacksPolicy reports whether the live file has replaced the starter draft and is still unedited.
func (a *assessment) lacksPolicy() bool {
	return a.snap.ReplacedDraft != "" && a.snap.Text == a.snap.Original.Text()
}

// isLiveText reports whether the draft's text equals the live file's.
func (a *assessment) isLiveText() bool {
	return a.live.file != nil && a.Plan.Cloudflare.SiteFile.Text() == a.snap.Text
}
