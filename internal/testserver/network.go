package testserver

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"robotsmith/core/httpclient"
)

// fakeDNS maps host names to the IP addresses used in the private-address check. No test resolves a
// name or dials one of them: every connection goes to the test server.
var fakeDNS = map[string]string{
	"site.test": "203.0.113.1", "cdn.test": "203.0.113.2", "inside.test": "10.0.0.5", "proxy.test": "10.0.0.9",
}

// Network is a loopback server that acts as every host, and as the proxy.
type Network struct {
	httpclient.Client
	mu       sync.Mutex
	Requests []*http.Request
}

// NewNetwork starts a Network whose hosts all respond with handler.
func NewNetwork(t *testing.T, handler http.HandlerFunc) *Network {
	s := &Network{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.Requests = append(s.Requests, r)
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	s.Timeout, s.Proxy = 5*time.Second, http.ProxyURL(nil)
	s.Resolve = func(_ context.Context, host string) []netip.Addr {
		if addr, known := fakeDNS[host]; known {
			return []netip.Addr{netip.MustParseAddr(addr)}
		}
		return nil
	}
	s.Dial = func(ctx context.Context, hostPort string, checkAddress func(netip.Addr) error) (net.Conn, error) {
		host, _, _ := net.SplitHostPort(hostPort)
		addrs := s.Resolve(ctx, host)
		if addrs == nil {
			return nil, &net.DNSError{Name: host}
		}
		if err := checkAddress(addrs[0]); err != nil {
			return nil, err
		}
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return s
}

// UseProxy sends later requests through the proxy.
func (s *Network) UseProxy() {
	s.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test:3128"})
}

// NewStaticHandler returns a handler with one fixed response.
func NewStaticHandler(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// FormatRequests returns the host and URI of each request, separated by spaces.
func (s *Network) FormatRequests() string {
	var requested []string
	for _, r := range s.Requests {
		requested = append(requested, r.Host+r.URL.RequestURI())
	}
	return strings.Join(requested, " ")
}
