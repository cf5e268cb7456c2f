package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"robotsmith/core/policy"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
)

func newSitesApplyCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply DIR",
		Short: "Show what a policy would change in each draft, or write it",
		Long: `Show what the flags, or else the folder's policy.toml, would change in each draft.
The flags are those of generate. Each site's exceptions hold either way.
--write skips a site that has a caution, unless --force is given, and stores the old
drafts for sites undo. It exits 1 if any site was skipped or could not take the policy.`,
		Example: `  robotsmith-cli sites apply clients
  robotsmith-cli sites apply clients --block ai-training --write`,
		Args: requireArgs("DIR"),
	}
	var spec policy.Spec
	addPolicyFlags(cmd, &spec)
	write := cmd.Flags().Bool("write", false, "change the drafts")
	force := cmd.Flags().Bool("force", false, "with --write, also change the drafts that have a caution")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := validateSpecPaths(spec); err != nil {
			return err
		}
		ws, err := openWorkspace(args[0])
		if err != nil {
			return err
		}
		list, loadErrors, err := ws.ListSites()
		if err != nil {
			return err
		}
		if err := validateWorkspace(con, ws, list, loadErrors); err != nil {
			return err
		}
		rollout, err := selectRollout(cmd, con, ws, spec)
		if err != nil {
			return err
		}
		progress, stop := con.startProgress("Working out the changes")
		proposals, err := workspace.Preview(cmd.Context(), list, rollout, progress)
		stop()
		if err != nil {
			return err
		}
		editedCount, failedCount := printProposals(con, proposals)
		if !*write {
			con.printf("%s would change. Nothing was written: --write does that.", textformat.FormatCount(editedCount, "draft"))
			return failCheckIf(failedCount+len(loadErrors) > 0)
		}
		proposals = slices.DeleteFunc(proposals, func(p workspace.Proposal) bool {
			isSkipped := len(p.Cautions) > 0 && !*force
			if isSkipped {
				con.warnf("%s: skipped because of its caution; --force applies the policy anyway", p.Site.Origin)
				editedCount--
				failedCount++
			}
			return isSkipped
		})
		for _, written := range ws.Apply(cmd.Context(), proposals) {
			if written.Err != nil {
				con.warnf("%s: %v", written.Site.Origin, written.Err)
				editedCount--
				failedCount++
			}
		}
		con.printf("%s changed. Nothing was published.", textformat.FormatCount(editedCount, "draft"))
		return failCheckIf(failedCount+len(loadErrors) > 0)
	}
	return cmd
}

func newSitesUndoCommand(con *console) *cobra.Command {
	return &cobra.Command{
		Use:   "undo DIR",
		Short: "Restore the drafts that the last apply replaced",
		Long: `Restore each draft that the last apply replaced, unless it has changed since.
Run it again for earlier applies. It exits 1 if a draft was left, or there is nothing to undo.`,
		Example: `  robotsmith-cli sites undo clients`,
		Args:    requireArgs("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ws, err := openWorkspace(args[0])
			if err != nil {
				return err
			}
			results, err := ws.Undo(cmd.Context())
			if errors.Is(err, workspace.ErrNothingToUndo) {
				con.printf("There is no apply to undo.")
				return errCheckFailed
			}
			restoredCount := 0
			for _, result := range results {
				if result.Err != nil {
					con.warnf("%s: %v", result.Site.Name, result.Err)
				} else {
					restoredCount++
				}
			}
			con.printf("%s restored. Nothing was published.", textformat.FormatCount(restoredCount, "draft"))
			return cmp.Or(err, failCheckIf(restoredCount < len(results)))
		},
	}
}

// selectRollout returns the policy that flags specifies, or else the workspace's default policy.
func selectRollout(cmd *cobra.Command, con *console, ws *workspace.Workspace, flags policy.Spec) (workspace.Rollout, error) {
	rollout := workspace.Rollout{Spec: flags, IsOneOff: true}
	if flags.IsZero() {
		if hasEmptyPolicyFlag(cmd) {
			return rollout, errors.New("a flag's value is empty; leave the flags out to apply the folder's policy")
		}
		defaultPolicy, err := ws.ReadDefaultPolicy(cmd.Context())
		if err != nil {
			return rollout, err
		}
		if defaultPolicy.IsZero() {
			return rollout, errors.New("the folder has no policy.toml, so give flags such as --block ai-training")
		}
		rollout = workspace.Rollout{Spec: defaultPolicy}
	}
	_, cautions, err := rollout.Spec.BuildPolicy()
	for _, caution := range cautions {
		con.logf("%s", caution)
	}
	return rollout, err
}

// hasEmptyPolicyFlag reports whether a policy flag was set. The caller has found the policy empty,
// so the flag's value is empty, as from an unset shell variable.
func hasEmptyPolicyFlag(cmd *cobra.Command) bool {
	flagCount := cmd.Flags().NFlag()
	for _, other := range []string{"write", "force", "output"} {
		if cmd.Flags().Changed(other) {
			flagCount--
		}
	}
	return flagCount > 0
}

func printProposals(con *console, proposals []workspace.Proposal) (editedCount, failedCount int) {
	for _, p := range proposals {
		switch {
		case p.Site.Exempt:
			con.printf("%s: exempt", p.Site.Origin)
		case p.Err != nil:
			failedCount++
			con.printf("%s: refused: %v", p.Site.Origin, p.Err)
		case !p.HasEdits():
			con.printf("%s: nothing to change", p.Site.Origin)
		default:
			editedCount++
			con.printf("%s:", p.Site.Origin)
		}
		for _, caution := range p.Cautions {
			con.printf("  Caution: %s", caution)
		}
		for _, sentence := range p.Sentences {
			con.printf("  %s", sentence)
		}
		for _, note := range p.Notes {
			con.printf("  %s", note)
		}
	}
	return editedCount, failedCount
}
