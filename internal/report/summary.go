package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Summary is the first screen of a report. It names no path of the study's
// own, so it can be stored and printed again.
type Summary struct {
	Synthetic bool         `json:"synthetic"`
	Answer    []Conclusion `json:"answer"`
	Arms      []Arm        `json:"arms"`
	ArmsFrom  string       `json:"arms_from,omitempty"`
	// Slices are the tables of the factors that the user asked to slice by,
	// and of pool sizes in a study of retrieval alone.
	Slices []Grid `json:"slices,omitempty"`
	// Retrieval is set where trials and selections are both in the study.
	Retrieval []Conclusion `json:"retrieval,omitempty"`
	// Judge is the stored name of the source of labels, and Labels the same in words.
	Judge    string         `json:"judge,omitempty"`
	Labels   string         `json:"labels,omitempty"`
	Modes    []ModeLine     `json:"modes,omitempty"`
	Checks   []data.Check   `json:"checks"`
	Findings []data.Finding `json:"findings,omitempty"`
	// Audit is set if the study had one, and LogsAlone if it is all that there is to say.
	Audit     *Audit `json:"audit,omitempty"`
	LogsAlone bool   `json:"logs_alone,omitempty"`
	// WhatIf is set when the report was drawn with other settings than the study's.
	WhatIf *WhatIf `json:"what_if,omitempty"`

	Trials     int `json:"trials"`
	Selections int `json:"selections"`
	Controls   int `json:"controls"`
	Duplicates int `json:"duplicates"`
	Superseded int `json:"superseded"`
	Problems   int `json:"problems"`
}

// An Arm is one arm's outcomes.
type Arm struct {
	Name     string         `json:"arm"`
	Success  *data.Estimate `json:"success_rate,omitempty"`
	Pass     int64          `json:"pass"`
	Fail     int64          `json:"fail"`
	Unscored int64          `json:"unscored"`
	// Control counts the runs of a harness's oracle or do-nothing agent.
	Control int64 `json:"control"`
}

// A ModeLine names the commonest modes of one kind in an arm.
type ModeLine struct {
	Metric   data.Metric `json:"metric"`
	Arm      string      `json:"arm,omitempty"`
	Baseline string      `json:"baseline,omitempty"`
	Text     string      `json:"text"`
}

// shownModes is how many modes a line of the summary names.
const shownModes = 3

