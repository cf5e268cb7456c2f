package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"robotsmith/core/livesite"
	"robotsmith/core/monitor"
	"robotsmith/core/textformat"
	"robotsmith/core/workspace"
)

func newSitesCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sites",
		Short: "Keep many sites in a folder: one policy, one table, and their changes",
		Example: `  robotsmith-cli sites add clients example.com shop.example.com --client Example
  robotsmith-cli sites apply clients --block ai-training --write
  robotsmith-cli sites check clients
  robotsmith-cli sites report clients --output report.html`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("sites needs one of add, status, check, apply or report")
		},
	}
	cmd.AddCommand(newSitesAddCommand(con), newSitesStatusCommand(con), newSitesCheckCommand(con), newSitesApplyCommand(con), newSitesUndoCommand(con), newSitesReportCommand(con))
	return cmd
}

func newSitesAddCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add DIR URL...",
		Short: "Add sites, and fetch each one's file as its first draft",
		Long: `Add sites to the folder DIR, which is made if need be. Each one's file is fetched as
its first draft and first published copy. A site that does not answer is added
without them, and gets them from the first check that reaches it.`,
		Example: `  robotsmith-cli sites add clients example.com shop.example.com --client Example`,
		Args:    requireArgs("DIR", "URL..."),
	}
	client := cmd.Flags().String("client", "", "the `NAME` of the client that the sites belong to")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var additions []workspace.AddRequest
		for _, url := range args[1:] {
			additions = append(additions, workspace.AddRequest{Origin: url, Client: *client})
		}
		dir, err := expandSinglePath(args[0])
		if err != nil {
			return err
		}
		ws, err := workspace.Create(dir)
		if err != nil {
			return err
		}
		results, err := ws.Add(cmd.Context(), additions)
		if err != nil {
			return err
		}
		var failures []error
		for _, added := range results {
			failures = append(failures, added.Err)
			if added.AlreadyExists {
				con.logf("%s is already in the folder, and was left as it is.", added.Site.Origin)
			}
		}
		for _, o := range checkSites(cmd, con, ws, workspace.ListAddedSites(results)).Results {
			failures = append(failures, o.Err)
			con.printf("Added %s as %s", o.Site.Origin, o.Site.RelativeDraftPath())
			if o.Unreachable != "" {
				con.warnf("%s was not fetched: %s.", o.Site.Origin, o.Unreachable)
			} else if o.Error != "" {
				con.warnf("%s was not fetched. %s", o.Site.Origin, o.Error)
			}
		}
		return errors.Join(failures...)
	}
	return cmd
}

func checkSites(cmd *cobra.Command, con *console, ws *workspace.Workspace, list []workspace.Site) monitor.Run {
	progress, stop := con.startProgress("Checking " + textformat.FormatCount(len(list), "site"))
	defer stop()
	return monitor.CheckSites(cmd.Context(), ws, list, livesite.Fetch, progress)
}

func openWorkspace(dir string) (*workspace.Workspace, error) {
	dir, err := expandSinglePath(dir)
	if err != nil {
		return nil, err
	}
	return workspace.Open(dir)
}

// loadTable loads the workspace in dir and warns of entries that failed to load.
func loadTable(cmd *cobra.Command, con *console, dir string) (workspace.Table, error) {
	ws, err := openWorkspace(dir)
	if err != nil {
		return workspace.Table{}, err
	}
	progress, stop := con.startProgress("Reading " + dir)
	table, err := ws.Load(cmd.Context(), progress)
	stop()
	if err != nil {
		return table, err
	}
	return table, validateWorkspace(con, ws, table.ListSites(), table.LoadErrors)
}

// validateWorkspace warns of loadErrors and misspelt tokens, rejects a workspace without sites, and
// registers the workspace's files as inputs so that --output cannot overwrite them.
func validateWorkspace(con *console, ws *workspace.Workspace, list []workspace.Site, loadErrors []workspace.LoadError) error {
	for _, site := range list {
		for _, warning := range site.ListMisspeltTokens() {
			con.warnf("%s: %s", site.Origin, warning)
		}
	}
	for _, loadError := range loadErrors {
		con.warnf("%s is left out: %s", loadError.Name, loadError.Message)
	}
	con.inputPaths = append(con.inputPaths, ws.ListUserFiles(list)...)
	if len(list)+len(loadErrors) == 0 {
		return fmt.Errorf("%s holds no sites; add some with '%s sites add'", ws.Dir(), programName)
	}
	return nil
}

func newSitesStatusCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status DIR",
		Short:   "Show the table of sites from what is stored, and fetch nothing",
		Example: `  robotsmith-cli sites status clients --format json`,
		Args:    requireArgs("DIR"),
	}
	format := addFormatFlag(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		table, err := loadTable(cmd, con, args[0])
		if err != nil {
			return err
		}
		return printSites(con, table, *format)
	}
	return cmd
}

func newSitesCheckCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Fetch each site's file, store what is new, and show the table",
		Long: `Fetch each site's file, store what is new, and show the table. It exits 1 when a
site's access changed since the last check, it newly serves an error, or its live
file fails an expectation. An unreachable site is none of those. Otherwise it
exits 2 if damage kept something from being checked.`,
		Example: `  robotsmith-cli sites check clients`,
		Args:    requireArgs("DIR"),
	}
	format := addFormatFlag(cmd, formatText, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ws, err := openWorkspace(args[0])
		if err != nil {
			return err
		}
		list, _, err := ws.ListSites()
		if err != nil {
			return err
		}
		run := checkSites(cmd, con, ws, list)
		table, err := loadTable(cmd, con, args[0])
		if err != nil {
			return err
		}
		if err := printSites(con, table, *format); err != nil {
			return err
		}
		return concludeSitesCheck(con, table, run)
	}
	return cmd
}

func concludeSitesCheck(con *console, table workspace.Table, run monitor.Run) error {
	incomplete := len(table.LoadErrors) > 0 || table.CountRows(func(r workspace.Row) bool { return len(r.ReadErrors) > 0 }) > 0
	for _, o := range run.Results {
		if o.Err != nil {
			con.warnf("%s: %v", o.Site.Origin, o.Err)
			incomplete = true
		}
	}
	switch {
	case run.HasAlert(), table.CountRows(func(r workspace.Row) bool { return r.LiveFailures.Count > 0 }) > 0:
		return errCheckFailed
	case incomplete:
		return errors.New("part of the folder is damaged, so not everything was checked")
	}
	return nil
}

func newSitesReportCommand(con *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR",
		Short:   "Write one page for all the sites, or for one client's",
		Example: `  robotsmith-cli sites report clients --client Example --output example.html`,
		Args:    requireArgs("DIR"),
	}
	format := addFormatFlag(cmd, "html", formatCSV)
	client := cmd.Flags().String("client", "", "report only on the sites of the client `NAME`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("client") && strings.TrimSpace(*client) == "" {
			return errors.New("--client: the name is empty, and the report would hold every client's sites")
		}
		table, err := loadTable(cmd, con, args[0])
		if err != nil {
			return err
		}
		report, err := table.LimitToLastCheck().BuildReport(*client, time.Now())
		if err != nil {
			return err
		}
		if *format == formatCSV {
			return report.WriteCSV(con.out)
		}
		return report.WriteHTML(con.out)
	}
	return cmd
}
