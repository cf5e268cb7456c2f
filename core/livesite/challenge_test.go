package livesite

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
	"robotsmith/internal/testserver"
)

func TestFetchReturnsChallengeErrorForEverySignature(t *testing.T) {
	for _, s := range append(loadSignatures(), signature{Status: []int{http.StatusAccepted}}) {
		statuses := s.Status
		if statuses == nil {
			statuses = []int{200, 403, 503}
		}
		for _, status := range statuses {
			server := testserver.NewNetwork(t, func(w http.ResponseWriter, _ *http.Request) {
				if s.Header != "" {
					w.Header().Set(s.Header, cmp.Or(s.Value, "x"))
				}
				w.WriteHeader(status)
				if s.Body != "" {
					_, _ = io.WriteString(w, "<html><body>"+s.Body+"</body></html>")
				}
			})
			_, err := fetchRobotsFrom(t, server, "http://site.test")
			if challenge, ok := errors.AsType[*ChallengeError](err); !ok || challenge.Firewall != s.Firewall {
				t.Errorf("%+v at status %d: error = %v", s, status, err)
			}
		}
	}
}

func TestFirewallPathsInFileAreNotAChallenge(t *testing.T) {
	for _, body := range []string{"User-agent: *\nDisallow: /.well-known/sgcaptcha/\nDisallow: /_fs-ch-\n", "<html><body>Not found</body></html>"} {
		if response, err := fetchRobotsFrom(t, testserver.NewNetwork(t, testserver.NewStaticHandler(200, "text/plain", body)), "http://site.test"); err != nil || response.File.Text() != body {
			t.Errorf("%q: error = %v", body, err)
		}
	}
	for _, file := range corpus.ReadAllFiles(t) {
		if err := CheckSavedCopy(robots.Parse(file.Text)); err != nil {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
}
