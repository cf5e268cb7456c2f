package httpclient

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"robotsmith/core/sanitize"
)

// UnreachableError reports that no complete response was received. It is no evidence of the site's
// policy, since the failure may be local.
type UnreachableError struct {
	URL       string
	Redirects []Redirect // those followed before the failure
	Cause     error
	Time      time.Time // when the request started
}

func (e *UnreachableError) Unwrap() error { return e.Cause }

func (e *UnreachableError) Error() string {
	return fmt.Sprintf("could not fetch %s: %s", sanitize.FormatExcerpt(e.URL, 200), sanitize.FormatExcerpt(e.DescribeCause(), 300))
}

// DescribeCause describes the failure, without the URL.
func (e *UnreachableError) DescribeCause() string {
	if op, ok := errors.AsType[*net.OpError](e.Cause); ok && op.Op == "proxyconnect" {
		return "the proxy could not be reached: " + describeConnectionFailure(op.Err)
	}
	if dns, ok := errors.AsType[*net.DNSError](e.Cause); ok {
		return "the name " + dns.Name + " could not be looked up"
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](e.Cause); ok {
		return "the server's certificate is not trusted (" + certificate.Err.Error() + ")"
	}
	switch {
	case errors.Is(e.Cause, ErrPrivateRedirect):
		return ErrPrivateRedirect.Error()
	case errors.As(e.Cause, new(tls.RecordHeaderError)):
		return "the server does not speak https; try http://"
	case errors.Is(e.Cause, io.ErrUnexpectedEOF), errors.Is(e.Cause, io.EOF):
		return "the connection was closed before the reply was complete"
	}
	return describeConnectionFailure(e.Cause)
}

// Descriptions of connection failures. Each operating system maps its error codes to them.
const (
	reasonRefused          = "the connection was refused"
	reasonReset            = "the connection was cut off before the reply was complete"
	reasonNoRoute          = "there is no route to the server; this computer may be offline"
	reasonTimeout          = "the server did not answer"
	reasonPermissionDenied = "this computer does not allow the connection; a firewall may be blocking Robotsmith"
)

func describeConnectionFailure(err error) string {
	code, _ := errors.AsType[syscall.Errno](err)
	return cmp.Or(reasonsByErrno[code], err.Error())
}

// TimeoutError is the Cause of a request that did not complete within the duration.
type TimeoutError time.Duration

func (e TimeoutError) Error() string {
	return fmt.Sprintf("the request timed out, with no complete response after %v", time.Duration(e))
}
