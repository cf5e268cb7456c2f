package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/policy"
)

// addAgentFlag adds --agent and returns a function that resolves its values to crawlers.
func addAgentFlag(cmd *cobra.Command, con *console) func() ([]*crawler.Crawler, error) {
	names := cmd.Flags().StringSlice("agent", nil, "a crawler's `TOKEN`; repeat it for more (default: the main AI and search crawlers)")
	return func() ([]*crawler.Crawler, error) {
		if len(*names) == 0 && cmd.Flags().Changed("agent") {
			return nil, errors.New("--agent: the crawler's name is empty")
		}
		if len(*names) == 0 {
			return crawler.ListMain(), nil
		}
		var crawlers []*crawler.Crawler
		for _, name := range *names {
			c, err := crawler.ParseName(name)
			if err != nil {
				return nil, fmt.Errorf("--agent: %w", err)
			}
			crawlers = append(crawlers, c)
			con.warnOfLikelyTypo(c)
		}
		return crawlers, nil
	}
}

// warnOfLikelyTypo warns if target's token resembles a known token or a purpose. An unknown token
// gets the decisions of the "*" group, so the results alone would not reveal the typo.
func (c *console) warnOfLikelyTypo(target *crawler.Crawler) {
	if suggestion := audit.FindIntendedCrawler(target.Token); suggestion != nil {
		c.warnf("%s is not in the directory, and is tested as typed. Did you mean %s?", target.Token, suggestion.Token)
	} else if _, isPurpose := policy.SuggestPurpose(target.Token); isPurpose && target.Custom {
		c.warnf("%s is tested as a crawler's name: --agent takes no purpose. '%s crawlers' lists the names.", target.Token, programName)
	}
}
