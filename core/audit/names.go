package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hbollon/go-edlib"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// Inference of the intended crawlers from the value of a User-agent line.

var (
	listedNameRegexp = regexp.MustCompile(`^(\*|[\w.-]+( [\w.-]+)*(/[\d.]+)?)$`)
	// conjunctionRegexp matches the separators of names in prose. A slash before a digit starts a
	// version.
	conjunctionRegexp = regexp.MustCompile(`(?i)\s(and|or|&|\+)\s|/\s*([a-z])`)
)

// splitAgentList returns the names in value, or nil if there are fewer than two. Spaces, slashes
// and "and" are separators only if all names are registered, because some tokens contain them.
func splitAgentList(value string) []string {
	if !strings.ContainsAny(value, ",;|/") && !strings.ContainsFunc(value, unicode.IsSpace) {
		return nil
	}
	var names []string
	for item := range strings.FieldsFuncSeq(strings.Trim(value, "[]"), func(r rune) bool { return r == ',' || r == ';' || r == '|' }) {
		item = strings.TrimPrefix(strings.Trim(item, quoteMarks+" \t"), "and ")
		words := strings.Fields(conjunctionRegexp.ReplaceAllString(item, " $2"))
		switch {
		case len(words) > 1 && !slices.ContainsFunc(words, isUnknownName):
			names = append(names, words...)
		case listedNameRegexp.MatchString(item):
			names = append(names, item)
		default:
			return nil
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

func isUnknownName(name string) bool {
	c, err := crawler.ParseName(name)
	return err != nil || c.Custom && name != robots.Wildcard
}

var (
	versionedNameRegexp  = regexp.MustCompile(`^[\w. -]+?(/| v?[0-9]+\.[0-9])`)
	compatibleNameRegexp = regexp.MustCompile(`(?i)compatible; *([\w.-]*(bot|spider|crawler))\b`)
	tokenRegexp          = regexp.MustCompile(`[\w.-]+`)
)

// extractToken returns the crawler token in value, or "" if it cannot be determined.
func extractToken(value string) string {
	words := tokenRegexp.FindAllString(value, 40)
	if index := slices.IndexFunc(words, func(word string) bool { return !crawler.ResolveToken(word).Custom }); index >= 0 {
		return words[index]
	}
	if m := compatibleNameRegexp.FindStringSubmatch(value); m != nil {
		return m[1]
	}
	if len(words) == 0 || strings.EqualFold(words[0], "Mozilla") || strings.HasPrefix(value, "*") {
		return ""
	}
	if before, _, _ := strings.Cut(value, "/"); strings.Contains(before, " ") && listedNameRegexp.MatchString(before) && !versionedNameRegexp.MatchString(before) {
		return before
	}
	return strings.TrimRight(words[0], "-_.")
}

var listNormalizedTokens = sync.OnceValue(func() []string {
	tokens := crawler.ListTokens(listRankedCrawlers())
	for i := range tokens {
		tokens[i] = robots.NormalizeName(tokens[i])
	}
	return tokens
})

// FindIntendedCrawler returns the crawler whose token is one typo from value. It returns nil if
// there is none, or if value is a registered token.
func FindIntendedCrawler(value string) *crawler.Crawler {
	if len(value) < 4 || len(value) > 40 || !crawler.ResolveToken(value).Custom || strings.ContainsAny(value, "*/,;|") {
		return nil
	}
	name := robots.NormalizeName(value)
	if index := slices.Index(listNormalizedTokens(), name); index >= 0 {
		return listRankedCrawlers()[index]
	}
	if token, _ := robots.ParseAgentNames(value, robots.RFC); !crawler.ResolveToken(token).Custom {
		return nil
	}
	for i, token := range listNormalizedTokens() {
		if isOneTypoFrom(name, token, listRankedCrawlers()[i].Main) {
			return listRankedCrawlers()[i]
		}
	}
	return nil
}

// isOneTypoFrom reports whether name is token with one insertion, deletion, substitution or
// transposition. For short tokens that often yields another real crawler, so they also require
// isMain and an equal first letter.
func isOneTypoFrom(name, token string, isMain bool) bool {
	if len(name) < 4 || max(len(name)-len(token), len(token)-len(name)) > 1 {
		return false
	}
	// Fast path: one edit leaves either the first or the second half unchanged.
	half := (min(len(name), len(token)) - 1) / 2
	if !strings.HasPrefix(name, token[:half]) && !strings.HasSuffix(name, token[len(token)-half:]) {
		return false
	}
	if len(token) < 8 && (!isMain || name[0] != token[0]) {
		return false
	}
	if len(token) < 6 && strings.Trim(name, token) != "" {
		return false // a token under 6 bytes is too short to tolerate a new letter
	}
	return edlib.OSADamerauLevenshteinDistance(name, token) == 1
}
