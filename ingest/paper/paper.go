// Package paper reads the labels released with arXiv:2608.14036: one line for
// each group of a raw, a workflow and a skill trial that a model judged together.
package paper

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// taxonomyID names the taxonomy whose modes the file uses.
const taxonomyID = "skills@1"

// Format reads pair_labels_v1.jsonl and files like it.
var Format = &source.Format{
	Name:      "paper-labels",
	Looks:     "the paper's judged triples (pair_labels_v1.jsonl)",
	ClaimFile: claim,
	Read:      read,
}

func claim(file *source.Head) (source.Identity, bool) {
	has := func(key string) bool { return bytes.Contains(file.Bytes, []byte(key)) }
	return source.Identity{}, bytes.HasPrefix(bytes.TrimSpace(file.Bytes), []byte("{")) &&
		has(`"trial_ids":`) && has(`"per_arm":`)
}

// A triple is one line of the file.
type triple struct {
	Benchmark string            `json:"benchmark"`
	Setting   string            `json:"setting"`
	Task      string            `json:"task_name"`
	TrialIDs  map[string]string `json:"trial_ids"`
	Labels    struct {
		PerArm            map[string]verdict `json:"per_arm"`
		Deltas            map[string]*delta  `json:"deltas"`
		SkillMechanism    string             `json:"skill_mechanism"`
		SkillReason       string             `json:"skill_mechanism_reason"`
		WorkflowMechanism string             `json:"workflow_mechanism"`
		WorkflowReason    string             `json:"workflow_mechanism_reason"`
		Confidence        string             `json:"confidence"`
	} `json:"labels"`
}

type verdict struct {
	Mode     string `json:"mode"`
	Status   string `json:"status"`
	Evidence string `json:"evidence_quote"`
}

type delta struct {
	WhatChanged string   `json:"what_changed"`
	NetEffect   string   `json:"net_effect"`
	Fixed       []string `json:"fixed_mode"`
	Introduced  []string `json:"introduced_mode"`
}

// rewards gives the reward that a status stands for. Any other is unscored.
var rewards = map[string]*float64{"success": new(1.0), "failure": new(0.0)}

type reader struct {
	in       *source.Input
	recordAt map[string]int // by trial ID
	attempts map[string]int32
	stated   map[string]bool // the groups so far, by cell and members
}

func read(in *source.Input) error {
	r := reader{in, map[string]int{}, map[string]int32{}, map[string]bool{}}
	return in.Lines(in.Path, func(_ int, line []byte) error {
		var t triple
		if err := jsonio.Unmarshal(line, &t); err != nil {
			return err
		}
		return r.add(&t)
	})
}

func (r *reader) add(t *triple) error {
	factors := data.Factors{}.
		With(data.FactorBenchmark, source.Clean(t.Benchmark)).
		With(data.FactorSetting, source.Clean(t.Setting))
	group := data.Group{Task: source.Clean(t.Task), Cell: factors.Slice(), Imported: true}
	var arms []string
	for _, arm := range slices.SortedFunc(maps.Keys(t.TrialIDs), data.CompareArms) {
		if id := t.TrialIDs[arm]; id != "" {
			arms = append(arms, arm)
			group.Members = append(group.Members, data.Member{Arm: source.Clean(arm), TrialID: source.Clean(id)})
		}
	}
	if group.Task == "" || len(arms) == 0 || len(t.Labels.PerArm) == 0 {
		return errors.New("a judged group needs task_name, trial_ids and labels.per_arm")
	}
	cell := fmt.Sprintf("%s[%s]", group.Task, group.Cell)
	key := fmt.Sprint(cell, group.Members)
	if r.stated[key] {
		return errors.New("repeats an earlier group, which stands")
	}
	r.stated[key] = true
	group.Attempt = r.attempts[cell]
	r.attempts[cell]++
	// The ID follows from the members, so that groups of several files stay apart.
	group.ID = fmt.Sprintf("%s#%08x", cell, uint32(xxh3.HashString(key)))

	found := &r.in.Found
	found.Groups = append(found.Groups, group)
	for i, m := range group.Members {
		v := t.Labels.PerArm[arms[i]]
		r.addTrial(data.Trial{ID: m.TrialID, Task: group.Task, Arm: m.Arm, Reward: rewards[v.Status], Factors: factors})
		found.Labels = append(found.Labels, t.label(group.ID, m.TrialID, v))
		for j, baseline := range group.Members[:i] {
			if d := t.Labels.Deltas[arms[i]+"_vs_"+arms[j]]; d != nil {
				found.Contrasts = append(found.Contrasts, t.contrast(group.ID, m, baseline, d))
			}
		}
	}
	return nil
}

// addTrial records a trial once. One that serves several groups keeps the
// factors that they share.
func (r *reader) addTrial(trial data.Trial) {
	i, seen := r.recordAt[trial.ID]
	if !seen {
		r.recordAt[trial.ID] = len(r.in.Found.Records)
		trial.Source = r.in.Name(r.in.Path)
		r.in.Add(trial)
		return
	}
	first := &r.in.Found.Records[i].Trial
	first.Reward = cmp.Or(first.Reward, trial.Reward)
	for _, f := range first.Factors {
		if trial.Factors.Get(f.Name) != f.Value {
			first.Factors = first.Factors.With(f.Name, "")
		}
	}
}

func (t *triple) label(groupID, trialID string, v verdict) data.Label {
	label := data.Label{
		TrialID: trialID, GroupID: groupID, Judge: data.JudgeImported, JudgeKind: data.KindImported, Taxonomy: taxonomyID,
		Mode: cmp.Or(source.Clean(v.Mode), data.Unlabelled), Confidence: source.Clean(t.Labels.Confidence),
	}
	if v.Evidence != "" {
		label.Evidence = []data.Quote{{Text: source.Clean(v.Evidence)}}
	}
	return label
}

func (t *triple) contrast(groupID string, treated, baseline data.Member, d *delta) data.Contrast {
	c := data.Contrast{
		GroupID: groupID, Judge: data.JudgeImported, Taxonomy: taxonomyID,
		Arm: treated.Arm, TrialID: treated.TrialID, Baseline: baseline.Arm, BaselineTrialID: baseline.TrialID,
		NetEffect: cmp.Or(data.NetEffect(source.Clean(d.NetEffect)), data.EffectNotComparable),
		Fixed:     cleanAll(d.Fixed), Introduced: cleanAll(d.Introduced), WhatChanged: source.Clean(d.WhatChanged),
	}
	switch {
	case baseline.Arm != data.ArmRaw:
	case treated.Arm == data.ArmSkill:
		c.Mechanism, c.MechanismReason = source.Clean(t.Labels.SkillMechanism), source.Clean(t.Labels.SkillReason)
	case treated.Arm == data.ArmWorkflow:
		c.Mechanism, c.MechanismReason = source.Clean(t.Labels.WorkflowMechanism), source.Clean(t.Labels.WorkflowReason)
	}
	return c
}

func cleanAll(texts []string) []string {
	for i := range texts {
		texts[i] = source.Clean(texts[i])
	}
	return texts
}
