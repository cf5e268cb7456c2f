package httpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"robotsmith/core/fileio"
)

func newDefaultClient() Client {
	return Client{Dial: dial, Resolve: resolveHost, Proxy: http.ProxyFromEnvironment, Timeout: defaultTimeout}
}

// A Client holds the connection functions and the timeout. Every field is required. Programs call
// the package-level Get; tests build a Client with a fake network.
type Client struct {
	// Dial connects to hostPort unless checkAddress returns an error for its IP address.
	Dial    func(ctx context.Context, hostPort string, checkAddress func(netip.Addr) error) (net.Conn, error)
	Resolve func(ctx context.Context, host string) []netip.Addr
	Proxy   func(*http.Request) (*url.URL, error)
	Timeout time.Duration
}

// dial checks the IP address at connection time, because a host name may resolve differently on
// each lookup.
func dial(ctx context.Context, hostPort string, checkAddress func(netip.Addr) error) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		resolved, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return checkAddress(resolved.Addr())
	}}
	return dialer.DialContext(ctx, "tcp", hostPort)
}

// resolveHost returns nil for a host that only a proxy can resolve.
func resolveHost(ctx context.Context, host string) []netip.Addr {
	addrs, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	return addrs
}

// fetchState is the state of one request across its redirects.
type fetchState struct {
	Client
	Request
	isPublicOnly atomic.Bool // set after the first public IP address; private ones are then rejected
}

// Get is like the package-level Get, with the functions and the timeout of c.
func (c Client) Get(ctx context.Context, request Request) (*Response, error) {
	response := &Response{Time: time.Now()}
	requestURL, err := ParseURL(request.URL)
	if err != nil {
		return nil, &UnreachableError{URL: request.URL, Cause: err, Time: response.Time}
	}
	timeoutCtx, cancel := context.WithTimeoutCause(ctx, c.Timeout, TimeoutError(c.Timeout))
	defer cancel()
	state := &fetchState{Client: c, Request: request}
	state.isPublicOnly.Store(request.PublicOnly || request.ListedBy != "" && !c.isPrivateHost(timeoutCtx, request.ListedBy))
	for {
		next, err := state.sendRequest(timeoutCtx, requestURL, response)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			if timeoutCtx.Err() != nil {
				err = context.Cause(timeoutCtx)
			}
			if errors.Is(err, ErrPrivateRedirect) && len(response.Redirects) == 0 {
				err = ErrPrivateAddress
			}
			return nil, &UnreachableError{URL: requestURL.String(), Redirects: response.Redirects, Cause: err, Time: response.Time}
		case next == nil || len(response.Redirects) == MaxRedirects:
			return response, nil
		}
		response.Redirects = append(response.Redirects, Redirect{Status: response.Status, To: next.String()})
		requestURL = next
	}
}

// ParseURL parses an http or https URL into the form that Get requests, or returns ErrNotHTTPURL.
func ParseURL(rawURL string) (*url.URL, error) {
	parsed, err := url.Parse(escapeInvalidCharacters(rawURL))
	if err != nil || !IsHTTPScheme(parsed.Scheme) || parsed.Hostname() == "" {
		return nil, ErrNotHTTPURL
	}
	return stripCredentialsAndFragment(parsed), nil
}

// percentPattern matches a %, with its two hex digits if it starts an escape.
var percentPattern = regexp.MustCompile(`%([[:xdigit:]]{2})?`)

// escapeInvalidCharacters escapes what net/url rejects: spaces, and a % that starts no escape.
func escapeInvalidCharacters(rawURL string) string {
	return percentPattern.ReplaceAllStringFunc(strings.ReplaceAll(rawURL, " ", "%20"), func(match string) string {
		if match == "%" {
			return "%25"
		}
		return match
	})
}

// isPrivateHost reports whether host has a private name or resolves only to private IP addresses.
func (c Client) isPrivateHost(ctx context.Context, host string) bool {
	if IsPrivateName(host) {
		return true
	}
	addrs := c.resolveWithTimeout(ctx, host)
	return len(addrs) > 0 && !slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !isPrivate(addr) })
}

