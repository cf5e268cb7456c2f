package publish

import (
	"regexp"
	"testing"

	"robotsmith/core/platform"
	"robotsmith/core/robots"
	"robotsmith/internal/corpus"
)

func assessForPlatform(t *testing.T, key, draft string) Assessment {
	t.Helper()
	target, err := platform.Lookup(key)
	if err != nil {
		t.Fatal(err)
	}
	return AssessDraft(t.Context(), AssessOptions{Draft: robots.Parse(draft), Platform: target})
}

func TestAssessDraftAdaptsToTextFilter(t *testing.T) {
	for name, c := range map[string]struct{ platform, lines, expected string }{
		"non-ASCII path":      {"yoast", "Disallow: /%E4%BC%9A%E5%93%A1\n", "Disallow: /会員\n"},
		"non-ASCII sitemap":   {"yoast", "Sitemap: https://a.example/caf%c3%a9.xml\n", "Sitemap: https://a.example/café.xml\n"},
		"tag in a comment":    {"yoast", "# <web@a.example>\nDisallow: /a\n", "# <web@a.example>\nDisallow: /a\n"},
		"escapes survive":     {"rank-math", "Disallow: /a%20b\n", "Disallow: /a%20b\n"},
		"reserved escape":     {"yoast", "Disallow: /a%20b\n", ""},
		"invisible character": {"yoast", "Disallow: /%C2%A0\n", ""},
		"escape in a sitemap": {"yoast", "Sitemap: https://a.example/a%20b.xml\n", ""},
		"disabled rule":       {"yoast", "# while blocked: Allow: /a/%5B\nDisallow: /a/\n# Site-wide block. The other rules apply again when it is lifted.\nDisallow: /\n", ""},
		"lone bracket":        {"yoast", "# a < b\nDisallow: /*&x=\n", ""},
		"unclosed tag":        {"rank-math", "# <note\nDisallow: /a\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			actual := assessForPlatform(t, c.platform, wildcardGroup+c.lines)
			if c.expected == "" {
				if actual.Corruption == nil || actual.Platform.Key != "wordpress" || actual.Output.Text != wildcardGroup+c.lines {
					t.Errorf("corruption = %v, platform = %s, text = %q", actual.Corruption, actual.Platform.Key, actual.Output.Text)
				}
			} else if actual.Corruption != nil || actual.Output.Text != wildcardGroup+c.expected {
				t.Errorf("corruption = %v, text = %q", actual.Corruption, actual.Output.Text)
			}
		})
	}
}

func TestYoastFilterCorruptsNoCorpusFile(t *testing.T) {
	escape, rejectedCount := regexp.MustCompile(`%[[:xdigit:]]{2}`), 0
	for _, file := range corpus.ReadAllFiles(t) {
		actual := assessForPlatform(t, "yoast", file.Text)
		if actual.Corruption != nil {
			rejectedCount++
		} else if stored := escape.ReplaceAllString(actual.Output.Text, ""); actual.OutputErr == nil && stored != actual.Output.Text &&
			VerifyLiveFile(t.Context(), robots.Parse(file.Text), robots.Parse(stored)).Equivalence != robots.Same {
			t.Errorf("%s is stored with another meaning", file.Name)
		}
	}
	if rejectedCount < 20 {
		t.Errorf("only %d files need an upload", rejectedCount)
	}
}
