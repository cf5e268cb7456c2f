package guitest

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

// A Server is a local HTTP server whose robots.txt a test can change.
type Server struct {
	URL string

	response     atomic.Pointer[response]
	requestCount atomic.Int32
	server       *httptest.Server
}

type response struct {
	status int
	header http.Header
	text   string
}

// NewServer returns a site that serves text until the test ends.
func NewServer(t testing.TB, text string) *Server {
	s := &Server{}
	s.ServeFile(text)
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		s.requestCount.Add(1)
		a := s.response.Load()
		maps.Copy(w.Header(), a.header)
		w.WriteHeader(a.status)
		_, _ = io.WriteString(w, a.text)
	}))
	t.Cleanup(s.Stop)
	s.URL = s.server.URL
	return s
}

// SetResponse sets the status, header and body of every response.
func (s *Server) SetResponse(status int, header http.Header, text string) {
	s.response.Store(&response{status: status, header: header, text: text})
}

// ServeFile replaces the file.
func (s *Server) ServeFile(text string) { s.SetResponse(http.StatusOK, nil, text) }

// RemoveFile makes the server respond with 404.
func (s *Server) RemoveFile() { s.SetResponse(http.StatusNotFound, nil, "404 page not found\n") }

// Stop makes the site unreachable.
func (s *Server) Stop() { s.server.Close() }

// RequestCount returns the number of requests received.
func (s *Server) RequestCount() int { return int(s.requestCount.Load()) }
