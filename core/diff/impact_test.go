package diff

import (
	"slices"
	"strings"
	"testing"

	"robotsmith/core/robots"
	"robotsmith/core/urllist"
)

func TestImpactSentencesComeFirst(t *testing.T) {
	const weightedList = "URL,Clicks\n/,600\n/blog/a,10\n/blog/b,300\n/old/,90\n/cart,0\n"
	before := robots.Parse("User-agent: *\nDisallow: /old/\n")
	for _, c := range []struct {
		list, after string
		expected    []string
	}{
		{weightedList, "User-agent: *\nDisallow: /blog/\n", []string{
			"alarm Googlebot loses 2 pages with 31% of your clicks (310), such as “/blog/b”. So does Bingbot.",
			"opens Googlebot gains 1 page with 9% of your clicks (90): “/old/”. So does Bingbot.",
		}},
		{weightedList, "User-agent: *\nDisallow: /old/\n\nUser-agent: Bingbot\nDisallow: /old/\nDisallow: /cart\n", []string{
			"closes Bingbot loses 1 page with none of your clicks: “/cart”.",
		}},
		{weightedList, "User-agent: *\nDisallow: /old/\n\nUser-agent: GPTBot\nDisallow: /\n", []string{
			"calm Googlebot and Bingbot lose none of those in your list.",
		}},
		{"/a\n/b\n/old/\n", "User-agent: *\nDisallow: /\n", []string{"closes Googlebot loses 2 pages of your list, such as “/a”. So does Bingbot."}},
		{weightedList, before.Text() + "# a comment\n", nil},
	} {
		list, err := urllist.Read(t.Context(), strings.NewReader(c.list), "l.csv", urllist.Options{})
		if err != nil {
			t.Fatal(err)
		}
		compared := Compare(t.Context(), before, robots.Parse(c.after))
		impact, rest := compared.WithImpact(t.Context(), list.BuildPageSet()).SplitImpact()
		var actual []string
		for _, s := range impact {
			actual = append(actual, string(s.Category)+" "+s.Text)
		}
		if !slices.Equal(actual, c.expected) || !slices.Equal(rest, compared.Sentences) {
			t.Errorf("%q:\n actual %q\nexpected %q", c.after, actual, c.expected)
		}
	}
}
