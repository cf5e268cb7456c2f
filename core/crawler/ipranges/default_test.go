package ipranges

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"robotsmith/core/crawler"
)

func TestOpenDefaultStoreMigratesCLIStore(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	cache, _ := os.UserCacheDir()
	old := Store(filepath.Join(cache, "robotsmith", "address-lists"))
	shared, err := OpenDefaultStore()
	if err != nil {
		t.Fatal(err)
	}
	date := func(day int) time.Time { return time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC) }
	for _, stored := range []struct {
		store Store
		token string
		day   int
	}{{old, "GPTBot", 2}, {shared, "GPTBot", 1}, {old, "Bingbot", 1}, {shared, "Bingbot", 2}, {old, "Googlebot", 2}} {
		list, _ := Parse("192.0.2.0/24", date(stored.day))
		if err := stored.store.Save(crawler.ResolveToken(stored.token), list); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := OpenDefaultStore(); err != nil {
		t.Fatal(err)
	}
	lists, err := shared.Load()
	for _, token := range []string{"GPTBot", "Bingbot", "Googlebot"} {
		if err != nil || lists[token] == nil || !lists[token].Date.Equal(date(2)) {
			t.Errorf("%s: list = %+v, error = %v", token, lists[token], err)
		}
	}
	if remaining, _ := old.Load(); len(remaining) > 0 {
		t.Errorf("the old store still has %d lists", len(remaining))
	}
}
