// Package architecture tests the module's import rules.
package architecture

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	moduleRoot   = "../.."
	modulePrefix = "robotsmith/"
)

// importRule forbids imports to the non-test files of some packages. The patterns match a
// directory from the module root, or an import path without modulePrefix.
type importRule struct {
	reason                      string
	packages, except, forbidden string
	// example is a package and an import that the rule must reject.
	example [2]string
}

var importRules = []importRule{
	{
		reason: "core and assets do not depend on the programs", packages: `^(core|assets)`, forbidden: `^(gui|cmd)`,
		example: [2]string{"core/report", "gui/session"},
	},
	{
		reason: "the command line does not depend on the window", packages: `^cmd/`, forbidden: `^gui`,
		example: [2]string{"cmd/robotsmith-cli", "gui/session"},
	},
	{
		reason: "the parser and matcher know no crawler", packages: `^core/robots$`, forbidden: `^core/(crawler|platform|policy)`,
		example: [2]string{"core/robots", "core/crawler"},
	},
	{
		reason:    "these packages build and run without a toolkit or cgo",
		packages:  `^(core|assets|cmd/|internal/|gui/(job|session|widgets/editor/document))`,
		forbidden: `^(C$|fyne\.io/|gui/(widgets|dialogs|components|theme|preferences))`,
		example:   [2]string{"gui/session", "fyne.io/fyne/v2"},
	},
	{
		reason: "only gui imports a pane", packages: `.`, except: `^gui($|/internal/)`, forbidden: `^gui/panes/`,
		example: [2]string{"gui/panes/accesslog", "gui/panes/urltester"},
	},
	{
		reason: "only main imports gui", packages: `.`, except: `^(\.$|gui/internal/)`, forbidden: `^gui$`,
		example: [2]string{"gui/panes/policyform", "gui"},
	},
	{
		reason: "widgets know nothing of robots.txt or the session", packages: `^gui/widgets`,
		forbidden: `^(core/(robots|crawler|policy|audit)|gui/(session|components|dialogs))`,
		example:   [2]string{"gui/widgets/editor", "core/robots"},
	},
	{
		reason: "only main needs a display", packages: `.`, except: `^\.$`,
		forbidden: `^(fyne\.io/fyne/v2/app|github\.com/sqweek/|gui/dialogs/nativethread)`,
		example:   [2]string{"gui", "fyne.io/fyne/v2/app"},
	},
	{
		reason: "test support is in no program", packages: `.`, except: `^(gui/)?internal/`,
		forbidden: `^(gui/internal/|internal/(corpus|oracle|testgen|testserver))`,
		example:   [2]string{"core/audit", "internal/corpus"},
	},
}

func (r importRule) rejects(dir, imported string) bool {
	matches := func(pattern, text string) bool { return pattern != "" && regexp.MustCompile(pattern).MatchString(text) }
	return matches(r.packages, dir) && !matches(r.except, dir) && matches(r.forbidden, strings.TrimPrefix(imported, modulePrefix))
}

// readImports returns the imports of each package's non-test files, by directory.
func readImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || dir == "bin" || len(name) > 1 && name[0] == '.' {
			return fs.SkipDir
		}
		if pkg, _ := build.ImportDir(path.Join(moduleRoot, dir), 0); len(pkg.GoFiles) > 0 { // an error means no Go files
			imports[dir] = pkg.Imports
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}

func TestImportRules(t *testing.T) {
	imports := readImports(t)
	for _, rule := range importRules {
		t.Run(rule.reason, func(t *testing.T) {
			if imports[rule.example[0]] == nil || !rule.rejects(rule.example[0], rule.example[1]) {
				t.Errorf("the rule does not reject its example %q, or that package does not exist", rule.example)
			}
			for dir, paths := range imports {
				for _, imported := range paths {
					if rule.rejects(dir, imported) {
						t.Errorf("%s imports %s", dir, imported)
					}
				}
			}
		})
	}
}

func TestEveryPackageIsDocumented(t *testing.T) {
	page, err := os.ReadFile(path.Join(moduleRoot, "docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	for dir := range readImports(t) {
		if dir != "." && !regexp.MustCompile(`\b`+path.Base(dir)+`/`).Match(page) {
			t.Errorf("docs/architecture.md does not list %s", dir)
		}
	}
}

// A workbook is a zip archive, so a package that reads one links archive/zip or excelize.
func TestSmallPackagesLinkNoWorkbookReader(t *testing.T) {
	imports := readImports(t)
	var linksReader func(dir string) bool
	linksReader = func(dir string) bool {
		return slices.ContainsFunc(imports[dir], func(imported string) bool {
			if internal, isInternal := strings.CutPrefix(imported, modulePrefix); isInternal {
				return linksReader(internal)
			}
			return imported == "archive/zip" || strings.Contains(imported, "excelize")
		})
	}
	if !linksReader("core/urlcheck") {
		t.Error("the test does not detect the workbook reader in core/urlcheck")
	}
	for _, dir := range []string{"core/explain", "core/httpclient", "core/crawler/ipranges"} {
		if imports[dir] == nil || linksReader(dir) {
			t.Errorf("%s does not exist, or links the workbook reader", dir)
		}
	}
}
