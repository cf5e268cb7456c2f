// Package testserver runs mock sites and real web servers on loopback, for tests.
package testserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"robotsmith/internal/testgen"
)

// NoResponse, as the text of a path in a Site, makes the request block until it is cancelled.
const NoResponse = "stall"

// A Site is a loopback HTTP server with several files. In their texts, SITE is replaced by its
// origin.
type Site struct {
	URL string

	mu             sync.Mutex
	requestedPaths []string
}

// NewSite serves texts by path until the test ends. A path that ends in .gz is
// gzipped. Each header line, such as "Name: value", is sent with every file.
func NewSite(t testing.TB, texts map[string]string, headerLines ...string) *Site {
	s := &Site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requestedPaths = append(s.requestedPaths, r.URL.Path)
		s.mu.Unlock()
		switch text, found := texts[r.URL.Path]; {
		case !found:
			http.NotFound(w, r)
		case text == NoResponse:
			<-r.Context().Done()
		default:
			text = strings.ReplaceAll(text, "SITE", "http://"+r.Host)
			if strings.HasSuffix(r.URL.Path, ".gz") {
				text = testgen.Gzip(text)
			}
			for _, line := range headerLines {
				name, value, _ := strings.Cut(line, ": ")
				w.Header().Add(name, value)
			}
			_, _ = io.WriteString(w, text)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// AssertRequests fails unless exactly the space-separated paths were requested since the last call.
func (s *Site) AssertRequests(t testing.TB, paths string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if actual := strings.Join(s.requestedPaths, " "); actual != paths {
		t.Errorf("requested paths = %q, expected %q", actual, paths)
	}
	s.requestedPaths = nil
}
