package workspace

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"robotsmith/core/livesite"
)

var (
	hostProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	// hostNamePattern requires a non-numeric last label, so "1.5" does not match.
	hostNamePattern = regexp.MustCompile(`^([a-z0-9_][a-z0-9_-]*\.)*[a-z][a-z0-9_-]*$`)
	unsafeNameChars = regexp.MustCompile(`[^a-z0-9._-]`)
	// reservedNamePattern matches Windows device names and policy.toml.
	reservedNamePattern = regexp.MustCompile(`^((con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)|policy\.toml$)`)
	defaultPorts        = map[string]int{"http": 80, "https": 443}
)

// ParseOrigin returns the canonical origin of input: its scheme, its host in lower-case ASCII, and
// any non-default port.
func ParseOrigin(input string) (string, error) {
	target, err := livesite.ParseTarget(input)
	if err != nil {
		return "", err
	}
	errInvalid := fmt.Errorf("%.60q is not a site's address; give one such as https://example.com", input)
	fileURL, err := url.Parse(target.FileURL())
	if err != nil {
		return "", errInvalid
	}
	host, ok := normalizeHost(fileURL.Hostname())
	if !ok {
		return "", errInvalid
	}
	if fileURL.Port() != "" {
		port, err := strconv.ParseUint(fileURL.Port(), 10, 16)
		if err != nil || port == 0 {
			return "", errInvalid
		}
		if int(port) != defaultPorts[fileURL.Scheme] {
			host += ":" + strconv.Itoa(int(port))
		}
	}
	return fileURL.Scheme + "://" + host, nil
}

func normalizeHost(name string) (host string, ok bool) {
	if ip, err := netip.ParseAddr(name); err == nil {
		if ip.Is6() {
			return "[" + ip.String() + "]", ip.Zone() == ""
		}
		return ip.String(), true
	}
	host, err := hostProfile.ToASCII(name)
	host = strings.TrimSuffix(host, ".")
	const maxHostLength, maxLabelLength = 253, 63
	hasLongLabel := slices.ContainsFunc(strings.Split(host, "."), func(label string) bool { return len(label) > maxLabelLength })
	return host, err == nil && len(host) <= maxHostLength && !hasLongLabel && hostNamePattern.MatchString(host)
}

// buildDirectoryName returns a single path element, valid on every operating system, for an origin
// from ParseOrigin. Two origins may get the same name.
func buildDirectoryName(origin string) string {
	const maxLength = 100
	_, host, _ := strings.Cut(origin, "://")
	name := unsafeNameChars.ReplaceAllString(host, "_")
	name = strings.TrimRight(name[:min(len(name), maxLength)], ".")
	if reservedNamePattern.MatchString(name) {
		return "_" + name
	}
	return name
}

// ParseSiteList parses pasted text: a list of URLs, or spreadsheet rows in which the first non-URL
// cell is the client. skipped holds the entries without a URL, such as a header row.
func ParseSiteList(text string) (found []AddRequest, skipped []string) {
	seen := map[string]bool{}
	for _, piece := range splitSiteList(text) {
		var request AddRequest
		for cell := range strings.SplitSeq(piece, "\t") {
			cell = strings.Trim(cell, " \"'<>\uFEFF\u00A0")
			origin, isOrigin := guessOrigin(cell)
			if isOrigin && request.Origin == "" {
				request.Origin = origin
			} else if request.Client == "" {
				request.Client = cell
			}
		}
		switch {
		case request.Origin == "":
			skipped = append(skipped, strings.TrimSpace(piece))
		case !seen[request.Origin]:
			seen[request.Origin] = true
			found = append(found, request)
		}
	}
	return found, skipped
}

// splitSiteList returns each tab-separated row whole, and splits other lines into words.
func splitSiteList(text string) []string {
	var pieces []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.Contains(strings.TrimSpace(line), "\t") {
			pieces = append(pieces, line)
			continue
		}
		pieces = append(pieces, strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })...)
	}
	return pieces
}

// guessOrigin is ParseOrigin for arbitrary text. It rejects a single word, although that could be a
// host name.
func guessOrigin(text string) (origin string, ok bool) {
	origin, err := ParseOrigin(text)
	if err != nil {
		return "", false
	}
	_, host, _ := strings.Cut(origin, "://")
	return origin, strings.Contains(text, "://") || strings.ContainsAny(host, ".:")
}
