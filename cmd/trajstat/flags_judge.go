package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/pipeline"
	"github.com/trajstat/trajstat/taxonomy/digest"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// judgeFlags adds the flags that govern a run of a judge, and returns a
// function that reads them once they are parsed.
func judgeFlags(cmd *cobra.Command) func() pipeline.JudgeOptions {
	every := cmd.Flags().Bool("all-attempts", false, "have a model label every attempt, not the first of each task and setting")
	budget := digestFlag(cmd)
	calls := modelFlags(cmd)
	return func() pipeline.JudgeOptions {
		return pipeline.JudgeOptions{Named: cmd.Flags().Changed("judge"), Reading: model.Options{AllAttempts: *every, DigestBudget: *budget}, Model: *calls}
	}
}

// digestFlag adds the flag that says how much of a trial a model is shown.
func digestFlag(cmd *cobra.Command) *int {
	const least = 1000
	budget := digest.DefaultBudget
	cmd.Flags().Func("digest-chars", fmt.Sprintf("show a model at most `N` characters of a trial (default %d)", budget), func(text string) (err error) {
		if budget, err = strconv.Atoi(text); err != nil || budget < least {
			return fmt.Errorf("want a whole number, at least %d", least)
		}
		return nil
	})
	return &budget
}

// modelFlags adds the flags of every command that can call a model. The
// options are filled in when the flags are parsed.
func modelFlags(cmd *cobra.Command) *llm.Options {
	o, flags := &llm.Options{}, cmd.Flags()
	flags.BoolVar(&o.DryRun, "dry-run", false, "count a model's calls, tokens and price, and send nothing")
	flags.Func("max-cost", "stop before spending more than `DOLLARS`", func(text string) error {
		limit, err := strconv.ParseFloat(strings.Trim(text, " $"), 64)
		if o.MaxCost = &limit; err != nil {
			return errors.New("want a number of dollars, as in 2.50")
		}
		return nil
	})
	flags.Func("price", "the model's dollars per million tokens: `INPUT,OUTPUT`", func(text string) (err error) {
		o.Price, err = llm.ParsePrice(text)
		return err
	})
	flags.BoolVar(&o.Batch, "batch", false, "use the provider's batch API: half the price, up to a day")
	flags.StringVar(&o.BaseURL, "base-url", "", "`URL` of a compatible server, such as http://localhost:8080/v1")
	flags.StringVar(&o.KeyEnv, "key-env", "", "`NAME` of the variable that holds that server's key")
	flags.IntVar(&o.Workers, "workers", llm.DefaultWorkers, "make `N` calls at once")
	flags.IntVar(&o.Tries, "tries", llm.DefaultTries, "ask up to `N` times for a reply that holds")
	flags.IntVar(&o.MaxOutput, "max-output-tokens", 0, "limit a reply, with its reasoning, to `N` tokens")
	flags.StringVar(&o.LimitField, "limit-field", "", "`FIELD` for that limit on an openai: server: max_tokens or max_completion_tokens")
	return o
}
