package urllist

import (
	"fmt"
	"strings"
	"testing"

	"robotsmith/internal/testgen"
)

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 300_000} {
		urls := testgen.GenerateURLs(n)
		rows := [][]string{{"Address", "Status", "Title"}}
		for _, url := range urls {
			rows = append(rows, []string{url, "200", "A page"})
		}
		sitemap := strings.ReplaceAll(buildSitemap("urlset", "url", urls...), "&", "&amp;")
		for _, sample := range [][2]string{
			{"plain", testgen.GenerateURLList(n)},
			{"csv", "Address,Status,Title\n" + strings.Join(urls, ",200,\"A page\"\n")},
			{"sitemap", sitemap},
			{"sitemap.gz", testgen.Gzip(sitemap)},
			{"xlsx", buildWorkbook(b, map[string][][]string{"Pages": rows})},
		} {
			b.Run(fmt.Sprint(sample[0], "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if l := mustRead(b, "l", sample[1]); l.Len() != n {
						b.Fatalf("read %d URLs", l.Len())
					}
				}
			})
		}
	}
}

// BenchmarkSortMillion sorts 1,000,000 URLs.
func BenchmarkSortMillion(b *testing.B) {
	l := mustRead(b, "l", testgen.GenerateURLList(1_000_000))
	for b.Loop() {
		l.sortRowsByURL()
	}
}
