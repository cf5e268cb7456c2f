package urllist

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"robotsmith/core/fileio"
	"robotsmith/core/internal/stringpool"
	"robotsmith/core/pagemetrics"
)

// formatWeights formats the weights of l as "Clicks: /a=1 /b=2".
func formatWeights(l *List) string {
	text := l.Measure.Column + ":"
	for row := range l.AllRows() {
		text += fmt.Sprintf(" %s=%v", l.URL(row).Path, l.Weight(row))
	}
	return text
}

// expandOrigin replaces each "@" in text with https://example.com.
func expandOrigin(text string) string { return strings.ReplaceAll(text, "@", "https://example.com") }

func TestExportWeightsAreParsed(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expandOrigin(
		"Keyword\tPrevious organic traffic\tCurrent organic traffic\tOrganic traffic change\tPrevious URL\tCurrent URL\n" +
			"\"two\nlines\"\t9\t5\t-4\t@/old\t@/a\nhats\t1\t7\t6\t@/old\t@/a\n"))
	for _, c := range []struct{ name, content, expected string }{
		{"Search Console", "Top pages,Clicks,Impressions,CTR,Position\n@/a,\"1,204\",9000,4.5%,3.2\n@/b,0,5,0%,9\n", "Clicks: /a=1204 /b=0"},
		{"in German", "Die häufigsten Seiten;Klicks;Impressionen\n@/a;1.204;9.000\n@/b;7;50\nGesamt;1.211;9.050\n", "Klicks: /a=1204 /b=7"},
		{"in Japanese", "上位のページ,クリック数,表示回数\n@/a,12,90\n", "クリック数: /a=12"},
		{"in an unknown language", "Kurasa,Mibofyo,Maonyesho,CTR,Nafasi\n@/a,12,90,13.3%,2\n@/b,0,0,0%,1\n", "Mibofyo: /a=12 /b=0"},
		{"a comparison", "Top pages,Last 28 days Clicks,Previous 28 days Clicks,Clicks Difference\n@/a,5,8,-3\n", "Last 28 days Clicks: /a=5"},
		{"only impressions", "Page,Impressions\n@/a,30\n", "Impressions: /a=30"},
		{"Bing", "\"Page\",\"Impressions\",\"Clicks\",\"CTR\",\"Avg. Position\"\n\"@/a\",\"900\",\"9\",\"1%\",\"2\"\n", "Clicks: /a=9"},
		{"Bing, unknown language", "Ukurasa,Maonyesho,Mibofyo,CTR,Nafasi\n@/a,900,9,1%,2\n", "Mibofyo: /a=9"},
		{"GA4", "# ----\n# Start date: 20261201\nPage path and screen class,Views,Active users,Views per active user\n,19,9,2.1,Grand total\n/a,12,5,2.4\n(not set),3,1,3\n(other),4,1,4\n", "Views: /a=12"},
		{"GA4, several tables", "# Start date: 20261201\nNth day,Users\n0000,5\n\n# Start date: 20261201\nLanding page,Engaged sessions,Sessions\n/a,1,12\n/b,1,2\n\n# Start date: 20261201\nChannel,Sessions\nDirect,14\nexample.org,3\n", "Sessions: /a=12 /b=2"},
		{"Ahrefs", utf16, "Current organic traffic: /a=12"},
		{"Semrush", "Keyword;Position;Search Volume;CPC;URL;Traffic (%);Traffic;Traffic Cost\na;1;90;0.5;@/a;1.5;30;9\nb;2;80;0.25;@/b;1;2;9\nc;2;70;0;@/a;1;4;9\n", "Traffic: /a=34 /b=2"},
		{"a crawl", "Address,Status Code,Canonical Link Element 1,Inlinks\n@/a,200,@/b,4\n@/a,200,@/b,4\n", ": /a=0 /a=0"},
		{"a postal address", "Name,Address,Site\na,@/map,@/a\nb,,@/b\nc,,@/c\nd,,@/d\ne,,@/e\n", ": /a=0 /b=0 /c=0 /d=0 /e=0"},
		{"decimals, by the column", "URL;Traffic\n/a;1,250\n/b;0,5\n", "Traffic: /a=1.25 /b=0.5"},
		{"thousands, by the table", "URL;Traffic;CPC\n/a;1.250;0,5\n", "Traffic: /a=1250"},
		{"spaces and short forms", "URL\tTraffic\n/a\t1\u202f250,5\n/b\t1.2K\n/c\t-\n/d\t1'000\n", "Traffic: /a=1250.5 /b=1200 /c=0 /d=1000"},
		{"a regression list keeps its rows", "url,expect,clicks\n/a,allow,1\n/a,disallow,2\n", "clicks: /a=1 /a=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l, err := readString(t, "export.csv", expandOrigin(c.content))
			if err != nil {
				t.Error(err)
			} else if actual := formatWeights(l); actual != c.expected || strings.HasPrefix(c.name, "GA4") && l.ListWarnings() != nil {
				t.Errorf("got %q and %v, expected %q", actual, l.ListWarnings(), c.expected)
			}
		})
	}
}

