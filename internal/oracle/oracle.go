// Package oracle is a naive reference matcher for tests, built on regular expressions and a linear
// scan. It shares no code with package robots.
package oracle

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	escapePattern    = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	unreserved       = regexp.MustCompile(`^[A-Za-z0-9._~-]$`)
	unescapedPercent = regexp.MustCompile(`\x00([0-9a-fA-F]{2})`)
)

// normalizeEscapes escapes non-ASCII bytes and those in extra, and upper-cases hex.
func normalizeEscapes(s, extra string, decode bool) string {
	var escaped strings.Builder
	for _, c := range []byte(s) {
		if c >= 0x80 || strings.IndexByte(extra, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if !decode {
		return escapePattern.ReplaceAllStringFunc(escaped.String(), strings.ToUpper)
	}
	s = escapePattern.ReplaceAllStringFunc(escaped.String(), func(e string) string {
		var c byte
		_, _ = fmt.Sscanf(e, "%%%02X", &c)
		if unreserved.Match([]byte{c}) {
			return string(c)
		}
		return "\x01" + strings.ToUpper(e[1:])
	})
	s = unescapedPercent.ReplaceAllString(strings.ReplaceAll(s, "%", "\x00"), "%25$1")
	return strings.NewReplacer("\x00", "%", "\x01", "%").Replace(s)
}

var whitespaceAndControls = func() string {
	all := []byte{0x7F}
	for c := range byte(' ' + 1) {
		all = append(all, c)
	}
	return string(all)
}()

type compiledRule struct {
	expr     *regexp.Regexp
	priority int
	Decision
}

// Rule is an Allow or Disallow line. It converts to and from robots.Rule.
type Rule struct {
	Allow   bool
	Pattern string
	Line    int
}

// Decision converts to and from robots.Decision.
type Decision struct {
	Allowed bool
	Line    int
}

// Oracle decides paths by one set of rules.
type Oracle struct {
	google bool
	rules  []compiledRule
}

// New compiles rules in Google's dialect if google is set, and otherwise in that of RFC 9309.
func New[R ~struct {
	Allow   bool
	Pattern string
	Line    int
}](google bool, rules []R) Oracle {
	o := Oracle{google: google}
	for _, sourceRule := range rules {
		r := Rule(sourceRule)
		if r.Pattern == "" {
			continue
		}
		add := func(pattern, anchor string, priority int) {
			expr := "^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + anchor
			o.rules = append(o.rules, compiledRule{regexp.MustCompile(expr), priority, Decision{r.Allow, r.Line}})
		}
		pattern := strings.TrimSuffix(r.Pattern, "$")
		anchor := r.Pattern[len(pattern):]
		if google {
			pattern = normalizeEscapes(pattern, "", false)
		} else {
			pattern = normalizeEscapes(pattern, whitespaceAndControls+"$", true)
		}
		priority := len(pattern + anchor)
		add(pattern, anchor, priority)
		if path, params, ok := strings.Cut(pattern, "?"); ok && !google {
			add(path+"?"+strings.NewReplacer(":", "%3A", "/", "%2F").Replace(params), anchor, priority)
			add(path+"?"+strings.NewReplacer("%3A", ":", "%2F", "/").Replace(params), anchor, priority)
		}
		directory := pattern[:strings.LastIndex(pattern, "/")+1]
		if google && r.Allow && directory != "" && strings.HasPrefix(pattern[len(directory):], "index.htm") {
			add(directory, "$", len(directory)+1)
		}
	}
	return o
}

// Decide tries every rule on the path.
func (o Oracle) Decide(path string) Decision {
	best := compiledRule{Allowed: true}
	if o.google {
		path = normalizeEscapes(path, whitespaceAndControls, false)
	} else {
		path = normalizeEscapes(path, whitespaceAndControls+"$*", true)
	}
	if !o.google && path == "/robots.txt" {
		return best.Decision
	}
	for _, r := range o.rules {
		if (r.priority > best.priority || r.priority == best.priority && r.Allowed && !best.Allowed) && r.expr.MatchString(path) {
			best = r
		}
	}
	return best.Decision
}
