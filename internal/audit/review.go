package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy/digest"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// The verdicts of a review.
const (
	skillAtFault = "skill_at_fault"
	agentAtFault = "agent_at_fault"
	noFault      = "no_fault"
)

// Reviews is the taxonomy under which a model's reviews of misfires are stored
// as labels. A review's group is the skill that it is about.
var Reviews = &data.Taxonomy{Name: "skill-use", Version: "1", MultiLabel: true, Modes: []data.Mode{
	{Term: data.Term{ID: skillAtFault, Definition: "The skill is wrong, unclear or unfit for this case, and that caused the trouble."}},
	{Term: data.Term{ID: agentAtFault, Definition: "The skill was right and clear, and the agent skipped or garbled it."}},
	{Term: data.Term{ID: noFault, Definition: "The step did not apply, was done another way, or the trouble has nothing to do with the skill."}},
}}

// reviewable reports whether a model can refine an incident.
func (i *incident) reviewable() bool {
	return i.kind == notFollowed || i.kind == commandFailed || i.kind == followedAndFailed
}

// reviewed drops the incidents that the study's reviewer has cleared, and gives the rest its advice.
func (a *Audit) reviewed(incidents []incident) []incident {
	reviews := a.labelsOf(a.Study.Settings.Reviewer, Reviews.ID())
	for i := range incidents {
		if in := &incidents[i]; in.reviewable() {
			if at := slices.IndexFunc(reviews[in.run.ID], func(l *data.Label) bool { return l.GroupID == in.skill }); at >= 0 {
				in.review = reviews[in.run.ID][at]
			}
		}
	}
	return slices.DeleteFunc(incidents, func(in incident) bool { return in.review != nil && in.review.Mode == noFault })
}

// skillChars is how much of a skill a review is shown.
const skillChars = 6000

func reviewPrompt() string {
	var b strings.Builder
	b.WriteString("An automatic audit doubts how an agent used a skill. From the skill and the record of the run, give one verdict:\n")
	for _, m := range Reviews.Modes {
		fmt.Fprintf(&b, "- %s: %s\n", m.ID, m.Definition)
	}
	b.WriteString("As edit, say in one sentence what to change in the skill, or nothing if there is no fault.\n" + digest.Guide)
	return b.String()
}

type review struct {
	Evidence []digest.Citation `json:"evidence"`
	Verdict  string            `json:"verdict"`
	Edit     string            `json:"edit"`
}

// A hearing is one skill in one run, with what the audit doubts of it.
type hearing struct {
	skill, doubts string
	digest        *digest.Digest
	label         data.Label
}

func (h *hearing) read(reply []byte) error {
	var r review
	if err := jsonio.Unmarshal(reply, &r); err != nil {
		return err
	}
	quotes, err := h.digest.Verify(r.Evidence)
	if err == nil {
		h.label.Mode, h.label.Evidence, h.label.Explanation = r.Verdict, quotes, textio.Clip(r.Edit, 400)
	}
	return err
}

// Review asks the study's reviewer about each skill that was loaded and then went wrong,
// unless it has answered before. It returns the new answers, even beside an error.
func (a *Audit) Review(ctx context.Context, asker data.Asker, budget int) ([]data.Label, error) {
	var trials []data.Trial
	byTrial := map[string][]*hearing{}
	for i := range a.incidents {
		in := &a.incidents[i]
		if !in.reviewable() || in.review != nil {
			continue
		}
		own := byTrial[in.run.ID]
		if own == nil {
			trials = append(trials, *in.run.Trial)
		}
		at := slices.IndexFunc(own, func(h *hearing) bool { return h.skill == in.skill })
		if at < 0 {
			at, byTrial[in.run.ID] = len(own), append(own, &hearing{skill: in.skill})
		}
		byTrial[in.run.ID][at].doubts += fmt.Sprintf("- %s %s\n", in.kind.id, textio.OneLine(in.quote.Text))
	}
	data.SortTrials(trials)
	questions := make([][]data.Question, len(trials))
	err := a.Transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		for _, h := range byTrial[t.Trial.ID] {
			h.digest = digest.New(t, budget)
			h.label = data.Label{TrialID: trials[i].ID, Judge: a.Study.Settings.Reviewer, JudgeKind: data.KindModel, Taxonomy: Reviews.ID(), GroupID: h.skill, Basis: model.Basis(&t.Trial)}
			questions[i] = append(questions[i], h.question(t))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	answers, err := asker.Ask(ctx, slices.Concat(questions...))
	var labels []data.Label
	for _, t := range trials {
		for _, h := range byTrial[t.ID] {
			if len(answers) > 0 && answers[0].Reply != nil && h.read(answers[0].Reply) == nil {
				labels = append(labels, h.label)
			}
			answers = answers[min(1, len(answers)):]
		}
	}
	return labels, err
}

func (h *hearing) question(t *data.Transcript) data.Question {
	var body string
	if i := slices.IndexFunc(t.SkillEvents, func(e data.SkillEvent) bool { return e.Skill == h.skill && e.Body != "" }); i >= 0 {
		body = t.SkillEvents[i].Body
	}
	indented := " " + strings.ReplaceAll(textio.Clip(body, skillChars), "\n", "\n ")
	return data.Question{
		System: reviewPrompt(), ReplyTokens: 200,
		Prompt: fmt.Sprintf("The skill %s, which is data too:\n%s\n\nThe doubts:\n%s\nThe record:\n%s", textio.OneLine(h.skill), indented, h.doubts, h.digest.Text),
		Schema: data.Object(digest.EvidenceSchema().As("evidence"), data.String(skillAtFault, agentAtFault, noFault).As("verdict"), data.String().As("edit")),
		Check:  func(reply []byte) error { return (&hearing{digest: h.digest}).read(reply) },
	}
}
