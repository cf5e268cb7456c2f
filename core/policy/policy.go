// Package policy converts between robots.txt text and the owner's intent. Read reports the policy
// of a file; Apply computes the smallest edit that satisfies a Policy, and verifies that nothing
// else changed. A new draft is a policy applied to an empty text.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

// AccessMode is the site-wide access of a crawler.
type AccessMode uint8

const (
	// Unchanged requests no change.
	Unchanged AccessMode = iota
	// Allow means no site-wide block. Private paths stay private.
	Allow
	// Block disallows every URL outside Access.AllowedPaths.
	Block
	// HomeOnly is Block with the home page allowed.
	HomeOnly
	// Mixed is reported when the crawlers of a purpose differ. It cannot be requested.
	Mixed
	// Custom is reported when no other mode describes a crawler's rules. It cannot be requested.
	Custom
)

func (s AccessMode) String() string {
	return [...]string{"Untouched", "Allow", "Block", "Home page only", "Mixed", "Custom"}[s]
}

// IsBlocked reports whether s is a site-wide block.
func (s AccessMode) IsBlocked() bool { return s == Block || s == HomeOnly }

// Access is an access mode with its exceptions.
type Access struct {
	Mode         AccessMode
	AllowedPaths []string // exceptions to a site-wide block
}

// Equal reports whether a and b have the same mode and allowed paths, in any order.
func (a Access) Equal(b Access) bool {
	return a.Mode == b.Mode && slices.Equal(slices.Sorted(slices.Values(a.AllowedPaths)), slices.Sorted(slices.Values(b.AllowedPaths)))
}

const homePattern = "/$"

// listAllowedPatterns returns the patterns that a site-wide block still allows.
func (a Access) listAllowedPatterns() []string {
	if a.Mode == HomeOnly {
		return append(slices.Clone(a.AllowedPaths), homePattern)
	}
	return a.AllowedPaths
}

// Changes are values to add to a list and to remove from it.
type Changes struct{ Add, Remove []string }

// Policy is a set of requested changes to a file. Omitted fields leave the file unchanged, so the
// zero Policy makes no edit. Values may be raw user input: Apply normalizes or rejects them.
type Policy struct {
	// GoLive removes the site-wide block of "*" for every crawler that follows it, before
	// the other fields are applied. Blocks by name and all other rules stay.
	GoLive bool

	Purposes map[crawler.Purpose]Access
	Crawlers map[string]Access // by token; these override their purpose
	Unlisted AccessMode        // for names in the file that are not in the crawler registry

	Private    Changes // paths blocked for every crawler
	Public     Changes // exceptions inside private paths
	Parameters Changes // query parameters blocked for all except ad crawlers
	Sitemaps   Changes
	// starterPaths are the paths of Private.Add that AddStarter added.
	starterPaths []string
	// TargetTokens restricts the added paths, exceptions and parameters to these crawlers.
	TargetTokens []string

	Delays  map[string]string    // seconds by token; "" for none
	Signals map[robots.Kind]bool // whether to have Content-Signal and Content-Usage lines

	Owner, ReviewDate *string // "" removes the comment
}

// parsePurpose parses target as a purpose name. "*" means crawler.Other.
func parsePurpose(target string) (crawler.Purpose, bool) {
	purpose := crawler.Purpose(strings.ToLower(strings.TrimSpace(target)))
	if purpose == robots.Wildcard {
		purpose = crawler.Other
	}
	return purpose, slices.Contains(crawler.Purposes, purpose)
}

// SuggestPurpose returns the purpose of which name is a likely misspelling. Treated as a token,
// "training" would produce a group that blocks no crawler.
func SuggestPurpose(name string) (crawler.Purpose, bool) {
	name = strings.ToLower(name)
	for _, p := range slices.Concat([]crawler.Purpose{crawler.AITraining}, crawler.Purposes) {
		long := p.IsAI() && edlib.OSADamerauLevenshteinDistance(name, string(p)) <= 2
		if long || slices.Contains(strings.Split(string(p), "-"), name) || name == strings.ToLower(p.Label()) {
			return p, true
		}
	}
	return "", false
}

// SetAccess requests access a for target, which is a purpose or a crawler token.
func (p *Policy) SetAccess(target string, a Access) {
	if p.Purposes == nil {
		p.Purposes = map[crawler.Purpose]Access{}
	}
	if p.Crawlers == nil {
		p.Crawlers = map[string]Access{}
	}
	if purpose, ok := parsePurpose(target); ok {
		p.Purposes[purpose] = a
	} else {
		p.Crawlers[crawler.ResolveToken(target).Token] = a
	}
}

// GetAccess returns the access that p requests for target, a purpose or a crawler token.
func (p *Policy) GetAccess(target string) Access {
	if purpose, ok := parsePurpose(target); ok {
		return p.Purposes[purpose]
	}
	c := crawler.ResolveToken(target)
	if a, overridden := p.Crawlers[c.Token]; overridden {
		return a
	}
	return p.Purposes[c.Purpose]
}

// Preset is a predefined set of access modes for the three AI purposes.
type Preset struct {
	Name, Label string
	aiModes     [3]AccessMode // in the order of crawler.AIPurposes
	otherMode   AccessMode
}

// The presets.
var (
	SearchNotTraining = Preset{Name: "search-not-training", Label: "AI search yes, training no", aiModes: [3]AccessMode{Allow, Block, Allow}, otherMode: Unchanged}
	AllowAI           = Preset{Name: "allow-ai", Label: "Allow all AI", aiModes: [3]AccessMode{Allow, Allow, Allow}, otherMode: Unchanged}
	BlockAI           = Preset{Name: "block-ai", Label: "Block all AI", aiModes: [3]AccessMode{Block, Block, Block}, otherMode: Unchanged}
	BlockAll          = Preset{Name: "block-all", Label: "Block everyone (staging)", aiModes: [3]AccessMode{Block, Block, Block}, otherMode: Block}

	// Presets lists all presets, the default first.
	Presets = []Preset{SearchNotTraining, AllowAI, BlockAI, BlockAll}
)

// LookupPreset finds a preset by its name.
func LookupPreset(name string) (Preset, error) {
	var names []string
	for _, p := range Presets {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Preset{}, &ValueError{Kind: InvalidValue, Problem: fmt.Sprintf("there is no preset %q: use %s", name, strings.Join(names, ", "))}
}

// BuildPolicy returns the policy that the preset requests.
func (p Preset) BuildPolicy() Policy {
	requested := Policy{Unlisted: p.otherMode}
	for i, purpose := range crawler.Purposes {
		if purpose.IsAI() {
			requested.SetAccess(string(purpose), Access{Mode: p.aiModes[i]})
		} else if p.otherMode != Unchanged {
			requested.SetAccess(string(purpose), Access{Mode: p.otherMode})
		}
	}
	return requested
}
