package architecture

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// networkImportPattern matches the packages that can open a connection, or start a
	// program that could. net/url and net/netip only parse.
	networkImportPattern = regexp.MustCompile(`^"(net|net/(http|rpc|smtp|textproto)(/.*)?|crypto/tls|log/syslog|os/exec|golang.org/x/net/(http2|proxy|websocket|icmp|ipv[46]))"$`)
	// networkCallPattern matches the calls that open a socket through general-purpose packages.
	networkCallPattern = regexp.MustCompile(`\b(syscall|unix|windows)\.(Socket|Connect)\(|LoadResourceFromURLString`)
)

// testServerPackages lists the packages that start servers for tests, and are in no program.
var testServerPackages = []string{"gui/internal/guitest", "internal/testserver"}

func TestNoOtherPackageOpensConnections(t *testing.T) {
	module := os.DirFS(moduleRoot)
	var permittedUseCount, otherFileCount int
	err := fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "bin" {
			return fs.SkipDir // tools, and Wine's files
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || slices.Contains(testServerPackages, path.Dir(name)) {
			return err
		}
		source, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		found := networkCallPattern.FindAllString(string(source), -1)
		for _, spec := range file.Imports {
			found = append(found, networkImportPattern.FindAllString(spec.Path.Value, 1)...)
		}
		if path.Dir(name) == "core/httpclient" {
			permittedUseCount += len(found)
		} else if otherFileCount++; found != nil {
			t.Errorf("%s uses %s", name, found)
		}
		return nil
	})
	if err != nil || permittedUseCount == 0 || otherFileCount == 0 {
		t.Errorf("found %d permitted uses and %d other files: %v", permittedUseCount, otherFileCount, err)
	}
}
