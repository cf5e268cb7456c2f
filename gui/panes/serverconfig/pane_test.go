package serverconfig_test

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
	"robotsmith/core/serverconfig"
	"robotsmith/gui/internal/guitest"
	"robotsmith/gui/widgets"
)

const draft = "User-agent: GPTBot\nUser-agent: CCBot\nDisallow: /\n\nUser-agent: PerplexityBot\nUser-agent: Bingbot\nDisallow: /shop/\n"

// The rows of the list for draft, without logs.
const (
	trainingRow = 0
	ccBotRow    = 2
	bingbotRow  = 6
)

type section struct {
	*guitest.Harness
	t    *testing.T
	view fyne.CanvasObject
}

func openSection(t *testing.T, text string) section {
	h := guitest.LaunchWithText(t, text)
	h.SelectMenuItem("Site", "Server Rules…")
	return section{Harness: h, t: t, view: h.Panes.ServerConfig.Tab.Content}
}

func (s section) choose(server string) {
	guitest.FindAll[*widgets.DropDown](s.view)[0].SetSelected(server)
	s.RunUntilIdle()
}

func (s section) toggle(row int) {
	guitest.FindAll[interface{ Select(widget.ListItemID) }](s.view)[0].Select(row)
	s.RunUntilIdle()
}

func (s section) clipboard() string { return s.FyneApp.Clipboard().Content() }

func (s section) generateRules(server string, tokens ...string) serverconfig.Rules {
	text := s.Editor.Text()
	r := serverconfig.Options{File: robots.Parse(text), ContentHash: fileio.HashContent(text), SearchConfirmed: true}
	for _, token := range tokens {
		r.Crawlers = append(r.Crawlers, crawler.ResolveToken(token))
	}
	named, _ := serverconfig.Lookup(server)
	rules, err := named.Write(s.t.Context(), r)
	if err != nil {
		s.t.Fatal(err)
	}
	return rules
}

func TestRulesCoverCheckedCrawlers(t *testing.T) {
	s := openSection(t, draft)
	guitest.AssertVisibleText(t, s.view, "3 crawlers would be refused", "Which server is yours?", "protect nothing", "Whole site", "Some pages")
	s.choose("nginx")
	guitest.AssertVisibleText(t, s.view, "nginx -t", "To undo it")
	s.TapLink(guitest.FindPage(s.Panes.ServerConfig.Tab), "Copy")
	if s.clipboard() != "include /etc/nginx/robotsmith.conf;" {
		t.Errorf("copied %q", s.clipboard())
	}
	s.Click("Copy Rules")
	if s.clipboard() != s.generateRules("nginx", "GPTBot", "CCBot", "PerplexityBot").Text {
		t.Errorf("copied %q", s.clipboard())
	}

	s.toggle(ccBotRow)
	s.choose("Caddy")
	path := filepath.Join(t.TempDir(), "rules")
	s.PickerResults = []string{path}
	s.Click("Save Rules…")
	guitest.AssertFileContent(t, path, s.generateRules("caddy", "GPTBot", "PerplexityBot").Text)

	s.toggle(trainingRow)
	guitest.AssertVisibleText(t, s.view, "3 crawlers would be refused")
	s.toggle(trainingRow)
	guitest.AssertVisibleText(t, s.view, "1 crawler would be refused")
}

func TestBlockingSearchEngineNeedsConfirmation(t *testing.T) {
	s := openSection(t, draft)
	s.choose("Apache")
	s.toggle(bingbotRow)
	s.Click("Copy Rules")
	s.AssertDialog("Bingbot", "drop out")
	s.Click("Cancel")
	if s.clipboard() != "" {
		t.Errorf("copied %q", s.clipboard())
	}
	s.Click("Copy Rules")
	s.Click("Copy Anyway")
	if s.clipboard() != s.generateRules("apache", "GPTBot", "CCBot", "PerplexityBot", "Bingbot").Text {
		t.Errorf("copied %q", s.clipboard())
	}
}

func TestTheSectionFollowsTheDraft(t *testing.T) {
	s := openSection(t, "User-agent: *\nDisallow:\n")
	s.choose("Cloudflare")
	guitest.AssertVisibleText(t, s.view, "forbids nothing")
	s.ReplaceText("Disallow:", "Disallow: /a/")
	s.SelectMenuItem("Site", "Server Rules…")
	guitest.AssertVisibleText(t, s.view, "untested")
	s.ReplaceText("/a/", "/"+strings.Repeat("a", 5000))
	s.SelectMenuItem("Site", "Server Rules…")
	guitest.AssertVisibleText(t, s.view, "Cloudflare cannot take these rules", "line 2")
}

func TestLogSimulationShowsRejectedRequests(t *testing.T) {
	var log string
	for _, request := range []string{
		"/a GPTBot", "/b GPTBot", "/robots.txt GPTBot", "/shop/a PerplexityBot", "/a PerplexityBot", "/shop/a bingbot", "/shop/a Firefox",
	} {
		path, agent, _ := strings.Cut(request, " ")
		log += `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET ` + path + ` HTTP/1.1" 200 5 "-" "` + agent + "/1.0\"\n"
	}
	s := openSection(t, draft)
	guitest.AssertVisibleText(t, s.view, "Open your server's access log")
	s.DropFiles(guitest.CreateTempFile(t, "access.log", log))
	s.TapLink(guitest.FindPage(s.Panes.Logs.Tab), "Get server rules")
	if !s.Panes.ServerConfig.Tab.Visible() {
		t.Fatal("the logs' finding did not lead to the section")
	}
	guitest.AssertVisibleText(t, s.view, "refused 3 of the 7 requests", "GPTBot: 2 of its 3", "PerplexityBot: 1 of its 2")
	guitest.AssertNoVisibleText(t, s.view, "Bingbot: ", "has changed since")

	s.toggle(trainingRow)
	guitest.AssertVisibleText(t, s.view, "refused 1 of the 7 requests")
}