func TestAmbiguousWeightsAreReported(t *testing.T) {
	read := func(content string, options Options) *List {
		l, err := Read(t.Context(), strings.NewReader(content), "l.csv", options)
		if err != nil {
			t.Fatal(err)
		}
		return l
	}
	periods := "Page,May Clicks,June Clicks,Klicks pro Tag\n/a,1,2,3\n"
	l := read(periods, Options{})
	if l.Measure.IsSet() || len(l.WeightAmbiguity.Columns) != 2 || len(l.ListWarnings()) != 1 {
		t.Fatalf("got %s and %+v", formatWeights(l), l.WeightAmbiguity)
	}
	for _, columnName := range []string{l.WeightAmbiguity.Columns[1].Key, "june clicks", "3"} {
		if actual := formatWeights(read(periods, Options{Weight: columnName})); actual != "June Clicks: /a=2" {
			t.Errorf("%s gave %s", columnName, actual)
		}
	}
	if _, err := Read(t.Context(), strings.NewReader(periods), "l", Options{Weight: "Visits"}); !errors.As(err, new(*WeightError)) {
		t.Errorf("a missing column gave %v", err)
	}
	ambiguous := "URL;Traffic\n/a;7.250\n/b;1.234\n/c;many\n"
	l = read(ambiguous, Options{})
	if l.Measure.IsSet() || !strings.Contains(l.WeightAmbiguity.DescribeValue(), "line 2, “7.250”") || l.UnreadableWeights.Count != 1 {
		t.Fatalf("got %s and %+v", formatWeights(l), l.ListWarnings())
	}
	if l := read("URL;Traffic\n/a;7\n/b;1.234\n", Options{}); l.Weight(1) != 1234 || len(l.ListWarnings()) != 1 {
		t.Errorf("among whole numbers, got %s and %v", formatWeights(l), l.ListWarnings())
	}
	thousands, fraction := l.WeightAmbiguity.ListDecimalOptions()
	if a, b := read(ambiguous, Options{Decimal: thousands}), read(ambiguous, Options{Decimal: fraction}); a.Weight(1) != 1234 || b.Weight(1) != 1.234 {
		t.Errorf("got %s and %s", formatWeights(a), formatWeights(b))
	}
}

func TestSearchConsoleDownloads(t *testing.T) {
	tables := map[string]string{
		"Suchanfragen": "Häufigste Suchanfragen,Klicks,Impressionen\nexample.com,9,9\nnode.js,9,9\n@/login,1,1\nexample.com hats,1,1\n",
		"Seiten":       "Die häufigsten Seiten,Klicks,Impressionen\n@/a,12,90\n",
		"Filter":       "Filter,Wert\nSuchtyp,Web\nSeite,@/a\n",
		"Länder":       "Land,Klicks,Impressionen\nDeutschland,12,90\n",
	}
	files, sheets := map[string]string{"__MACOSX/._Seiten.csv": "\x00\x05\x00\x00\x00\x00"}, map[string][][]string{}
	for name, content := range tables {
		files[name+".csv"] = "\uFEFF" + expandOrigin(content)
		for line := range strings.Lines(expandOrigin(content)) {
			sheets[name] = append(sheets[name], strings.Split(line, ","))
		}
	}
	archive := buildArchive(t, files)
	for _, content := range []string{archive, buildWorkbook(t, sheets)} {
		if l := mustRead(t, "download", content); formatWeights(l) != "Klicks: /a=12" || l.ListWarnings() != nil || l.Measure.Kind != pagemetrics.Clicks {
			t.Errorf("got %s and %v", formatWeights(l), l.ListWarnings())
		}
	}
	overview := buildArchive(t, map[string]string{"Critical issues.csv": "Reason,Source,Validation,Pages\nBlocked by robots.txt,Website,Not Started,12\n"})
	if _, err := readString(t, "l.zip", overview); !errors.Is(err, errNoURLsInZip) {
		t.Errorf("the overview gave %v", err)
	}
	bomb := buildArchive(t, map[string]string{"Pages.csv": strings.Repeat("/a\n", 4<<20)})
	if _, err := readString(t, "l.zip", bomb); !errors.Is(err, fileio.ErrDecompressionBomb) {
		t.Errorf("a bomb gave %v", err)
	}
	// Whichever byte is corrupted, the list is either rejected or complete.
	pages := buildArchive(t, map[string]string{"Pages.csv": files["Seiten.csv"]})
	for i := len(zipMagic); i < len(pages); i++ {
		for _, corrupted := range []string{pages[:i], pages[:i] + string([]byte{pages[i] ^ 0x55}) + pages[i+1:]} {
			if l, err := readString(t, "l.zip", corrupted); err == nil && formatWeights(l) != "Klicks: /a=12" {
				t.Fatalf("damage at %d gave %s", i, formatWeights(l))
			}
		}
	}
}

