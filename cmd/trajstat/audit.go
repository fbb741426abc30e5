package main

import (
	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/pipeline"
)

func init() { commands = append(commands, newAudit) }

func newAudit(c *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit PATH...",
		GroupID: groupStudy,
		Short:   "Find out why skills misfire, and what skills and subagents cost in context",
		Long: `Audit reads everyday agent logs or a benchmark study, and says what to edit.
It needs no baseline and no verifier. Each finding cites runs and steps.
Nothing leaves the machine unless --judge names a model, which then reviews
the skills that were loaded and went wrong.`,
		Example: `  trajstat audit ~/.claude/projects ~/.codex/sessions
  trajstat audit ~/.claude/projects --library ~/.claude/skills
  trajstat audit ~/.claude/projects --skill deploy`,
	}
	var options pipeline.AuditOptions
	flags := newInputFlags(cmd)
	cmd.Flags().StringVar(&options.Skill, "skill", "", "print all that was found of the skill `NAME`")
	flags.text("library", "also check the skills in `DIR`", func(s *data.Settings) *string { return &s.Library })
	flags.text("judge", "have a `MODEL` review misfires: anthropic:MODEL, openai:MODEL or claude:MODEL", func(s *data.Settings) *string { return &s.Judge })
	reportOptions, judgeOptions := reportFlags(cmd), judgeFlags(cmd)
	_ = cmd.Flags().MarkHidden("all-attempts") // every misfire is reviewed
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		settings, err := flags.settings(paths)
		if err != nil {
			return err
		}
		options.Inputs, options.Judge, options.Report = flags.options, judgeOptions(), *reportOptions
		return pipeline.Create(cmd.Context(), flags.dir, c, func(r *pipeline.Run) error { return r.Audit(cmd.Context(), settings, options) })
	}
	return cmd
}
