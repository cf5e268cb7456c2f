// Package overview computes each product's access (search, AI answers, training) under the live
// file and under the draft. The Overview pane and the review document display it.
package overview

import (
	"context"
	"fmt"
	"slices"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

// Overview is the access of all products, grouped by purpose.
type Overview struct {
	Headline     string           `json:"headline"` // the most important result, in one sentence
	BlocksSearch bool             `json:"harmful"`  // the headline reports blocked search
	HasLive      bool             `json:"has_live"` // if not, the live cells are Unknown
	LiveNotes    []string         `json:"live_notes"`
	Sections     []Section        `json:"sections"`
	Sources      []crawler.Source `json:"sources"` // of every row, once each
}

// Section holds the products of one purpose.
type Section struct {
	Purpose  crawler.Purpose `json:"purpose"`
	Question string          `json:"question"`
	// Live and Draft summarize the rows: "Yes", "No" or "Some: 8 of 9".
	Live  string `json:"live"`
	Draft string `json:"draft"`
	Rows  []Row  `json:"rows"`
}

// Row is one product.
type Row struct {
	Product string `json:"product"`
	Token   string `json:"token"`
	IsMain  bool   `json:"main"` // shown even in a compact layout
	Live    Cell   `json:"live"`
	Draft   Cell   `json:"draft"`
	// Changed is set if publishing the draft changes the product's access, even if both cells have
	// the same label.
	Changed bool `json:"changed"`
	// Notes holds sentences to display with the row. If Changed is set, the first describes the
	// change.
	Notes []string `json:"notes"`
	// PageTagSummary summarizes the effect of a fetched page's robots tags, or is "". Notes has the
	// full text.
	PageTagSummary string `json:"-"`
	// Controls are vendor settings for what robots.txt cannot control.
	Controls []crawler.Control `json:"controls,omitempty"`
	Sources  []crawler.Source  `json:"-"`
}

var questions = map[crawler.Purpose]string{
	crawler.Search:     "May search engines read my site?",
	crawler.AISearch:   "May AI answers use my pages?",
	crawler.AITraining: "May AI models be trained on my pages?",
	crawler.UserFetch:  "May an assistant open a page when someone asks?",
}

// Build computes the overview, with the vendor statements in effect at now. Once ctx is cancelled,
// rows that could not be compared count as changed.
func Build(ctx context.Context, live Live, draft *robots.File, now time.Time) Overview {
	b := newBuilder(ctx, live, draft, now)
	o := Overview{HasLive: live.isKnown(), LiveNotes: live.buildNotes(b.cloudflare)}
	for _, purpose := range explain.MainPurposes {
		section := Section{Purpose: purpose, Question: questions[purpose]}
		var liveCells, draftCells []Cell
		for _, p := range crawler.ListProducts() {
			if p.Use != purpose {
				continue
			}
			row := b.buildRow(p)
			section.Rows = append(section.Rows, row)
			liveCells = append(liveCells, row.Live)
			draftCells = append(draftCells, row.Draft)
			o.Sources = crawler.AppendSources(o.Sources, row.Sources...)
		}
		section.Live = summarizeCells(liveCells)
		section.Draft = summarizeCells(draftCells)
		o.Sections = append(o.Sections, section)
	}
	o.Headline, o.BlocksSearch = o.buildHeadline()
	return o
}

func (o Overview) buildHeadline() (text string, blocksSearch bool) {
	var blockedByDraft, blockedByLive, changed []string
	for _, section := range o.Sections {
		for _, row := range section.Rows {
			if row.Draft.BlocksSearch {
				blockedByDraft = append(blockedByDraft, row.Product)
			}
			if row.Live.BlocksSearch {
				blockedByLive = append(blockedByLive, row.Product)
			}
			if row.Changed {
				changed = append(changed, row.Product)
			}
		}
	}
	switch {
	case len(blockedByDraft) > 0:
		return "Your draft turns away " + textformat.FormatList(blockedByDraft, 2) + ", so you can lose visits from search.", true
	case len(blockedByLive) > 0:
		return "Your site is turning away " + textformat.FormatList(blockedByLive, 2) + " now.", true
	case !o.HasLive:
		return "Your draft lets search engines in.", false
	case len(changed) > 0:
		return fmt.Sprintf("Your draft changes things for %s. It is not live yet.", textformat.FormatCount(len(changed), "product")), false
	}
	return "Your draft and your live site say the same to all of these.", false
}

// summarizeCells returns a section's summary for one column.
func summarizeCells(cells []Cell) string {
	counts := map[State]int{}
	for _, cell := range cells {
		counts[cell.State]++
	}
	allowedCount := counts[Allowed] + counts[PartlyAllowed]
	switch {
	case counts[Unknown] > 0:
		return unknownLabel
	case counts[ServerError] > 0:
		return serverErrorLabel
	case allowedCount == len(cells):
		return "Yes"
	case allowedCount > 0:
		return fmt.Sprintf("Some: %d of %d", allowedCount, len(cells))
	}
	summary := "No"
	if slices.ContainsFunc(cells, func(c Cell) bool { return c.hasExceptions }) {
		summary = "Only a few pages"
	}
	if counts[Blocked] < len(cells) {
		summary += ", but some may not obey"
	}
	return summary
}

type builder struct {
	now              time.Time
	budget           *robots.Budget
	equivalenceCache map[[2]*robots.Matcher]robots.Equivalence // most products follow the same rules
	live             Live
	cloudflare       platform.CloudflareSplit
	// published is the draft as it would be served, including Cloudflare's lines.
	liveFile, draft, published column
}

func newBuilder(ctx context.Context, live Live, draft *robots.File, now time.Time) builder {
	liveFile := live.getFileOrEmpty()
	split := platform.SplitCloudflare(liveFile)
	b := builder{now: now, live: live, cloudflare: split, liveFile: newColumn(liveFile), draft: newColumn(draft)}
	b.equivalenceCache = map[[2]*robots.Matcher]robots.Equivalence{}
	b.published = b.draft
	if split.AddedText != "" {
		published, _ := split.ComposeLiveFile(split.StripAddedLines(draft))
		b.published = newColumn(published)
	}
	b.budget = robots.NewBudget(ctx, liveFile, b.published.file)
	return b
}

func (b builder) buildRow(p crawler.Product) Row {
	row := Row{
		Product: p.Name, Token: p.Crawler.Token, IsMain: p.Main, Live: b.buildLiveCell(p), Draft: b.draft.buildCell(p),
		Notes: []string{}, Controls: p.Controls, Sources: []crawler.Source{p.Source},
	}
	published := b.published.buildCell(p)
	row.Changed = b.live.isKnown() && b.isDifferent(row.Live, published)
	switch {
	case row.Changed && row.Live.Label == published.Label:
		row.Notes = append(row.Notes, "Not live yet: the paths differ.")
	case row.Changed:
		row.Notes = append(row.Notes, "Not live yet.")
	}
	if published.Label != row.Draft.Label {
		row.Notes = append(row.Notes, "Cloudflare's lines change this. Your draft alone says “"+row.Draft.Label+"”.")
		// Cloudflare's Allow overrides a search block only until the feature is disabled.
		published.BlocksSearch = published.BlocksSearch || row.Draft.BlocksSearch
		published.Line, published.Rule, published.IsFromCloudflare = 0, "", true
		row.Draft = published
	}
	b.addNotes(&row, p)
	return row
}

func (b builder) buildLiveCell(p crawler.Product) Cell {
	switch {
	case !b.live.isKnown():
		return Cell{State: Unknown, Label: unknownLabel}
	case b.live.isBlockedByStatus(p):
		return Cell{State: ServerError, Label: serverErrorLabel, BlocksSearch: p.Use == crawler.Search}
	}
	cell := b.liveFile.buildCell(p)
	cell.IsFromCloudflare = b.cloudflare.IsAdded(cell.Line)
	return cell
}

func (b builder) isDifferent(live, published Cell) bool {
	if live.Label != published.Label {
		return true
	}
	pair := [2]*robots.Matcher{live.rules, published.rules}
	if _, known := b.equivalenceCache[pair]; !known {
		b.equivalenceCache[pair] = robots.Compare(b.budget, live.rules, published.rules, robots.Query{MaxChanges: 1}).Equivalence()
	}
	return b.equivalenceCache[pair] != robots.Same
}

// addNotes adds the limitations and vendor statements that the cells do not show.
func (b builder) addNotes(row *Row, p crawler.Product) {
	if row.Draft.isDecidedByFetcher {
		row.Notes = append(row.Notes, "It gets its pages from "+p.FetchedBy.Token+", which your draft turns away.")
	}
	switch row.Draft.State {
	case BlockRequested:
		row.Notes = append(row.Notes, "It is not known to obey robots.txt.")
	case DeniedBySignal:
		row.Notes = append(row.Notes, "It may still fetch your pages, and may not read the signal.")
	}
	if p.Limitation != "" {
		row.Notes = append(row.Notes, p.Limitation)
	}
	for _, statement := range crawler.FindStatements(p.Topic, b.now) {
		row.Notes = append(row.Notes, statement.Text)
		row.Sources = append(row.Sources, statement.Source)
	}
	for _, control := range p.Controls {
		row.Sources = append(row.Sources, control.Source)
	}
}
