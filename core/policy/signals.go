package policy

import (
	"slices"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// SignalState describes the site-wide usage signal of one kind in the "*" group.
type SignalState uint8

const (
	// SignalOff means that there is no such signal.
	SignalOff SignalState = iota
	// SignalOn means that the signal grants no use that the access modes deny.
	SignalOn
	// SignalCustom means that the signal grants such a use, or is malformed.
	SignalCustom
)

// listSiteWideSignals returns the groups' signals of one kind that are not tied to a path.
func listSiteWideSignals(f *robots.File, groups []robots.Group, kind robots.Kind) []robots.Signal {
	return slices.DeleteFunc(f.ListSignals(groups), func(s robots.Signal) bool { return s.Kind != kind || s.Path != "" })
}

func readSignalState(f *robots.File, kind robots.Kind) SignalState {
	signals := listSiteWideSignals(f, crawler.Wildcard.Select(f).Groups(), kind)
	if len(signals) == 0 {
		return SignalOff
	}
	defaultAccess := readDefaultAccess(f)
	for _, s := range signals {
		grantsDeniedUse := func(use usagerights.Use) bool {
			return s.ResolvePermission(use) == usagerights.Granted && defaultAccess.derivePermission(use, nil) == usagerights.Denied
		}
		if s.Malformed || slices.ContainsFunc(kind.ListUses(), grantsDeniedUse) {
			return SignalCustom
		}
	}
	return SignalOn
}

// isDenialOnly is true for the Content-Usage key "ai-use", which only the newest vocabulary defines
// and which is therefore written only as a denial.
func isDenialOnly(kind robots.Kind, use usagerights.Use) bool {
	return kind == robots.ContentUsage && use == usagerights.AIInputUse
}

// setSignals synchronizes the usage signals with the changes since before, and adds or removes the
// kinds in p.Signals.
func (w *writer) setSignals(before *robots.File, p Policy) error {
	accessChanged := w.file != before
	if accessChanged {
		if err := w.syncSignals(before, p.Signals); err != nil {
			return err
		}
	}
	newKinds := map[robots.Kind]bool{}
	for _, kind := range robots.SignalKinds {
		on, isRequested := p.Signals[kind]
		var err error
		switch state := readSignalState(w.file, kind); {
		case isRequested && !on:
			err = w.applyEquivalentEdits(func(s *editBatch) { s.removeSignals(kind) })
		case isRequested && state != SignalOn:
			newKinds[kind] = len(w.file.ListSignals(w.file.Groups(robots.RFC))) == 0
			err = w.addSignals(kind, p)
		}
		if err != nil {
			return err
		}
	}
	if w.file == before {
		return nil
	}
	return w.applyEquivalentEdits(func(s *editBatch) { s.updatePathSignals(before, newKinds) })
}

func (s *editBatch) removeSignals(kind robots.Kind) {
	for _, signal := range s.ListSignals(s.Groups(robots.RFC)) {
		if signal.Kind != kind || signal.Path != "" && marker.GetTrailingComment(s.File, signal.Line) != marker.AllowedPathComment {
			continue
		}
		s.removeRule(signal.Line)
		for _, m := range marker.ListSavedValues(s.File, signal.Line) {
			s.Delete(m.Line)
		}
	}
}

// addSignals writes a signal into every group, since a named group inherits
// nothing from "*".
func (w *writer) addSignals(kind robots.Kind, p Policy) error {
	if crawler.Wildcard.Select(w.file).Source == robots.SourceNone {
		wildcard := groupSpec{heading: marker.WildcardHeading, tokens: []string{robots.Wildcard}, body: []string{allowAll.String()}}
		if err := w.applyEquivalentEdits(func(s *editBatch) { s.addGroups([]groupSpec{wildcard}) }); err != nil {
			return err
		}
	}
	defaultAccess, groupIndex := readDefaultAccess(w.file), newGroupCrawlerIndex(w.file)
	err := w.applyEquivalentEdits(func(s *editBatch) {
		for _, g := range s.Groups(robots.RFC) {
			s.addSignal(g, kind, defaultAccess, groupIndex)
		}
	})
	if err == nil && readSignalState(w.file, kind) == SignalOff && len(p.Purposes)+len(p.Crawlers) == 0 {
		return &ValueError{Kind: MixedAccessModes, Problem: "the access modes are mixed, so a signal has no value to state: choose Allow or Block for a purpose first"}
	}
	return err
}

func (s *editBatch) addSignal(g robots.Group, kind robots.Kind, defaultAccess defaultAccessMap, groupIndex groupCrawlerIndex) {
	groups := []robots.Group{g}
	existing := listSiteWideSignals(s.File, groups, kind)
	line := robots.Signal{Kind: kind}
	for _, use := range kind.ListUses() {
		permission := findStatedPermission(s.File, groups, use)
		derived := defaultAccess.derivePermission(use, groupIndex.listNamedGroupCrawlers(g, use))
		if permission == usagerights.Unstated || len(existing) > 0 && derived == usagerights.Denied {
			permission = derived
		}
		if permission == usagerights.Denied || permission == usagerights.Granted && !isDenialOnly(kind, use) {
			line.Items = append(line.Items, robots.NewSignalItem(kind, use, permission))
		}
	}
	for _, old := range existing {
		for _, item := range old.Items {
			if item.Use == usagerights.NoUse && item.Defect != robots.InvalidSyntax {
				line.Items = append(line.Items, item)
			}
		}
		s.Remove(old.Line)
	}
	switch {
	case len(line.Items) == 0:
	case len(existing) > 0:
		s.Set(existing[0].Line, line.String())
	default:
		s.InsertBefore(g.LastUserAgentLine+1, line.String())
	}
	s.translatePathSignals(g, kind)
}

// findStatedPermission returns the permission for use that f already states for groups. A denial
// counts even if it is misspelled, and a denial in "*" applies to a group that states none.
func findStatedPermission(f *robots.File, groups []robots.Group, use usagerights.Use) usagerights.UsagePermission {
	stated := findIntendedPermission(f, groups, use)
	if stated != usagerights.Unstated {
		return stated
	}
	tokenDenies := use == usagerights.TrainingUse && crawler.LookupTrainingToken().Select(f).AccessScope() != robots.ScopeAll &&
		readDefaultAccess(f).derivePermission(use, nil) != usagerights.Denied
	if tokenDenies || findIntendedPermission(f, crawler.Wildcard.Select(f).Groups(), use) == usagerights.Denied {
		return usagerights.Denied
	}
	return usagerights.Unstated
}

func findIntendedPermission(f *robots.File, groups []robots.Group, use usagerights.Use) usagerights.UsagePermission {
	intended := usagerights.Unstated
	for _, signal := range f.ListSignals(groups) {
		for _, item := range signal.Items {
			if signal.Path == "" && item.Use == use && item.IntendedPermission != usagerights.Unstated && intended != usagerights.Denied {
				intended = item.IntendedPermission
			}
		}
	}
	return intended
}

// translatePathSignals copies the path-specific signals of the other kind in g to kind.
func (s *editBatch) translatePathSignals(g robots.Group, kind robots.Kind) {
	signals := s.ListSignals([]robots.Group{g})
	for _, other := range signals {
		isDuplicate := func(existing robots.Signal) bool { return existing.Kind == kind && existing.Path == other.Path }
		if other.Path == "" || slices.ContainsFunc(signals, isDuplicate) {
			continue
		}
		line := robots.Signal{Kind: kind, Path: other.Path}
		for _, use := range kind.ListUses() {
			if permission := other.ResolvePermission(use); permission != usagerights.Unstated {
				line.Items = append(line.Items, robots.NewSignalItem(kind, use, permission))
			}
		}
		text := line.String()
		if marker.GetTrailingComment(s.File, other.Line) == marker.AllowedPathComment {
			text += " " + marker.AllowedPathComment
		}
		if len(line.Items) > 0 {
			s.InsertBefore(other.Line+1, text)
		}
	}
}
