package guitest

// Small inputs that the tests of several panes share.
const (
	AdminFile   = "User-agent: *\nDisallow: /admin/\n"
	SiteRules   = "User-agent: *\nDisallow: /admin/\n\nUser-agent: GPTBot\nDisallow: /blog/\n"
	SiteList    = "https://example.com/blog/a\nhttps://example.com/shop\nhttps://example.com/admin/x\n"
	BlogRequest = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET /blog/a HTTP/1.1" 200 5 "-" "GPTBot/1.2"` + "\n"
)
