package ipranges

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/crawler"
	"robotsmith/core/httpclient"
	"robotsmith/internal/testgen"
)

var ipInRange, ipOutOfRange = netip.MustParseAddr("192.0.2.10"), netip.MustParseAddr("192.0.2.40")

func TestParse(t *testing.T) {
	t.Parallel()
	for text, isList := range map[string]bool{
		testgen.LogRanges: true,
		`{"syncToken":"1","prefixes":[{"ip_prefix":"192.0.2.9\/27"},{"ipv6Prefix":"2001:db8::/64"}]}`:                  true,
		`<p data-v="192.0.2.40"><code>{&quot;prefixes&quot;:[{&quot;ipv4Prefix&quot;:&quot;192.0.2.10&quot;}]}</code>`: true,
		"# ours\r\n192.0.2.0/27\r\n2001:db8::1\r\n":                                                                    true,
		"# ours\r192.0.2.0/27\r": true, "192.0.2.0/27, 2001:db8::1;": true,
		"": false, `{"prefixes":[]}`: false, testgen.LogRanges[:len(testgen.LogRanges)-2]: false, "192.0.2.10\njunk": false,
		`{"prefixes":["192.0.2.10","192.0.2.0/99"]}`: false, `<html>Blocked: "192.0.2.10"`: false,
	} {
		t.Run(text, func(t *testing.T) {
			list, err := Parse(text, time.Time{})
			if (err == nil) != isList || isList && (!list.Contains(ipInRange) || list.Contains(ipOutOfRange)) {
				t.Errorf("%q: actual %v, %v", text, list, err)
			}
		})
	}
}

func TestContainsMatchesLinearScan(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	generateAddress := func() netip.Addr { return netip.AddrFrom4([4]byte{10, 0, byte(rng.IntN(8)), byte(rng.IntN(256))}) }
	for range 200 {
		var prefixes []netip.Prefix
		for range rng.IntN(12) {
			prefixes = append(prefixes, netip.PrefixFrom(generateAddress(), 23+rng.IntN(10)).Masked())
		}
		list := newList(slices.Clone(prefixes), time.Time{})
		for range 100 {
			a := generateAddress()
			if list.Contains(a) != slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(a) }) {
				t.Fatalf("%v in %v", a, prefixes)
			}
		}
	}
}

func TestReadFileUsesCreationTime(t *testing.T) {
	t.Parallel()
	list, err := ReadFile(filepath.Join(testgen.CreateTempDir(t, map[string]string{"a.json": "\uFEFF" + testgen.LogRanges}), "a.json"))
	if err != nil || list.FormatDate() != "2026-12-01" {
		t.Errorf("actual %v, %v", list, err)
	}
}

func TestUpdateStoresListsWithFetchDate(t *testing.T) {
	t.Parallel()
	served := map[string]string{"/common-crawlers.json": testgen.LogRanges, "/gptbot.json": "<html>Just a moment"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(served[r.URL.Path]))
	}))
	defer server.Close()
	getFromTestServer := func(ctx context.Context, r httpclient.Request) (*httpclient.Response, error) {
		if !r.PublicOnly {
			t.Error("a vendor's name could lead to a private address")
		}
		return httpclient.Get(ctx, httpclient.Request{URL: server.URL + "/" + path.Base(r.URL), MaxBodySize: r.MaxBodySize})
	}
	store := Store(filepath.Join(t.TempDir(), "lists"))
	old, _ := Parse("192.0.2.40", time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))
	if err := store.Save(crawler.ResolveToken("GPTBot"), old); err != nil {
		t.Fatal(err)
	}
	crawlers := []*crawler.Crawler{crawler.ResolveToken("Googlebot-Image"), crawler.ResolveToken("GPTBot"), crawler.ResolveToken("CCBot"), crawler.ResolveToken("Bytespider")}
	updated, failures := store.Update(t.Context(), getFromTestServer, crawlers, time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC))
	lists, err := store.Load()
	if updated != 1 || len(failures) != 2 || err != nil {
		t.Fatalf("actual %d, %v, %v", updated, failures, err)
	}
	if google := lists["Googlebot"]; google.FormatDate() != "2027-01-04" || !google.Contains(ipInRange) || lists["GPTBot"].FormatDate() != "2026-01-01" || lists["CCBot"] != nil {
		t.Errorf("actual %v", lists)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(testgen.LogRanges)
	f.Add("192.0.2.0/27\n::1")
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := Parse(text, time.Time{}); err == nil && !list.Contains(list.prefixes[0].Addr()) {
			t.Errorf("%v lacks its first address", list)
		}
	})
}

func TestParseErrorNamesMalformedEntry(t *testing.T) {
	t.Parallel()
	if _, err := Parse("192.0.2.0/27\n192.0.2.300\n", time.Time{}); err == nil || !strings.Contains(err.Error(), "“192.0.2.300”") {
		t.Errorf("actual %v", err)
	}
}

// FuzzStoreRoundTrip checks that Load returns any list that Save stored, unchanged.
func FuzzStoreRoundTrip(f *testing.F) {
	f.Add("192.0.2.9/27 192.0.2.10 ::ffff:1.2.3.4 fe80::1%eth0 ::/0")
	store, gptBot := Store(f.TempDir()), crawler.ResolveToken("GPTBot")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := Parse(text, time.Date(2027, 1, 4, 23, 0, 0, 0, time.FixedZone("", -5*3600)))
		if err != nil {
			return
		}
		if err := store.Save(gptBot, list); err != nil {
			t.Fatal(err)
		}
		lists, err := store.Load()
		if loaded := lists[gptBot.Token]; err != nil || !slices.Equal(loaded.prefixes, list.prefixes) || loaded.FormatDate() != "2027-01-05" {
			t.Errorf("%v came back as %v, %v", list, loaded, err)
		}
	})
}
