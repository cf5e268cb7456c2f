package main

import (
	"github.com/spf13/cobra"

	"robotsmith/core/livesite"
	"robotsmith/core/robots"
)

// siteFlag is the value of --site: the site that serves the robots.txt.
type siteFlag struct {
	host string // normalized like robots.URL.Host; "" without the flag
}

func addSiteFlag(cmd *cobra.Command) *siteFlag {
	f := &siteFlag{}
	cmd.Flags().Var(f, "site", "the site's `URL`, or just its host (default: the host of the file's Sitemap lines)")
	return f
}

// resolveHost returns the host of --site, or else the host of file's Sitemap lines, or else "".
func (f *siteFlag) resolveHost(file *robots.File) string {
	if f.host != "" {
		return f.host
	}
	return file.InferSitemapHost()
}

// warnOfInferredHost follows a warning about other hosts. Sitemaps may be on another host than the
// site, so a host inferred from them may be wrong.
func (f *siteFlag) warnOfInferredHost(con *console, file *robots.File) {
	if f.host == "" && file.InferSitemapHost() != "" {
		con.warnf("the site was taken from the file's Sitemap lines; if it is another, name it with --site")
	}
}

func (f *siteFlag) String() string { return f.host }
func (f *siteFlag) Type() string   { return "URL" }

func (f *siteFlag) Set(value string) error {
	target, err := livesite.ParseTarget(value)
	if err != nil {
		return err
	}
	f.host = target.Page.Host
	return nil
}
