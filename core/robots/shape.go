package robots

import (
	"slices"
	"strings"
)

// A shape is a path with wildcards, written "*", that represents every path obtained by
// substituting them. No rule has a literal "*", so the matcher can evaluate a shape directly: a
// rule that matches a shape matches all of its paths.

// shape returns the most general shape that r matches.
func (r *rule) shape() string {
	if r.anchored {
		return r.pattern
	}
	return r.pattern + "*"
}

// CanonicalizePattern returns a key that is equal for two patterns if and only if they match the
// same URLs, as "/a" and "/a*" do. It returns "" if pattern is not a valid pattern.
func CanonicalizePattern(pattern string, r Dialect) string {
	var buffer [4]rule
	rules := appendRules(buffer[:0], pattern, false, 0, r)
	if len(rules) > 1 {
		var broadest []rule
		for _, compiled := range rules {
			broadest = addUnlessSubsumed(broadest, compiled)
		}
		rules = broadest
	}
	keys := make([]string, 0, len(buffer))
	for _, compiled := range rules {
		key := compiled.pattern
		if compiled.anchored {
			key += "\r" // no line contains a CR, whereas a "$" may be literal
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// compileShape returns a rule that matches exactly the paths of shape.
func compileShape(shape string) rule {
	return appendPattern(nil, rule{anchored: true}, shape)[0]
}

// isSatisfiable reports whether any normalized URL has shape. For example, a pattern with a raw
// space matches nothing in Google's dialect.
func isSatisfiable(shape string, r Dialect) bool {
	form := rfcPattern
	if r == Google {
		form = requestPath
	}
	return classifyBytes(shape)&form == 0 || normalizeEscapes(shape, form) == shape
}

// maxRecursionDepth limits the recursion of patternIntersector.intersect.
const maxRecursionDepth = 20_000

// intersectRules yields the most general shapes that both p and q match: every path that matches
// both has one of them. It returns false if b or maxRecursionDepth ended the enumeration early.
func intersectRules(b *Budget, p, q *rule, yield func(shape string) bool) bool {
	if !b.consume(8) {
		return false
	}
	if p.anchored && q.anchored {
		endP, endQ := extractLastLiteral(p.pattern), extractLastLiteral(q.pattern)
		if !strings.HasSuffix(endP, endQ) && !strings.HasSuffix(endQ, endP) {
			return true
		}
	}
	w := patternIntersector{budget: b, yield: yield}
	w.intersect(make([]byte, 0, len(p.pattern)+len(q.pattern)+2), p.shape(), q.shape(), 0)
	return !w.aborted && !b.isExhausted()
}

func extractLastLiteral(pattern string) string {
	return pattern[strings.LastIndexByte(pattern, '*')+1:]
}

type patternIntersector struct {
	budget  *Budget
	yield   func(string) bool
	aborted bool

	// Patterns such as /*/*/*/ reach the same state through many branches.
	branchCount int
	visited     map[intersectionState]bool
}

type intersectionState struct{ prefix, p, q string }

// intersect extends prefix with every string that matches both remaining patterns, p and q. It
// reports whether the enumeration should continue.
func (w *patternIntersector) intersect(prefix []byte, p, q string, depth int) bool {
	if depth > maxRecursionDepth {
		w.aborted = true
		return false
	}
	for w.budget.consume(1) {
		switch {
		case p == "*" || q == "*" || p == "" || q == "":
			return w.yieldShape(prefix, p, q)
		case p[0] == '*' && q[0] == '*':
			prefix = append(prefix, '*')
			if w.markVisited(prefix, p, q) {
				return true
			}
			// The wildcard ends where the next literal of p, of q, or of both begins.
			return w.intersect(append(prefix, p[1]), p[2:], q, depth+1) &&
				w.intersect(append(prefix, q[1]), p, q[2:], depth+1) &&
				(p[1] != q[1] || w.intersect(append(prefix, p[1]), p[2:], q[2:], depth+1))
		case q[0] == '*':
			p, q = q, p
		case p[0] == '*':
			// The wildcard either ends here, or consumes one more byte of q.
			prefix = append(prefix, q[0])
			if p[1] == q[0] && !w.intersect(prefix, p[2:], q[1:], depth+1) {
				return false
			}
			q = q[1:]
		case p[0] == q[0]:
			prefix, p, q = append(prefix, p[0]), p[1:], q[1:]
		default:
			return true
		}
	}
	return false
}

// yieldShape completes and yields a shape once p or q is empty or a single wildcard.
func (w *patternIntersector) yieldShape(prefix []byte, p, q string) bool {
	switch {
	case p == "*":
		prefix = append(prefix, q...)
	case q == "*":
		prefix = append(prefix, p...)
	case p != q:
		return true
	}
	return w.budget.consume(8+len(prefix)/8) && w.yield(string(prefix))
}

func (w *patternIntersector) markVisited(prefix []byte, p, q string) bool {
	w.branchCount++
	if w.branchCount < 16 {
		return false
	}
	if w.visited == nil {
		w.visited = map[intersectionState]bool{}
	}
	w.budget.consume(64 + len(prefix) + (len(p)+len(q))/16)
	state := intersectionState{prefix: string(prefix), p: p, q: q}
	if w.visited[state] {
		return true
	}
	w.visited[state] = true
	return false
}

// wildcardSubstitutes are substituted for wildcards until the URL matches no other rule. None is a
// hex digit, which could turn a stray "%" into an escape.
const wildcardSubstitutes = "xzqwkjyvusrponmlihgtXZQWKJYVUSRPONMLIHGT_~-!,;+=@()'.&"

// generateExamples yields URLs of a shape, the most readable first.
func generateExamples(shape string, yield func(URL) bool) {
	yieldPath := func(path string) bool {
		u, err := ParseURL(path)
		return err != nil || yield(u)
	}
	trimmed, isUnanchored := strings.CutSuffix(shape, "*")
	readable := substituteWildcards(trimmed)
	if !yieldPath(readable) || !strings.Contains(shape, "*") || isUnanchored && !yieldPath(readable+"page") {
		return
	}
	for substitute := range strings.SplitSeq(wildcardSubstitutes, "") {
		if !yieldPath(strings.ReplaceAll(shape, "*", substitute)) {
			return
		}
	}
	yieldPath(strings.ReplaceAll(shape, "*", "%7F"))
}

// substituteWildcards replaces each wildcard that starts a path segment's name with "page", and
// removes the others.
func substituteWildcards(shape string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(shape, "*")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if strings.HasSuffix(before, "/") && !isLetter(after[0]) && !isDigit(after[0]) {
			out.WriteString("page")
		}
		shape = after
	}
}
