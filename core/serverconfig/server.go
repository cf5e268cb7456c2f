// Package serverconfig generates web server rules that deny the requests that a robots.txt
// disallows, for crawlers that identify themselves in the User-Agent header.
//
// To add a server, define a Server value in a new file and add it to ListServers.
package serverconfig

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// Disclaimer must be shown wherever the rules are shown.
const Disclaimer = "These rules stop only crawlers that give their own name. Any program can give another, so they protect nothing."

// A Server is a web server or CDN for which rules can be generated.
type Server struct {
	Key      string // the value of --for
	Name     string
	FileName string // the default output file name

	installSteps, verifySteps, undoSteps []Step
	// notes apply to every robots.txt.
	notes []string
	// write returns the rules without the header comments.
	write func(*plan) (configBody, error)
}

// A Step is one instruction for the user.
type Step struct {
	Text string
	Code string // the line to type or paste, or ""
}

// A Section is a titled list of steps.
type Section struct {
	Title string
	Steps []Step
}

type configBody struct {
	text        string
	warnings    []string
	expressions []string
	omitted     []*crawler.Crawler
}

// ListServers returns the supported servers in display order.
func ListServers() []*Server { return []*Server{apache, nginx, caddy, cloudflare} }

// ListKeys returns the servers' keys.
func ListKeys() []string {
	var keys []string
	for _, s := range ListServers() {
		keys = append(keys, s.Key)
	}
	return keys
}

// Lookup finds a server by its key or name, in any case.
func Lookup(name string) (*Server, error) {
	for _, s := range ListServers() {
		if strings.EqualFold(name, s.Key) || strings.EqualFold(name, s.Name) {
			return s, nil
		}
	}
	return nil, fmt.Errorf("there are no rules for %.40q: use %s", name, strings.Join(ListKeys(), ", "))
}

// DetectFromHeader returns the server that header, the value of a Server response header, names, or
// nil.
func DetectFromHeader(header string) *Server {
	name, _, _ := strings.Cut(header, "/")
	s, _ := Lookup(name)
	return s
}

// Options are the parameters of Server.Write.
type Options struct {
	File *robots.File
	// ContentHash is the SHA-256 of the file as it is stored.
	ContentHash fileio.ContentHash
	// Crawlers are the crawlers for which File is enforced, such as ListDefaultCrawlers.
	Crawlers []*crawler.Crawler
	// SearchConfirmed is set if the user has agreed to deny the search engines among Crawlers.
	SearchConfirmed bool
	// UsesDefaultCrawlers is set if the owner did not choose Crawlers. A server with a quota of
	// rules may then omit some.
	UsesDefaultCrawlers bool
	// Name distinguishes one site's rules from another's in the same nginx. It may be "".
	Name string
}

// Rules is the generated configuration for one server.
type Rules struct {
	// Text is the whole output. It starts with the guide, the content hash, the warnings and the
	// notes, as comments.
	Text string
	// Denied lists the requested crawlers for which the file disallows some URL.
	Denied []*crawler.Crawler
	// Omitted lists the requested crawlers that did not fit the server's quota of rules.
	Omitted  []*crawler.Crawler
	FileName string // the suggested file name for Text
	Guide    []Section
	// Warnings must be read before the rules are installed. Notes are informational.
	Warnings, Notes []string
	// Expressions holds the parts of Text that are pasted separately, for a server that requires
	// it.
	Expressions []string
}

// ErrWebPage reports that the input is an HTML page instead of a robots.txt.
var ErrWebPage = errors.New("this is a web page, not a robots.txt, so there is nothing to enforce")

// Write generates the rules. It returns an *UnconfirmedSearchError if they would deny a search
// engine without confirmation, and another error if they exceed the server's limits.
func (s *Server) Write(ctx context.Context, options Options) (Rules, error) {
	if options.File.IsWebPage() {
		return Rules{}, ErrWebPage
	}
	p, err := newPlan(ctx, options)
	if err != nil {
		return Rules{}, err
	}
	body, err := s.write(p)
	if err != nil {
		return Rules{}, fmt.Errorf("%s cannot take these rules: %w", s.Name, err)
	}
	rules := Rules{
		Denied:      p.denied,
		Omitted:     body.omitted,
		FileName:    strings.Replace(s.FileName, ".conf", p.suffix+".conf", 1),
		Guide:       s.buildGuide(p),
		Warnings:    body.warnings,
		Notes:       s.notes,
		Expressions: body.expressions,
	}
	rules.Text = formatHeader(s, rules, options.ContentHash) + body.text
	return rules, nil
}
