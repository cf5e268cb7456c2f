package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"robotsmith/core/fileio"
	"robotsmith/core/livesite"
	"robotsmith/core/policy"
)

func TestCheckCreatesDraftFromFirstValidFile(t *testing.T) {
	for name, first := range map[string]livesite.FetchFunc{"no file": newFakeFetch(404, ""), "web page": newFakeFetch(200, "<html><body>Soon</body></html>")} {
		t.Run(name, func(t *testing.T) {
			f := must(Create(t.TempDir()))
			added := ListAddedSites(must(f.Add(t.Context(), []AddRequest{{Origin: "a.example"}, {Origin: "b.example"}})))
			recordChecks(t, f, added, first)
			if name == "web page" && fileio.Exists(added[0].DraftPath()) {
				t.Error("a web page became a draft")
			}
			writeFile(t, added[1].DraftPath(), noGPT)
			recordChecks(t, f, added, newFakeFetch(200, adminOnly))
			if readDraftText(added[0]) != adminOnly || readDraftText(added[1]) != noGPT {
				t.Errorf("drafts = %q, %q", readDraftText(added[0]), readDraftText(added[1]))
			}
		})
	}
}

func TestApplyCautions(t *testing.T) {
	for expected, prepare := range map[string]func(*Workspace, *Site){
		"Disallow: /new/": func(f *Workspace, s *Site) {
			recordChecks(t, f, []Site{*s}, newFakeFetch(200, adminOnly+"Disallow: /new/\n"))
		},
		"Squarespace":         func(_ *Workspace, s *Site) { s.Platform = "squarespace" },
		"Did you mean GPTBot": func(_ *Workspace, s *Site) { s.Exceptions.Allow = []string{"GPTBott"} },
		"":                    func(*Workspace, *Site) {},
	} {
		f := must(Create(t.TempDir()))
		site := addCheckedSite(t, f, "a.example", "", adminOnly)
		prepare(f, &site)
		proposal := must(Preview(t.Context(), []Site{site}, Rollout{Spec: policy.Spec{Block: []string{"ai-training"}}}, nil))[0]
		if cautions := strings.Join(proposal.Cautions, " "); !strings.Contains(cautions, expected) || expected == "" && cautions != "" {
			t.Errorf("cautions = %q, expected %q", cautions, expected)
		}
	}
}

func TestUndoSkipsInterruptedApply(t *testing.T) {
	f := must(Create(t.TempDir()))
	site := addCheckedSite(t, f, "a.example", "", adminOnly)
	f.Apply(t.Context(), must(Preview(t.Context(), []Site{site}, Rollout{Spec: policy.Spec{Block: []string{"GPTBot"}}}, nil)))
	if err := saveBackup(must(f.createApplyDirectory()), site, "never written"); err != nil {
		t.Fatal(err)
	}
	if results := must(f.Undo(t.Context())); len(results) != 1 || readDraftText(site) != adminOnly {
		t.Errorf("results = %+v, draft = %q", results, readDraftText(site))
	}
}

func TestLoadReleasedWorkspace(t *testing.T) {
	directory := t.TempDir()
	if err := os.CopyFS(directory, os.DirFS(filepath.Join("testdata", "released1"))); err != nil {
		t.Fatal(err)
	}
	table := must(must(Open(directory)).Load(t.Context(), nil))
	if len(table.Rows) != 3 || len(table.LoadErrors) > 0 || table.DefaultPolicy.IsZero() || table.CountRows(func(r Row) bool { return r.HasDraft && r.ReadErrors == nil }) != 3 {
		t.Errorf("table = %+v", table)
	}
}
