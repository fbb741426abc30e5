package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/pipeline"
)

// judgeFlags adds the flags that govern a run of a judge, and returns a
// function that reads them once they are parsed.
func judgeFlags(cmd *cobra.Command) func() pipeline.JudgeOptions {
	return func() pipeline.JudgeOptions { return pipeline.JudgeOptions{Named: cmd.Flags().Changed("judge")} }
}
