package webpage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"robotsmith/core/crawler"
	"robotsmith/core/robots"
)

func newResponse(body string, headers ...string) Response {
	return Response{
		URL: "https://example.com/blog/post?a=1", ContentType: "text/html; charset=utf-8",
		RobotsTags: headers, Body: []byte(body), SiteHosts: []string{"example.com"},
	}
}

func mustRead(t *testing.T, s Response) *Page {
	t.Helper()
	p, err := Read(s)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func formatResources(p *Page) string {
	var all []string
	for _, r := range p.Resources {
		location := r.URL.Path
		if r.IsExternal {
			location = r.AbsoluteURL
		}
		all = append(all, string(r.Kind)+" "+location)
	}
	return strings.Join(all, ", ")
}

var resourceCases = map[string]string{
	`<img src=a.png><script src="../a.js?v=1&amp;b#x"></script><LINK REL="Alternate StyleSheet" HREF=" /a.css ">`: "stylesheet /a.css, script /a.js?v=1&b, image /blog/a.png",
	`<img src=a.png><base target=_top><base href="/files/"><base href="/other/">`:                                 "image /files/a.png",
	`<base href="//cdn.example/x/"><img src=a.png><img src="HTTP://me:pw@EXAMPLE.com:80/b.png">`:                  "image https://cdn.example/x/a.png, image /b.png",
	`<base href="javascript:x"><img src=a.png>`:                                                                   "image /blog/a.png",
	`<img srcset="/w_1,h_2/a.png 1x,/b.png 2x , /c.png, /d.png"><picture><source srcset="/e.webp"></picture>`:     "image /w_1,h_2/a.png, image /b.png, image /c.png, image /d.png, image /e.webp",
	`<img src="data:image/gif;base64,R0" data-src="/lazy.png"><noscript><img src="/plain.png"></noscript>`:        "image /lazy.png, image /plain.png",
	`<link rel=preload as=style href=/a.css><link rel=stylesheet href=/a.css><link rel=modulepreload href=/m.js>`: "stylesheet /a.css, script /m.js",
	`<link rel=preload as=font href=/f.woff2><link rel=preload as=image imagesrcset="/h.png 2x">`:                 "font /f.woff2, image /h.png",
	`<link rel="shortcut icon" href=/f.ico><link rel=apple-touch-icon href=/t.png>`:                               "icon /f.ico, icon /t.png",
	`<meta property=og:image content=/o.png><meta name=twitter:image content=/t.png><img src=/o.png>`:             "preview-image /o.png, preview-image /t.png, image /o.png",
	"<img src='\\up\\100% é (1).png'><img src='/a\n.png'><img src='https://www.example.com/w.png'>":               "image /up/100%%20%C3%A9%20(1).png, image /a.png, image https://www.example.com/w.png",
	`<link rel=canonical href=/c><link rel=preload as=fetch href=/d><a href=/e></a><img src=""><!-- <img src=/f> -->
		<template><img src=/g></template><script>"<img src=/h>"</script><meta property=og:image:width content=1>`: "",
}

func TestResources(t *testing.T) {
	t.Parallel()
	for body, expected := range resourceCases {
		if actual := formatResources(mustRead(t, newResponse(body))); actual != expected {
			t.Errorf("%s:\n  actual %s\nexpected %s", body, actual, expected)
		}
	}
}

func TestMalformedMarkupKeepsResources(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("<font><div>", 1000) + "<svg><style/><title/></svg></template><script src=/a.js></script>"
	if actual := formatResources(mustRead(t, newResponse(body))); actual != "script /a.js" {
		t.Error(actual)
	}
}

func BenchmarkLargestPage(b *testing.B) {
	for name, element := range map[string]string{"images": `<img srcset="a 1x, b 2x">`, "tags": `<meta name=robots content="a b c d e f g h">`} {
		page := newResponse(strings.Repeat(element, 16<<20/len(element)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(page); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestPageCharset(t *testing.T) {
	t.Parallel()
	for body, contentType := range map[string]string{
		"<img src='/\xe9'>":                             "text/html; charset=iso-8859-1",
		"<meta charset=macintosh><img src='/\x8e'>":     "text/html",
		strings.Repeat(" ", 2000) + "<img src='/é'>":    "text/html",
		strings.Repeat(" ", 2000) + "<img src='/\xe9'>": "text/html",
		"\xef\xbb\xbf<img src='/é'>":                    "text/html; charset=iso-8859-1",
	} {
		t.Run(fmt.Sprintf("%.50s", body), func(t *testing.T) {
			s := newResponse(body)
			s.ContentType = contentType
			if actual := formatResources(mustRead(t, s)); actual != "image /%C3%A9" {
				t.Errorf("%q: actual %s", body, actual)
			}
		})
	}
}

func TestUnicodeAndPunycodeHostsMatch(t *testing.T) {
	t.Parallel()
	s := newResponse(`<img src="https://xn--bcher-kva.example/a">`)
	s.URL, s.SiteHosts = "https://bücher.example/", []string{"bücher.example"}
	if p := mustRead(t, s); p.IsExternal || formatResources(p) != "image /a" {
		t.Errorf("actual %+v", p)
	}
}

func TestNonHTMLDocumentHasOnlyHeaders(t *testing.T) {
	t.Parallel()
	s := newResponse(`<img src=/a><meta name=robots content=nosnippet>`, "noindex")
	s.ContentType = "application/pdf"
	if p := mustRead(t, s); p.Resources != nil || p.FormatTags() != "Its X-Robots-Tag header says “noindex”." || len(p.ListNotes()) != 1 {
		t.Errorf("actual %+v", p)
	}
}

func TestScriptsAreKeptBeforeImages(t *testing.T) {
	t.Parallel()
	var body strings.Builder
	for i := range MaxResources + 4 {
		fmt.Fprintf(&body, "<img src=%d>", i)
	}
	p := mustRead(t, newResponse(body.String()+"<script src=/last.js></script>"))
	if len(p.Resources) != MaxResources || !p.Truncated || p.Resources[0].Kind != Script {
		t.Errorf("kept %d, has more %v", len(p.Resources), p.Truncated)
	}
}

func TestDirectives(t *testing.T) {
	t.Parallel()
	p := mustRead(t, newResponse(`<meta NAME=Robots content="NoIndex, nofolow"><meta name=description content=noindex>
		<meta name=msnbot content=nocache><meta name=googlebot content=abc123><body><meta name=googlebot-news content=nosnippet>`, "bingbot: noarchive", "noai"))
	if actual := fmt.Sprint(p.Directives); actual != "[bingbot: noarchive noai noindex nofolow msnbot: nocache googlebot-news: nosnippet]" {
		t.Error(actual)
	}
	if notes := strings.Join(p.ListNotes(), " "); !strings.Contains(notes, "no standard") || !strings.Contains(notes, "spelling of “nofolow” in") {
		t.Error(notes)
	}
}

func TestEffects(t *testing.T) {
	t.Parallel()
	evaluate := NewFileEvaluator(robots.Parse("User-agent: Amazonbot\nDisallow: /blog/\n"))
	for header, expected := range map[string]string{
		"index, follow, max-snippet:-1": "",
		"googlebot: noindex, nosnippet": "Google Search: not listed; Google AI Overviews: not used",
		"none":                          "Google Search: not listed; Bing: not listed; Google AI Overviews: not used; Apple's AI answers: not used",
		"max-snippet:0":                 "Google Search: no text under its title; Google AI Overviews: not used; Apple's AI answers: not used",
		"max-snippet:40":                "Google Search: at most 40 characters are used; Google AI Overviews: at most 40 characters are used",
		"noarchive":                     "Microsoft Copilot: not used; Microsoft training: not used; Amazon training: hidden",
		"bingbot: noarchive, nocache":   "Microsoft Copilot: only its address, title and snippet are used; Microsoft training: only its address, title and snippet are used",
	} {
		t.Run(header, func(t *testing.T) {
			var actual []string
			for _, e := range mustRead(t, newResponse("", header)).ListEffects(evaluate) {
				if e.IsBlocked {
					e.Description = "hidden"
				}
				actual = append(actual, e.Product+": "+e.Description)
			}
			if strings.Join(actual, "; ") != expected {
				t.Errorf("%s: actual %q", header, actual)
			}
		})
	}
}

func TestEveryEffectHasItsProductsAndSource(t *testing.T) {
	t.Parallel()
	known := loadTagFile()
	for _, rule := range known.Effect {
		if source := known.Source[rule.Source]; source.Title == "" || source.Date == "" || source.Evidence == "" {
			t.Errorf("%+v has the source %+v", rule, source)
		}
		for _, name := range rule.Products {
			if !slices.ContainsFunc(crawler.ListProducts(), func(p crawler.Product) bool { return p.Name == name }) {
				t.Errorf("%q is not a registered product", name)
			}
		}
	}
}

func TestFindBlocks(t *testing.T) {
	t.Parallel()
	evaluate := NewFileEvaluator(robots.Parse("User-agent: *\nAllow: /\n\nUser-agent: Googlebot\nUser-agent: Twitterbot\nDisallow: /files/\n\nUser-agent: GPTBot\nUser-agent: Googlebot-Image\nDisallow: /\n"))
	p := mustRead(t, newResponse(`<script src=/files/a.js></script><script src=//cdn.example/files/a.js></script><meta property=og:image content=/files/o.png><link rel=icon href=/i.png>`))
	var actual []string
	for _, r := range p.Resources {
		actual = append(actual, strings.Join(p.FindBlocks(r, ListRelevantCrawlers(r.Kind), evaluate).ListTokens(), " "))
	}
	if expected := []string{"Googlebot Applebot", "", "Googlebot-Image", "Googlebot Applebot Twitterbot"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q", actual)
	}
}

func TestSummarizeAccess(t *testing.T) {
	t.Parallel()
	p := mustRead(t, newResponse(`<script src=/a.js></script><script src=/b.js></script><link rel=stylesheet href=/a.css><img src=/i.png><img src=//cdn.example/c.png>`))
	for rules, expected := range map[string]string{
		"User-agent: GPTBot\nDisallow: /":          "Google and Bing may fetch the page, and all that it loads from the site. 0",
		"User-agent: *\nDisallow: /c":              "Google and Bing may fetch the page, and all that it loads from the site. 0",
		"User-agent: *\nDisallow: /":               "Googlebot and Bingbot may not fetch the page itself. 4",
		"User-agent: Bingbot\nDisallow: /a":        "Bingbot may not fetch 1 style sheet and 1 script that the page needs. 2",
		"User-agent: Googlebot-Image\nDisallow: /": "Googlebot-Image may not fetch 1 image that the page loads. 1",
	} {
		s, err := p.SummarizeAccess(t.Context(), NewFileEvaluator(robots.Parse(rules)))
		if err != nil {
			t.Fatal(err)
		}
		blocked := slices.DeleteFunc(s.Resources, func(r ResourceAccess) bool { return len(r.Blocks) == 0 })
		if actual := fmt.Sprintf("%s %d", s.Headline, len(blocked)); actual != expected {
			t.Errorf("%q: actual %s", rules, actual)
		}
	}
}

func FuzzRead(f *testing.F) {
	for body := range resourceCases {
		f.Add(body, "noindex")
	}
	f.Fuzz(func(t *testing.T, body, header string) {
		p, err := Read(newResponse(body, header))
		if err != nil {
			return
		}
		for _, r := range p.Resources {
			if !strings.HasPrefix(r.AbsoluteURL, "http") || !strings.HasPrefix(r.URL.Path, "/") || r.IsExternal == (r.URL.Host == "example.com") {
				t.Errorf("kept %+v", r)
			}
		}
	})
}

func TestOverlongURLsAreSkipped(t *testing.T) {
	t.Parallel()
	for _, rawURL := range []string{strings.Repeat("a", maxAttributeBytes+1), strings.Repeat(`a/a\`, maxSlashes)} {
		body := fmt.Sprintf(`<base href="/%s/"><img src="%[1]s"><link rel="icon icon stylesheet" href=/x>`, rawURL)
		if actual := formatResources(mustRead(t, newResponse(body+"<img src=y>"))); actual != "stylesheet /x, icon /x, image /blog/y" {
			t.Errorf("actual %.200s", actual)
		}
	}
}
