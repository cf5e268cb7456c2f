package audit

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"robotsmith/core/pagemetrics"
	"robotsmith/core/platform"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// An auditedFile is the parsed file with the derived data that several checks share. Checks do not
// modify it.
type auditedFile struct {
	file           *robots.File
	utf16          bool
	site           string // the host, or "" if unknown
	isSiteExplicit bool   // site comes from Input.Site, not from the Sitemap lines
	isWebPage      bool
	pages          pagemetrics.Set

	// getUnblockedFile returns the file without its generated blocks, with unchanged line numbers.
	getUnblockedFile   func() *robots.File
	getGeneratedBlocks func() map[int]generatedBlock

	cloudflare platform.CloudflareSplit
	crawlers   crawlerIndex

	mistyped         []mistypedLine   // in line order
	mistypedIndex    []int32          // by line number: the 1-based index into mistyped; nil if mistyped is empty
	joinedDirectives map[int][]string // by line: the directives of a line that holds several
	pathErrors       []pathError      // in line order
	linesTruncated   bool             // line diagnosis stopped at maxOccurrences or on cancellation
}

type mistypedLine struct {
	line int
	robots.Typo
}

type pathError struct {
	line int
	*robots.ValueProblem
}

func newAuditedFile(ctx context.Context, in Input) *auditedFile {
	s := &auditedFile{
		file:             in.File,
		pages:            in.Pages,
		utf16:            in.UTF16,
		site:             cmp.Or(in.Site, in.File.InferSitemapHost()),
		isSiteExplicit:   in.Site != "",
		isWebPage:        in.File.IsWebPage(),
		getUnblockedFile: sync.OnceValue(func() *robots.File { return marker.StripGeneratedBlocks(in.File) }),
		cloudflare:       platform.SplitCloudflare(in.File),
		crawlers:         indexCrawlers(in.File),
		joinedDirectives: map[int][]string{},
	}
	s.getGeneratedBlocks = sync.OnceValue(func() map[int]generatedBlock { return findGeneratedBlocks(s.file, s.getUnblockedFile()) })
	for n := 1; n <= s.file.LineCount() && !s.isWebPage; n++ {
		invalidCount := len(s.mistyped) + len(s.joinedDirectives) + len(s.pathErrors)
		if invalidCount >= maxOccurrences || n%1024 == 0 && ctx.Err() != nil {
			s.linesTruncated = true
			break
		}
		s.diagnoseLine(n)
	}
	return s
}

// diagnoseLine records the first defect of line n, if any.
func (s *auditedFile) diagnoseLine(n int) {
	if m, isMistyped := s.file.Diagnose(n); isMistyped {
		s.mistyped = append(s.mistyped, mistypedLine{line: n, Typo: m})
		if s.mistypedIndex == nil {
			s.mistypedIndex = make([]int32, s.file.LineCount()+1)
		}
		s.mistypedIndex[n] = int32(len(s.mistyped))
		return
	}
	value := s.getValue(n)
	if strings.Contains(value, ":") {
		if directives := robots.SplitDirectives(s.file.Line(n)); directives != nil {
			s.joinedDirectives[n] = directives
			return
		}
	}
	if s.getKind(n).IsRule() && len(value) <= robots.GoogleLineLimit {
		if valueError := robots.ValidatePath(value); valueError != nil {
			s.pathErrors = append(s.pathErrors, pathError{line: n, ValueProblem: valueError})
		}
	}
}

// getKind and getValue return the kind and value of line n under RFC 9309.
func (s *auditedFile) getKind(n int) robots.Kind { return s.file.Kind(n, robots.RFC) }
func (s *auditedFile) getValue(n int) string     { return s.file.Value(n, robots.RFC) }

// quoteLine returns the content of line n, quoted for use in a message.
func (s *auditedFile) quoteLine(n int) string { return quoteExcerpt(s.file.RuleText(n)) }

func (s *auditedFile) findTypo(n int) (robots.Typo, bool) {
	if s.mistypedIndex == nil || s.mistypedIndex[n] == 0 {
		return robots.Typo{}, false
	}
	return s.mistyped[s.mistypedIndex[n]-1].Typo, true
}

// getIntendedKind returns the kind of line n after correcting any typo.
func (s *auditedFile) getIntendedKind(n int) robots.Kind {
	if m, isMistyped := s.findTypo(n); isMistyped {
		return m.IntendedKind
	}
	return s.getKind(n)
}

// isCloudflareLine reports whether Cloudflare added line n to the origin's file.
func (s *auditedFile) isCloudflareLine(n int) bool { return s.cloudflare.IsAdded(n) }

// isOnSite reports whether host equals s.site, ignoring "www.": both hosts nearly always serve the
// same file, and users enter either.
func (s *auditedFile) isOnSite(host string) bool {
	return s.site != "" && strings.TrimPrefix(host, "www.") == strings.TrimPrefix(s.site, "www.")
}
