package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"robotsmith/internal/testgen"
)

// FuzzStoredFiles replaces one of a workspace's files with arbitrary text. The other site must
// still load, and the reports must escape that text.
func FuzzStoredFiles(f *testing.F) {
	names := []string{
		policyFileName, "www.example.com/" + settingsFileName, "www.example.com/" + checkStateFileName, "www.example.com/" + expectationsFileName,
		"www.example.com/" + draftFileName, "www.example.com/published/2027-01-04T090000Z.txt",
	}
	for i, name := range names {
		f.Add(uint8(i), string(must(os.ReadFile(filepath.Join("testdata/format1", name)))))
	}
	f.Add(uint8(1), "address = 'www.example.com'\nclient = \"=<script>\\u001b\"")
	f.Add(uint8(2), "unreachable = '@<img>'\nchanges = ['+<a>']")
	dir := f.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		f.Fatal(err)
	}
	templateTag := regexp.MustCompile(`<(/?(html|head|meta|title|style|body|main|h\d|p|b|small|table|thead|tbody|tr|th|td|article|footer)\b|!DOCTYPE)`)
	f.Fuzz(func(t *testing.T, fileIndex uint8, text string) {
		path := filepath.Join(dir, names[int(fileIndex)%len(names)])
		defer writeFile(t, path, string(must(os.ReadFile(path))))
		writeFile(t, path, text)
		table := must(must(Open(dir)).Load(t.Context(), nil))
		if len(table.Rows) == 0 || table.Rows[0].Name != "shop.example.com_8443" || len(table.Rows)+len(table.LoadErrors) < 2 {
			t.Fatalf("actual %+v", table)
		}
		var page, csvOutput strings.Builder
		report := must(table.BuildReport("", time.Now()))
		if err := errors.Join(report.WriteHTML(&page), report.WriteCSV(&csvOutput)); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(templateTag.ReplaceAllString(page.String(), ""), "<") || strings.Contains(page.String(), dir) {
			t.Errorf("the page has markup or a path:\n%s", page.String())
		}
		testgen.AssertSafeCSV(t, csvOutput.String())
	})
}

func FuzzClientNameRoundTrip(f *testing.F) {
	f.Add("Café \"A\"\nexempt = true\\")
	site := Site{dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, client string) {
		site.Settings = Settings{Origin: "example.com", Client: client}
		if err := errors.Join(site.normalize(), site.writeSettings()); err != nil {
			t.Fatal(err)
		}
		read := Site{dir: site.dir}
		if err := read.readSettings(); err != nil || read.Client != site.Client || read.Exempt {
			t.Errorf("%q came back as %+v, %v", site.Client, read.Settings, err)
		}
	})
}
