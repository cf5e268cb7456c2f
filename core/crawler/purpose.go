package crawler

// Purpose is what a crawler fetches pages for.
type Purpose string

// The purposes, as written in the registry and on the command line.
const (
	AISearch   Purpose = "ai-search"
	AITraining Purpose = "ai-training"
	UserFetch  Purpose = "user-fetch"
	Search     Purpose = "search"
	Ads        Purpose = "ads"
	SEO        Purpose = "seo"
	Social     Purpose = "social"
	Archive    Purpose = "archive"
	// Other covers the registry's remaining crawlers, unknown names and "*".
	Other Purpose = "other"
)

// Purposes lists every purpose in display order.
var Purposes = []Purpose{AISearch, AITraining, UserFetch, Search, Ads, SEO, Social, Archive, Other}

// AIPurposes lists the three AI purposes, which a policy sets separately.
var AIPurposes = Purposes[:3:3]

var purposeTexts = map[Purpose]struct{ label, blockingEffect string }{
	AISearch:   {label: "AI search", blockingEffect: "Blocking it asks AI search crawlers not to read or cite your pages. Google's AI Overviews and Copilot are not affected: they follow the search engines."},
	AITraining: {label: "AI training", blockingEffect: "Blocking it asks that pages are not collected for training. It also takes you out of Gemini's answers, but not out of ordinary search or AI Overviews."},
	UserFetch:  {label: "User-triggered fetch", blockingEffect: "Blocking it asks assistants not to open a page for a person. Some do so anyway."},
	Search:     {label: "Search engines", blockingEffect: "Blocking them stops search engines reading your pages, and search traffic falls away, AI Overviews and Copilot with it."},
	Ads:        {label: "Ads", blockingEffect: "Blocking them stops ad systems checking your pages, which can harm the ads you run or show."},
	SEO:        {label: "SEO tools", blockingEffect: "Blocking them leaves your site out of link indexes and site audits, your own included."},
	Social:     {label: "Link previews", blockingEffect: "Blocking them can remove the title and picture from links that people share."},
	Archive:    {label: "Archives", blockingEffect: "Blocking them asks web archives not to keep new copies of your pages."},
	Other:      {label: "Everyone else", blockingEffect: "Blocking them asks crawlers that are not named to stay out, useful ones too."},
}

// Label returns the purpose's display name.
func (p Purpose) Label() string { return purposeTexts[p].label }

// BlockingEffect returns a short description of the effect of blocking the purpose.
func (p Purpose) BlockingEffect() string { return purposeTexts[p].blockingEffect }

// IsAI reports whether p is AI search, AI training or user-triggered fetch.
func (p Purpose) IsAI() bool { return p == AISearch || p == AITraining || p == UserFetch }
