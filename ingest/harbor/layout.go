package harbor

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// The layouts of arXiv:2608.14036:
//
//	AGENT/eval/BENCHMARK/raw/harbor-jobs/...
//	AGENT/eval/BENCHMARK/SETTING/runs/RUN/.../results/...
//	BENCHMARK/AGENT/real_execution/REGIME/kSIZE/seed-N/...
var (
	evalLayout      = regexp.MustCompile(`^(.*)/eval/([^/]+)/(?:raw/harbor-jobs|(\ds\df)/runs/([^/]+))/`)
	runArm          = regexp.MustCompile(`native-(skill|workflow)-inject-`)
	retrievalLayout = regexp.MustCompile(`([^/]+)/[^/]+/(?:embedding_based|agent_pick|real_execution)/[^/]+/k\d+/`)
)

// A place is what a trial's surroundings say about it.
type place struct {
	arm, benchmark, setting string
	// tasks are the folders that may hold the task's instruction and skills.
	tasks []string
	// skill is the folder of the skill that the paper's layout assigns.
	skill string
}

// locate looks at the whole path, since the user may name any folder of a layout.
func locate(in *source.Input, r *result) place {
	p := place{tasks: []string{in.Path}}
	trial, task := filepath.ToSlash(in.Path), path.Base(r.TaskName)
	if m := retrievalLayout.FindStringSubmatch(trial); m != nil {
		p.benchmark = m[1]
	}
	if m := evalLayout.FindStringSubmatch(trial); m != nil {
		p.benchmark, p.setting = m[2], m[3]
		if run := runArm.FindStringSubmatch(m[4]); run != nil {
			p.arm = run[1]
		} else if p.setting == "" {
			p.arm = data.ArmRaw
		}
		// A run without outcome hints is an arm of its own, which its name gives.
		if strings.Contains(strings.ReplaceAll(m[4], "-", ""), "nohint") {
			p.arm = ""
		}
		if p.arm == data.ArmSkill {
			p.skill = filepath.Join(filepath.FromSlash(m[1]), "skills", p.benchmark, p.setting, task)
		}
	}
	for _, beside := range []string{"/results/", "/harbor-jobs/"} {
		if at := strings.LastIndex(trial, beside); at >= 0 {
			p.tasks = append(p.tasks, filepath.Join(filepath.FromSlash(trial[:at]), "prepared-tasks", task))
		}
	}
	p.tasks = append(p.tasks, taskFolders(in, r)...)
	return p
}

// taskFolders returns where a local task may lie: at its path, or, if that is
// relative, below the folder that the job was started from.
func taskFolders(in *source.Input, r *result) []string {
	task := filepath.FromSlash(r.taskPath())
	switch {
	case r.TaskID.GitURL != "" || task == ".":
		return nil
	case filepath.IsAbs(task):
		return []string{task}
	}
	var folders []string
	for dir := filepath.Dir(in.Path); len(folders) < 4 && len(dir) >= len(filepath.Dir(in.Root)); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, task))
	}
	return folders
}

func (p *place) describe(rec *source.Recorder, r *result) {
	t := &rec.Trial
	t.Arm = p.arm
	t.Factors = t.Factors.With(data.FactorSetting, p.setting).With(data.FactorBenchmark, cmp.Or(p.benchmark, r.benchmark()))
}

// benchmark is the data set that the task came from. For local tasks Harbor
// gives only the name of their folder, which often differs by arm, so merging
// decides whether that is a benchmark.
func (r *result) benchmark() string { return r.Source }

// inside reports whether a file exists among the inputs. One outside is
// not a problem, since most studies do not include their tasks.
func inside(in *source.Input, path string) bool {
	_, err := in.Stat(path)
	return !errors.Is(err, source.ErrOutside) && harness.Present(in, path, err)
}

// instruction returns the task's instruction.md, or "". It leaves in p.tasks
// only the trial's own folder and the one that held it.
func (p *place) instruction(in *source.Input) string {
	for _, dir := range p.tasks {
		if file := filepath.Join(dir, "instruction.md"); inside(in, file) {
			p.tasks = slices.Compact([]string{in.Path, dir})
			return harness.Text(in, file)
		}
	}
	p.tasks = p.tasks[:1]
	return ""
}

// attachSkills attaches the SKILL.md of each skill that the trial was assigned.
func (p *place) attachSkills(in *source.Input, rec *source.Recorder) {
	libraries := []string{filepath.Join(in.Path, "skills"), filepath.Join(in.Path, "agent", "skills"), filepath.Join(in.Path, "agent", "sessions", "skills")}
	for _, task := range p.tasks[1:] {
		libraries = append(libraries, filepath.Join(task, "environment", "skills"))
	}
	var skills []string
	if p.skill != "" {
		skills = append(skills, p.skill)
	}
	for _, library := range libraries {
		if !inside(in, library) {
			continue
		}
		for _, entry := range harness.List(in, library) {
			// Codex keeps the skills that it ships in .system.
			if !strings.HasPrefix(entry.Name(), ".") {
				skills = append(skills, filepath.Join(library, entry.Name()))
			}
		}
	}
	attached := map[string]bool{}
	for _, dir := range skills {
		for _, name := range []string{"SKILL.md", "skill.md"} {
			if skill, file := filepath.Base(dir), filepath.Join(dir, name); !attached[skill] && inside(in, file) {
				attached[skill] = true
				rec.Document(data.DocSkill, skill, harness.Text(in, file))
			}
		}
	}
}
