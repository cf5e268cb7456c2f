//go:build linux && servers

package serverconfig

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"robotsmith/internal/testserver"
)

func TestTwoSitesNeedDistinctNamesOnRealServers(t *testing.T) {
	server := testserver.StartNginx(t, func(s *testserver.Server) string { return fmt.Sprintf("server { listen %s; }", s.Address()) })
	base, err := os.ReadFile(server.Path("server.conf"))
	if err != nil {
		t.Fatal(err)
	}
	longHost := strings.Repeat("staging.", 10)
	for names, isValid := range map[[2]string]bool{
		{"", ""}: false, {"shop", "Shop"}: false, {"", "staging"}: true,
		{DeriveNameFromHost("a-b.example"), DeriveNameFromHost("a.b.example")}:       true,
		{DeriveNameFromHost(longHost + "one"), DeriveNameFromHost(longHost + "two")}: true,
	} {
		includes := ""
		for i, name := range names {
			r := newOptions(siteWideBlockFile)
			r.Name = name
			includes += fmt.Sprintf("include %s;\n", server.WriteFile(fmt.Sprintf("%d.conf", i), mustWrite(t, nginx, r).Text))
		}
		config := server.WriteFile("test.conf", strings.Replace(string(base), "server {", includes+"server {", 1))
		output, err := exec.Command("/usr/sbin/nginx", "-t", "-e", "stderr", "-p", server.Dir, "-c", config).CombinedOutput()
		if (err == nil) != isValid || !isValid && !strings.Contains(string(output), "duplicate") {
			t.Errorf("names %q: nginx -t returned %v:\n%s", names, err, output)
		}
	}
}
