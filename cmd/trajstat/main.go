// Trajstat tells whether agent skills help, how, and why they fail.
//
// Run "trajstat help" for its commands.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
)

const version = "0.1.0"

// Exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
	exitClaim  = 3
)

// errClaims is returned when a check ran and did not hold.
var errClaims = errors.New("not every claim holds")

// The groups in which help lists commands.
const (
	groupStudy      = "study"
	groupInspect    = "inspect"
	groupLabels     = "labels"
	groupExperiment = "experiment"
)

// commands is filled by the file of each command.
var commands []func(*console.Console) *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &console.Console{Out: stdout, Err: stderr}
	root := newRoot(c)
	root.SetArgs(args)
	// Cobra's own errors, about commands, flags and arguments, come before any work.
	working := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		working = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		c.Note("trajstat: interrupted; run the same command again to go on")
		return exitFailed
	}
	c.Note("trajstat: %v", err)
	switch _, isSetting := errors.AsType[data.SettingError](err); {
	case !working:
		c.Note("Usage: %s\nRun '%s --help' for more.", cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	case isSetting:
		return exitUsage
	case errors.Is(err, errClaims):
		return exitClaim
	}
	return exitFailed
}

func newRoot(c *console.Console) *cobra.Command {
	root := &cobra.Command{
		Use:   "trajstat",
		Short: "Find out whether agent skills help, how, and why they fail",
		Example: `  trajstat demo                        see it work on a synthetic study
  trajstat analyze jobs/               compare runs with and without skills
  trajstat audit ~/.claude/projects    find the skills that misfire in everyday logs`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(c.Out)
	root.SetErr(c.Err)
	root.AddGroup(
		&cobra.Group{ID: groupStudy, Title: "Make a study:"},
		&cobra.Group{ID: groupInspect, Title: "Look into a study:"},
		&cobra.Group{ID: groupLabels, Title: "Test and build labels:"},
		&cobra.Group{ID: groupExperiment, Title: "Prepare experiments:"},
	)
	for _, newCommand := range commands {
		root.AddCommand(newCommand(c))
	}
	return root
}
