package webpage

import "robotsmith/core/pagemetrics"

// BuildPageSet returns the page and its on-site style sheets and scripts, as input for an audit.
// The set is empty if p is nil or external.
func (p *Page) BuildPageSet() pagemetrics.Set {
	if p == nil || p.IsExternal {
		return pagemetrics.Set{}
	}
	pages := []pagemetrics.Page{{URL: p.URL, Noindex: p.Directives.HasNoindex}}
	for _, r := range p.Resources {
		if r.IsRequired() {
			pages = append(pages, pagemetrics.Page{URL: r.URL, IsAsset: true})
		}
	}
	return pagemetrics.NewSet(pages...)
}
