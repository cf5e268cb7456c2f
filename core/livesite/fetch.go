package livesite

import (
	"context"
	"errors"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
)

// A FetchFunc requests a site's robots.txt, as Fetch does.
type FetchFunc = func(context.Context, Target) (*RobotsResponse, error)

// Fetch requests the target's robots.txt, and nothing else. Its errors are those of httpclient.Get,
// or an *httpclient.UnreachableError that wraps a *ChallengeError.
func Fetch(ctx context.Context, target Target) (*RobotsResponse, error) {
	return fetchRobots(ctx, httpclient.Get, target)
}

func fetchRobots(ctx context.Context, get httpclient.GetFunc, target Target) (*RobotsResponse, error) {
	response, err := get(ctx, httpclient.Request{URL: target.FileURL(), Accept: "text/plain, */*"})
	if err != nil {
		return nil, err
	}
	if err := detectChallenge(response, false); err != nil {
		return nil, &httpclient.UnreachableError{URL: response.URL, Redirects: response.Redirects, Cause: err, Time: response.Time}
	}
	robotsResponse := &RobotsResponse{
		Target:         target,
		Time:           response.Time,
		Redirects:      response.Redirects,
		URL:            response.URL,
		Status:         response.Status,
		ContentType:    response.Header.Get("Content-Type"),
		Header:         response.Header,
		mayBeFromProxy: response.MayBeFromProxy,
	}
	if response.OK() {
		robotsResponse.File = robots.Parse(string(response.Body))
	}
	return robotsResponse, nil
}

// FormatAdvice explains what can and cannot be concluded from the failure.
func FormatAdvice(e *httpclient.UnreachableError) string {
	switch {
	case errors.As(e.Cause, new(*ChallengeError)):
		return "The site's robots.txt is still unknown. Open it in your browser and copy it, or let Robotsmith through the firewall. Crawlers may be stopped in the same way."
	case errors.Is(e.Cause, fileio.ErrTooLarge):
		return "Nothing was decided. Google reads only the first 500 KiB of a file, and others may stop there too."
	case errors.Is(e.Cause, httpclient.ErrPrivateRedirect):
		return "Nothing was decided. Crawlers on the internet cannot reach that address either."
	}
	return "This says nothing about the site's policy: the fault may be on this side. If crawlers cannot reach the file either, or time out, they treat that as a server error. " +
		crawler.FindStatements(crawler.ServerError, e.Time).Join()
}
