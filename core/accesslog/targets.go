package accesslog

import (
	"strings"

	"golang.org/x/net/idna"
)

// This file classifies the host, path and status of a request.

func extractHost(url string) string {
	host := url[strings.IndexByte(url, '/')+2:]
	for i := range len(host) {
		if host[i] == '/' || host[i] == '?' {
			return host[:i]
		}
	}
	return host
}

// normalizeHost returns host in lower-case ASCII without its port, which behind a proxy differs
// from the one that crawlers used. It returns "" for the placeholders "-" and "_".
func normalizeHost(host string) string {
	const maxHostLength = 255
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	if host == "-" || host == "_" {
		return ""
	}
	host = strings.ToLower(strings.TrimSuffix(host[:min(len(host), maxHostLength)], "."))
	if ascii, err := idna.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

func stripQuery(path string) string {
	if before, _, ok := strings.Cut(path, "?"); ok {
		return before
	}
	return path
}

func isRobotsTxt(path string) bool {
	rest, found := strings.CutPrefix(path, "/robots.txt")
	return found && (rest == "" || rest[0] == '?')
}

// isResource reports whether path has the extension of a page resource or a sitemap.
func isResource(path string) bool {
	path = stripQuery(path)
	path = path[max(len(path)-len(".woff2"), 0):]
	_, extension, _ := strings.CutLast(path, ".")
	switch strings.ToLower(extension) {
	case "css", "js", "mjs", "json", "map", "png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "ico", "woff", "woff2", "ttf", "otf", "eot", "xml":
		return true
	}
	return false
}

func isServed(status int) bool    { return status/100 == 2 }
func isRejection(status int) bool { return status == 401 || status == 403 || status == 429 }
func isFailure(status int) bool   { return status == 429 || status/100 == 5 }
