package robots

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// Decision is allow or disallow for one URL, with the deciding line.
type Decision struct {
	Allowed bool
	Line    int // the deciding rule's line; 0 if no rule matched
}

// Keyword returns "allow" or "disallow".
func (d Decision) Keyword() string {
	if d.Allowed {
		return "allow"
	}
	return "disallow"
}

// Rule is an Allow or Disallow line with its value as written.
type Rule struct {
	Allow   bool
	Pattern string
	Line    int
}

// Kind returns Allow or Disallow.
func (r Rule) Kind() Kind {
	if r.Allow {
		return Allow
	}
	return Disallow
}

// String returns the rule as a line of robots.txt.
func (r Rule) String() string {
	if r.Pattern == "" {
		return r.Kind().Key() + ":"
	}
	return r.Kind().Key() + ": " + r.Pattern
}

// Matcher evaluates URLs against one set of groups in one dialect. It is safe for concurrent use.
type Matcher struct {
	file        *File // nil for a matcher made by NewMatcher
	groups      []Group
	groupBuffer [1]Group // initial storage for groups
	sourceRules []Rule   // the argument of NewMatcher
	dialect     Dialect

	compileOnce sync.Once
	rules       []rule // in line order

	// A matcher is built lazily: the first decision is computed from the text, later ones with a
	// prefilter, and the rest with an index once the prefilter has cost about as much as building
	// one.
	hasDecided atomic.Bool
	excessCost atomic.Int64
	prefilter  atomic.Pointer[prefilter]
	index      atomic.Pointer[index]

	defaultOnce     sync.Once
	allowsByDefault bool
	scopeOnce       sync.Once
	scope           AccessScope
}

const robotsPath = "/robots.txt"

// Approximate costs, in rules tried.
const (
	prefilterEntriesPerTry = 16
	lookupCost             = 6  // one index lookup
	indexCost              = 14 // for each rule indexed
)

// A prefilter of more than maxCachedRules rules misses the CPU cache, and costs up to
// cacheMissFactor times its counted cost.
const (
	maxCachedRules  = 2048
	cacheMissFactor = 4
)

// NewMatcher compiles rules that belong to no file. A rule with Line 0 is numbered by its index in
// rules, plus 1.
func NewMatcher(r Dialect, rules []Rule) *Matcher {
	compiled := make([]rule, 0, len(rules))
	for i, rule := range rules {
		compiled = appendRules(compiled, rule.Pattern, rule.Allow, cmp.Or(rule.Line, i+1), r)
	}
	slices.SortStableFunc(compiled, func(a, b rule) int { return int(a.line - b.line) })
	m := newCompiledMatcher(r, compiled)
	m.sourceRules = rules
	return m
}

func newCompiledMatcher(r Dialect, rules []rule) *Matcher {
	m := &Matcher{dialect: r}
	m.compileOnce.Do(func() { m.rules = rules })
	return m
}

// Dialect returns the dialect that the matcher applies.
func (m *Matcher) Dialect() Dialect { return m.dialect }

// File returns the file of the rules, or nil for a matcher made by NewMatcher.
func (m *Matcher) File() *File { return m.file }

// Groups returns the groups that were combined, in file order.
func (m *Matcher) Groups() []Group { return slices.Clone(m.groups) }

// ListRules returns the Allow and Disallow lines of the groups, including empty ones, or the
// argument of NewMatcher.
func (m *Matcher) ListRules() []Rule {
	return slices.AppendSeq(make([]Rule, 0, m.EstimateRuleCount()), m.EachRule)
}

// EstimateRuleCount returns the approximate number of rules, without compiling them.
func (m *Matcher) EstimateRuleCount() int {
	if m.file == nil {
		return len(m.rules)
	}
	size := 0
	for _, g := range m.groups {
		size += g.LastRuleLine - g.FirstRuleLine + 1
	}
	return size
}