// resolveWithTimeout uses a fifth of the request timeout, since DNS may be unavailable behind a
// proxy.
func (c Client) resolveWithTimeout(ctx context.Context, host string) []netip.Addr {
	timeoutCtx, cancel := context.WithTimeout(ctx, c.Timeout/5)
	defer cancel()
	return c.Resolve(timeoutCtx, host)
}

// stripCredentialsAndFragment removes the parts of u that crawlers do not send.
func stripCredentialsAndFragment(u *url.URL) *url.URL {
	u.User, u.Fragment = nil, ""
	return u
}

// sendRequest requests requestURL and stores the response in result. It returns the redirect
// target, if any.
func (state *fetchState) sendRequest(ctx context.Context, requestURL *url.URL, result *Response) (*url.URL, error) {
	if !IsHTTPScheme(requestURL.Scheme) {
		return nil, errors.New("the site redirected to an address that is neither http nor https")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, requestURL.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", UserAgent)
	request.Header.Set("Accept", cmp.Or(state.Accept, "*/*"))
	proxy, err := state.Proxy(request)
	if err != nil {
		return nil, err
	}
	transport, err := state.newTransport(ctx, requestURL.Hostname(), proxy)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	result.URL, result.Status, result.Header = requestURL.String(), response.StatusCode, response.Header
	// A proxy only tunnels https, but may generate its own response to http.
	result.MayBeFromProxy = proxy != nil && requestURL.Scheme == "http"
	switch status := result.Status; {
	case status == http.StatusProxyAuthRequired, result.MayBeFromProxy && status >= 502 && status <= 504:
		return nil, fmt.Errorf("the proxy answered %s, so the site may not have been reached", result.StatusText())
	case result.OK():
		result.Body, err = state.readBody(response.Body)
		return nil, err
	case slices.Contains([]int{301, 302, 303, 307, 308}, status):
		if next, err := response.Location(); err == nil {
			return stripCredentialsAndFragment(next), nil
		}
	}
	// The status is the result, so a body that cannot be read is no error.
	result.Body, _ = io.ReadAll(io.LimitReader(response.Body, maxErrorBodySize))
	return nil, nil
}

func (state *fetchState) readBody(body io.Reader) ([]byte, error) {
	limit := cmp.Or(state.MaxBodySize, fileio.MaxFileSize)
	data, err := io.ReadAll(io.LimitReader(body, limit+1))
	switch {
	case int64(len(data)) <= limit:
		return data, err
	case state.MaxBodySize == 0:
		return nil, fileio.ErrTooLarge
	}
	return nil, fmt.Errorf("the response is larger than %s", humanize.IBytes(uint64(limit)))
}

// newTransport returns a transport for host that reuses no connections, and rejects a private IP
// address after a public one.
func (state *fetchState) newTransport(ctx context.Context, host string, proxy *url.URL) (*http.Transport, error) {
	publicOnly := state.isPublicOnly.Load()
	// checkPrivate rejects a private IP address once a public one has been seen.
	checkPrivate := func(private bool) error {
		if !private {
			state.isPublicOnly.Store(true)
		} else if publicOnly {
			return ErrPrivateRedirect
		}
		return nil
	}
	checkAddress := func(addr netip.Addr) error { return checkPrivate(isPrivate(addr)) }
	if proxy != nil {
		// The proxy itself may be private, and it makes the connection, so host is checked in
		// advance.
		checkAddress = func(netip.Addr) error { return nil }
		if err := state.checkHost(ctx, host, checkPrivate); err != nil {
			return nil, err
		}
	}
	return &http.Transport{
		Proxy:                  http.ProxyURL(proxy),
		DisableKeepAlives:      true,
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 256 << 10,
		// The transport's own context would outlive a cancelled request.
		DialContext: func(_ context.Context, _, hostPort string) (net.Conn, error) {
			return state.Dial(ctx, hostPort, checkAddress)
		},
	}, nil
}

func (state *fetchState) checkHost(ctx context.Context, host string, checkPrivate func(private bool) error) error {
	if IsPrivateName(host) {
		return checkPrivate(true)
	}
	addrs := state.resolveWithTimeout(ctx, host)
	if len(addrs) == 0 {
		return checkPrivate(false)
	}
	for _, addr := range addrs {
		if err := checkPrivate(isPrivate(addr)); err != nil {
			return err
		}
	}
	return nil
}
