package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"robotsmith/core/livesite"
	"robotsmith/core/sitecheck"
)

// checkFlags are the flags of the check command.
type checkFlags struct {
	draftPath                string
	fetchPage, fetchSitemaps bool
	sitemapHosts             []string
}

func newCheckCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check URL",
		Short: "Fetch a site's robots.txt and decide a URL",
		Long: `Fetch the robots.txt that governs URL, audit it, and decide URL for each crawler.
Only that file is requested, unless you ask for more.

--page also fetches URL. It shows the page's robots tags, and which of its style
sheets, scripts and images are blocked, without requesting them. --sitemaps also
fetches the sitemaps that the file lists on the site's host, and counts their
blocked URLs. Both judge for Googlebot, or for those of --agent.

Exits 1 when the URL is blocked for a search engine, or for a crawler of --agent,
or when FILE is not live. With --page it also does when the page is
not served or a style sheet or script is blocked, and with --sitemaps when a sitemap
cannot be read or holds a blocked URL. Exits 2 when the site cannot be reached,
or a firewall answers in its place.`,
		Example: `  robotsmith-cli check https://example.com/blog/
  robotsmith-cli check example.com --agent Googlebot --against robots.txt
  robotsmith-cli check https://example.com/blog/ --page --sitemaps`,
		Args: requireArgs("URL"),
	}
	var flags checkFlags
	cmd.Flags().StringVar(&flags.draftPath, "against", "", "compare the published file with this `FILE`")
	cmd.Flags().BoolVar(&flags.fetchPage, "page", false, "also fetch the page, for its robots tags and the files that it loads")
	cmd.Flags().BoolVar(&flags.fetchSitemaps, "sitemaps", false, "also fetch the sitemaps that the file lists on the site's host")
	cmd.Flags().StringSliceVar(&flags.sitemapHosts, "sitemap-host", nil, "with --sitemaps, fetch those on this other `HOST` too")
	resolveCrawlers, format := addAgentFlag(cmd, con), addFormatFlag(cmd, formatText, formatCSV, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		crawlers, err := resolveCrawlers()
		if err != nil {
			return err
		}
		url := strings.TrimSpace(args[0])
		options, err := flags.buildOptions(con, url)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("agent") {
			options.Crawlers = crawlers
		}
		progress, stop := con.startProgress("Fetching the sitemaps")
		options.Progress = progress
		result, err := sitecheck.Run(cmd.Context(), options)
		stop()
		if err != nil {
			return err
		}
		comparison := formatComparison(result, formatInputName(flags.draftPath))
		if err := con.printCheck(result, comparison, url, *format); err != nil {
			return err
		}
		return failCheckIf(result.HasFailed())
	}
	return cmd
}

func (f *checkFlags) buildOptions(con *console, url string) (sitecheck.Options, error) {
	target, err := livesite.ParseTarget(url)
	if err != nil {
		return sitecheck.Options{}, err
	}
	if f.sitemapHosts != nil && !f.fetchSitemaps {
		return sitecheck.Options{}, errors.New("--sitemap-host needs --sitemaps")
	}
	options := sitecheck.Options{Target: target, FetchPage: f.fetchPage, FetchSitemaps: f.fetchSitemaps}
	for _, value := range f.sitemapHosts {
		host, err := livesite.ParseTarget(value)
		if err != nil {
			return sitecheck.Options{}, fmt.Errorf("--sitemap-host: %w", err)
		}
		options.SitemapHosts = append(options.SitemapHosts, host.Page.Host)
	}
	if f.draftPath != "" {
		options.Draft, err = con.readForComparison(f.draftPath)
	}
	return options, err
}
