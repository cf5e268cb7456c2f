// Command peer is what BenchmarkTestAgainstPeer compares with: "test --format csv"
// as one would write it on github.com/temoto/robotstxt, which gives no line or rule.
//
//	peer FILE LIST AGENT...
package main

import (
	"bufio"
	"encoding/csv"
	"log"
	"net/url"
	"os"

	"github.com/temoto/robotstxt"
)

func main() {
	file := must(robotstxt.FromBytes(must(os.ReadFile(os.Args[1]))))
	agents := os.Args[3:]
	groups := make([]*robotstxt.Group, len(agents))
	for i, agent := range agents {
		groups[i] = file.FindGroup(agent)
	}
	out := csv.NewWriter(bufio.NewWriterSize(os.Stdout, 64<<10))
	defer out.Flush()
	_ = out.Write([]string{"url", "crawler", "decision"})
	for lines := bufio.NewScanner(must(os.Open(os.Args[2]))); lines.Scan(); {
		rawURL := lines.Text()
		path := must(url.Parse(rawURL)).RequestURI()
		for i, group := range groups {
			decision := "disallow"
			if group.Test(path) {
				decision = "allow"
			}
			_ = out.Write([]string{rawURL, agents[i], decision})
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
