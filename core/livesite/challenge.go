package livesite

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"robotsmith/assets"
	"robotsmith/core/httpclient"
	"robotsmith/core/robots"
)

// ChallengeError reports a firewall's challenge or block page. It is not the site's own
// response, so what the site serves remains unknown.
type ChallengeError struct {
	Firewall string // "" for status 202 with no known signature
}

func (e *ChallengeError) Error() string {
	return cmp.Or(e.Firewall, "a firewall") + " sent a challenge or block page instead of the site's own response"
}

// signature is an entry of assets/firewalls.toml.
type signature struct {
	Firewall, Header, Value, Body string
	Status                        []int
	Distinctive                   bool
}

var loadSignatures = sync.OnceValue(func() []signature {
	var stored struct{ Signature []signature }
	if _, err := toml.Decode(assets.Firewalls, &stored); err != nil {
		panic("assets/firewalls.toml: " + err.Error())
	}
	return stored.Signature
})

// detectChallenge returns a *ChallengeError if r comes from a firewall, and otherwise nil.
// With expectsPage, an HTML body at status 2xx matches only distinctive signatures.
func detectChallenge(r *httpclient.Response, expectsPage bool) error {
	body := string(r.Body)
	if r.OK() && !robots.Parse(body).IsWebPage() {
		body = "" // a robots.txt or a sitemap may list a firewall's paths
	}
	for _, s := range loadSignatures() {
		headerValue := strings.ToLower(r.Header.Get(s.Header))
		switch {
		case s.Status != nil && !slices.Contains(s.Status, r.Status):
		case s.Header != "" && (headerValue == "" || !strings.Contains(headerValue, strings.ToLower(s.Value))):
		case s.Body != "" && (expectsPage && r.OK() && !s.Distinctive || !strings.Contains(body, s.Body)):
		default:
			return &ChallengeError{Firewall: s.Firewall}
		}
	}
	if r.Status == 202 {
		return &ChallengeError{}
	}
	return nil
}

// CheckSavedCopy returns a *ChallengeError if a saved copy of a live file is a firewall's page.
func CheckSavedCopy(f *robots.File) error {
	if !f.IsWebPage() {
		return nil
	}
	return detectChallenge(&httpclient.Response{Status: 200, Body: []byte(f.Text())}, false)
}
