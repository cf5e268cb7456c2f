// Command robotsmith-cli provides the desktop app's features to scripts and CI. Each command parses
// its flags, calls the core packages and prints the results.
package main

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"robotsmith/internal/version"
)

// commandConstructors lists every command, in the order in which --help shows them.
var commandConstructors = []func(*console) *cobra.Command{
	newTestCommand,
	newGenerateCommand,
	newAuditCommand,
	newDiffCommand,
	newExplainCommand,
	newReportCommand,
	newPublishCommand,
	newEnforceCommand,
	newCheckCommand,
	newLogsCommand,
	newSitesCommand,
	newCrawlersCommand,
}

// The exit codes.
const (
	exitSuccess     = 0
	exitCheckFailed = 1
	exitError       = 2
)

// errCheckFailed is returned by a command that completed with a negative result (exit code 1). Any
// other error means invalid usage or unreadable input (exit code 2).
var errCheckFailed = errors.New("check failed")

// failCheckIf returns errCheckFailed if failed is true, and otherwise nil.
func failCheckIf(failed bool) error {
	if failed {
		return errCheckFailed
	}
	return nil
}

func init() {
	cobra.EnableCommandSorting = false
	// On Windows, cobra shows this text when the program is started from Explorer.
	cobra.MousetrapHelpText = "This is Robotsmith's command line, for PowerShell and scripts.\nFor the app, open Robotsmith.exe.\n"
}

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// run executes the command line args and returns the exit code.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	con := newConsole(stdin, stdout, stderr)
	root := newRootCommand(con)
	if len(args) == 0 {
		root.SetOut(stderr)
		root.SetArgs([]string{"--help"})
		_ = root.Execute()
		return exitError
	}
	root.SetArgs(args)
	started := false // an error before the command starts is a usage error
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		started = true
		return resolveFileFlags(cmd)
	}
	cmd, err := root.ExecuteC()
	if flushErr := con.out.Flush(); flushErr != nil {
		err = flushErr
	}
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	}
	con.warnf("%v", err)
	if !started {
		con.logf("Run '%s --help' for usage and examples.", cmd.CommandPath())
	}
	return exitError
}

func newRootCommand(con *console) *cobra.Command {
	root := &cobra.Command{
		Use:   programName,
		Short: "Plan, test and review a robots.txt",
		Long: `Plan, test and review a robots.txt. The file only asks: it protects nothing.

FILE may be - for standard input. Results go to standard output, messages to
standard error. Exit codes: 0 fine, 1 the answer is "no", 2 bad usage or
unreadable input.`,
		Example: `  robotsmith-cli test robots.txt /admin/ --agent GPTBot
  robotsmith-cli test robots.txt --urls sitemap.xml --format csv
  robotsmith-cli audit robots.txt
  robotsmith-cli check https://example.com/blog/ --against robots.txt`,
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetOut(con.out)
	root.SetErr(con.stderr)
	for _, command := range commandConstructors {
		root.AddCommand(command(con))
	}
	output := root.PersistentFlags().String("output", "", "write the results to `FILE`, as UTF-8, instead of standard output")
	wrapCommands(root, con, output)
	return root
}

// wrapCommands wraps the RunE of cmd and its subcommands, so that each fails on incomplete input
// and writes its results to the file named by output, if set.
func wrapCommands(cmd *cobra.Command, con *console, output *string) {
	for _, sub := range cmd.Commands() {
		wrapCommands(sub, con, output)
	}
	runCommand := cmd.RunE
	if runCommand == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run := func() error { return cmp.Or(runCommand(cmd, args), con.checkComplete()) }
		if *output == "" || *output == stdinPath {
			return run()
		}
		return con.saveResults(*output, run)
	}
}
