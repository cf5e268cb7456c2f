package policy

import (
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
	"robotsmith/core/usagerights"
)

// Synchronizing usage signals with access mode changes.

// An accessTransition is the default access before and after a change.
type accessTransition struct {
	before, after defaultAccessMap
	// unblocked is after, with the generated blocks removed.
	unblocked defaultAccessMap
}

// syncSignals sets a use to "no" when its crawlers are blocked, and restores the saved value when
// they are allowed again. Without a saved value, allowing sets "yes" only in the requested signal
// kinds.
func (w *writer) syncSignals(before *robots.File, requested map[robots.Kind]bool) error {
	if len(w.file.ListSignals(w.file.Groups(robots.RFC))) == 0 {
		return nil
	}
	change := accessTransition{before: readDefaultAccess(before), after: readDefaultAccess(w.file), unblocked: readDefaultAccess(marker.StripGeneratedBlocks(w.file))}
	if err := w.separateExceptions(before, change, requested); err != nil {
		return err
	}
	groupIndex := newGroupCrawlerIndex(w.file)
	err := w.applyEquivalentEdits(func(s *editBatch) {
		for _, g := range s.Groups(robots.RFC) {
			for _, signal := range s.ListSignals([]robots.Group{g}) {
				if signal.Path == "" && !signal.Malformed {
					s.syncSignal(g, signal, change, groupIndex, requested[signal.Kind])
				}
			}
		}
	})
	w.removeRedundantGroups(!w.original.IsBlank() && change.unblocksAny(crawler.ListAll()))
	return err
}

func (c accessTransition) unblocksAny(crawlers []*crawler.Crawler) bool {
	return slices.ContainsFunc(crawlers, func(candidate *crawler.Crawler) bool { return !c.before[candidate] && c.after[candidate] })
}

func (c accessTransition) blocksAny(crawlers []*crawler.Crawler) bool {
	return slices.ContainsFunc(crawlers, func(candidate *crawler.Crawler) bool { return c.before[candidate] && !c.after[candidate] })
}

// retainsGeneratedBlock reports whether one of crawlers still has a generated block.
func (c accessTransition) retainsGeneratedBlock(crawlers []*crawler.Crawler) bool {
	return slices.ContainsFunc(crawlers, func(candidate *crawler.Crawler) bool { return !c.after[candidate] && c.unblocked[candidate] })
}

// separateExceptions creates a group, and therefore a separate signal line, for a crawler that is
// newly allowed while its use stays denied.
func (w *writer) separateExceptions(before *robots.File, change accessTransition, requested map[robots.Kind]bool) error {
	if !requested[robots.ContentSignal] && !requested[robots.ContentUsage] {
		return nil
	}
	exceptions := slices.DeleteFunc(crawler.ListAll(), func(c *crawler.Crawler) bool {
		if !change.unblocksAny([]*crawler.Crawler{c}) || change.after.derivePermission(c.Purpose.Use(), nil) != usagerights.Denied {
			return true
		}
		// A crawler that was blocked individually regains its previous line.
		blockedAlone := slices.ContainsFunc(c.Select(before).Groups(), func(g robots.Group) bool {
			return marker.IsAddedHeading(marker.FindHeading(before, g)) && change.unblocked.derivePermission(c.Purpose.Use(), nil) == usagerights.Denied
		})
		return blockedAlone || c.Select(w.file).Source != robots.SourceWildcard
	})
	if len(exceptions) == 0 {
		return nil
	}
	return w.separateCrawlers(exceptions)
}

// syncSignal updates one site-wide signal line.
func (s *editBatch) syncSignal(g robots.Group, signal robots.Signal, change accessTransition, groupIndex groupCrawlerIndex, requested bool) {
	text := s.RuleText(signal.Line)
	savedValues := marker.ListSavedValues(s.File, signal.Line)
	// Such a group is removed when its crawlers are allowed, so their use needs no saved value.
	isTemporaryGroup := marker.IsAddedHeading(marker.FindHeading(s.File, g)) && marker.IsBlockGroup(s.File, g)
	for _, use := range signal.Kind.ListUses() {
		groupCrawlers := groupIndex.listNamedGroupCrawlers(g, use)
		affected := groupCrawlers
		if blockedCount := change.after.countBlocked(groupCrawlers); len(groupCrawlers) == 0 || blockedCount > 0 && blockedCount < len(groupCrawlers) {
			affected = listCrawlersByUse(use)
		}
		key, current := signal.Kind.FindSignalKey(use), signal.ResolvePermission(use)
		previous, next := change.before.derivePermission(use, groupCrawlers), change.after.derivePermission(use, groupCrawlers)
		savedIndex := slices.IndexFunc(savedValues, func(m marker.SavedSignalValue) bool { return m.Key == key })
		switch {
		case change.blocksAny(affected) && next == usagerights.Denied && (previous != usagerights.Denied || change.after.countBlocked(affected) == len(affected)):
			if current == usagerights.Unstated && !requested && !isDenialOnly(signal.Kind, use) {
				continue
			}
			// An unchanged denial needs a saved value only if removing the block would withdraw it.
			if savedIndex < 0 && (!isTemporaryGroup || len(groupCrawlers) == 0) && (current != usagerights.Denied || requested) {
				s.InsertBefore(signal.Line, marker.SavedSignalValue{Key: key, Permission: current}.String())
			}
			text = replacePermission(text, use, usagerights.Denied)
		case !change.unblocksAny(affected):
		case savedIndex >= 0 && (next != usagerights.Denied || !change.retainsGeneratedBlock(affected)):
			s.Delete(savedValues[savedIndex].Line)
			text = replacePermission(text, use, savedValues[savedIndex].Permission)
		case savedIndex < 0 && requested && previous == usagerights.Denied && next != usagerights.Denied && current == usagerights.Denied:
			if isDenialOnly(signal.Kind, use) {
				next = usagerights.Unstated
			}
			text = replacePermission(text, use, next)
		}
	}
	switch {
	case robots.ParseLine(text).Value == "":
		s.Remove(signal.Line)
	case text != s.RuleText(signal.Line):
		s.Set(signal.Line, text)
	}
}

// replacePermission changes the value of use in the site-wide signal line text, and preserves the
// remaining text.
func replacePermission(text string, use usagerights.Use, permission usagerights.UsagePermission) string {
	line := robots.ParseLine(text)
	if robots.ParseSignal(line.Kind, line.Value).ResolvePermission(use) == permission {
		return text
	}
	replacement := robots.NewSignalItem(line.Kind, use, permission)
	var parts []string
	found := false
	for part := range strings.SplitSeq(line.Value, ",") {
		item := robots.ParseSignal(line.Kind, strings.TrimSpace(part)).Items[0]
		switch {
		case item.Key != replacement.Key || item.Defect != robots.NoSignalDefect:
			parts = append(parts, part)
		case permission != usagerights.Unstated:
			index := strings.Index(part, "=")
			index += strings.Index(robots.FoldName(part[index:]), item.Value)
			parts = append(parts, part[:index]+replacement.Value+part[index+len(item.Value):])
			found = true
		}
	}
	if !found && permission != usagerights.Unstated {
		parts = append(parts, " "+replacement.Text)
	}
	return text[:line.ValueSpan.Start] + strings.Trim(strings.Join(parts, ","), " ,")
}
