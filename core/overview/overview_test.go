package overview

import (
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/livesite"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

var today = time.Date(2027, time.January, 4, 0, 0, 0, 0, time.UTC)

const twoPaths = "User-agent: *\nDisallow: /a/\nDisallow: /b/\n"

func buildOverview(t *testing.T, live Live, draft string) Overview {
	return Build(t.Context(), live, robots.Parse(draft), today)
}

func parseLive(text string) Live { return NewLiveFromFile(robots.Parse(text)) }

func findRow(t *testing.T, o Overview, name string) Row {
	t.Helper()
	for _, section := range o.Sections {
		for _, row := range section.Rows {
			if row.Product == name {
				return row
			}
		}
	}
	t.Fatalf("there is no row for %s", name)
	return Row{}
}

func TestDraftCells(t *testing.T) {
	const signal = "User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n"
	for _, c := range []struct {
		draft, product string
		state          State
		label, note    string
		line           int
		blocksSearch   bool
	}{
		{draft: twoPaths, product: "Google Search", state: PartlyAllowed, label: "Allowed, except 2 paths", line: 2},
		{draft: "", product: "Google AI Overviews", state: Allowed, label: "Allowed", note: "robots.txt cannot"},
		{draft: "User-agent: *\nDisallow: /\n", product: "Bing", state: Blocked, label: "Blocked", line: 2, blocksSearch: true},
		{draft: "User-agent: *\nDisallow: /a\nDisallow: /$\n", product: "Bing", state: PartlyAllowed, label: "Allowed, except 2 paths", line: 3, blocksSearch: true},
		{draft: "User-agent: GPTBot\nDisallow: /\n", product: "OpenAI training", state: Blocked, label: "Blocked", line: 2},
		{draft: "User-agent: Google-Extended\nDisallow: /\n", product: "Gemini answers", state: Blocked, label: "Blocked", line: 2, note: "one switch"},
		{draft: "User-agent: Google-Extended\nDisallow: /\n", product: "Google AI Overviews", state: Allowed, label: "Allowed"},
		{draft: "User-agent: Googlebot\nDisallow: /\n", product: "Gemini answers", state: Blocked, label: "Blocked", line: 2, note: "from Googlebot"},
		{draft: "User-agent: Bytespider\nDisallow: /\n", product: "ByteDance training", state: BlockRequested, label: "Asked to stay out", line: 2, note: "not known to obey"},
		{draft: signal, product: "OpenAI training", state: DeniedBySignal, label: "Refused by a signal only", line: 2},
		{draft: signal, product: "Bing", state: Allowed, label: "Allowed", line: 1},
		{draft: "User-agent: __usage_ai-training\nDisallow: /\n", product: "Microsoft training", state: DeniedBySignal, label: "Refused by a signal only", line: 2, note: "1 February 2027"},
	} {
		o := buildOverview(t, Live{}, c.draft)
		row := findRow(t, o, c.product)
		actual := row.Draft
		if actual.State != c.state || actual.Label != c.label || actual.Line != c.line || actual.BlocksSearch != c.blocksSearch || !strings.Contains(strings.Join(row.Notes, " "), c.note) {
			t.Errorf("%s under %q: %+v, %q", c.product, c.draft, actual, row.Notes)
		}
		if row.Changed || row.Live.State != Unknown || o.HasLive {
			t.Errorf("%s is compared with a file that was not fetched", c.product)
		}
	}
}

func TestDefaultDraftWithoutLiveFile(t *testing.T) {
	o := buildOverview(t, NewLiveWithoutFile(), policy.DefaultDraft())
	var summaries []string
	for _, section := range o.Sections {
		summaries = append(summaries, section.Live+" > "+section.Draft)
	}
	if actual, expected := strings.Join(summaries, "; "), "Yes > Yes; Yes > Some: 8 of 9; Yes > No, but some may not obey; Yes > Yes"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
	if o.BlocksSearch || !strings.Contains(o.Headline, "not live yet") {
		t.Errorf("headline = %q", o.Headline)
	}
	if row := findRow(t, o, "OpenAI training"); !row.Changed || row.Notes[0] != "Not live yet." || row.Token != "GPTBot" || row.Draft.Symbol() != "✕" {
		t.Errorf("actual %+v", row)
	}
	if row := findRow(t, o, "Microsoft Copilot"); row.Changed || !strings.Contains(row.Controls[0].Instructions, "noarchive") {
		t.Errorf("actual %+v", row)
	}
}

func TestRowChangedComparesDecisions(t *testing.T) {
	if row := findRow(t, buildOverview(t, parseLive(twoPaths), "User-agent: *\nDisallow: /b/\nDisallow: /a/ # moved\n"), "Bing"); row.Changed {
		t.Errorf("a moved rule is a change: %+v", row)
	}
	if row := findRow(t, buildOverview(t, parseLive(twoPaths), "User-agent: *\nDisallow: /a/\nDisallow: /c/\n"), "Bing"); !row.Changed || !strings.Contains(row.Notes[0], "paths differ") {
		t.Errorf("another path is no change: %+v", row)
	}
}

func TestResponsesWithoutFile(t *testing.T) {
	for _, c := range []struct {
		response       livesite.RobotsResponse
		google, amazon State
		note           string
	}{
		{response: livesite.RobotsResponse{Status: 404}, google: Allowed, amazon: Allowed, note: "no robots.txt"},
		{response: livesite.RobotsResponse{Status: 503}, google: ServerError, amazon: Allowed, note: "12 hours"},
		{response: livesite.RobotsResponse{Status: 200, File: robots.Parse("<html><body>Hello")}, google: Allowed, amazon: Allowed, note: "web page"},
	} {
		o := buildOverview(t, NewLiveFromResponse(&c.response), "")
		google := findRow(t, o, "Google Search")
		isServerError := c.google == ServerError
		if google.Live.State != c.google || google.Changed != isServerError || o.BlocksSearch != isServerError ||
			findRow(t, o, "Amazon training").Live.State != c.amazon || !strings.Contains(o.LiveNotes[0], c.note) {
			t.Errorf("%d: %+v, %q", c.response.Status, google, o.LiveNotes)
		}
	}
}

func TestCloudflareLinesApplyToDraft(t *testing.T) {
	const block = "# BEGIN Cloudflare Managed content\nUser-agent: *\nAllow: /\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"
	o := buildOverview(t, parseLive(block+twoPaths), twoPaths)
	if row := findRow(t, o, "OpenAI training"); row.Changed || row.Draft.State != Blocked || !row.Draft.IsFromCloudflare || !row.Live.IsFromCloudflare || row.Draft.Line != 0 {
		t.Errorf("actual %+v", row)
	}
	if row := findRow(t, o, "Bing"); row.Changed || row.Draft.Line != 2 || row.Live.Line != 8 || row.Draft.IsFromCloudflare {
		t.Errorf("actual %+v", row)
	}
	if o := buildOverview(t, parseLive(block), "User-agent: *\nDisallow: /\n"); !o.BlocksSearch {
		t.Errorf("a block on search is hidden: %s", o.Headline)
	}
}

func TestRealFilesAgreeWithTheMatcher(t *testing.T) {
	anyPage, _ := robots.ParseURL("/!!no-rule-names-this")
	for _, corpusFile := range corpus.ReadAllFiles(t) {
		f := robots.Parse(corpusFile.Text)
		o := Build(t.Context(), NewLiveFromFile(f), f, today)
		for _, p := range crawler.ListProducts() {
			row := findRow(t, o, p.Name)
			isDisallowed := func(c *crawler.Crawler) bool { return c != nil && !c.Select(f).Decide(anyPage).Allowed }
			isShownBlocked := row.Draft.State == Blocked || row.Draft.State == BlockRequested
			if row.Changed || isShownBlocked != (isDisallowed(p.Crawler) || isDisallowed(p.FetchedBy)) {
				t.Errorf("%s: %+v", corpusFile.Name, row)
			}
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	live := corpus.ReadRobotsFile(b, corpus.MaxWildcardsFile)
	for b.Loop() {
		Build(b.Context(), parseLive(live), robots.Parse(live+"\nDisallow: /new"), today)
	}
}