// Summary returns the report's first screen.
func (r *Report) Summary() Summary {
	s := Summary{
		Synthetic: Synthetic(r.study), Answer: r.answer(), Arms: r.arms(), Slices: r.askedSlices(), Modes: r.modeLines(),
		Checks: append([]data.Check{}, r.results.Checks...), Findings: r.results.Findings, WhatIf: r.WhatIf,
		Audit: r.audit(), LogsAlone: r.logsAlone(),
		Trials: len(r.study.Trials), Selections: len(r.study.Selections), Problems: len(r.study.Problems),
		Duplicates: r.study.Intake.Duplicates, Superseded: r.study.Intake.Superseded,
	}
	for i := range r.study.Trials {
		if r.study.Trials[i].Control {
			s.Controls++
		}
	}
	slices.SortStableFunc(s.Checks, func(a, b data.Check) int { return compareBool(b.Serious, a.Serious) })
	if s.Trials > 0 {
		s.ArmsFrom = r.study.Intake.ArmsFrom
		s.Retrieval = slices.DeleteFunc(r.retrievalAnswer(), func(c Conclusion) bool { return !isLeading(c.Estimate) })
	} else if pools := r.poolGrid(); len(pools.Rows) > 0 && len(s.Slices) == 0 {
		s.Slices = []Grid{pools}
	}
	if len(r.find.byMetric[data.ModeShare]) > 0 {
		s.Judge, s.Labels = r.study.Settings.Judge, r.labelSource()
	}
	return s
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (r *Report) arms() []Arm {
	arms := []Arm{}
	for _, name := range r.study.Intake.Arms {
		arms = append(arms, Arm{
			Name: name, Success: r.find.of(data.SuccessRate, name, ""),
			Pass: r.find.trials(name, string(data.Pass)), Fail: r.find.trials(name, string(data.Fail)),
			Unscored: r.find.trials(name, string(data.Unscored)), Control: r.find.trials(name, data.LevelControl),
		})
	}
	return arms
}

// labelSource says whose labels the modes come from.
func (r *Report) labelSource() string {
	switch judge := r.study.Settings.Judge; judge {
	case data.JudgeRules:
		return "labels by the rules judge"
	case data.JudgeImported:
		return "labels imported with the data"
	case data.JudgePeople:
		return "labels by people"
	default:
		i := slices.IndexFunc(r.study.Labels, func(l data.Label) bool { return l.Judge == judge })
		if i >= 0 && r.study.Labels[i].JudgeKind == data.KindModel {
			return "labels by the model " + judge
		}
		return "labels by " + judge
	}
}

// modeLines says what the leading arms fixed and introduced or, where nothing
// is known of that, how their trials failed.
func (r *Report) modeLines() []ModeLine {
	var lines []ModeLine
	add := func(metric data.Metric, arm, baseline string, slice data.Slice, verb string) {
		modes := r.find.where(metric, func(e *data.Estimate) bool {
			mode, known := r.study.Taxonomy.Mode(e.Level)
			return e.Arm == arm && e.Baseline == baseline && e.Slice == slice && e.Value > 0 && e.Count != nil && known && mode.Outcome != data.Pass
		})
		slices.SortStableFunc(modes, func(a, b *data.Estimate) int { return cmp.Compare(*b.Count, *a.Count) })
		var names []string
		for _, e := range modes {
			names = append(names, fmt.Sprintf("%s ×%s", r.study.Taxonomy.Title(e.Level), textio.Thousands(*e.Count)))
		}
		if len(names) > 0 {
			lines = append(lines, ModeLine{metric, arm, baseline, r.armPrefix(arm) + verb + aside(sliceName(slice)) + ": " + textio.FirstOf(names, shownModes)})
		}
	}
	headlines := r.headlines()
	for _, e := range headlines[:min(2, len(headlines))] {
		if e.Baseline == r.baseline() {
			add(data.ModeFixed, e.Arm, e.Baseline, e.Slice, "fixed")
			add(data.ModeIntroduced, e.Arm, e.Baseline, e.Slice, "introduced")
		}
	}
	if arms := r.study.Intake.Arms; len(lines) == 0 && len(arms) <= shownModes {
		for _, arm := range arms {
			add(data.ModeShare, arm, "", "", "failed by")
		}
	}
	for _, level := range []string{data.Undetermined, data.Unlabelled} {
		if len(lines) == 0 && !slices.ContainsFunc(r.study.Trials, func(t data.Trial) bool { return t.Digest != "" }) {
			break // there was nothing to judge by
		}
		var counts []string
		for _, e := range r.find.whole(data.ModeShare) {
			if e.Level == level && e.Count != nil && *e.Count > 0 {
				counts = append(counts, r.armPrefix(e.Arm)+"×"+textio.Thousands(*e.Count))
			}
		}
		if counts != nil {
			lines = append(lines, ModeLine{Metric: data.ModeShare, Text: level + ": " + textio.FirstOf(counts, shownModes)})
		}
	}
	return lines
}

// armPrefix names an arm, unless it is the only one.
func (r *Report) armPrefix(arm string) string {
	if len(r.study.Intake.Arms) == 1 {
		return ""
	}
	return arm + " "
}

// holdings counts what the study holds and what it set aside.
func (s *Summary) holdings() string {
	after := func(count, words string) string {
		if count == "" {
			return ""
		}
		return count + words
	}
	return join("; ",
		join(" and ", counted(s.Trials, "trial"), counted(s.Selections, "selection record")),
		after(counted(s.Controls, "oracle or do-nothing run"), " kept out of rates"),
		after(counted(s.Duplicates, "run"), " stored twice and counted once"),
		after(counted(s.Superseded, "row"), " superseded by a later one with the same ID"),
		after(counted(s.Problems, "problem"), " with files or lines that could not be used"),
	) + "."
}

// lead returns the conclusions that open a report, and counts the rest.
func (s *Summary) lead() (lead []Conclusion, rest int) {
	n := min(shownConclusions, len(s.Answer))
	return s.Answer[:n], len(s.Answer) - n
}
