package overview

import (
	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

// Live is a site's live file. The zero value means unknown.
type Live struct {
	file     *robots.File
	response *livesite.RobotsResponse
}

// NewLiveFromResponse returns the live file in response. It is unknown if response is nil.
func NewLiveFromResponse(response *livesite.RobotsResponse) Live {
	if response == nil {
		return Live{}
	}
	return Live{file: response.File, response: response}
}

// NewLiveFromFile returns a live file that the user opened or pasted. It is unknown if f is nil.
func NewLiveFromFile(f *robots.File) Live { return Live{file: f} }

// NewLiveWithoutFile is for a site that, according to the user, has no robots.txt.
func NewLiveWithoutFile() Live { return Live{file: robots.Parse("")} }

func (l Live) isKnown() bool { return l.file != nil || l.response != nil }

func (l Live) getFileOrEmpty() *robots.File {
	if l.file == nil {
		return robots.Parse("")
	}
	return l.file
}

// isBlockedByStatus reports whether a response without a file stops p's crawler.
func (l Live) isBlockedByStatus(p crawler.Product) bool {
	return l.file == nil && !l.response.Evaluate(p.Crawler).Allowed
}

func (l Live) buildNotes(cloudflare platform.CloudflareSplit) []string {
	switch {
	case !l.isKnown():
		return []string{"Your live file has not been checked."}
	case l.file == nil:
		return []string{l.response.DescribeEffect()}
	case l.file.IsWebPage():
		return []string{"Your site answers with a web page in place of robots.txt. That usually blocks nothing."}
	case l.file.LineCount() == 0:
		return []string{"Your site has no rules for crawlers, so they may fetch anything."}
	case cloudflare.AddedText != "":
		return []string{platform.ListCloudflareNotes()[0].Text}
	}
	return []string{}
}
