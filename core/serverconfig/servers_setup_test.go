//go:build linux && servers

package serverconfig

import (
	"fmt"
	"regexp"
	"testing"

	"robotsmith/internal/testserver"
)

// A serverSetup installs rules as their header comments instruct, in a site that has its own
// routes.
type serverSetup struct {
	name   string
	server *Server
	// start serves one site for each element of rules, at the host that formatHost returns for its
	// index.
	start func(tb testing.TB, rules []string) *testserver.Server
}

var serverSetups = []serverSetup{
	{name: "nginx", server: nginx, start: startNginx},
	{name: "htaccess", server: apache, start: startHtaccess},
	{name: "virtual-host", server: apache, start: startVirtualHosts},
	{name: "caddy", server: caddy, start: startCaddy},
}

func formatHost(site int) string { return fmt.Sprintf("site%d.test", site) }

// Every site responds with pageBody, and denies with errorPageBody if the server supports a custom
// error page.
const (
	pageBody      = "the page"
	errorPageBody = "our own refusal"
)

func startNginx(tb testing.TB, rules []string) *testserver.Server {
	return testserver.StartNginx(tb, func(s *testserver.Server) string {
		var config configBuilder
		config.addLine("server_names_hash_max_size 8192;\nvariables_hash_max_size 16384;")
		for i, text := range rules {
			name, check := fmt.Sprintf("site%d", i), ""
			if text != "" {
				named := regexp.MustCompile(`robotsmith_[a-z]+`).ReplaceAllString(text, "${0}_"+name)
				config.addLine("include %s;", s.WriteFile(name+".conf", named))
				check = addNameSuffix(nginx.installSteps, "_"+name)[1].Code
			}
			config.addLine("server { listen %s; server_name %s; %s location / { return 200 %q; } }", s.Address(), formatHost(i), check, pageBody)
		}
		return config.String()
	})
}

const wordPressBlock = `
# BEGIN WordPress
<IfModule mod_rewrite.c>
RewriteEngine On
RewriteRule .* - [E=HTTP_AUTHORIZATION:%{HTTP:Authorization}]
RewriteBase /
RewriteRule ^index\.php$ - [L]
RewriteCond %{REQUEST_FILENAME} !-f
RewriteCond %{REQUEST_FILENAME} !-d
RewriteRule . /index.php [L]
</IfModule>
# END WordPress
`

func startHtaccess(tb testing.TB, rules []string) *testserver.Server {
	return startApache(tb, rules, func(text string) (host, htaccess string) { return "", text + wordPressBlock })
}

func startVirtualHosts(tb testing.TB, rules []string) *testserver.Server {
	return startApache(tb, rules, func(text string) (host, htaccess string) { return text, wordPressBlock })
}

func startApache(tb testing.TB, rules []string, splitRules func(rules string) (host, htaccess string)) *testserver.Server {
	return testserver.StartApache(tb, func(s *testserver.Server) string {
		var config configBuilder
		config.addLine("DirectoryIndex index.php\nAcceptPathInfo On\nErrorDocument 403 /refused.html\n<Directory %s>\nAllowOverride All\n</Directory>", s.Dir)
		for i, text := range rules {
			inHost, htaccess := splitRules(text)
			s.WriteFile(formatHost(i)+"/.htaccess", htaccess)
			s.WriteFile(formatHost(i)+"/index.php", pageBody)
			s.WriteFile(formatHost(i)+"/refused.html", errorPageBody)
			config.addLine("<VirtualHost *>\n%s\nServerName %s\nDocumentRoot %s\nAllowEncodedSlashes NoDecode\n</VirtualHost>", inHost, formatHost(i), s.Path(formatHost(i)))
		}
		return config.String()
	})
}

// Each of these routes would bypass rules written with a plain "respond" or "handle".
const caddyRoutes = `	rewrite /page /rewritten
	handle /private/* {
		respond "the page"
	}
	handle_path /a/* {
		respond "the page"
	}
	handle {
		respond "the page"
	}`

func startCaddy(tb testing.TB, rules []string) *testserver.Server {
	return testserver.StartCaddy(tb, func(s *testserver.Server) string {
		var config configBuilder
		for i, text := range rules {
			imported := ""
			if text != "" {
				imported = "import " + s.WriteFile(formatHost(i)+".caddy", text)
			}
			config.addLine("http://%s:%d {\n\t%s\n%s\n}", formatHost(i), s.Port, imported, caddyRoutes)
		}
		return config.String()
	})
}
