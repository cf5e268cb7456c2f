package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
)

// Spec is a policy as written in flags or TOML. A target is a purpose or a crawler token. The TOML
// keys are a stored format.
type Spec struct {
	Preset       string            `toml:"preset,omitempty"`
	Allow        []string          `toml:"allow,omitempty"`
	Block        []string          `toml:"block,omitempty"`
	HomeOnly     []string          `toml:"home_only,omitempty"`
	AllowedPaths []string          `toml:"open,omitempty"` // each is TARGET=PATH
	Private      []string          `toml:"private,omitempty"`
	Public       []string          `toml:"public,omitempty"`
	Parameters   []string          `toml:"parameters,omitempty"`
	Platforms    []string          `toml:"platforms,omitempty"`
	Sitemaps     []string          `toml:"sitemaps,omitempty"`
	Signals      []string          `toml:"signals,omitempty"`
	Owner        string            `toml:"owner,omitempty"`
	ReviewDate   string            `toml:"review_date,omitempty"`
	Delays       map[string]string `toml:"crawl_delay,omitempty"`
}

// IsZero reports whether every field is empty.
func (c Spec) IsZero() bool {
	lists := slices.Concat(c.Allow, c.Block, c.HomeOnly, c.AllowedPaths, c.Private, c.Public, c.Parameters, c.Platforms, c.Sitemaps, c.Signals)
	return len(lists) == 0 && len(c.Delays) == 0 && c.Preset+c.Owner+c.ReviewDate == ""
}

// AddAccess records access a for target.
func (c *Spec) AddAccess(target string, a Access) {
	switch a.Mode {
	case Allow:
		c.Allow = append(c.Allow, target)
	case Block:
		c.Block = append(c.Block, target)
	case HomeOnly:
		c.HomeOnly = append(c.HomeOnly, target)
	default:
		return
	}
	for _, path := range a.AllowedPaths {
		c.AllowedPaths = append(c.AllowedPaths, target+"="+path)
	}
}

// BuildPolicy converts c to a Policy, and returns warnings to display. The result shares no memory
// with c.
func (c Spec) BuildPolicy() (p Policy, warnings []string, err error) {
	if c.Preset != "" {
		preset, err := LookupPreset(c.Preset)
		if err != nil {
			return p, nil, err
		}
		p = preset.BuildPolicy()
	}
	if err := c.setAccessModes(&p); err != nil {
		return p, nil, err
	}
	warnings, err = checkCustomNames(p)
	if err != nil {
		return p, nil, err
	}
	p.Private.Add = slices.Clone(c.Private)
	p.Public.Add = slices.Clone(c.Public)
	p.Parameters.Add = slices.Clone(c.Parameters)
	p.Sitemaps.Add = slices.Clone(c.Sitemaps)
	p.Delays = maps.Clone(c.Delays)
	for _, name := range c.Platforms {
		starter, err := platform.LookupStarter(name)
		if err != nil {
			return p, nil, err
		}
		p.AddStarter(starter)
		if starter.Note != "" {
			warnings = append(warnings, starter.Name+": "+starter.Note)
		}
	}
	p.Signals = map[robots.Kind]bool{}
	for _, name := range c.Signals {
		kind := robots.ParseLine(name + ":").Kind
		if !slices.Contains(robots.SignalKinds, kind) {
			return p, nil, &ValueError{Kind: InvalidValue, Problem: fmt.Sprintf("there is no signal %q: use content-signal or content-usage", name)}
		}
		p.Signals[kind] = true
	}
	if c.Owner != "" {
		p.Owner = &c.Owner
	}
	if c.ReviewDate != "" {
		p.ReviewDate = &c.ReviewDate
	}
	return p, warnings, nil
}

func (c Spec) setAccessModes(p *Policy) error {
	modeByTarget := map[string]AccessMode{}
	for mode, targets := range [...][]string{Allow: c.Allow, Block: c.Block, HomeOnly: c.HomeOnly} {
		for _, target := range targets {
			key := strings.ToLower(strings.TrimSpace(target))
			if other, isDuplicate := modeByTarget[key]; isDuplicate && other != AccessMode(mode) {
				return &ValueError{Kind: ConflictingValue, Problem: fmt.Sprintf("%s is given two different access modes", target)}
			}
			modeByTarget[key] = AccessMode(mode)
			p.SetAccess(target, Access{Mode: AccessMode(mode)})
		}
	}
	for _, allowedPath := range c.AllowedPaths {
		target, path, _ := strings.Cut(allowedPath, "=")
		access := p.GetAccess(target)
		if !access.Mode.IsBlocked() {
			return &ValueError{Kind: ConflictingValue, Problem: fmt.Sprintf("the open section %s needs the form X=PATH, and X blocked by name or by the preset", allowedPath)}
		}
		p.SetAccess(target, Access{Mode: access.Mode, AllowedPaths: append(slices.Clip(access.AllowedPaths), path)})
	}
	return nil
}

// checkCustomNames rejects a misspelled purpose, and returns a warning for each other name that is
// not in the crawler registry.
func checkCustomNames(p Policy) (warnings []string, err error) {
	for _, token := range slices.Sorted(maps.Keys(p.Crawlers)) {
		c, err := crawler.ParseName(token)
		if err != nil || !c.Custom {
			continue
		}
		if suggestion, ok := SuggestPurpose(token); ok {
			return nil, &ValueError{Kind: InvalidValue, Problem: fmt.Sprintf("%s is not a purpose: did you mean %s?", token, suggestion)}
		}
		warnings = append(warnings, token+" is neither a purpose nor in the directory, so it is taken as a crawler's name.")
	}
	return warnings, nil
}

// AddStarter adds the starter paths of a platform to p.
func (p *Policy) AddStarter(s platform.Starter) {
	p.starterPaths = append(p.starterPaths, Difference(s.Private, p.Private.Add)...)
	p.Private.Add = append(p.Private.Add, s.Private...)
	p.Public.Add = append(p.Public.Add, s.Public...)
}
