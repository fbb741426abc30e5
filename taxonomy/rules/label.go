package rules

import (
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/adherence"
)

// The modes that the code names; rules.yaml names the others.
const (
	skillGuided    = "skill_guided_success"
	workflowGuided = "workflow_guided_success"
	autonomous     = "autonomous_clean_success"
	misapplied     = "skill_guidance_misapplied_or_ignored"
)

// How sure a label is.
const (
	high   = "high"
	medium = "medium"
	low    = "low"
)

func verdict(mode, confidence, why string, quotes ...data.Quote) data.Label {
	return data.Label{Mode: mode, Confidence: confidence, Explanation: why, Evidence: kept(quotes)}
}

// failure says why a trial failed.
func (r *record) failure() data.Label {
	switch rule, quotes := r.apply(); {
	case rule != nil:
		return verdict(rule.Mode, rule.Confidence, rule.Why, quotes...)
	case len(r.Steps) == 0:
		return verdict(data.Undetermined, "", "There is no transcript, and the record shows no cause.")
	}
	return verdict(data.Undetermined, "", "No rule holds.", r.complaint()...)
}

// success says how a trial passed. workflow is the use of its workflow memory, if it had one.
func (r *record) success(workflow *adherence.Use) data.Label {
	t := &r.Trial
	followed := slices.IndexFunc(r.uses, func(u adherence.Use) bool { return u.Followed() })
	unchecked := slices.IndexFunc(r.uses, func(u adherence.Use) bool { return !u.Checkable })
	switch {
	case followed >= 0:
		return verdict(skillGuided, medium, "The agent loaded a skill and acted on it.", r.signOf(&r.uses[followed]))
	case workflow != nil && workflow.Followed():
		return verdict(workflowGuided, medium, "The agent acted on its workflow memory.", r.signOf(workflow))
	case unchecked >= 0 && r.uses[unchecked].LoadStep > 0:
		return verdict(skillGuided, low, "The agent loaded a skill, whose advice leaves no trace that could be checked.",
			excerpt(&r.Steps[r.uses[unchecked].LoadStep-1], r.uses[unchecked].Skill))
	case len(r.Steps) == 0:
		return successUnseen(t)
	case workflow == nil && t.Arm == data.ArmWorkflow || workflow != nil && !workflow.Checkable || unchecked >= 0:
		return verdict(data.Undetermined, "", "The record cannot show whether the guidance was used.")
	case workflow != nil || len(r.uses) > 0:
		return verdict(autonomous, low, "The agent had guidance, and used none of its commands, scripts or terms.")
	}
	return verdict(autonomous, high, "The agent passed with no guidance in its context.")
}

// successUnseen says how a trial with no transcript passed.
func successUnseen(t *data.Trial) data.Label {
	switch {
	case len(t.SkillsLoaded) > 0:
		return verdict(skillGuided, low, "The record says that a skill was loaded. There is no transcript to show its use.")
	case t.Arm == data.ArmRaw || t.Arm != data.ArmWorkflow && t.SkillsOffered != nil && *t.SkillsOffered == 0:
		return verdict(autonomous, medium, "The trial had no guidance.")
	}
	return verdict(data.Undetermined, "", "There is no transcript to show whether guidance was used.")
}

// signOf quotes the clearest sign that guidance was used.
func (r *record) signOf(u *adherence.Use) data.Quote {
	if run := u.With(adherence.Run); len(run) > 0 {
		return excerpt(&r.Steps[run[0].Step-1], run[0].Name)
	}
	if len(u.Echoes) > 0 {
		return excerpt(&r.Steps[u.Echoes[0].Step-1], u.Echoes[0].Term)
	}
	return excerpt(&r.Steps[u.LastSign-1], u.Skill)
}
