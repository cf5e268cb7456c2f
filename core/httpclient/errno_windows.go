package httpclient

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows never returns the Unix error codes of package syscall. Most failures have two codes: one
// from Winsock, and one from a completed I/O operation.
var reasonsByErrno = map[syscall.Errno]string{
	windows.WSAECONNREFUSED:           reasonRefused,
	windows.ERROR_CONNECTION_REFUSED:  reasonRefused,
	windows.WSAECONNRESET:             reasonReset,
	windows.ERROR_NETNAME_DELETED:     reasonReset,
	windows.WSAECONNABORTED:           reasonReset,
	windows.ERROR_CONNECTION_ABORTED:  reasonReset,
	windows.WSAENETDOWN:               reasonNoRoute,
	windows.WSAENETUNREACH:            reasonNoRoute,
	windows.ERROR_NETWORK_UNREACHABLE: reasonNoRoute,
	windows.WSAEHOSTDOWN:              reasonNoRoute,
	windows.WSAEHOSTUNREACH:           reasonNoRoute,
	windows.ERROR_HOST_UNREACHABLE:    reasonNoRoute,
	windows.WSAETIMEDOUT:              reasonTimeout,
	windows.ERROR_SEM_TIMEOUT:         reasonTimeout,
	windows.WSAEACCES:                 reasonPermissionDenied,
}
