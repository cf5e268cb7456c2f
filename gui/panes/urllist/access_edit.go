package urllist

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
	"robotsmith/gui/components"
	"robotsmith/gui/session"
	"robotsmith/gui/widgets"
)

// An accessEdit is Allow This or Block This.
type accessEdit struct {
	verb          string
	defaultTarget string // the label of the target when no crawler is named
	write         func(ctx context.Context, f *robots.File, scope policy.PathScope, token string) (policy.Result, error)
}

var (
	allowThis = accessEdit{verb: "Allow", defaultTarget: "all crawlers that you let in", write: policy.AllowScope}
	blockThis = accessEdit{verb: "Block", defaultTarget: "all crawlers", write: policy.DisallowScope}
)

func (p *Pane) newAccessButton(e accessEdit) *widgets.Button {
	var button *widgets.Button
	button = widgets.NewButton(e.verb+" This", fynetheme.MenuDropDownIcon(), func() {
		if items := p.buildAccessItems(e); items != nil {
			widgets.ShowMenuBelow(button, items...)
		} else {
			p.session.ShowStatus("First select a URL in the table, or click a folder in the picture.")
		}
	})
	button.IconPlacement = widget.ButtonIconTrailingText
	return button
}

// buildAccessItems offers the edit for each selected scope: for all crawlers, and for the selected
// crawler.
func (p *Pane) buildAccessItems(e accessEdit) []*fyne.MenuItem {
	scopes := p.getSelectedScopes()
	if scopes == nil {
		return nil
	}
	var items []*fyne.MenuItem
	add := func(token, target string) {
		for _, scope := range scopes {
			label := e.verb + " " + formatPathScope(scope) + " for " + target
			items = append(items, fyne.NewMenuItem(label+"…", func() { p.previewAccessEdit(e, label, scope, token) }))
		}
	}
	add("", e.defaultTarget)
	items = append(items, fyne.NewMenuItemSeparator())
	token := p.treemapPanel.crawler.Selected
	if c, isCrawler := p.table.getCrawlerColumn(p.grid.Column); isCrawler && p.grid.Row >= 0 {
		token = p.table.getToken(c)
	}
	add(token, sanitize.FormatExcerpt(token, 30)+" only")
	return items
}

func formatPathScope(scope policy.PathScope) string {
	if scope.IsPrefix {
		return "the folder " + sanitize.FormatExcerpt(scope.Path, 50)
	}
	return "the URL " + sanitize.FormatExcerpt(scope.Path, 50)
}

// getSelectedScopes returns the selected URL and its path prefixes, or else the treemap's scope.
func (p *Pane) getSelectedScopes() []policy.PathScope {
	if p.table == nil {
		return nil
	}
	if p.grid.Row >= 0 {
		return listEnclosingScopes(p.table.results.List.URL(p.table.rows[p.grid.Row]).Path)
	}
	scope := p.treemapPanel.getScope()
	switch {
	case scope == nil || scope.Except != nil || scope.IsWholeSite():
		return nil
	case scope.IsPathPrefix():
		return []policy.PathScope{{Path: scope.Path, IsPrefix: true}}
	}
	return listEnclosingScopes(scope.Path)
}

// listEnclosingScopes returns path, its parent prefix and its top-level prefix.
func listEnclosingScopes(path string) []policy.PathScope {
	scopes := []policy.PathScope{{Path: path}}
	page, _, _ := strings.Cut(path, "?")
	if top, _, isNested := strings.Cut(page[1:], "/"); isNested {
		own := page[:strings.LastIndexByte(page, '/')+1]
		scopes = append(scopes, policy.PathScope{Path: own, IsPrefix: true}, policy.PathScope{Path: "/" + top + "/", IsPrefix: true})
	}
	return slices.Compact(scopes)
}

func (p *Pane) previewAccessEdit(e accessEdit, title string, scope policy.PathScope, token string) {
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		propose := func(ctx context.Context) (components.Proposal, error) {
			result, err := e.write(ctx, snap.File, scope, token)
			return components.NewProposal(result), err
		}
		p.proposer.Start(components.ProposalRequest{Title: title, Snapshot: snap, Propose: propose, Compare: crawler.Compare})
	})
}
