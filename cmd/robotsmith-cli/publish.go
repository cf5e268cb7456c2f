package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/livesite"
	"robotsmith/core/overview"
	"robotsmith/core/platform"
	"robotsmith/core/policy"
	"robotsmith/core/publish"
	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

type publishFlags struct {
	platform, livePath string
	mergeLive, force   bool
}

func newPublishCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish FILE --for PLATFORM",
		Short: "Print what to paste or upload, with the steps",
		Long: `Print what to paste or upload so that a platform serves FILE. The steps, and what
the live file would lose, go to standard error. Nothing is sent anywhere.

LIVE is a saved copy of the site's robots.txt. For shopify the output is
robots.txt.liquid. It exits 1 and prints no text if LIVE would lose something or is a
firewall's page, if search engines are newly blocked, or if the platform would corrupt
the text or does not let you edit the file.`,
		Example: `  robotsmith-cli publish robots.txt --for yoast --against live.txt
  robotsmith-cli publish robots.txt --for wordpress --against live.txt --keep-live
  robotsmith-cli publish robots.txt --for shopify --against live.txt --output robots.txt.liquid`,
		Args: requireArgs("FILE"),
	}
	var p publishFlags
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&p.platform, "for", "", "`PLATFORM`: "+strings.Join(platform.ListKeys(), ", "))
	flags.StringVar(&p.livePath, "against", "", "compare with `LIVE`, a copy of the file that the site serves now")
	flags.BoolVar(&p.mergeLive, "keep-live", false, "apply FILE's policy to LIVE and publish that, so that nothing is lost")
	flags.BoolVar(&p.force, "force", false, "print the text despite a loss or a caution")
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(platform.ListKeys(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return p.run(cmd.Context(), con, args[0]) }
	return cmd
}

func (p *publishFlags) run(ctx context.Context, con *console, path string) error {
	if p.mergeLive && p.livePath == "" {
		return errors.New("--keep-live needs --against with a copy of the live file")
	}
	draft, live, err := p.readFiles(con, path)
	if err != nil {
		return err
	}
	var blockers []string
	if live != nil {
		if err := livesite.CheckSavedCopy(live); err != nil {
			blockers = append(blockers, fmt.Sprintf("The live file is unknown. %s is not the site's robots.txt: %v.", formatInputName(p.livePath), err))
			live = nil
		}
	}
	target, err := p.selectPlatform(con, live)
	if err != nil {
		return err
	}
	if target.Method == platform.SettingsOnly {
		logSteps(con, target)
		return errCheckFailed
	}
	var merged publish.MergeResult
	if p.mergeLive && !draft.IsWebPage() {
		if merged, err = publish.MergePolicy(ctx, publish.MergeOptions{Live: live, Draft: draft}); err != nil {
			return err
		}
		draft = robots.Parse(merged.Text)
	}
	assessment := publish.AssessDraft(ctx, publish.AssessOptions{Draft: draft, Live: live, IsLiveKnown: live != nil, Platform: target})
	if assessment.OutputErr != nil {
		return assessment.OutputErr
	}
	p.printEffects(ctx, con, assessment, merged, draft)
	blockers = append(blockers, listBlockers(assessment, merged)...)
	for _, blocker := range blockers {
		con.warnf("%s", blocker)
	}
	isRejected := len(blockers) > 0 && !p.force
	if !isRejected || assessment.Corruption != nil {
		con.logf("")
		logSteps(con, assessment.Platform)
	}
	if isRejected {
		con.logf("No text was printed. To publish it anyway, add --force.")
		return errCheckFailed
	}
	con.printFile(assessment.Output.Text)
	if !p.mergeLive { // with --keep-live, the published text differs from FILE
		con.logf("Afterwards, see whether it is live: %s check YOUR-SITE --against FILE", programName)
	}
	return nil
}