func readAllCellTypesSheet(t *testing.T) string {
	t.Helper()
	sheet, err := os.ReadFile("../spreadsheet/testdata/all-cell-types.xml")
	if err != nil {
		t.Fatal(err)
	}
	return string(sheet)
}

func TestAllCellTypesAreParsed(t *testing.T) {
	if actual := formatWeights(mustRead(t, "l", buildSingleSheetWorkbook(t, readAllCellTypesSheet(t)))); actual != "Traffic: /rich=1.234 /a_x0041_=1500 /b?x=1&y=2=0" {
		t.Errorf("got %s", actual)
	}
}

func TestDuplicateWeightsMatchMapOracle(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	sums, order := map[string]float64{}, []string{"/7"}
	var content strings.Builder
	content.WriteString("URL,Clicks\n")
	for range 3 * stringpool.BlockSize {
		url, clicks := "/"+strconv.Itoa(rng.IntN(2*stringpool.BlockSize)), rng.IntN(100)
		if _, known := sums[url]; !known {
			order = append(order, url)
		}
		sums[url] += float64(clicks)
		fmt.Fprintf(&content, "%s,%d\n", url, clicks)
	}
	l, err := Read(t.Context(), strings.NewReader(content.String()), "l", Options{ExtraURLs: order[:1]})
	if err != nil || !slices.Equal(collectTexts(l), order) || l.Weight(0) != 0 || l.DuplicateCount != 3*stringpool.BlockSize-len(sums) {
		t.Fatalf("got %v", err)
	}
	for row := 1; row < l.Len(); row++ {
		if l.Weight(row) != sums[l.Text(row)] {
			t.Fatalf("%s has weight %v", l.Text(row), l.Weight(row))
		}
	}
}

func TestPageSetHasTagsAndExcludesOtherHosts(t *testing.T) {
	l := mustRead(t, "l.csv", expandOrigin("Address,Meta Robots 1,Meta Robots 2,X-Robots-Tag 1\n"+
		"@/a,\"index, follow\",,\n@/b,follow,NONE,\n@/c,,,bingbot: noindex\nhttps://www.example.com/d,noindex,,\nhttps://blog.example.com/e,noindex,,\n"))
	var actual []string
	for page := range l.BuildPageSet().Pages {
		actual = append(actual, fmt.Sprint(page.URL.Path, " ", page.Noindex != nil && page.Noindex("Googlebot"), page.Noindex != nil && page.Noindex("Bingbot")))
	}
	if expected := []string{"/a false false", "/b true true", "/c false true", "/d true true"}; !slices.Equal(actual, expected) || !l.BuildPageSet().HasTags {
		t.Errorf("got %q", actual)
	}
	if staged := slices.Collect(l.WithHost("staging.example.org").BuildPageSet().Pages); len(staged) != 4 {
		t.Errorf("a staging copy has %d pages", len(staged))
	}
}

func TestParameters(t *testing.T) {
	l := mustRead(t, "l.csv", "URL,Clicks\n/a?sort=1&sort=2,5\n/a?page=2&sort=,1\n/a?resort=1&print,2\n/sort=1,9\n")
	expected := []Parameter{{Name: "sort", URLCount: 2, Weight: 6}, {Name: "page", URLCount: 1, Weight: 1}, {Name: "resort", URLCount: 1, Weight: 2}}
	if actual, err := l.CountParameters(t.Context()); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %+v, %v", actual, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if actual, err := l.CountParameters(ctx); !errors.Is(err, context.Canceled) || actual != nil {
		t.Errorf("after cancellation: got %+v, %v", actual, err)
	}
}

func TestDuplicatesAreNotCountedAsOtherHosts(t *testing.T) {
	l := mustRead(t, "l.csv", expandOrigin("URL,Clicks\n"+strings.Repeat("https://other.example/a,1\n/c,1\n", 3)+"@/a,1\n@/b,1\n"))
	if l.Len() != 4 || l.Host != "example.com" || l.OtherHosts != 1 {
		t.Errorf("got %d URLs, %d of them not on %s", l.Len(), l.OtherHosts, l.Host)
	}
}

// FuzzZip checks that a zipped table is read identically to the unzipped one.
func FuzzZip(f *testing.F) {
	f.Add("Top pages,Clicks\n/a,1\n/b,\"1,204\"\n/a,2\n")
	f.Add("x;URL\r\n1;https://example.com/é\r\n")
	f.Fuzz(func(t *testing.T, rows string) {
		content := "URL,Clicks\n/first,1\n" + rows
		zipped, err := readString(t, "l.zip", buildArchive(t, map[string]string{"Pages.csv": content}))
		unzipped, errUnzipped := readString(t, "Pages.csv", content)
		if err == nil && errUnzipped == nil && formatWeights(zipped) != formatWeights(unzipped) {
			t.Errorf("got %s, and by itself %s", formatWeights(zipped), formatWeights(unzipped))
		}
	})
}
