//go:build linux

package testserver

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

// StartNginx starts nginx. The config goes inside "http", where access_log is off, and
// each of its servers must listen on s.Address().
func StartNginx(tb testing.TB, config Config) *Server {
	tb.Helper()
	return startServer(tb, program{
		name: "nginx",
		buildConfig: func(s *Server, testConfig string) string {
			var paths strings.Builder
			for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
				fmt.Fprintf(&paths, "%s_temp_path %s;\n", kind, s.Path(kind))
			}
			return fmt.Sprintf("daemon off;\nmaster_process off;\npid %s;\nerror_log stderr;\nevents {}\nhttp {\naccess_log off;\n%s%s\n}\n",
				s.Path("pid"), paths.String(), testConfig)
		},
		buildArguments: func(s *Server, configPath string) []string {
			return []string{"-e", "stderr", "-p", s.Dir, "-c", configPath}
		},
		isListening: hasPidFile,
	}, config)
}

// StartApache starts Apache with mod_rewrite, mod_dir and mod_alias. The config follows its Listen
// line, and the DocumentRoot is the directory "www".
func StartApache(tb testing.TB, config Config) *Server {
	tb.Helper()
	return startServer(tb, program{
		name: "apache2",
		buildConfig: func(s *Server, testConfig string) string {
			var modules strings.Builder
			for _, name := range []string{"mpm_event", "authz_core", "dir", "alias", "rewrite"} {
				fmt.Fprintf(&modules, "LoadModule %s_module /usr/lib/apache2/modules/mod_%[1]s.so\n", name)
			}
			s.WriteFile("www/index.html", "home")
			return fmt.Sprintf(apacheConfig, modules.String(), s.Dir, s.Address(), testConfig)
		},
		buildArguments: func(s *Server, configPath string) []string {
			return []string{"-d", s.Dir, "-f", configPath, "-DFOREGROUND"}
		},
		isListening: hasPidFile,
	}, config)
}

// Apache runs one worker process, so that none starts or stops during a test's connection.
const apacheConfig = `%[1]sServerName localhost
DefaultRuntimeDir %[2]s
PidFile %[2]s/pid
ErrorLog %[2]s/messages.log
DocumentRoot %[2]s/www
User #65534
Group #65534
StartServers 1
ServerLimit 1
MaxRequestWorkers 25
MaxKeepAliveRequests 0
Listen %[3]s
%[4]s
`

// StartCaddy starts Caddy without its admin endpoint or automatic HTTPS. The config
// holds site blocks, such as "http://:PORT { … }", which bind to loopback.
func StartCaddy(tb testing.TB, config Config) *Server {
	tb.Helper()
	return startServer(tb, program{
		name: "caddy",
		buildConfig: func(_ *Server, testConfig string) string {
			return "{\n\tadmin off\n\tauto_https off\n\tdefault_bind 127.0.0.1\n\tgrace_period 1s\n}\n" + testConfig + "\n"
		},
		buildArguments: func(_ *Server, configPath string) []string {
			return []string{"run", "--adapter", "caddyfile", "--config", configPath}
		},
		isListening: func(s *Server) bool {
			return bytes.Contains(s.ReadLog(), []byte("serving initial configuration"))
		},
	}, config)
}

// hasPidFile reports whether the pid file exists. nginx and Apache write it after binding the port.
func hasPidFile(s *Server) bool {
	_, err := os.Stat(s.Path("pid"))
	return err == nil
}
