package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

type policyFile struct {
	header
	policy.Spec
}

// ReadDefaultPolicy returns the default policy, which is zero if there is none.
func (f *Workspace) ReadDefaultPolicy(ctx context.Context) (policy.Spec, error) {
	var stored policyFile
	err := readTOML(filepath.Join(f.dir, policyFileName), &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return policy.Spec{}, nil
	}
	if err != nil {
		return policy.Spec{}, err
	}
	if err := validateSpec(ctx, stored.Spec); err != nil {
		return policy.Spec{}, fmt.Errorf("%s: %w", policyFileName, err)
	}
	return stored.Spec, nil
}

// WriteDefaultPolicy stores spec as the default policy. It changes no draft.
func (f *Workspace) WriteDefaultPolicy(ctx context.Context, spec policy.Spec) error {
	if err := validateSpec(ctx, spec); err != nil {
		return err
	}
	return f.withLock(ctx, func() error {
		if _, err := f.ReadDefaultPolicy(ctx); errors.Is(err, errNewerFormat) {
			return err
		}
		return writeTOML(filepath.Join(f.dir, policyFileName), policyFile{Format: FormatVersion, Spec: spec})
	})
}

// validateSpec returns an error if spec has a value that is invalid for every file.
func validateSpec(ctx context.Context, spec policy.Spec) error {
	requested, _, err := spec.BuildPolicy()
	if err != nil {
		return err
	}
	// An exception may be inside a private path that only the actual drafts have.
	requested.Public = policy.Changes{}
	if _, err := policy.GenerateDraft(ctx, requested); policy.IsValueError(err) {
		return err
	}
	return nil
}

// ExtractSharedSpec returns the settings of state that apply to any site: the access modes of AI
// crawlers, the blocks on other crawlers, and the usage signals. For other crawlers Allow is the
// default, so it is not a request to unblock them on another site.
func ExtractSharedSpec(state policy.State) policy.Spec {
	var spec policy.Spec
	for _, purpose := range crawler.Purposes {
		purposeState := state.Purposes[purpose]
		majority := purposeState.FindMajorityAccess("")
		if purpose.IsAI() || majority.Mode.IsBlocked() {
			spec.AddAccess(string(purpose), majority)
		}
		for _, c := range purposeState.Crawlers {
			access := c.Access
			if access.Mode == policy.Custom && c.Unblocked {
				access = policy.Access{Mode: policy.Allow}
			}
			if (c.CountsTowardPurpose() || c.Custom) && c.Token != robots.Wildcard && !access.Equal(majority) {
				spec.AddAccess(c.Token, access)
			}
		}
	}
	for _, kind := range robots.SignalKinds {
		if state.Signals[kind] == policy.SignalOn {
			spec.Signals = append(spec.Signals, strings.ToLower(kind.Key()))
		}
	}
	return spec
}

// DescribeSpec formats c as lines such as "Block: AI training and AhrefsBot".
func DescribeSpec(c policy.Spec) []string {
	var lines []string
	add := func(title string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			lines = append(lines, sanitize.Escape(title+": "+textformat.FormatList(values, 8)))
		}
	}
	if preset, err := policy.LookupPreset(c.Preset); err == nil {
		add("Preset", preset.Label)
	}
	add("Allow", FormatTargets(c.Allow)...)
	add("Block", FormatTargets(c.Block)...)
	add("Home page only", FormatTargets(c.HomeOnly)...)
	add("Left open", c.AllowedPaths...)
	add("Private paths", c.Private...)
	add("Open inside them", c.Public...)
	add("Blocked parameters", c.Parameters...)
	add("Usual paths of", c.Platforms...)
	add("Sitemaps", c.Sitemaps...)
	add("Usage signals", c.Signals...)
	add("Crawl delay for", slices.Sorted(maps.Keys(c.Delays))...)
	add("Owner", c.Owner)
	add("Next review", c.ReviewDate)
	return lines
}

