package adherence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
)

const skill = "## Steps\n\n1. Prepare:\n\n```bash\npython3 scripts/prepare.py <FILE>\n```\n\n2. Run `make check`.\n\n" +
	"If it is slow, try `ruff --fix .`. Never use `git push --force`. Set max_retries to 3.\n"

// useOf loads a skill and then runs commands. One that starts with ! fails.
func useOf(body string, commands ...string) Use {
	t := &data.Transcript{SkillEvents: []data.SkillEvent{{Skill: "s", Event: data.SkillLoaded, Body: body, ThreadID: data.MainThread}}}
	for _, command := range commands {
		text, fails := strings.CutPrefix(command, "!")
		call := data.Step{Step: int32(len(t.Steps) + 1), ThreadID: data.MainThread, Kind: data.StepToolCall, Action: data.ActionShell, Text: text}
		t.Steps = append(t.Steps, call, data.Step{Step: call.Step + 1, ThreadID: data.MainThread, Kind: data.StepToolResult, CallStep: call.Step, Failed: fails, Text: "output"})
	}
	return new(Checker).Skills(t)[0]
}

func TestUses(t *testing.T) {
	names := func(items []Item) (all []string) {
		for _, item := range items {
			all = append(all, item.Name)
		}
		return all
	}
	for commands, want := range map[string]string{
		"ls":                                     "followed false, missed [prepare.py make check], failed [], warned at 0",
		"cat scripts/prepare.py|echo make check": "followed false, missed [prepare.py make check], failed [], warned at 0",
		"cd x && python /s/prepare.py a.csv|make check":  "followed true, missed [], failed [], warned at 0",
		"!python prepare.py|git push --force":            "followed true, missed [make check], failed [prepare.py], warned at 3",
		"!make check|make check|echo max_retries=3 > rc": "followed true, missed [prepare.py], failed [], warned at 0",
	} {
		u := useOf(skill, strings.Split(commands, "|")...)
		if got := fmt.Sprintf("followed %t, missed %v, failed %v, warned at %d", u.Followed(), names(u.Missed()), names(u.With(Failed)), u.Warnings[0].Step); got != want {
			t.Errorf("after %s: %s, want %s", commands, got, want)
		}
	}
}

func FuzzUse(f *testing.F) {
	f.Add(skill, "!sudo env A=1 bash -c 'python3 -m prepare.py' | tee log")
	f.Fuzz(func(t *testing.T, body, command string) {
		if u := useOf(body, command); u.LastSign > 2 || len(u.Items) > maxItems {
			t.Errorf("%+v", u)
		}
	})
}
