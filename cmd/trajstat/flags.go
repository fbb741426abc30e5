package main

import (
	"errors"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/pipeline"
)

// settingFlags are the flags that describe a study. Those that the user gives
// override the settings that a command starts from.
type settingFlags struct {
	cmd   *cobra.Command
	given data.Settings
	apply []func(*data.Settings)
}

// bind makes a flag that has been declared override one setting.
func bind[T any](f *settingFlags, name string, field func(*data.Settings) *T) {
	f.apply = append(f.apply, func(s *data.Settings) {
		if f.cmd.Flags().Changed(name) {
			*field(s) = *field(&f.given)
		}
	})
}

func (f *settingFlags) text(name, usage string, field func(*data.Settings) *string) {
	f.cmd.Flags().StringVar(field(&f.given), name, "", usage)
	bind(f, name, field)
}

func (f *settingFlags) rules(name, usage string, field func(*data.Settings) *[]data.Rule) {
	f.cmd.Flags().Var((*ruleList)(field(&f.given)), name, usage)
	bind(f, name, field)
}

func newSettingFlags(cmd *cobra.Command) *settingFlags {
	cmd.Flags().SortFlags = false
	return &settingFlags{cmd: cmd}
}

// reading adds the flags that say how inputs become trials.
func (f *settingFlags) reading() *settingFlags {
	f.rules("arm", "put trials whose path matches in an arm: `NAME=GLOB`, repeatable", func(s *data.Settings) *[]data.Rule { return &s.Arms })
	f.text("arm-by", "take arms from a `FIELD`: model, agent, job, input, a factor or a column", func(s *data.Settings) *string { return &s.ArmBy })
	f.rules("factor", "take a factor from the path: `NAME=REGEX`, repeatable", func(s *data.Settings) *[]data.Rule { return &s.Factors })
	f.rules("column", "read a field from a table's column: `FIELD=COLUMN`, repeatable", func(s *data.Settings) *[]data.Rule { return &s.Columns })
	f.text("reward", "`NAME` of the reward that decides, where a verifier gives several", func(s *data.Settings) *string { return &s.Reward })
	return f
}

// comparing adds the flags that say how trials are compared.
func (f *settingFlags) comparing() *settingFlags {
	flags, defaults := f.cmd.Flags(), data.DefaultSettings()
	f.text("baseline", "the `ARM` that others are compared with (default raw, or the first)", func(s *data.Settings) *string { return &s.Baseline })
	flags.StringArrayVar(&f.given.By, "by", nil, "also slice by `FACTOR[,FACTOR]`, repeatable")
	bind(f, "by", func(s *data.Settings) *[]string { return &s.By })
	flags.Float64Var(&f.given.PassAt, "pass-at", defaults.PassAt, "the least `REWARD` that passes")
	bind(f, "pass-at", func(s *data.Settings) *float64 { return &s.PassAt })
	flags.StringVar((*string)(&f.given.Cluster), "cluster", string(defaults.Cluster), "what intervals resample: `task|none`")
	bind(f, "cluster", func(s *data.Settings) *data.Cluster { return &s.Cluster })
	f.seed("seed `N` of the bootstrap")
	f.text("gold", "score skill use against a `MAP` of tasks to their gold skills", func(s *data.Settings) *string { return &s.Gold })
	return f
}

func (f *settingFlags) seed(usage string) *settingFlags {
	f.cmd.Flags().Uint64Var(&f.given.Seed, "seed", data.DefaultSettings().Seed, usage)
	bind(f, "seed", func(s *data.Settings) *uint64 { return &s.Seed })
	return f
}

// labelling adds the flags that say whose labels count.
func (f *settingFlags) labelling() *settingFlags {
	f.text("judge", "`JUDGE`: rules (default), anthropic:MODEL, openai:MODEL, claude:MODEL, or stored labels", func(s *data.Settings) *string { return &s.Judge })
	f.text("taxonomy", "`NAME` or file of the taxonomy: skills (default) or mast", func(s *data.Settings) *string { return &s.Taxonomy })
	return f
}

// over returns base with the given flags applied.
func (f *settingFlags) over(base data.Settings) (data.Settings, error) {
	for _, apply := range f.apply {
		apply(&base)
	}
	base.Cluster = data.Cluster(strings.ToLower(string(base.Cluster)))
	if base.Cluster != data.ClusterTask && base.Cluster != data.ClusterNone {
		return base, data.BadSetting("--cluster is task or none, not %q", base.Cluster)
	}
	if math.IsNaN(base.PassAt) || math.IsInf(base.PassAt, 0) {
		return base, data.BadSetting("--pass-at must be a number")
	}
	return base, nil
}

// inputFlags are the flags of the commands that read PATHs into a study.
type inputFlags struct {
	*settingFlags
	dir, config string
	options     pipeline.IngestOptions
}

func newInputFlags(cmd *cobra.Command) *inputFlags {
	f := &inputFlags{settingFlags: newSettingFlags(cmd)}
	outputFlag(cmd, &f.dir)
	cmd.Flags().BoolVar(&f.options.Add, "add", false, "add the PATHs to those that the study holds")
	cmd.Flags().BoolVar(&f.options.Replace, "replace", false, "replace the study's PATHs by these")
	cmd.Flags().StringVar(&f.config, "config", "", "start from the settings in a `FILE` like study.yaml")
	cmd.MarkFlagsMutuallyExclusive("add", "replace")
	f.reading().comparing()
	return f
}

// settings are those of --config or the defaults, then the flags and paths.
func (f *inputFlags) settings(paths []string) (s data.Settings, err error) {
	if s = data.DefaultSettings(); f.config != "" {
		if s, err = store.ReadSettings(f.config); err != nil {
			return s, err
		}
		for i, path := range s.Inputs {
			if !filepath.IsAbs(path) {
				s.Inputs[i] = filepath.Join(filepath.Dir(f.config), path)
			}
		}
	}
	if len(paths) > 0 {
		s.Inputs = paths
	}
	if len(s.Inputs) == 0 {
		return s, data.BadSetting("give a PATH to read, as in: %s jobs/", f.cmd.CommandPath())
	}
	return f.over(s)
}

func outputFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVarP(dir, "out", "o", "trajstat-out", "the study's folder, `DIR`")
}

// shardFlag adds the flag with which several processes share a stage.
func shardFlag(cmd *cobra.Command, what string) *data.Shard {
	var shard data.Shard
	cmd.Flags().Func("shard", "take share `I/N` of the "+what+", from 1/N; the last to finish joins them", func(text string) (err error) {
		shard, err = data.ParseShard(text)
		return err
	})
	return &shard
}

func jsonFlag(cmd *cobra.Command, on *bool) {
	cmd.Flags().BoolVar(on, "json", false, "print the result as JSON")
}

// ruleList is a repeatable NAME=VALUE flag.
type ruleList []data.Rule

func (l *ruleList) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" || value == "" {
		return errors.New("want a name, an equals sign and a value")
	}
	*l = append(*l, data.Rule{Name: name, Value: value})
	return nil
}

func (l *ruleList) String() string { return "" }
func (l *ruleList) Type() string   { return "rule" }
