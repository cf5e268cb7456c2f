package workspace

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
	"robotsmith/internal/testgen"
)

const (
	adminOnly  = "User-agent: *\nDisallow: /admin/\n"
	noGPT      = adminOnly + "\nUser-agent: GPTBot\nDisallow: /\n"
	cloudflare = "# BEGIN Cloudflare Managed content\nUser-agent: CCBot\nDisallow: /\n# END Cloudflare Managed Content\n"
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

// recordChecks records fetch's response for each of sites, and returns the last state.
func recordChecks(t testing.TB, f *Workspace, sites []Site, fetch livesite.FetchFunc) (state CheckState) {
	t.Helper()
	for _, site := range sites {
		response, fetchErr := fetch(t.Context(), site.Target())
		state = must(f.RecordCheck(t.Context(), site, time.Now(), response, fetchErr))
	}
	return state
}

func addCheckedSite(t testing.TB, f *Workspace, origin, client, text string) Site {
	t.Helper()
	added := ListAddedSites(must(f.Add(t.Context(), []AddRequest{{Origin: origin, Client: client}})))
	recordChecks(t, f, added, newFakeFetch(200, text))
	return added[0]
}

func readDraftText(site Site) string { return string(must(os.ReadFile(site.DraftPath()))) }

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func listProblemTitles(row Row) []string {
	var all []string
	for _, problem := range row.Problems {
		all = append(all, problem.Title)
	}
	return all
}

func TestFormat1Opens(t *testing.T) {
	table := must(must(Open("testdata/format1")).Load(t.Context(), nil))
	if len(table.Rows) != 2 || len(table.LoadErrors) != 0 {
		t.Fatalf("actual %d rows, and load errors %v", len(table.Rows), table.LoadErrors)
	}
	if lines := DescribeSpec(table.DefaultPolicy); len(lines) != reflect.TypeFor[policy.Spec]().NumField() {
		t.Errorf("the default policy lost a setting: %q", lines)
	}
	shop, www := table.Rows[0], table.Rows[1]
	if !shop.Exempt || !shop.LastCheck.IsNewError || !slices.Equal(listProblemTitles(shop), []string{"Unreachable", "No draft yet"}) {
		t.Errorf("shop is %+v", shop)
	}
	expected := []string{"Turns search away", "Access changed", "Expectation fails", "Differs from the policy", "Draft is not live"}
	if www.Client != "Example" || www.Platform != "wordpress" || !slices.Equal(listProblemTitles(www), expected) {
		t.Errorf("www is %+v", www)
	}
	if www.LiveFailures.First != "/ should be allowed for Googlebot" || www.DraftFailures.Count != 0 {
		t.Errorf("the expectations gave %+v and %+v", www.LiveFailures, www.DraftFailures)
	}
	events, earlier, _ := www.BuildTimeline(t.Context(), 2)
	if len(events) != 2 || earlier != 1 || !strings.Contains(events[0].DescribeChanges()[0], "now blocked everywhere") || !strings.Contains(events[1].DescribeChanges()[0], "/admin/") {
		t.Errorf("the timeline is %+v, after %d", events, earlier)
	}
}

func TestAddNormalizesOriginAndDirectoryName(t *testing.T) {
	f := must(Create(t.TempDir()))
	for _, c := range []struct{ input, origin, name string }{
		{"WWW.Example.com/page?x", "https://www.example.com", "www.example.com"},
		{"https://www.example.com.:443", "https://www.example.com", "www.example.com"},
		{"http://www.example.com", "http://www.example.com", "www.example.com-2"},
		{"https://user:pw@example.com:08443/../..", "https://example.com:8443", "example.com_8443"},
		{"BÜCHER.example", "https://xn--bcher-kva.example", "xn--bcher-kva.example"},
		{"http://[::1]:81", "http://[::1]:81", "___1__81"},
		{"https://con.example", "https://con.example", "_con.example"},
		{"https://NUL", "https://nul", "_nul"},
		{"https://policy.toml", "https://policy.toml", "_policy.toml"},
		{input: "https://.."}, {input: "https://../x"}, {input: `https://a\..\b`}, {input: "https://%2e%2e"},
		{input: "https://。。"}, {input: "https://a／b.example"}, {input: "https://.git"}, {input: "example.com:99999"}, {input: "file:///etc"},
		{input: strings.Repeat("a", 64) + ".example"},
	} {
		added := must(f.Add(t.Context(), []AddRequest{{Origin: c.input}}))[0]
		if added.Site.Origin != c.origin || added.Site.Name != c.name || (added.Err == nil) != (c.origin != "") {
			t.Errorf("%s gave %q in %q, %v", c.input, added.Site.Origin, added.Site.Name, added.Err)
		}
	}
}

func FuzzParseOrigin(f *testing.F) {
	// Names that Windows and macOS store unchanged: lower case, no colon, no trailing dot.
	portable := regexp.MustCompile(`^[a-z0-9._-]{0,100}[a-z0-9_-]$`)
	device := regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)($|\.)`)
	for _, seed := range []string{"example.com", "http://[::1]:81", "https://..", "con.é:1", "LPT1.example.", "COM¹.example", "aux", strings.Repeat("abcdefghi.", 12) + "example"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		origin, err := ParseOrigin(input)
		if err != nil {
			return
		}
		name := buildDirectoryName(origin)
		if again, _ := ParseOrigin(origin); again != origin || !filepath.IsLocal(name) || filepath.Base(name) != name || name[0] == '.' || !portable.MatchString(name) || device.MatchString(name) {
			t.Errorf("%q gave %q, then %q, in %q", input, origin, again, name)
		}
	})
}

func TestParseSiteList(t *testing.T) {
	found, skipped := ParseSiteList("Client\tWebsite\r\nAcme, Inc.\thttps://acme.example/shop\t3\r\n\r\nb.example, \"c.example\" B.example\nme@d.example\n1.5")
	expected := []AddRequest{{Origin: "https://acme.example", Client: "Acme, Inc."}, {Origin: "https://b.example"}, {Origin: "https://c.example"}}
	if !slices.Equal(found, expected) || !slices.Equal(skipped, []string{"Client\tWebsite", "me@d.example", "1.5"}) {
		t.Errorf("actual %v, and skipped %q", found, skipped)
	}
}

func TestAddingFiles(t *testing.T) {
	root := testgen.CreateTempDir(t, map[string]string{"b.example.txt": cloudflare + noGPT, "notes.txt": "none"})
	writeFile(t, filepath.Join(root, "a.example", "robots.txt"), adminOnly)
	writeFile(t, filepath.Join(root, "c", "public", "robots.txt"), adminOnly+"Sitemap: https://c.example/s.xml\n")
	f := must(Create(t.TempDir()))
	added := ListAddedSites(must(f.Add(t.Context(), must(FindFiles(t.Context(), root)))))
	recordChecks(t, f, added, newFakeFetch(200, "User-agent: *\nDisallow: /other/\n"))
	if len(added) != 3 || readDraftText(added[0]) != adminOnly || readDraftText(added[1]) != noGPT || added[2].Origin != "https://c.example" {
		t.Errorf("added %+v", added)
	}
}

func TestLoadReportsErrorsAndLoadsOtherSites(t *testing.T) {
	f := must(Create(t.TempDir()))
	good := addCheckedSite(t, f, "a.example", "", adminOnly)
	for name, settings := range map[string]string{
		"broken": "address = ", "later": "format = 2\naddress = 5", "typo": "address = 'b.example'\n[exceptions]\nalow = ['GPTBot']",
		"twice": "address = 'A.example'", "outside": "address = 'https://../x'",
	} {
		writeFile(t, filepath.Join(f.dir, name, settingsFileName), settings)
	}
	writeFile(t, filepath.Join(f.dir, "bare.example", draftFileName), noGPT)
	writeFile(t, filepath.Join(f.dir, "notepad", settingsFileName), "\uFEFFaddress = 'Notepad.example'\r\n")
	writeFile(t, filepath.Join(f.dir, policyFileName), "block = ['training']")
	writeFile(t, good.joinPath(checkStateFileName), "<<<<<<< HEAD")
	table := must(f.Load(t.Context(), nil))
	message := fmt.Sprint(table.LoadErrors)
	for _, cause := range []string{"no site.toml", "line 1", "later version", "exceptions.alow", "same address", "not a site's address", "did you mean ai-training"} {
		if !strings.Contains(message, cause) {
			t.Errorf("%q is not among %s", cause, message)
		}
	}
	if len(table.Rows) != 2 || !slices.Equal(listProblemTitles(table.Rows[0]), []string{"Damaged"}) {
		t.Errorf("the rows are %+v", table.Rows)
	}
	writeFile(t, filepath.Join(f.dir, "c.example", settingsFileName), "address = ")
	if again := must(f.Add(t.Context(), []AddRequest{{Origin: "c.example"}}))[0]; again.Err == nil {
		t.Errorf("a damaged site was added a second time, as %s", again.Site.Name)
	}
	if adopted := addCheckedSite(t, f, "bare.example", "", adminOnly); readDraftText(adopted) != noGPT {
		t.Errorf("the draft that was there became %q", readDraftText(adopted))
	}
}

func TestCheckCreatesNoDraftFromErrorResponse(t *testing.T) {
	f := must(Create(t.TempDir()))
	site := ListAddedSites(must(f.Add(t.Context(), []AddRequest{{Origin: "a.example"}})))[0]
	recordChecks(t, f, []Site{site}, newFakeFetch(503, ""))
	if fileio.Exists(site.DraftPath()) {
		t.Error("an error gave a draft, which would replace the site's real file")
	}
	result := recordChecks(t, f, []Site{site}, newFakeFetch(200, cloudflare+adminOnly))
	if row := site.LoadRow(t.Context(), policy.Spec{}); result.Changed || result.IsNewError || readDraftText(site) != adminOnly || !row.IsChangedByCloudflare {
		t.Errorf("actual draft %q and %+v", readDraftText(site), row)
	}
}

func TestApplyAndUndo(t *testing.T) {
	f := must(Create(t.TempDir()))
	var all []Site
	for _, name := range []string{"a", "b-excepted", "c-exempt", "d-refused", "e-edited", "f-staging"} {
		all = append(all, addCheckedSite(t, f, name+".example", "", adminOnly))
	}
	defaultPolicy := policy.Spec{Preset: "search-not-training", Block: []string{"GPTBot"}, Private: []string{"/tmp/"}}
	err := errors.Join(f.WriteDefaultPolicy(t.Context(), defaultPolicy),
		f.UpdateSettings(t.Context(), all[1], func(s *Settings) {
			s.Exceptions = policy.Spec{Allow: []string{"ai-training"}, Public: []string{"/tmp/"}}
		}),
		f.UpdateSettings(t.Context(), all[2], func(s *Settings) { s.Exempt = true }))
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, all[3].DraftPath(), "<!DOCTYPE html><p>")
	writeFile(t, all[5].DraftPath(), "User-agent: *\nDisallow: /\n")
	proposals := must(Preview(t.Context(), must(f.Load(t.Context(), nil)).ListSites(), Rollout{Spec: defaultPolicy}, nil))
	if proposals[3].Err == nil || len(proposals[0].Cautions) != 0 || len(proposals[5].Cautions) == 0 || readDraftText(all[0]) != adminOnly {
		t.Errorf("the preview is %+v", proposals)
	}
	writeFile(t, all[4].DraftPath(), noGPT)
	f.Apply(t.Context(), proposals)
	var actual []PolicyCompliance
	for _, row := range must(f.Load(t.Context(), nil)).Rows {
		actual = append(actual, row.Compliance)
	}
	if expected := []PolicyCompliance{Compliant, Compliant, Exempt, NonCompliant, NonCompliant, Compliant}; !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
	if readDraftText(all[1]) != adminOnly || readDraftText(all[2]) != adminOnly || readDraftText(all[4]) != noGPT {
		t.Error("an exception, an exemption or a later edit was overruled")
	}
	writeFile(t, all[5].DraftPath(), noGPT)
	undone := must(must(Open(f.Dir())).Undo(t.Context()))
	if readDraftText(all[0]) != adminOnly || readDraftText(all[5]) != noGPT || len(undone) != 2 || !errors.Is(undone[1].Err, errDraftModified) {
		t.Errorf("undoing gave %+v", undone)
	}
}

// evaluateCompliance skips policy.Apply if access modes already differ, and must agree with it.
func TestComplianceAgreesWithPolicyApply(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		defaultPolicy := policy.Spec{Preset: policy.Presets[rng.IntN(3)].Name}
		requested, _, _ := defaultPolicy.BuildPolicy()
		text := testgen.GenerateRobotsFile(rng)
		for range 2 {
			var row Row
			row.evaluateCompliance(t.Context(), robots.Parse(text), defaultPolicy)
			result, err := policy.Apply(t.Context(), robots.Parse(text), requested)
			if follows := err == nil && len(result.Edits) == 0; follows != (row.Compliance == Compliant) {
				t.Fatalf("%s is %s with %d edits:\n%s", defaultPolicy.Preset, row.Compliance, len(result.Edits), text)
			}
			text = must(textedit.Apply(text, result.Edits))
		}
	}
}

func TestExtractSharedSpecOmitsSiteSettings(t *testing.T) {
	siteSpec := policy.Spec{
		Preset: "search-not-training", Allow: []string{"CCBot"}, Block: []string{"AhrefsBot"},
		Private: []string{"/secret/"}, Sitemaps: []string{"https://a.example/s.xml"}, Owner: "Acme",
	}
	requested, _, _ := siteSpec.BuildPolicy()
	actual := ExtractSharedSpec(policy.Read(t.Context(), robots.Parse(must(policy.GenerateDraft(t.Context(), requested)))))
	expected := policy.Spec{Allow: []string{"ai-search", "CCBot", "user-fetch"}, Block: []string{"ai-training", "AhrefsBot"}}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v", actual)
	}
}

func TestClientReportIsFilteredAndEscaped(t *testing.T) {
	const client = "=<script>Acme"
	f := must(Create(t.TempDir()))
	site := addCheckedSite(t, f, "a.example", client, adminOnly)
	recordChecks(t, f, []Site{site}, newFakeFetch(200, adminOnly+"Disallow: /<script>\n"))
	addCheckedSite(t, f, "a-rival.example", "Rival", noGPT)
	writeFile(t, filepath.Join(f.dir, "rival-broken", settingsFileName), "address = ")
	writeFile(t, filepath.Join(f.dir, "copy", settingsFileName), "address = 'a-rival.example'\nclient = '"+client+"'")
	table := must(f.Load(t.Context(), nil))
	for name, includesOtherClient := range map[string]bool{strings.ToUpper(client): false, "": true} {
		report := must(table.BuildReport(name, time.Now()))
		var page, csvOutput strings.Builder
		if err := errors.Join(report.WriteHTML(&page), report.WriteCSV(&csvOutput)); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{page.String(), csvOutput.String()} {
			if strings.Contains(strings.ToLower(text), "rival") != includesOtherClient || !strings.Contains(text, "Access changed") {
				t.Errorf("the report for %q is\n%s", name, text)
			}
		}
		if strings.Contains(page.String(), "<script") || strings.Contains(csvOutput.String(), ",=") {
			t.Errorf("text became code:\n%s\n%s", &page, &csvOutput)
		}
	}
	if _, err := table.BuildReport("Nobody", time.Now()); err == nil {
		t.Error("an unknown client got a report")
	}
}

func TestPublishedDraftIsNotAnUnseenChange(t *testing.T) {
	f := must(Create(t.TempDir()))
	site := addCheckedSite(t, f, "a.example", "", adminOnly)
	writeFile(t, site.DraftPath(), noGPT)
	result := recordChecks(t, f, []Site{site}, newFakeFetch(200, noGPT))
	writeFile(t, site.DraftPath(), noGPT+"User-agent: CCBot\nDisallow: /\n")
	if actual := listProblemTitles(site.LoadRow(t.Context(), policy.Spec{})); !result.Changed || !slices.Equal(actual, []string{"Draft is not live"}) {
		t.Errorf("actual %q after %+v", actual, result)
	}
}

func TestRemoveKeepsFiles(t *testing.T) {
	f := must(Create(t.TempDir()))
	for _, name := range []string{"a.example", "a.example-2"} {
		err := f.Remove(t.Context(), addCheckedSite(t, f, "a.example", "", adminOnly))
		table := must(f.Load(t.Context(), nil))
		if err != nil || len(table.Rows)+len(table.LoadErrors) != 0 || !fileio.Exists(filepath.Join(f.dir, RemovedDirectoryName, name, draftFileName)) {
			t.Errorf("actual %v and %+v", err, table)
		}
	}
}

func TestSummarizeAccess(t *testing.T) {
	for text, expected := range map[string]string{
		noGPT: "Allowed, Allowed, 1 refused, Allowed",
		"User-agent: *\nContent-Signal: ai-train=no\nAllow: /\n": "Allowed, Allowed, By signal, Allowed",
		"User-agent: *\nDisallow: /$\n":                          "No home!, Allowed, Allowed, Allowed",
		"User-agent: *\nDisallow: /\n":                           "Refused!, Refused, Refused, Refused",
	} {
		var labels []string
		for _, access := range summarizeAccess(robots.Parse(text)) {
			labels = append(labels, access.FormatLabel()+map[bool]string{true: "!"}[access.BlocksSearch])
		}
		if actual := strings.Join(labels, ", "); actual != expected {
			t.Errorf("%q gave %s", text, actual)
		}
	}
}

func TestReadErrorsOmitPath(t *testing.T) {
	dir := testgen.CreateTempDir(t, map[string]string{"a/site.toml": "address = 'a.example'", "a/checked.toml/x": "", "b/site.toml/x": ""})
	table := must(must(Open(dir)).Load(t.Context(), nil))
	actual := []string{table.Rows[0].ReadErrors[0], table.LoadErrors[0].Message}
	if expected := []string{"checked.toml cannot be read: the path is a directory, not a file", "site.toml cannot be read: the path is a directory, not a file"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q", actual)
	}
}

func TestLoadIgnoresSystemMetadataFiles(t *testing.T) {
	dir := testgen.CreateTempDir(t, map[string]string{
		".DS_Store": "x", "desktop.ini": "x", "._A.example": "x",
		"A.example/site.toml": "\uFEFFaddress = 'a.example'\r\n", "A.example/robots.txt": adminOnly, "A.example/Thumbs.db": "x",
		"A.example/published/2027-01-04T090000Z.txt": adminOnly, "A.example/published/._2027-01-05T090000Z.txt": "x", "A.example/published/.DS_Store": "x",
	})
	table := must(must(Open(dir)).Load(t.Context(), nil))
	if len(table.Rows) != 1 || table.LoadErrors != nil || table.Rows[0].PublishStatus != LiveSame || table.Rows[0].RelativeDraftPath() != "A.example/robots.txt" {
		t.Errorf("actual %+v", table)
	}
}
