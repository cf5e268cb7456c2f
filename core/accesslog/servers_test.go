//go:build linux && servers

package accesslog

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"robotsmith/internal/testserver"
)

// Each server returns 503 for /robots.txt, 403 to OAI-SearchBot, and 200 otherwise.
func newNginxStarter(logFormat string) func(*testing.T) *testserver.Server {
	return func(t *testing.T) *testserver.Server {
		return testserver.StartNginx(t, func(s *testserver.Server) string {
			return fmt.Sprintf(`log_format tested %s;
				server { listen %s; access_log %s tested;
				if ($http_user_agent ~ OAI-SearchBot) { return 403; }
				location = /robots.txt { return 503; } location / { return 200 page; } }`, logFormat, s.Address(), s.Path("access.log"))
		})
	}
}

func newApacheStarter(logFormat string) func(*testing.T) *testserver.Server {
	return func(t *testing.T) *testserver.Server {
		return testserver.StartApache(t, func(s *testserver.Server) string {
			return fmt.Sprintf(`CustomLog %s "%s"
				RewriteEngine On
				RewriteCond %%{HTTP_USER_AGENT} OAI-SearchBot
				RewriteRule ^ - [F]
				RewriteRule ^/robots.txt$ - [R=503]
				RewriteRule ^ - [R=200]`, s.Path("access.log"), logFormat)
		})
	}
}

func newCaddyStarter(logFormat string) func(*testing.T) *testserver.Server {
	return func(t *testing.T) *testserver.Server {
		return testserver.StartCaddy(t, func(s *testserver.Server) string {
			return fmt.Sprintf(`http://:%d {
				log {
					output file %s
					format %s
				}
				@refused header User-Agent *OAI-SearchBot*
				route {
					respond @refused 403
					respond /robots.txt 503
					respond page
				}
			}`, s.Port, s.Path("access.log"), logFormat)
		})
	}
}

func TestLogsOnRealServers(t *testing.T) {
	const (
		nginxCombined  = `'$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer" "$http_user_agent"'`
		nginxJSON      = `'{"time":"$time_iso8601","remote_addr":"$remote_addr","host":"$host","request":"$request","status":$status,"http_user_agent":"$http_user_agent"}'`
		apacheCombined = `%h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\"`
	)
	for name, c := range map[string]struct {
		start      func(*testing.T) *testserver.Server
		otherHosts int
	}{
		"nginx":               {start: newNginxStarter(nginxCombined)},
		"nginx main":          {start: newNginxStarter(nginxCombined + ` ' "$http_x_forwarded_for"'`)},
		"nginx JSON":          {start: newNginxStarter("escape=json " + nginxJSON), otherHosts: 1},
		"nginx JSON template": {start: newNginxStarter(nginxJSON), otherHosts: 1},
		"Apache":              {start: newApacheStarter(apacheCombined)},
		"Apache with hosts":   {start: newApacheStarter("%V:%p " + apacheCombined), otherHosts: 1},
		"Caddy":               {start: newCaddyStarter("json"), otherHosts: 1},
		"Caddy console":       {start: newCaddyStarter("console"), otherHosts: 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := c.start(t)
			client := server.NewClient()
			for _, r := range []testserver.Request{
				{Host: "example.com", Target: `/é?q="1"`, UserAgent: gptAgent + ` "quoted\"`},
				{Host: "example.com", Target: "/robots.txt", UserAgent: "Googlebot/2.1"},
				{Host: "example.com", Target: "/a", UserAgent: "OAI-SearchBot/1.0"},
				{Host: "example.com", Target: "/GPTBot", UserAgent: "NewBot/1.0 (like Googlebot)"},
				{Host: "example.com", Target: "/"},
				{Host: "other.example", Target: "/", UserAgent: "Mozilla/5.0"},
			} {
				client.Get(r)
			}
			client.Close()
			server.Stop()
			log, err := os.ReadFile(server.Path("access.log"))
			if err != nil {
				t.Fatal(err)
			}
			r := mustCount(t, Options{Site: "example.com", IPRanges: newIPRanges(t, "GPTBot", "127.0.0.1")}, string(log))
			gpt := findCrawlerStats(t, r, "GPTBot")
			if r.Unreadable.Count > 0 || r.OtherHosts != c.otherHosts || r.Requests+r.OtherHosts != 6 || r.Anonymous != 1 || r.RobotsTxtErrors != 1 ||
				findCrawlerStats(t, r, "OAI-SearchBot").Rejected != 1 || r.UnknownBots[0].Name != "NewBot" || gpt.ServedDisallowed != 1 || gpt.Verified != 1 ||
				!slices.Contains([]string{`/%C3%A9?q="1"`, "/%C3%A9?q=%221%22"}, gpt.TopPaths[0].Path) || time.Since(gpt.First).Abs() > 10*time.Minute {
				t.Errorf("got %+v from\n%s", r, log)
			}
		})
	}
}
