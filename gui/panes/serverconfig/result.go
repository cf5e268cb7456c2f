package serverconfig

import (
	"cmp"
	"context"
	"slices"

	"robotsmith/core/accesslog"
	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/serverconfig"
	"robotsmith/core/textformat"
	"robotsmith/gui/session"
	"robotsmith/gui/session/prompt"
)

// options holds every input of the rules and the list.
type options struct {
	snap         *session.Snapshot
	server       *serverconfig.Server // nil while it is not known
	overrides    map[string]bool
	logs         *accesslog.Report // nil without logs
	areLogsStale bool
	host         string // of the site; "" if it is not known
}

// A result is what the section shows.
type result struct {
	options
	rows    []row
	checked []*crawler.Crawler
	// simulations holds the checked crawlers that had requests which the rules would reject.
	simulations   []serverconfig.SimulationResult
	searchWarning string // "" if no search engine is checked
	rules         serverconfig.Rules
	err           error
}

// A row is one crawler, or the heading of a purpose.
type row struct {
	name          string
	operator      string
	isHeading     bool
	crawlers      []*crawler.Crawler
	checkedCount  int // the number of checked crawlers
	accessScope   robots.AccessScope
	rejectedCount int // in the logs
}

func (o *result) hasRules() bool { return len(o.rules.Denied) > 0 }

// computeResult runs off the UI goroutine.
func computeResult(ctx context.Context, input options) *result {
	o := &result{options: input}
	file := input.snap.File
	var simulations []serverconfig.SimulationResult
	if input.logs != nil {
		simulations = serverconfig.SimulateRules(input.logs, file)
	}
	o.listCrawlers(serverconfig.ListCandidates(file), simulations)
	o.simulations = slices.DeleteFunc(simulations, func(r serverconfig.SimulationResult) bool {
		return r.Denied == 0 || !slices.Contains(o.checked, r.Crawler)
	})
	if engines := serverconfig.FilterSearchEngines(o.checked); len(engines) > 0 {
		o.searchWarning = prompt.FormatError(&serverconfig.UnconfirmedSearchError{Engines: engines})
	}
	if input.server != nil {
		o.rules, o.err = input.server.Write(ctx, serverconfig.Options{
			File:                file,
			ContentHash:         fileio.HashContent(input.snap.Text),
			Crawlers:            o.checked,
			SearchConfirmed:     true, // Pane.confirmExport asks before the rules are exported
			UsesDefaultCrawlers: len(input.overrides) == 0,
			Name:                serverconfig.DeriveNameFromHost(cmp.Or(input.host, file.InferSitemapHost())),
		})
	}
	o.checked = slices.DeleteFunc(o.checked, func(c *crawler.Crawler) bool { return slices.Contains(o.rules.Omitted, c) })
	o.simulations = slices.DeleteFunc(o.simulations, func(r serverconfig.SimulationResult) bool { return slices.Contains(o.rules.Omitted, r.Crawler) })
	return o
}

// purposeOrder starts with the purpose that is most often blocked.
var purposeOrder = slices.Concat([]crawler.Purpose{crawler.AITraining},
	slices.DeleteFunc(slices.Clone(crawler.Purposes), func(p crawler.Purpose) bool { return p == crawler.AITraining }))

func (o *result) listCrawlers(candidates []serverconfig.Candidate, simulations []serverconfig.SimulationResult) {
	errorCount := map[*crawler.Crawler]int{}
	for _, r := range simulations {
		errorCount[r.Crawler] = r.Denied
	}
	byDefault := serverconfig.ListDefaultCrawlers()
	for _, purpose := range purposeOrder {
		heading := row{name: textformat.Capitalize(purpose.Label()), isHeading: true}
		var rows []row
		for _, candidate := range candidates {
			c := candidate.Crawler
			if c.Purpose != purpose {
				continue
			}
			one := row{name: c.Token, operator: c.Operator, crawlers: []*crawler.Crawler{c}, accessScope: candidate.AccessScope, rejectedCount: errorCount[c]}
			isChecked, isChosen := o.overrides[c.Token]
			if isChecked || !isChosen && slices.Contains(byDefault, c) {
				one.checkedCount = 1
				o.checked = append(o.checked, c)
			}
			heading.crawlers = append(heading.crawlers, c)
			heading.checkedCount += one.checkedCount
			rows = append(rows, one)
		}
		slices.SortStableFunc(rows, func(a, b row) int { return b.rejectedCount - a.rejectedCount })
		if len(rows) > 0 {
			o.rows = append(append(o.rows, heading), rows...)
		}
	}
}
