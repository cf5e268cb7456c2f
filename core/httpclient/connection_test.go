package httpclient

import (
	"bufio"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func listenOnLoopback(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func assertCause(t *testing.T, listener net.Listener, expected string) {
	t.Helper()
	_, err := Get(t.Context(), Request{URL: "http://" + listener.Addr().String()})
	if unreachable, ok := errors.AsType[*UnreachableError](err); !ok || unreachable.DescribeCause() != expected {
		t.Errorf("actual %v, expected %q", err, expected)
	}
}

func TestDescribeCauseConnectionRefused(t *testing.T) {
	listener := listenOnLoopback(t)
	listener.Close()
	assertCause(t, listener, "the connection was refused")
}

func TestDescribeCauseConnectionReset(t *testing.T) {
	listener := listenOnLoopback(t)
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = http.ReadRequest(bufio.NewReader(connection))
		_ = connection.(*net.TCPConn).SetLinger(0) // so that Close resets
		connection.Close()
	}()
	assertCause(t, listener, "the connection was cut off before the reply was complete")
}

// Loopback cannot fail in these ways, so the errors are made from their codes.
func TestDescribeCauseByErrno(t *testing.T) {
	codes := map[syscall.Errno]string{syscall.ENETUNREACH: reasonNoRoute, syscall.EHOSTUNREACH: reasonNoRoute, syscall.ETIMEDOUT: reasonTimeout, syscall.EACCES: reasonPermissionDenied}
	if runtime.GOOS == "windows" {
		codes = map[syscall.Errno]string{10051: reasonNoRoute, 10065: reasonNoRoute, 1231: reasonNoRoute, 10060: reasonTimeout, 10013: reasonPermissionDenied, 1225: reasonRefused}
	}
	for code, expected := range codes {
		for operation, prefix := range map[string]string{"dial": "", "proxyconnect": "the proxy could not be reached: "} {
			failure := UnreachableError{Cause: &net.OpError{Op: operation, Err: os.NewSyscallError("connect", code)}}
			if actual := failure.DescribeCause(); actual != prefix+expected {
				t.Errorf("code %d: actual %q, expected %q", code, actual, prefix+expected)
			}
		}
	}
}

func TestParseHTTPURLEscapesLonePercentSign(t *testing.T) {
	for path, expected := range map[string]string{"/a%20b c": "/a%20b%20c", "/100%": "/100%25", "/%%": "/%25%25", "/%%zz%4%41": "/%25%25zz%254%41"} {
		if actual, err := ParseURL("https://example.com" + path); err != nil || actual.EscapedPath() != expected {
			t.Errorf("%s: actual %v, %v; expected %s", path, actual, err, expected)
		}
	}
}

func TestDialChecksAddressBeforeConnecting(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	var requested netip.Addr
	_, err := dial(t.Context(), server.Listener.Addr().String(), func(addr netip.Addr) error {
		requested = addr
		return ErrPrivateRedirect
	})
	if !errors.Is(err, ErrPrivateRedirect) || !requested.IsLoopback() {
		t.Errorf("asked about %v, then: %v", requested, err)
	}
}

func TestPrivateNames(t *testing.T) {
	for host := range strings.FieldsSeq(`127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fd00::1 fe80::1%eth0
		::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: localhost LOCALHOST. a.localhost wiki printer.local db.internal 2130706433 0x7f.1 127.1 １２７.０.０.１`) {
		if !IsPrivateName(host) {
			t.Errorf("%s should be private", host)
		}
	}
	for host := range strings.FieldsSeq("203.0.113.1 172.32.0.1 2001:db8::1 64:ff9b::cb00:7101 example.com local.example.com 1.example") {
		if IsPrivateName(host) {
			t.Errorf("%s should be public", host)
		}
	}
}