// EachRule yields the rules that ListRules returns.
func (m *Matcher) EachRule(yield func(Rule) bool) {
	for _, r := range m.sourceRules {
		if !yield(r) {
			return
		}
	}
	for _, g := range m.groups {
		for n := max(g.FirstRuleLine, 1); n <= g.LastRuleLine; n++ {
			kind := m.file.Kind(n, m.dialect)
			if kind.IsRule() && !yield(Rule{Allow: kind == Allow, Pattern: m.file.Value(n, m.dialect), Line: n}) {
				return
			}
		}
	}
}

func (m *Matcher) compileRules() []rule {
	m.compileOnce.Do(func() {
		size := m.EstimateRuleCount()
		rules := make([]rule, 0, size+size/8)
		for r := range m.EachRule {
			rules = appendRules(rules, r.Pattern, r.Allow, r.Line, m.dialect)
		}
		m.rules = rules
	})
	return m.rules
}

// Decide returns the decision for u. It does not allocate once the prefilter or index is built.
func (m *Matcher) Decide(u URL) Decision {
	path := u.getNormalizedPath(m.dialect)
	if m.isExempt(path) {
		return Decision{Allowed: true}
	}
	return m.decide(path, u.pathBytes)
}

// decideShape decides a path that is already in normal form.
func (m *Matcher) decideShape(shape string) Decision { return m.decide(shape, newByteSet(shape)) }

func (m *Matcher) decide(path string, pathBytes byteSet) Decision {
	if m.file != nil && !m.hasDecided.Load() && !m.hasDecided.Swap(true) {
		return m.decideFromText(path, pathBytes)
	}
	c := matchState{path: path, pathBytes: pathBytes, best: &noMatch}
	m.findMatch(&c)
	return c.best.decision()
}

// isExempt reports whether path is allowed regardless of the rules.
func (m *Matcher) isExempt(path string) bool { return m.dialect == RFC && path == robotsPath }

// ListMatches returns every line that matches u in order of precedence, the deciding line first.
func (m *Matcher) ListMatches(u URL) []Decision {
	path := u.getNormalizedPath(m.dialect)
	if m.isExempt(path) {
		return nil
	}
	var matched []*rule
	rules := m.compileRules()
	for i := range rules {
		if rules[i].matches(path) {
			matched = append(matched, &rules[i])
		}
	}
	slices.SortFunc(matched, compareByPrecedence)
	var decisions []Decision
	listed := map[int32]bool{}
	for _, r := range matched {
		if !listed[r.line] {
			listed[r.line] = true
			decisions = append(decisions, r.decision())
		}
	}
	return decisions
}

func compareByPrecedence(a, b *rule) int {
	if a.rank != b.rank {
		return int(b.rank - a.rank)
	}
	return int(a.line - b.line)
}

// matchState is the state of the longest-match search for one path.
type matchState struct {
	path          string
	pathBytes     byteSet
	best          *rule
	excludedLines []bool // by line: rules to ignore; nil for none
	cost          int    // the number of rules examined, for a comparison's Budget
}

// isCandidate reports whether r would replace c.best if it matched.
func (c *matchState) isCandidate(r *rule) bool {
	return r.outranks(c.best) && (c.excludedLines == nil || !c.excludedLines[r.line])
}

func (c *matchState) tryRule(r *rule) {
	if c.isCandidate(r) && r.matches(c.path) {
		c.best = r
	}
}

func (m *Matcher) findMatch(c *matchState) {
	if ix := m.index.Load(); ix != nil {
		ix.findMatch(c)
		return
	}
	s := m.prefilter.Load()
	if s == nil {
		s = newPrefilter(m.compileRules())
		m.prefilter.Store(s)
	}
	rules := m.rules
	cost := s.findMatch(c, rules)
	c.cost += cost
	excess := int64(cost - lookupCost)
	if excess <= 0 {
		return
	}
	// Only the call that crosses the threshold builds the index.
	total := m.excessCost.Add(excess)
	threshold := int64(indexCost * max(min(len(rules), maxCachedRules), len(rules)/cacheMissFactor))
	if total >= threshold && total-excess < threshold {
		m.index.Store(newIndex(rules))
		m.prefilter.Store(nil)
	}
}
