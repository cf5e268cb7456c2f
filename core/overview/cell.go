package overview

import (
	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// Cell is one product's access under one file.
type Cell struct {
	State State  `json:"state"`
	Label string `json:"words"` // such as "Allowed, except 6 paths"
	// Line is the number of the deciding line in that column's file, and Rule is its sanitized
	// text. They are 0 and "" if no line decides.
	Line int    `json:"line"`
	Rule string `json:"rule"`
	// BlocksSearch is set if a search product is blocked site-wide or from the home page. Any other
	// block is treated as intended.
	BlocksSearch     bool `json:"harmful"`
	IsFromCloudflare bool `json:"by_cloudflare"` // the rule is configured in Cloudflare, not in the file

	rules              *robots.Matcher
	hasExceptions      bool // to a site-wide block
	isDecidedByFetcher bool // the rules for the product's FetchedBy apply
}

// State is the machine-readable code of a Cell. It also selects the icon.
type State string

// The states.
const (
	Unknown        State = "unknown" // the live file has not been fetched
	Allowed        State = "allowed"
	PartlyAllowed  State = "allowed-in-part"   // some paths are disallowed, or denied by a usage signal
	DeniedBySignal State = "refused-by-signal" // pages may be fetched, but not for this use
	BlockRequested State = "asked-to-stay-out" // blocked, but not known to comply
	Blocked        State = "blocked"           // site-wide, with or without exceptions
	ServerError    State = "stopped"           // robots.txt returns a status that stops the crawler
)

const (
	unknownLabel     = "Not checked"
	serverErrorLabel = "Held up by a server error"
)

// Symbol returns a character that shows the cell's state without color.
func (c Cell) Symbol() string {
	switch {
	case c.BlocksSearch || c.State == ServerError:
		return "!"
	case c.State == Allowed || c.State == PartlyAllowed:
		return "✓"
	case c.State == DeniedBySignal || c.State == BlockRequested:
		return "◐"
	case c.State == Blocked:
		return "✕"
	}
	return "?"
}

// A column builds the cells of one file.
type column struct {
	file   *robots.File
	access *explain.AccessReader
}

func newColumn(f *robots.File) column { return column{file: f, access: explain.NewAccessReader(f)} }

func (c column) buildCell(p crawler.Product) Cell {
	access := c.access.ReadAccessForPurpose(p.Crawler, p.Use)
	if p.FetchedBy != nil && access.Level != explain.LevelBlocked {
		fetcher := c.access.ReadAccessForPurpose(p.FetchedBy, p.Use)
		if fetcher.Level == explain.LevelBlocked || fetcher.Level.BlocksSite() && !access.Level.BlocksSite() {
			access = fetcher
		}
	}
	cell := Cell{
		State: classifyAccess(access), Label: access.Describe(), Line: access.Line,
		rules:              access.Crawler.Select(c.file).Matcher,
		hasExceptions:      access.Level.BlocksSite() && access.Level != explain.LevelBlocked,
		isDecidedByFetcher: access.Crawler != p.Crawler,
	}
	if access.Usage.HasDenial() && !access.Level.BlocksSite() {
		cell.Line = access.Usage.Line
	}
	if p.Use == crawler.Search {
		home := cell.rules.Decide(robots.HomeURL)
		cell.BlocksSearch = access.Level.BlocksSite() || !home.Allowed
		if !access.Level.BlocksSite() && !home.Allowed {
			cell.Line = home.Line
		}
	}
	cell.Rule = sanitize.FormatExcerpt(c.file.RuleText(cell.Line), 80)
	return cell
}

func classifyAccess(a explain.CrawlerAccess) State {
	switch {
	case a.Level.BlocksSite() && a.Crawler.IsCompliant():
		return Blocked
	case a.Level.BlocksSite():
		return BlockRequested
	case a.Usage.Permission == explain.UsageDenied:
		return DeniedBySignal
	case a.Level == explain.LevelAllowed && !a.Usage.HasDenial():
		return Allowed
	}
	return PartlyAllowed
}
