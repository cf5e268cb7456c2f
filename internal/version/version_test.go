package version

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/BurntSushi/toml"
)

var update = flag.Bool("update", false, "write number.go from FyneApp.toml")

const source = `// Code generated from FyneApp.toml by go generate. DO NOT EDIT.

package version

// Number is Robotsmith's version.
const Number = %q
`

func TestNumber(t *testing.T) {
	var app struct{ Details struct{ Version string } }
	if _, err := toml.DecodeFile("../../FyneApp.toml", &app); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile("number.go", fmt.Appendf(nil, source, app.Details.Version), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if Number != app.Details.Version {
		t.Errorf("FyneApp.toml says %s, not %s: run go generate ./...", app.Details.Version, Number)
	}
}
