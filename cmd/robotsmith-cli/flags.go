package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

// The values of --format.
const (
	formatText = "text"
	formatCSV  = "csv"
	formatJSON = "json"
)

// addFormatFlag adds --format. The first of formats is the default.
func addFormatFlag(cmd *cobra.Command, formats ...string) *string {
	return addEnumFlag(cmd, "format", "how to print the results", formats...)
}

// addEnumFlag adds a flag that accepts one of values. The first is the default.
func addEnumFlag(cmd *cobra.Command, name, usage string, values ...string) *string {
	c := &enumValue{value: values[0], allowedValues: values}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	return &c.value
}

type enumValue struct {
	value         string
	allowedValues []string
}

func (c *enumValue) String() string { return c.value }
func (c *enumValue) Type() string   { return strings.Join(c.allowedValues, "|") }

func (c *enumValue) Set(value string) error {
	value = strings.ToLower(value)
	if !slices.Contains(c.allowedValues, value) {
		return fmt.Errorf("use %s", english.OxfordWordSeries(c.allowedValues, "or"))
	}
	c.value = value
	return nil
}

// resolveFileFlags expands globs in the flags that name one input file. It rejects an empty value,
// as from an unset shell variable: ignoring the flag would report success for a check that never
// ran.
func resolveFileFlags(cmd *cobra.Command) error {
	for _, name := range []string{"against", "urls", "into", "output"} {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		if flag.Value.String() == "" {
			return fmt.Errorf("--%s: the file's name is empty", name)
		}
		if name == "output" {
			continue // a glob must not select the file to overwrite
		}
		path, err := expandSinglePath(flag.Value.String())
		if err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
		if err := flag.Value.Set(path); err != nil {
			return err
		}
	}
	return nil
}

// windowsDrivePattern matches a path on a Windows drive, alone or after a crawler's "X=".
var windowsDrivePattern = regexp.MustCompile(`^([^/=]*=)?[A-Za-z]:[/\\]`)

// rejectWindowsPaths returns an error if one of values is a Windows file path. Git Bash rewrites
// the URL path /admin/ to C:/Program Files/Git/admin/, which would get a wrong decision.
func rejectWindowsPaths(values []string) error {
	if index := slices.IndexFunc(values, windowsDrivePattern.MatchString); index >= 0 {
		return fmt.Errorf("%s is a path on this computer, not on a site\nGit Bash rewrites paths that start with /, unless you first run: export MSYS_NO_PATHCONV=1", values[index])
	}
	return nil
}

// requireArgs validates a command's argument count against names, such as "OLD", "NEW". A last name
// that ends in "..." accepts one or more arguments, and "[URL...]" zero or more.
func requireArgs(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
		}
		isVariadic := len(names) > 0 && strings.Contains(names[len(names)-1], "...")
		if len(args) > len(names) && !isVariadic {
			return fmt.Errorf("%q is one argument too many", args[len(names)])
		}
		return nil
	}
}
