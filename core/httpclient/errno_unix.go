//go:build unix

package httpclient

import "syscall"

var reasonsByErrno = map[syscall.Errno]string{
	syscall.ECONNREFUSED: reasonRefused,
	syscall.ECONNRESET:   reasonReset,
	syscall.ECONNABORTED: reasonReset,
	syscall.EPIPE:        reasonReset,
	syscall.ENETDOWN:     reasonNoRoute,
	syscall.ENETUNREACH:  reasonNoRoute,
	syscall.EHOSTDOWN:    reasonNoRoute,
	syscall.EHOSTUNREACH: reasonNoRoute,
	syscall.ETIMEDOUT:    reasonTimeout,
	syscall.EACCES:       reasonPermissionDenied,
	syscall.EPERM:        reasonPermissionDenied,
}
