package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
)

func init() { commands = append(commands, newVersion) }

func newVersion(c *console.Console) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { c.Print("trajstat %s (study format %d)", version, store.Version) },
	}
}
