package monitor

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"robotsmith/core/livesite"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/workspace"
)

const (
	adminOnly = "User-agent: *\nDisallow: /admin/\n"
	noGPT     = adminOnly + "\nUser-agent: GPTBot\nDisallow: /\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newFakeFetch returns a FetchFunc with a fixed response. Status 0 simulates a network error.
func newFakeFetch(status int, text string) livesite.FetchFunc {
	return func(_ context.Context, target livesite.Target) (*livesite.RobotsResponse, error) {
		if status == 0 {
			return nil, errors.New("no route")
		}
		response := &livesite.RobotsResponse{Target: target, Time: time.Now(), Status: status}
		if status == 200 {
			response.File = robots.Parse(text)
		}
		return response, nil
	}
}

func addCheckedSite(t testing.TB, f *workspace.Workspace, origin, client, text string) workspace.Site {
	t.Helper()
	added := workspace.ListAddedSites(must(f.Add(t.Context(), []workspace.AddRequest{{Origin: origin, Client: client}})))
	results := CheckSites(t.Context(), f, added, newFakeFetch(200, text), nil).Results
	if len(results) != 1 || results[0].Err != nil {
		t.Fatalf("adding %s gave %+v", origin, results)
	}
	return added[0]
}

func readDraftText(site workspace.Site) string { return string(must(os.ReadFile(site.DraftPath()))) }

func TestCheckAlertsOnlyOnAccessChangeOrNewError(t *testing.T) {
	f := must(workspace.Create(t.TempDir()))
	site := addCheckedSite(t, f, "a.example", "", adminOnly)
	for i, step := range []struct {
		status        int
		text          string
		expectedAlert string
		live          workspace.PublishStatus
		versions      int
	}{
		{200, adminOnly, "", workspace.LiveSame, 1},
		{200, "# new\n" + adminOnly, "", workspace.LiveSame, 2},
		{0, "", "", workspace.LiveUnreachable, 2},
		{403, "", "403", workspace.LiveUnreachable, 2},
		{503, "", "503", workspace.LiveUnreachable, 2},
		{0, "", "", workspace.LiveUnreachable, 2},
		{500, "", "", workspace.LiveUnreachable, 2},
		{200, "# new\n" + adminOnly, "", workspace.LiveSame, 2},
		{200, noGPT, "GPTBot: now blocked everywhere", workspace.LiveDifferent, 3},
		{200, noGPT, "", workspace.LiveDifferent, 3},
		{404, "", "now allowed everywhere", workspace.LiveDifferent, 4},
		{200, "<!DOCTYPE html><p>1", "", workspace.LiveDifferent, 5},
		{200, "<!DOCTYPE html><p>2", "", workspace.LiveDifferent, 5},
	} {
		result := CheckSites(t.Context(), f, []workspace.Site{site}, newFakeFetch(step.status, step.text), nil).Results[0]
		row := site.LoadRow(t.Context(), policy.Spec{})
		versions := len(must(site.ListVersions()))
		if result.IsAlert() != (step.expectedAlert != "") || !strings.Contains(result.describeAlert(), step.expectedAlert) || row.PublishStatus != step.live || versions != step.versions {
			t.Errorf("step %d gave %+v, %s and %d versions", i, result, row.PublishStatus, versions)
		}
	}
	row := site.LoadRow(t.Context(), policy.Spec{})
	err := f.MarkSeen(t.Context(), site, row.LastCheck.ChangedAt)
	if err != nil || !row.HasUnseenChange() || site.LoadRow(t.Context(), policy.Spec{}).HasUnseenChange() || readDraftText(site) != adminOnly {
		t.Errorf("marking the change as seen gave %v, with the draft %q", err, readDraftText(site))
	}
}

func TestConcurrentChecksStoreOneChange(t *testing.T) {
	dir := t.TempDir()
	site := addCheckedSite(t, must(workspace.Open(dir)), "a.example", "", adminOnly)
	results := make([]SiteResult, 6)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			instance := must(workspace.Open(dir)) // shares only the file lock, as another process would
			must(instance.Add(t.Context(), []workspace.AddRequest{{Origin: "b.example"}}))
			results[i] = CheckSites(t.Context(), instance, []workspace.Site{site}, newFakeFetch(200, noGPT), nil).Results[0]
		})
	}
	group.Wait()
	alerts := slices.DeleteFunc(results, func(o SiteResult) bool { return !o.IsAlert() })
	table := must(must(workspace.Open(dir)).Load(t.Context(), nil))
	if len(alerts) != 1 || len(must(site.ListVersions())) != 2 || len(table.Rows) != 2 || len(table.LoadErrors) != 0 {
		t.Errorf("actual %d alerts and %+v", len(alerts), table)
	}
}

func TestCancelledCheckStoresNothing(t *testing.T) {
	f := must(workspace.Create(t.TempDir()))
	site := addCheckedSite(t, f, "a.example", "", adminOnly)
	ctx, cancel := context.WithCancel(t.Context())
	run := CheckSites(ctx, f, []workspace.Site{site}, func(ctx context.Context, _ livesite.Target) (*livesite.RobotsResponse, error) {
		cancel()
		return nil, ctx.Err()
	}, nil)
	if live := site.LoadRow(t.Context(), policy.Spec{}).PublishStatus; len(run.Results) != 0 || !run.IsCancelled || live != workspace.LiveSame {
		t.Errorf("actual %v and %s", run, live)
	}
}

// BenchmarkCheck200 checks 200 sites on loopback: 10 take two seconds, and 20 refuse the
// connection.
func BenchmarkCheck200(b *testing.B) {
	const slow = 2 * time.Second
	var requests []workspace.AddRequest
	var closedServers []*httptest.Server
	for i := range 200 {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if i%20 == 0 {
				time.Sleep(slow)
			}
			_, _ = io.WriteString(w, noGPT)
		}))
		b.Cleanup(server.Close)
		if i%10 == 5 {
			closedServers = append(closedServers, server)
		}
		requests = append(requests, workspace.AddRequest{Origin: server.URL})
	}
	for _, server := range closedServers {
		server.Close()
	}
	f := must(workspace.Create(b.TempDir()))
	sites := workspace.ListAddedSites(must(f.Add(b.Context(), requests)))
	for b.Loop() {
		if results := CheckSites(b.Context(), f, sites, livesite.Fetch, nil).Results; len(results) != len(sites) {
			b.Fatalf("%d sites were checked", len(results))
		}
	}
}

func TestListDueSites(t *testing.T) {
	ws := must(workspace.Create(t.TempDir()))
	checkTime := addCheckedSite(t, ws, "checked.example", "", adminOnly).ReadLastCheckTime()
	must(ws.Add(t.Context(), []workspace.AddRequest{{Origin: "new.example"}}))
	for age, expectedCount := range map[time.Duration]int{0: 1, minCheckAge - time.Second: 1, minCheckAge: 2, -time.Minute: 1, -Interval: 2} {
		t.Run(age.String(), func(t *testing.T) {
			due := must(ListDueSites(ws, checkTime.Add(age)))
			if len(due) != expectedCount || due[len(due)-1].Name != "new.example" {
				t.Errorf("due = %+v, expected %d sites ending with new.example", due, expectedCount)
			}
		})
	}
}
