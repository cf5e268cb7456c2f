package accesslog

import (
	"fmt"

	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
)

// This file contains the findings about the cost of crawling.

func (r *Report) checkUnknownBots() Finding {
	f := Finding{
		Kind: KindUnknownBots, Severity: SeverityNote, Title: "Unknown bots",
		NextStep: "Block those that you do not want; some may be your own tools. One that never reads robots.txt needs a server rule.",
	}
	maxKnownRequests := 0
	for _, v := range r.Crawlers {
		maxKnownRequests = max(maxKnownRequests, v.Requests)
	}
	for i := range r.UnknownBots {
		bot := &r.UnknownBots[i]
		if i == 0 && bot.Requests > maxKnownRequests {
			f.Severity, f.Title = SeverityWarning, "The busiest bot is an unknown one, "+bot.Name
		}
		text := bot.Name + " made " + bot.FormatRequests()
		if !bot.ReadRobotsTxt {
			text += ", none for robots.txt"
		}
		if bot.Blocked {
			text += ". This file blocks it"
		}
		f.Items = append(f.Items, Item{Text: text + ".", Bot: bot})
	}
	return f
}

// FormatRequests formats the count as "3 requests" or "at least 3 requests".
func (c Count) FormatRequests() string {
	if c.IsLowerBound {
		return "at least " + textformat.FormatCount(c.Requests, "request")
	}
	return textformat.FormatCount(c.Requests, "request")
}

// BuildPolicy returns a policy that blocks the bot. It returns false if the bot is already blocked
// or its name is not a valid custom token.
func (b Bot) BuildPolicy() (policy.Policy, bool) {
	c, err := crawler.ParseName(b.Name)
	if err != nil || !c.Custom || b.Blocked {
		return policy.Policy{}, false
	}
	return policy.Policy{Crawlers: map[string]policy.Access{b.Name: {Mode: policy.Block}}}, true
}

func (r *Report) checkCrawlTraps() Finding {
	f := Finding{
		Kind: KindCrawlTraps, Severity: SeverityNote, Title: "Crawlers may be wasting requests",
		NextStep: "Block only what leads to copies of other pages: the rule keeps search engines out too. One request can count toward several rules.",
	}
	for i := range r.Traps {
		trap := &r.Traps[i]
		if isSignificantFraction(trap.Requests, r.CrawlerRequests) {
			f.Severity = SeverityWarning
		}
		text := fmt.Sprintf("Blocking %s would save %s, such as “%s”.", trap.Description, trap.FormatRequests(), sanitize.FormatExcerpt(trap.Example, 60))
		f.Items = append(f.Items, Item{Text: text, Trap: trap})
	}
	return f
}

func (r *Report) checkCrawlToReferral() Finding {
	f := Finding{
		Kind: KindCrawlToReferral, Severity: SeverityNote, Title: "Pages taken against visits sent",
		NextStep: "Weigh this when you decide about AI search and training. Visits are a lower bound, since apps often do not say where a person came from.",
	}
	for _, o := range r.Operators {
		f.Items = append(f.Items, Item{Text: o.String()})
	}
	return f
}
