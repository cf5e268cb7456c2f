//go:build linux && servers

package testserver

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
)

func TestLoopbackOnlyAndStopOnRealServers(t *testing.T) {
	servers := map[string]*Server{
		"nginx": StartNginx(t, func(s *Server) string {
			return fmt.Sprintf("server { listen %s; return 200 home; }", s.Address())
		}),
		"apache": StartApache(t, func(*Server) string { return "" }),
		"caddy": StartCaddy(t, func(s *Server) string {
			return fmt.Sprintf("http://:%d {\n\trespond home\n}", s.Port)
		}),
	}
	sockets, err := os.ReadFile("/proc/net/tcp")
	if err != nil {
		t.Fatal(err)
	}
	for name, s := range servers {
		const listensOnLoopback = "0100007F:%04X 00000000:0000 0A"
		if !strings.Contains(string(sockets), fmt.Sprintf(listensOnLoopback, s.Port)) {
			t.Errorf("%s does not listen on loopback alone", name)
		}
		client := s.NewClient()
		if response := client.Get(Request{Target: "/"}); response.Status != 200 || response.Body != "home" {
			t.Errorf("%s answered %+v", name, response)
		}
		client.Close()
		s.Stop()
		listener, err := net.Listen("tcp", s.Address())
		if err != nil {
			t.Fatalf("%s still has its port: %v", name, err)
		}
		_ = listener.Close()
	}
}
