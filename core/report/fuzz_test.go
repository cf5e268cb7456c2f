package report

import (
	"encoding/csv"
	"encoding/json/v2"
	"reflect"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/core/sanitize"
)

// collectAllowedMarkup returns every element and attribute that the HTML and Markdown templates
// generate.
func collectAllowedMarkup(t *testing.T) map[string]bool {
	d := buildDocument(t, Options{Draft: parseLines("User-agent: *|Disallow: /|Disalow: /a"), Baseline: parseLines("User-agent: *|Disallow: /b"), Client: "a", Comment: "a"})
	allowedMarkup := map[string]bool{"em": true, "@colspan": true}
	for _, page := range []string{writeFormat(t, d, "html"), renderMarkdown(t, writeFormat(t, d, "markdown"))} {
		_, names := inspectHTML(t, page)
		for name := range names {
			allowedMarkup[name] = true
		}
	}
	return allowedMarkup
}

func FuzzFormats(f *testing.F) {
	for _, s := range injectionStrings {
		f.Add("# Owner: "+s+"\nUser-agent: *\nDisallow: /"+s+"\nUser-agent: "+s+"\nAllow: /\n"+s, "User-agent: *\nDisallow: /a"+s, s)
	}
	var allowedMarkup map[string]bool
	f.Fuzz(func(t *testing.T, draft, baseline, input string) {
		if allowedMarkup == nil {
			allowedMarkup = collectAllowedMarkup(t)
		}
		d := buildDocument(t, Options{
			Draft: robots.Parse(draft), Baseline: robots.Parse(baseline),
			BaselineName: input, Site: input, Client: input, Author: input, Comment: input,
		})
		for _, format := range Formats {
			out := strings.TrimPrefix(writeFormat(t, d, format.Name), sanitize.ByteOrderMark)
			if flat := strings.ReplaceAll(out, "\n", ""); sanitize.Escape(flat) != flat {
				t.Fatalf("%s holds a control code:\n%s", format.Name, out)
			}
			switch format.Name {
			case "html":
				assertOnlyMarkup(t, out, allowedMarkup)
			case "markdown":
				assertOnlyMarkup(t, renderMarkdown(t, out), allowedMarkup)
			case "json":
				assertJSONRoundTrip(t, out)
			default:
				assertNoFormula(t, out)
			}
		}
	})
}

func assertOnlyMarkup(t *testing.T, page string, allowed map[string]bool) {
	_, names := inspectHTML(t, page)
	for name := range names {
		if !allowed[name] || name == "h1" && names[name] > 2 {
			t.Fatalf("<%s> was injected into:\n%s", name, page)
		}
	}
}

func assertJSONRoundTrip(t *testing.T, out string) {
	var d Document
	if err := json.Unmarshal([]byte(out), &d); err != nil {
		t.Fatal(err)
	}
	var first, second any
	if json.Unmarshal([]byte(out), &first) != nil || json.Unmarshal([]byte(writeFormat(t, &d, "json")), &second) != nil || !reflect.DeepEqual(first, second) {
		t.Fatalf("the JSON round trip changes:\n%s", out)
	}
}

func assertNoFormula(t *testing.T, out string) {
	records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	for _, record := range records {
		for _, cell := range record {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				t.Fatalf("%q is a formula", cell)
			}
		}
	}
}