// listBlockers returns the reasons to print no text without --force.
func listBlockers(a publish.Assessment, merged publish.MergeResult) []string {
	var blockers []string
	if a.Plan.MayLoseRules() || len(merged.UnrequestedChanges) > 0 {
		blockers = append(blockers, "Publishing would lose something, as listed above.")
	}
	if a.NewlyBlocksSearch {
		blockers = append(blockers, "Publishing would block search engines from your site or its home page.")
	}
	if a.Corruption != nil {
		blockers = append(blockers, fmt.Sprintf("%s, with --for %s.", textformat.Capitalize(a.Corruption.Error()), a.Platform.Key))
	}
	return blockers
}

// readFiles returns nil for live if there is no --against.
func (p *publishFlags) readFiles(con *console, path string) (draft, live *robots.File, err error) {
	content, err := con.readContent(path)
	if err != nil {
		return nil, nil, err
	}
	if p.livePath != "" {
		live, err = con.readRobots(p.livePath)
	}
	return robots.Parse(content.Text), live, err
}

func (p *publishFlags) selectPlatform(con *console, live *robots.File) (*platform.Platform, error) {
	detection := platform.Detect(live, nil)
	if p.platform == "" {
		if detection.Platform == nil {
			return nil, fmt.Errorf("--for is missing: use %s", strings.Join(platform.ListKeys(), ", "))
		}
		con.logf("The platform looks like %s. %s", detection.Platform.Name, detection.Evidence)
		return detection.Platform, nil
	}
	selected, err := platform.Lookup(p.platform)
	if err == nil && detection.Platform != nil && detection.Platform != selected && !selected.RunsOn(detection.Platform) {
		con.logf("The live file looks like one for --for %s. %s", detection.Platform.Key, detection.Evidence)
	}
	return selected, err
}

// printEffects describes what publishing draft would do, the most severe effect first.
func (p *publishFlags) printEffects(ctx context.Context, con *console, a publish.Assessment, merged publish.MergeResult, draft *robots.File) {
	if summary := overview.Build(ctx, overview.Live{}, draft, time.Now()); summary.BlocksSearch {
		con.logf("Warning: %s", summary.Headline)
	}
	if policy.CanGoLive(draft) {
		con.logf("To remove the site-wide block, run generate --into FILE --go-live.")
	}
	for _, note := range slices.Concat(merged.Notes, formatLosses(merged.Unmerged), a.Output.Notes) {
		con.logf("%s", note)
	}
	plan := a.Plan
	if plan.Headline == "" {
		con.logf("This replaces the whole live file. To see what would be lost, name a copy of it with --against.")
		return
	}
	if len(plan.Losses) > 0 || len(merged.UnrequestedChanges) == 0 {
		con.logf("%s", plan.Headline)
	}
	for _, line := range formatLosses(plan.Losses) {
		con.logf("%s", line)
	}
	if len(plan.Losses) > 0 && !p.mergeLive {
		con.logf("To keep them, add --keep-live, which applies your policy to the live file instead.")
	}
	con.logf("What changes:")
	for _, sentence := range plan.Changes.Sentences {
		con.logf("  %s", sentence)
	}
	if plan.Cloudflare.AddedText != "" {
		for _, note := range platform.ListCloudflareNotes() {
			con.logf("%s", note)
		}
	}
}

// formatLosses returns an indented line for each of the first 50 losses, and a count of the rest.
func formatLosses(losses []publish.Loss) []string {
	const maxLosses = 50
	var lines []string
	for _, loss := range losses[:min(len(losses), maxLosses)] {
		lines = append(lines, "  "+loss.String())
	}
	if len(losses) > maxLosses {
		lines = append(lines, "  And "+textformat.FormatNumber(len(losses)-maxLosses)+" more.")
	}
	return lines
}

func logSteps(con *console, p *platform.Platform) {
	con.logf("%s, as of %s:", p.Name, platform.CatalogDate().Format("January 2006"))
	for i, step := range p.Steps {
		con.logf("  %d. %s", i+1, step)
	}
	con.logf("Good to know:")
	for _, pitfall := range p.Pitfalls {
		con.logf("  - %s", pitfall)
	}
	for _, source := range p.ListSources() {
		con.logf("Source: %s, %s", source.Title, source.URL)
	}
}
