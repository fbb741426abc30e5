package model_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// oneStep gives each trial with a digest one remark.
type oneStep struct{}

func (oneStep) Each(_ context.Context, trials []data.Trial, visit func(int, *data.Transcript) error) (err error) {
	for i, trial := range trials {
		t := &data.Transcript{Trial: trial}
		if trial.Digest != "" {
			t.Steps = []data.Step{{Step: 1, ThreadID: data.MainThread, Kind: data.StepAgent, Text: "I am finished, says " + trial.ID}}
		}
		err = errors.Join(err, visit(i, t))
	}
	return err
}

// firstChoice answers with the first choice of every enum, and with so many findings.
type firstChoice struct {
	findings int
	asked    []data.Question
}

func (f *firstChoice) Ask(_ context.Context, questions []data.Question) (answers []data.Answer, err error) {
	for _, q := range questions {
		reply := []byte(f.fill("", q.Schema, 0))
		f.asked, answers, err = append(f.asked, q), append(answers, data.Answer{Reply: reply}), errors.Join(err, q.Check(reply))
	}
	return answers, err
}

func (f *firstChoice) fill(name string, s *data.Schema, choice int) string {
	var parts []string
	switch {
	case name == "evidence":
		return `[{"step":1,"quote":"I am finished"}]`
	case s.Items != nil:
		for i := range f.findings {
			parts = append(parts, f.fill("", s.Items, i%2))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case s.Enum != nil:
		return fmt.Sprintf("%q", s.Enum[choice])
	case s.Type == "string":
		return `"Because."`
	}
	for _, field := range s.Fields {
		parts = append(parts, fmt.Sprintf("%q:%s", field.Name, f.fill(field.Name, field.Schema, choice)))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// study has one task, whose raw trial serves two settings, and a second attempt.
// A trial's ID starts with the first letter of its arm.
func study() taxonomy.Work {
	w := taxonomy.Work{Taxonomy: taxonomy.Default(), Arms: []string{"raw", "workflow", "skill"}, Transcripts: oneStep{}}
	arms := map[byte]string{'r': "raw", 's': "skill", 'w': "workflow"}
	for _, id := range strings.Fields("r1 r2 s1 s2 s3 w1 w2") {
		outcome := data.Pass
		if id[0] == 'r' {
			outcome = data.Fail
		}
		w.Trials = append(w.Trials, data.Trial{ID: id, Task: "t", Arm: arms[id[0]], Outcome: outcome, Digest: "d"})
	}
	for i, ids := range []string{"r1 w1 s1", "r1 w2 s2", "r2 s3"} {
		g := data.Group{ID: fmt.Sprint("g", i), Task: "t", Attempt: int32(i / 2)}
		for id := range strings.FieldsSeq(ids) {
			g.Members = append(g.Members, data.Member{Arm: arms[id[0]], TrialID: id})
		}
		w.Groups = append(w.Groups, g)
	}
	return w
}

func judge(t *testing.T, asker *firstChoice, w taxonomy.Work, o model.Options) (v taxonomy.Verdicts, labels string) {
	t.Helper()
	v, err := model.New("mock", asker, o).Judge(context.Background(), w)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range v.Labels {
		first, _, _ := strings.Cut(l.Mode, "_")
		labels += fmt.Sprintf("%s:%s ", l.TrialID, first)
	}
	return v, strings.TrimSpace(labels)
}

func TestASharedBaselineIsLabelledOnce(t *testing.T) {
	var asker firstChoice
	v, labels := judge(t, &asker, study(), model.Options{})
	if labels != "r1:environment s1:skill s2:skill w1:workflow w2:workflow" {
		t.Error(labels)
	}
	if second := asker.asked[1].Prompt; len(asker.asked) != 2 || strings.Contains(second, "Label run1") || !strings.Contains(second, "says r1") {
		t.Errorf("%d questions, the second:\n%s", len(asker.asked), second)
	}
	var contrasts []string
	for _, c := range v.Contrasts[3:] {
		contrasts = append(contrasts, fmt.Sprintf("%s-%s %s %v %s", c.TrialID, c.BaselineTrialID, c.NetEffect, c.Fixed, c.Mechanism))
	}
	const fixed = "-r1 fixed [environment_infrastructure_failure] procedural_anchor"
	if got := strings.Join(contrasts, "|"); got != "s2"+fixed+"|s2-w2 unchanged [] |w2"+fixed {
		t.Error(got)
	}
}

func TestOnlyWhatLacksAVerdictIsAsked(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(*taxonomy.Work)
		asked, labels int
	}{
		"nothing":             {func(*taxonomy.Work) {}, 0, 7},
		"a transcript":        {func(w *taxonomy.Work) { w.Trials[2].Digest = "other" }, 1, 7},
		"the shared baseline": {func(w *taxonomy.Work) { w.Trials[0].Outcome = data.Pass }, 2, 7},
		"a later attempt":     {func(w *taxonomy.Work) { w.Trials[1].Digest = "other" }, 0, 6},
		"trials that left":    {func(w *taxonomy.Work) { w.Trials = w.Trials[:2] }, 0, 7},
	} {
		w := study()
		w.Previous, _ = judge(t, &firstChoice{}, w, model.Options{AllAttempts: true})
		c.change(&w)
		var asker firstChoice
		if v, labels := judge(t, &asker, w, model.Options{}); len(asker.asked) != c.asked || len(v.Labels) != c.labels {
			t.Errorf("%s: %d questions, and the labels %s", name, len(asker.asked), labels)
		}
	}
}

func TestASkillModeNeedsASkill(t *testing.T) {
	w := study()
	w.Trials[2].SkillsOffered = new(int32(0))
	if _, labels := judge(t, &firstChoice{}, w, model.Options{}); !strings.Contains(labels, "s1:autonomous s2:skill") {
		t.Error(labels)
	}
}

func TestOtherTaxonomies(t *testing.T) {
	mast, err := taxonomy.Load("mast")
	if err != nil {
		t.Fatal(err)
	}
	failures := &data.Taxonomy{Name: "own", Modes: []data.Mode{{Term: data.Term{ID: "slip"}, Outcome: data.Fail}}}
	for _, c := range []struct {
		taxonomy *data.Taxonomy
		findings int
		want     string
	}{
		{mast, 3, "r2:disobey r2:disobey s3:disobey s3:disobey"}, // the third repeats the first
		{mast, 0, "r2:no s3:no"},
		{failures, 0, "r2:slip s3:undetermined"},
	} {
		w := study()
		w.Taxonomy = c.taxonomy
		w.Trials, w.Groups, w.Groups[2].Attempt = []data.Trial{w.Trials[1], w.Trials[4]}, w.Groups[2:], 0
		if v, labels := judge(t, &firstChoice{findings: c.findings}, w, model.Options{}); labels != c.want || v.Contrasts[0].Mechanism != "" {
			t.Errorf("%s: %s, %+v", c.taxonomy.Name, labels, v.Contrasts)
		}
	}
}

func TestTrialsWithoutAGroupOrATranscript(t *testing.T) {
	w := study()
	w.Groups, w.Trials[0].Digest, w.Trials[4].Task = nil, "", ""
	if _, labels := judge(t, &firstChoice{}, w, model.Options{}); labels != "r1:undetermined s1:skill s3:skill w1:workflow" {
		t.Error(labels)
	}
	w.Trials = w.Trials[:1]
	if _, err := model.New("mock", &firstChoice{}, model.Options{}).Judge(context.Background(), w); !errors.Is(err, model.ErrNoTranscripts) {
		t.Error(err)
	}
}
