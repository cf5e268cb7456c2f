package httpclient_test

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/httpclient"
	"robotsmith/internal/testserver"
)

func assertUnreachable(t *testing.T, err error, expectedText string) {
	t.Helper()
	if _, ok := errors.AsType[*httpclient.UnreachableError](err); !ok || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("actual %v, expected an httpclient.UnreachableError with %q", err, expectedText)
	}
}

// newRedirectChain returns a handler that redirects through hosts in order.
func newRedirectChain(hosts ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if step := len(r.URL.RawQuery) + 1; step < len(hosts) {
			http.Redirect(w, r, fmt.Sprintf("http://%s/?%s", hosts[step], strings.Repeat("x", step)), http.StatusFound)
		}
	}
}

func TestRedirectFromPublicToPrivateIsRejected(t *testing.T) {
	for hosts, isRejected := range map[string]bool{
		"site.test cdn.test": false, "inside.test inside.test": false, "inside.test site.test": false,
		"site.test inside.test": true, "inside.test site.test inside.test": true,
	} {
		for _, proxied := range []bool{false, true} {
			steps := strings.Fields(hosts)
			s := testserver.NewNetwork(t, newRedirectChain(steps...))
			if proxied {
				s.UseProxy()
			}
			_, err := s.Get(t.Context(), httpclient.Request{URL: "http://" + steps[0] + "/robots.txt"})
			if errors.Is(err, httpclient.ErrPrivateRedirect) != isRejected || (len(s.Requests) < len(steps)) != isRejected {
				t.Errorf("%s, proxy %v: %v after %d requests", hosts, proxied, err, len(s.Requests))
			}
		}
	}
}

func TestProxyErrorStatusIsUnreachable(t *testing.T) {
	for _, status := range []int{407, 502, 504} {
		s := testserver.NewNetwork(t, testserver.NewStaticHandler(status, "text/html", ""))
		s.UseProxy()
		_, err := s.Get(t.Context(), httpclient.Request{URL: "http://site.test/robots.txt"})
		if assertUnreachable(t, err, "the proxy answered"); s.Requests[0].RequestURI != "http://site.test/robots.txt" {
			t.Errorf("the proxy was asked for %s", s.Requests[0].RequestURI)
		}
	}
}

func TestUnreachableCauses(t *testing.T) {
	s := testserver.NewNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "file:///robots.txt", http.StatusFound)
	})
	_, err := s.Get(t.Context(), httpclient.Request{URL: "http://site.test/robots.txt"})
	assertUnreachable(t, err, "neither http nor https")
	_, err = s.Get(t.Context(), httpclient.Request{URL: "http://nowhere.test/robots.txt"})
	assertUnreachable(t, err, "could not be looked up")
	_, err = s.Get(t.Context(), httpclient.Request{URL: "https://site.test/robots.txt"})
	assertUnreachable(t, err, "does not speak https")
	_, err = testserver.NewNetwork(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /")
	}).Get(t.Context(), httpclient.Request{URL: "http://site.test/robots.txt"})
	assertUnreachable(t, err, "before the reply was complete")
}

func TestUnboundedResponsesAreAborted(t *testing.T) {
	writeForever := func(w io.Writer) {
		for lines := []byte(strings.Repeat("Disallow: /\n", 10000)); ; {
			if _, err := w.Write(lines); err != nil {
				return
			}
		}
	}
	for name, handler := range map[string]http.HandlerFunc{
		"plain": func(w http.ResponseWriter, _ *http.Request) { writeForever(w) },
		"gzip": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			gzipWriter, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			writeForever(gzipWriter)
		},
	} {
		if _, err := testserver.NewNetwork(t, handler).Get(t.Context(), httpclient.Request{URL: "http://site.test/robots.txt"}); !errors.Is(err, fileio.ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}

	stalled := make(chan struct{}, 2)
	s := testserver.NewNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "User-agent: *\n")
		_ = http.NewResponseController(w).Flush()
		stalled <- struct{}{}
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-stalled; cancel() }()
	if _, err := s.Get(ctx, httpclient.Request{URL: "http://site.test/robots.txt"}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	s.Timeout = 50 * time.Millisecond
	_, err := s.Get(t.Context(), httpclient.Request{URL: "http://site.test/robots.txt"})
	assertUnreachable(t, err, "timed out")
}

func TestGet(t *testing.T) {
	s := testserver.NewNetwork(t, testserver.NewStaticHandler(200, "application/json", "12345"))
	response, err := s.Get(t.Context(), httpclient.Request{URL: "http://me:secret@site.test/a.json#b", MaxBodySize: 5})
	if err != nil || string(response.Body) != "12345" || response.URL != "http://site.test/a.json" {
		t.Errorf("actual %+v, %v", response, err)
	}
	for expectedText, request := range map[string]httpclient.Request{
		"larger than 4 B":       {URL: "http://site.test/", MaxBodySize: 4},
		"has a private address": {URL: "http://inside.test/", PublicOnly: true},
		"not an http or https":  {URL: "/a.json"},
	} {
		_, err := s.Get(t.Context(), request)
		assertUnreachable(t, err, expectedText)
	}
	if len(s.Requests) != 2 {
		t.Errorf("%d requests were made", len(s.Requests))
	}
}
