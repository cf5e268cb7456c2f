package robots

import (
	"context"
	"strings"
)

// AccessScope is how much of a site a rule set allows.
type AccessScope uint8

// The scopes, from widest to narrowest. /robots.txt itself is not counted.
const (
	ScopeAll AccessScope = iota
	ScopePartial
	ScopeHomeOnly
	ScopeNone
)

func (r AccessScope) String() string {
	return [...]string{"everything", "partly", "home page only", "nothing"}[r]
}

// AccessScope returns the scope of the rules over all URLs. It returns ScopePartial if adversarial
// patterns exhaust the budget.
func (m *Matcher) AccessScope() AccessScope {
	m.scopeOnce.Do(func() { m.scope = m.computeAccessScope() })
	return m.scope
}

// AllowsByDefault reports whether a URL that no specific rule matches is allowed. It is false under
// a site-wide block, regardless of its exceptions.
func (m *Matcher) AllowsByDefault() bool {
	m.defaultOnce.Do(func() { m.allowsByDefault = m.decideShape(noMatch.shape()).Allowed })
	return m.allowsByDefault
}

// A rule that decides any URL decides its own shape, so evaluating each rule's shape is sufficient.
func (m *Matcher) computeAccessScope() AccessScope {
	allowsByDefault, allowsHome := m.AllowsByDefault(), false
	b := NewBudget(context.Background())
	rules := m.compileRules()
	for i := range rules {
		if rules[i].allows() == allowsByDefault {
			continue
		}
		shape := rules[i].shape()
		if shape == robotsPath || !isSatisfiable(shape, m.dialect) {
			continue
		}
		overridesDefault := b.findBestRule(m, shape, nil).allows() != allowsByDefault
		switch {
		case overridesDefault && !allowsByDefault && shape == HomeURL.Path:
			allowsHome = true
		case overridesDefault || b.isExhausted():
			return ScopePartial
		}
	}
	switch {
	case allowsByDefault:
		return ScopeAll
	case allowsHome:
		return ScopeHomeOnly
	}
	return ScopeNone
}

// BlocksSite reports whether r is a site-wide block: "Disallow: /" or an equivalent.
func (r Rule) BlocksSite() bool { return !r.Allow && IsUniversal(r.Pattern) }

// IsBlank reports whether the file contains only whitespace.
func (f *File) IsBlank() bool { return strings.Trim(f.Text(), "\uFEFF \t\r\n") == "" }
