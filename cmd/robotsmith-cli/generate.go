package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"robotsmith/core/audit"
	"robotsmith/core/crawler"
	"robotsmith/core/fileio"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/textedit"
)

type generateFlags struct {
	spec      policy.Spec
	inputPath string
	write     bool
	goLive    bool
	force     bool
}

func newGenerateCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write a draft, or apply a policy to a file",
		Long: `Print a draft or, with --into, that file with the policy applied in place.
The edit is proved to change nothing else; if it cannot be, the command exits 1.
Without --into, the preset is search-not-training unless another is given.

X is a crawler's token or a purpose: ai-search, ai-training, user-fetch, search,
ads, seo, social, archive, or other (also written *). A token overrides its purpose.`,
		Example: `  robotsmith-cli generate --private /admin/ --sitemap https://example.com/sitemap.xml
  robotsmith-cli generate --preset block-ai --allow OAI-SearchBot --platform wordpress
  robotsmith-cli generate --into robots.txt --block ai-training --write
  robotsmith-cli generate --into robots.txt --go-live --preset search-not-training --write`,
		Args: requireArgs(),
	}
	var g generateFlags
	flags := cmd.Flags()
	addPolicyFlags(cmd, &g.spec)
	flags.StringVar(&g.inputPath, "into", "", "apply the policy to `FILE`")
	flags.BoolVar(&g.write, "write", false, "replace FILE instead of printing")
	flags.BoolVar(&g.goLive, "go-live", false, "first remove FILE's site-wide block of *, as a staging site has")
	flags.BoolVar(&g.force, "force", false, "let a new draft replace the --output file even if that loses rules")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return g.run(cmd, con) }
	return cmd
}

func (g *generateFlags) run(cmd *cobra.Command, con *console) error {
	if g.write && (g.inputPath == "" || g.inputPath == stdinPath) {
		return errors.New("--write needs --into with a file's path")
	}
	if g.goLive && g.inputPath == "" {
		return errors.New("--go-live needs --into with the file that blocks the site")
	}
	if g.spec.Preset == "" && g.inputPath == "" {
		g.spec.Preset = policy.Presets[0].Name
	}
	if err := validateSpecPaths(g.spec); err != nil {
		return err
	}
	requestedPolicy, cautions, err := g.spec.BuildPolicy()
	if err != nil {
		return err
	}
	requestedPolicy.GoLive = g.goLive
	for _, caution := range cautions {
		con.logf("%s", caution)
	}
	var content fileio.Content
	if g.inputPath != "" {
		content, err = con.readContent(g.inputPath)
		if err != nil {
			return err
		}
	}
	before := robots.Parse(content.Text)
	result, err := policy.Apply(cmd.Context(), before, requestedPolicy)
	if policy.IsValueError(err) {
		return err
	}
	if err != nil {
		con.warnf("%v", err)
		return errCheckFailed
	}
	text, err := textedit.Apply(content.Text, result.Edits)
	if err != nil {
		return err
	}
	after := robots.Parse(text)
	if g.inputPath == "" && !g.force {
		if err := checkReplacedFile(cmd.Context(), con, cmd.Flag("output").Value.String(), after); err != nil {
			return err
		}
	}
	if policy.CanGoLive(before) && !crawler.Wildcard.Select(after).AllowsByDefault() && requestedPolicy.Purposes[crawler.Other].Mode == policy.Unchanged {
		con.logf("This file blocks the whole site for every crawler that it does not name. To remove that block, add --go-live.")
	}
	for _, note := range slices.Concat(result.Notes, platform.ListSectionCautions(before, after)) {
		con.logf("%s", note)
	}
	for _, finding := range audit.FindIntroduced(cmd.Context(), before, after) {
		con.logf("New %s on line %d (%s): %s", finding.Severity, max(finding.Line, 1), finding.Code, finding.Text())
	}
	switch {
	case !g.write:
		con.printEditedFile(g.inputPath, text)
	case len(result.Edits) > 0 || content.Encoding == fileio.UTF16:
		return fileio.Save(g.inputPath, text)
	default:
		con.logf("%s already does that, so it was left as it is.", g.inputPath)
	}
	return nil
}

// checkReplacedFile returns errCheckFailed if path is an existing file that would lose a rule, a
// sitemap or a setting when draft replaces it.
func checkReplacedFile(ctx context.Context, con *console, path string, draft *robots.File) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == stdinPath {
		return nil
	}
	content, err := fileio.Read(path)
	if err != nil {
		return fmt.Errorf("--output: %w\nTo replace that file, add --force", err)
	}
	plan := publish.Preview(ctx, robots.Parse(content.Text), draft)
	if !plan.MayLoseRules() {
		return nil
	}
	con.warnf("%s was not written, because a new draft would lose what that file says:", path)
	for _, line := range formatLosses(plan.Losses) {
		con.logf("%s", line)
	}
	con.logf("To keep it, use --into %s --write. To replace it, add --force.", path)
	return errCheckFailed
}

func validateSpecPaths(c policy.Spec) error {
	return rejectWindowsPaths(slices.Concat(c.Private, c.Public, c.AllowedPaths))
}

// addPolicyFlags adds the flags that specify a policy, and binds them to c.
func addPolicyFlags(cmd *cobra.Command, c *policy.Spec) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.Preset, "preset", "", "`NAME`: search-not-training, allow-ai, block-ai or block-all")
	flags.StringSliceVar(&c.Allow, "allow", nil, "lift a site-wide block for `X`")
	flags.StringSliceVar(&c.Block, "block", nil, "block `X` from the whole site")
	flags.StringSliceVar(&c.HomeOnly, "home-only", nil, "leave `X` only the home page")
	flags.StringArrayVar(&c.AllowedPaths, "open", nil, "leave a section open to a blocked purpose or token, as `X=PATH`")
	flags.StringArrayVar(&c.Private, "private", nil, "block `PATH` for every crawler")
	flags.StringArrayVar(&c.Public, "public", nil, "allow `PATH` inside a private path")
	flags.StringSliceVar(&c.Parameters, "parameter", nil, "block URLs with the query parameter `NAME`, for all but ad crawlers")
	flags.StringSliceVar(&c.Platforms, "platform", nil, "add the usual paths of `NAME`: "+strings.Join(platform.ListStarterNames(), ", "))
	flags.StringArrayVar(&c.Sitemaps, "sitemap", nil, "list a sitemap's full `URL`")
	flags.StringToStringVar(&c.Delays, "crawl-delay", nil, "set a delay, as `TOKEN=SECONDS`")
	flags.StringSliceVar(&c.Signals, "signal", nil, "add `LINE`s that agree with the stances: content-signal or content-usage")
	flags.StringVar(&c.Owner, "owner", "", "name the file's owner in a public comment, as `TEXT`")
	flags.StringVar(&c.ReviewDate, "review-date", "", "note the next review, as `YYYY-MM-DD`")
}
