package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestACommandLoadsTheSkillsThatItShows(t *testing.T) {
	const home = "/home/u/.codex/skills"
	head := func(name string) string { return "---\nname: " + name + "\ndescription: Work with it.\n---\n" }
	pdf, sheets := head("pdf")+"Use pdftotext.\n", head("sheets")+"Use a library.\n"
	listing := "<available_skills><skill><name>pdf</name><location>" + home + "/pdf/SKILL.md</location></skill>" +
		"<skill><name>sheets</name><location>" + home + "/xlsx/SKILL.md</location></skill></available_skills>"
	for _, c := range []struct{ commands, output, want string }{
		{"cat ~/.codex/skills/xlsx/SKILL.md", sheets, "sheets"},
		{"cat H/*/SKILL.md", pdf + sheets, "pdf sheets"},
		{"for s in pdf xlsx; do cat H/$s/SKILL.md; done", pdf + sheets, "pdf sheets"},
		{`python3 -c "print(open('H/pdf/SKILL.md').read())"`, pdf, "pdf"},
		{"cd H/pdf\ncat SKILL.md", pdf, "pdf"},
		{"cat .agents/skills/pdf/SKILL.md || cat H/pdf/SKILL.md", "cat: .agents/skills/pdf/SKILL.md: No such file\n" + pdf, "pdf"},
		{"cat H/docx/SKILL.md 2>/dev/null || echo none", "none", ""},
		{"head -4 H/pdf/SKILL.md", head("pdf"), ""},
		{"head -6 H/*/SKILL.md", pdf + sheets, ""},
		{"sed -n '/^description:/p' H/pdf/SKILL.md", "description: Work with it.", ""},
		{"git show HEAD:.codex/skills/pdf/SKILL.md", pdf, ""},
		{"cat skills/pdf/SKILL.md", pdf, ""},
		{"cat /home/u/.tool/worktrees/skills/pdf/SKILL.md", pdf, ""},
	} {
		steps, commands := fmt.Sprintf(`{"source":"system","message":%q}`, listing), strings.Split(strings.ReplaceAll(c.commands, "H/", home+"/"), "\n")
		for i, command := range commands {
			output := ""
			if i == len(commands)-1 {
				output = c.output
			}
			steps += fmt.Sprintf(`,{"source":"agent","tool_calls":[{"function_name":"bash_command","arguments":{"keystrokes":%q}}],"observation":{"results":[{"content":%q}]}}`, command, output)
		}
		dir := t.TempDir()
		trajstat(t, "ingest", inputs(t, "trajectory.json", `{"schema_version":"ATIF-v1.6","steps":[`+steps+`]}`), "-o", dir)
		trial := loadStudyAt(t, dir).Trials[0]
		wantEqual(t, c.commands, strings.Join(append(trial.SkillsLoaded, trial.SkillsFailed...), " "), c.want)
		for _, e := range storedTranscript(t, dir, trial.ID).SkillEvents {
			wantEqual(t, "one body holds two skills", strings.Count(e.Body, "name:") > 1, false)
		}
	}
}