// FormatTargets replaces each purpose in targets with its display label.
func FormatTargets(targets []string) []string {
	labels := slices.Clone(targets)
	for i, target := range targets {
		if purpose := crawler.Purpose(target); slices.Contains(crawler.Purposes, purpose) {
			labels[i] = purpose.Label()
		}
	}
	return labels
}

// ParseTargets parses a comma-separated list of crawlers and purposes. It accepts a purpose's
// display label.
func ParseTargets(input string) []string {
	var targets []string
	for target := range strings.SplitSeq(input, ",") {
		target = strings.TrimSpace(target)
		index := slices.IndexFunc(crawler.Purposes, func(p crawler.Purpose) bool { return strings.EqualFold(p.Label(), target) })
		if index >= 0 {
			target = string(crawler.Purposes[index])
		}
		if target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

// A Rollout is a policy to apply to many sites.
type Rollout struct {
	Spec policy.Spec
	// IsOneOff is set if Spec is not the default policy. A site's exceptions then only override
	// Spec, and add no settings.
	IsOneOff bool
}

// buildPolicy returns the policy to apply to a site with exceptions.
func (r Rollout) buildPolicy(exceptions policy.Spec) (policy.Policy, error) {
	requested, _, err := r.Spec.BuildPolicy()
	if err != nil {
		return requested, err
	}
	overrides, _, err := exceptions.BuildPolicy()
	if err != nil {
		return requested, err
	}
	maps.DeleteFunc(requested.Purposes, func(p crawler.Purpose, _ policy.Access) bool { return overrides.Purposes[p].Mode != policy.Unchanged })
	maps.DeleteFunc(requested.Crawlers, func(token string, _ policy.Access) bool { return overrides.GetAccess(token).Mode != policy.Unchanged })
	for token, access := range overrides.Crawlers {
		if !r.IsOneOff || requested.GetAccess(token).Mode != policy.Unchanged {
			requested.SetAccess(token, access)
		}
	}
	if !r.IsOneOff {
		addExceptions(&requested, overrides)
	}
	return requested, nil
}

// addExceptions adds all settings of overrides to requested, except per-crawler access.
func addExceptions(requested *policy.Policy, overrides policy.Policy) {
	for purpose, access := range overrides.Purposes {
		requested.SetAccess(string(purpose), access)
	}
	// A path that is private in the default policy and public in overrides is added to neither
	// list.
	defaultPrivate := requested.Private.Add
	requested.Private.Add = append(subtract(defaultPrivate, overrides.Public.Add), overrides.Private.Add...)
	requested.Public.Add = append(subtract(requested.Public.Add, overrides.Private.Add), subtract(overrides.Public.Add, defaultPrivate)...)
	requested.Parameters.Add = append(requested.Parameters.Add, overrides.Parameters.Add...)
	requested.Sitemaps.Add = append(requested.Sitemaps.Add, overrides.Sitemaps.Add...)
	maps.Copy(requested.Signals, overrides.Signals)
	if requested.Delays == nil {
		requested.Delays = map[string]string{}
	}
	maps.Copy(requested.Delays, overrides.Delays)
	if overrides.Unlisted != policy.Unchanged {
		requested.Unlisted = overrides.Unlisted
	}
	if overrides.Owner != nil {
		requested.Owner = overrides.Owner
	}
	if overrides.ReviewDate != nil {
		requested.ReviewDate = overrides.ReviewDate
	}
}

func subtract(values, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(excluded, value) })
}

// ReplaceAccessModes returns defaultPolicy with the access modes and signals of other. Its other
// settings, such as private paths, are kept.
func ReplaceAccessModes(defaultPolicy, other policy.Spec) policy.Spec {
	defaultPolicy.Preset = other.Preset
	defaultPolicy.Allow = other.Allow
	defaultPolicy.Block = other.Block
	defaultPolicy.HomeOnly = other.HomeOnly
	defaultPolicy.AllowedPaths = other.AllowedPaths
	defaultPolicy.Signals = other.Signals
	return defaultPolicy
}
