package robots

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// urlListPattern matches a list of URLs. A URL inside a query does not count.
var urlListPattern = regexp.MustCompile(`^[^?]*[,;|]https?://`)

// IsAbsoluteURL reports whether value is a single absolute http or https URL.
func IsAbsoluteURL(value string) bool {
	_, ok := parseAbsoluteURL(value)
	return ok
}

func parseAbsoluteURL(value string) (*url.URL, bool) {
	u, err := url.Parse(value)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, false
	}
	return u, !strings.ContainsAny(value, " \t") && !urlListPattern.MatchString(value)
}

// ValidateURL checks the value of a Sitemap or License line. It returns nil if value is valid. With
// URLCredentials, Substring is the URL with its password redacted, for display.
func ValidateURL(value string) *ValueProblem {
	u, ok := parseAbsoluteURL(value)
	switch {
	case value == "":
		return &ValueProblem{Kind: ValueEmpty, Description: "type a full address, such as https://example.com/sitemap.xml"}
	case u != nil && u.User != nil:
		return &ValueProblem{Kind: URLCredentials, Substring: u.Redacted(), Description: "holds a login, and this file is public"}
	case u != nil && strings.ContainsAny(value, "# \t"):
		return &ValueProblem{Kind: URLNotAbsolute, Description: "has a space or a #: give one address, with %20 or %23 for those"}
	case !ok:
		return &ValueProblem{Kind: URLNotAbsolute, Description: "is not a full address, such as https://example.com/sitemap.xml"}
	}
	if problem := checkMalformedURL(value, u); problem != nil {
		return problem
	}
	if problem := checkHTMLEntities(value); problem != nil {
		return problem
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	switch {
	case isLocalHost(host):
		return &ValueProblem{Kind: URLLocalHost, Substring: host, Description: "is on a local host, which crawlers cannot reach"}
	case placeholderHost.MatchString(host):
		return &ValueProblem{Kind: URLPlaceholderHost, Substring: host, Description: "has a host that looks like a placeholder: give your site's own"}
	}
	return nil
}

var (
	// repeatedScheme matches a base URL that was prepended to an absolute URL.
	repeatedScheme = regexp.MustCompile(`(?i)^https?://(?:[^/?]*?/{0,2})(https?(?::/{1,2}|//))`)
	// missingSlashPattern matches a host and a file name with no slash between them.
	missingSlashPattern = regexp.MustCompile(`(?i)^(https?://[^/?]+\.[a-z]{2,}?)((?:wp-)?sitemap[\w-]*\.(?:xml|txt)(?:\.gz)?)$`)
	// malformedHost matches a host with an empty label, an invalid character or a repeated "www.",
	// and a template's output for a missing value.
	malformedHost = regexp.MustCompile(`(?i)^\.|\.\.|[$,;!*'"()<>=&+]|^www\.www\.|^(www\.)?(undefined|null|none|www|https?)$|\.(xml|txt|gz)$`)
	// placeholderHost matches the hosts that tutorials use for "your own host". It excludes
	// example.com, which users enter deliberately for testing.
	placeholderHost = regexp.MustCompile(`^(www\.)?((your|my)[_-]?(own-?)?(domain|site|web-?site|company|store|shop|blog|app|url|host)([_-]?(name|here|url))?|domain|website|sitename|changeme)\.[a-z.]+$|\.(tld|invalid)$`)
)

func checkMalformedURL(value string, u *url.URL) *ValueProblem {
	problem := &ValueProblem{Kind: URLMalformed, Substring: u.Hostname(), Description: "has a garbled host: give one address, such as https://example.com/sitemap.xml"}
	if indexes := repeatedScheme.FindStringSubmatchIndex(value); indexes != nil {
		scheme := strings.TrimRight(value[indexes[2]:indexes[3]], ":/")
		problem.Suggestions = []string{scheme + "://" + value[indexes[3]:]}
		return problem
	}
	if parts := missingSlashPattern.FindStringSubmatch(value); parts != nil {
		problem.Suggestions = []string{parts[1] + "/" + parts[2]}
		return problem
	}
	if malformedHost.MatchString(u.Hostname()) {
		return problem
	}
	return nil
}

// localSuffixes are reserved for, or customary on, private networks.
var localSuffixes = []string{".localhost", ".local", ".localdomain", ".test", ".internal", ".lan", ".home.arpa"}

func isLocalHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || ip.IsLinkLocalUnicast()
	}
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(host, suffix) }
	return !strings.Contains(host, ".") || slices.ContainsFunc(localSuffixes, hasSuffix)
}
