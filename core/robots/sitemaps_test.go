package robots

import "testing"

func TestInferSitemapHost(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]string{
		"":                        "",
		"Sitemap: /sitemap.xml\n": "",
		"Sitemap: https://A.example/1\nSitemap: https://b.example/1\n":                               "a.example",
		"Sitemap: https://a.example/1\nSitemap: https://b.example/1\nSitemap: https://b.example/2\n": "b.example",
	} {
		t.Run(text, func(t *testing.T) {
			if actual := Parse(text).InferSitemapHost(); actual != expected {
				t.Errorf("%q: actual %q, expected %q", text, actual, expected)
			}
		})
	}
}
