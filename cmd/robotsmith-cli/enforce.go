package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/policy"
	"robotsmith/core/robots"
	"robotsmith/core/serverconfig"
	"robotsmith/core/textformat"
)

type enforceFlags struct {
	server, name  string
	agents        []string
	confirmSearch bool
}

func newEnforceCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "enforce FILE --for SERVER",
		Short: "Print server rules that refuse what the file forbids",
		Long: `Print rules by which a web server answers 403 to the requests that FILE forbids.
They start with where they go, how to check them and how to undo them.

Only AI crawlers are refused, unless --agent says otherwise; people and
/robots.txt never are. X is a crawler's token or a purpose, such as ai-training.
The rules stop only crawlers that give their own name, so they protect nothing.`,
		Example: `  robotsmith-cli enforce robots.txt --for nginx --output robotsmith.conf
  robotsmith-cli enforce robots.txt --for apache --agent ai-training --agent Perplexity-User`,
		Args: requireArgs("FILE"),
	}
	var e enforceFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&e.server, "for", "", "`SERVER`: "+strings.Join(serverconfig.ListKeys(), ", "))
	flags.StringSliceVar(&e.agents, "agent", nil, "refuse only `X`; repeat it for more (default: every AI crawler)")
	flags.BoolVar(&e.confirmSearch, "confirm-search", false, "agree to refuse the search engines that --agent names")
	flags.StringVar(&e.name, "name", "", "add `NAME` to nginx's variables; each site of one nginx needs its own")
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(serverconfig.ListKeys(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("agent") && len(e.agents) == 0 {
			return errors.New("--agent: the crawler's name is empty")
		}
		return e.run(cmd.Context(), con, args[0])
	}
	return cmd
}

func (e *enforceFlags) run(ctx context.Context, con *console, path string) error {
	if e.server == "" {
		return fmt.Errorf("--for is missing: use %s", strings.Join(serverconfig.ListKeys(), ", "))
	}
	server, err := serverconfig.Lookup(e.server)
	if err != nil {
		return fmt.Errorf("--for: %w", err)
	}
	crawlers, err := e.resolveCrawlers(con)
	if err != nil {
		return fmt.Errorf("--agent: %w", err)
	}
	content, err := con.readContent(path)
	if err != nil {
		return err
	}
	rules, err := server.Write(ctx, serverconfig.Options{
		File:                robots.Parse(content.Text),
		ContentHash:         content.Hash,
		Crawlers:            crawlers,
		SearchConfirmed:     e.confirmSearch,
		UsesDefaultCrawlers: len(e.agents) == 0,
		Name:                e.name,
	})
	if errors.As(err, new(*serverconfig.UnconfirmedSearchError)) {
		return fmt.Errorf("%w\nIf you mean that, add --confirm-search", err)
	}
	if err != nil {
		return err
	}
	con.printFile(rules.Text)
	if len(rules.Denied)+len(rules.Omitted) == 0 {
		con.logf("The file forbids nothing to these crawlers, so the rules refuse nobody.")
	} else if len(rules.Denied) > 0 {
		con.logf("Refused where the file forbids them: %s.", textformat.FormatList(crawler.ListTokens(crawler.SortByRank(rules.Denied)), 6))
	}
	for _, note := range slices.Concat(rules.Warnings, rules.Notes, []string{serverconfig.Disclaimer}) {
		con.logf("%s", note)
	}
	return nil
}

func (e *enforceFlags) resolveCrawlers(con *console) ([]*crawler.Crawler, error) {
	if len(e.agents) == 0 {
		return serverconfig.ListDefaultCrawlers(), nil
	}
	var crawlers []*crawler.Crawler
	for _, name := range e.agents {
		if purpose := crawler.Purpose(strings.ToLower(strings.TrimSpace(name))); slices.Contains(crawler.Purposes, purpose) {
			crawlers = append(crawlers, serverconfig.ListCrawlersByPurpose(purpose)...)
			continue
		}
		c, err := crawler.ParseName(name)
		if err != nil {
			return nil, err
		}
		if purpose, isNear := policy.SuggestPurpose(c.Token); isNear && c.Custom {
			return nil, fmt.Errorf("%s is no purpose. Did you mean %s?", c.Token, purpose)
		}
		if suggestion := audit.FindIntendedCrawler(c.Token); suggestion != nil {
			con.warnf("%s is not in the directory, and is matched as typed. Did you mean %s?", c.Token, suggestion.Token)
		}
		crawlers = append(crawlers, c)
	}
	return crawlers, nil
}
