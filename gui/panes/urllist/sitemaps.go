package urllist

import (
	"context"
	"slices"

	"robotsmith/core/livesite"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/gui/dialogs"
	"robotsmith/gui/session"
)

// FetchSitemaps loads the sitemaps that the text lists, or else those of the live file. It asks for
// confirmation before any request to a host that the user has not named.
func (p *Pane) FetchSitemaps() {
	p.Tab.Activate()
	p.session.WithSnapshot(session.Parsed, func(snap *session.Snapshot) {
		site := p.session.Site()
		request := livesite.SitemapRequest{File: snap.File}
		if live, _ := p.session.Site().LiveFile(); live != nil && snap.File.ListSitemapLines() == nil {
			request.File = live
		}
		if request.File.ListSitemapLines() == nil {
			p.dependencies.Dialogs.Ask("The file lists no sitemap",
				"Add its address under Sitemaps in the Edit view. It is often /sitemap.xml on your site.", dialogs.CloseChoice)
			return
		}
		if site.Origin == "" {
			p.promptForSite(request)
			return
		}
		request.Site, _ = livesite.ParseTarget(site.Origin) // the session stores only a valid origin
		if response := site.Fetch.Response; response != nil && response.Target.Page.Host == site.Host {
			request.Hosts = response.ListHosts()
		}
		p.confirmListedHosts(request)
	})
}

// promptForSite suggests the host of the Sitemap lines as the site.
func (p *Pane) promptForSite(request livesite.SitemapRequest) {
	host := request.File.InferSitemapHost()
	site, err := livesite.ParseTarget(host)
	if err != nil {
		p.dependencies.Dialogs.Ask("The site has no address yet", "Choose Site > Set Site Address, and then fetch the sitemaps.", dialogs.CloseChoice)
		return
	}
	request.Site = site
	p.dependencies.Dialogs.Ask("Fetch from "+sanitize.FormatExcerpt(host, 60)+"?", "The file lists its sitemaps there. Only they and their parts are requested.",
		dialogs.CancelChoice, dialogs.Choice{Label: "Fetch", Primary: true, Action: func() { p.confirmListedHosts(request) }})
}

func (p *Pane) confirmListedHosts(request livesite.SitemapRequest) {
	hosts := request.ListOtherHosts()
	if hosts == nil {
		p.fetchSitemaps(request, nil)
		return
	}
	p.confirmHosts(request, hosts, nil, func() { p.fetchSitemaps(request, hosts) })
}

// maxHostsPerPrompt limits a confirmation to the hosts that its dialog names.
const maxHostsPerPrompt = 5

// confirmHosts includes hosts in the fetch if the user agrees, and otherwise calls skip.
func (p *Pane) confirmHosts(request livesite.SitemapRequest, hosts, declined []string, skip func()) {
	named := hosts[:min(len(hosts), maxHostsPerPrompt)]
	agree := func() {
		request.Hosts = slices.Concat(request.Hosts, named)
		p.fetchSitemaps(request, declined)
	}
	p.dependencies.Dialogs.Ask("Fetch from another host too?",
		"Some sitemaps are not on "+sanitize.FormatExcerpt(request.Site.Page.Host, 60)+", but on "+sanitize.Escape(textformat.FormatList(named, maxHostsPerPrompt))+".",
		dialogs.CancelChoice,
		dialogs.Choice{Label: "Leave Those Out", Primary: true, Action: skip},
		dialogs.Choice{Label: "Fetch Those Too", Action: agree})
}

// fetchSitemaps then asks about the hosts that a sitemap index named, except those in declined.
func (p *Pane) fetchSitemaps(request livesite.SitemapRequest, declined []string) {
	activity := "Fetching the sitemaps of " + sanitize.FormatExcerpt(request.Site.Page.Host, 60) + "…"
	p.bar.ShowProgress(activity, 0)
	get := p.session.Fetcher.Get
	p.loading.Start(func(ctx context.Context) func() {
		running := request
		running.Progress = p.bar.NewProgressReporter(ctx, activity)
		fetched, err := livesite.FetchSitemaps(ctx, get, running)
		if err != nil {
			return func() { p.showSitemapError(err) }
		}
		show := func() { p.showSitemapError(fetched.EmptyErr) }
		if fetched.List != nil {
			list := fetched.List.WithHost(request.Site.Page.Host)
			show = func() { p.session.SetList(list) }
		}
		unconfirmed := slices.DeleteFunc(fetched.OtherHosts, func(host string) bool { return slices.Contains(declined, host) })
		if len(unconfirmed) == 0 {
			return show
		}
		return func() {
			p.handleFailedLoad()
			p.confirmHosts(request, unconfirmed, declined, show)
		}
	})
}

func (p *Pane) showSitemapError(err error) {
	p.handleFailedLoad()
	p.showInputError("The sitemaps were not loaded", err)
}
