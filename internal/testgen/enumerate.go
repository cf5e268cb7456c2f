package testgen

import (
	"testing"

	"robotsmith/core/robots"
)

// EnumerateStrings returns every string of up to n characters from alphabet.
func EnumerateStrings(alphabet string, n int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < n; i++ {
		for _, c := range alphabet {
			all = append(all, all[i]+string(c))
		}
	}
	return all
}

// EnumerateShortURLs returns every URL that has up to n of the characters / a b $ after its first slash.
func EnumerateShortURLs(t testing.TB, n int) []robots.URL {
	var urls []robots.URL
	for _, s := range EnumerateStrings("/ab$", n) {
		u, err := robots.ParseURL("/" + s)
		if err != nil {
			t.Fatal(err)
		}
		urls = append(urls, u)
	}
	return urls
}
