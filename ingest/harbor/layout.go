package harbor

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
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
	noHint          = regexp.MustCompile(`no[-_]?hint`)
	retrievalLayout = regexp.MustCompile(`([^/]+)/[^/]+/(?:embedding_based|agent_pick|real_execution)/([^/]+)/k(\d+)/`)
	notInSlug       = regexp.MustCompile(`[^a-z0-9]+`)
)

// A place is what a trial's surroundings say about it.
type place struct {
	arm     string
	factors data.Factors
	// task is the folder of the task, if that is among the inputs.
	task string
	// skills are the folders of the skills, or sets of skills, that were assigned.
	skills []string
}

// locate looks at the whole path, since the user may name any folder of a layout.
func locate(in *source.Input, r *result) *place {
	p := &place{}
	trial, task := filepath.ToSlash(in.Path), path.Base(r.TaskName)
	p.readLayout(trial, task)
	var tasks []string
	for _, beside := range []string{"/results/", "/harbor-jobs/"} {
		if at := strings.LastIndex(trial, beside); at >= 0 {
			tasks = append(tasks, filepath.Join(filepath.FromSlash(trial[:at]), "prepared-tasks", task))
		}
	}
	if r.TaskID.GitURL == "" {
		tasks = append(tasks, whereabouts(in, r.taskPath())...)
	}
	for _, dir := range tasks {
		if inside(in, filepath.Join(dir, "instruction.md")) {
			p.task = dir
			break
		}
	}
	for _, given := range r.Config.Agent.Skills {
		p.skills = append(p.skills, whereabouts(in, slashed(given))...)
	}
	return p
}

func (p *place) readLayout(trial, task string) {
	if strings.Contains(trial, "/k") {
		if m := retrievalLayout.FindStringSubmatch(trial); m != nil {
			p.arm = data.ArmSkill
			p.factors = p.factors.With(data.FactorBenchmark, m[1]).With(data.FactorRegime, m[2]).With(data.FactorPoolSize, m[3])
		}
	}
	if !strings.Contains(trial, "/eval/") {
		return
	}
	m := evalLayout.FindStringSubmatch(trial)
	if m == nil {
		return
	}
	root, benchmark, setting, run := m[1], m[2], m[3], m[4]
	p.factors = p.factors.With(data.FactorBenchmark, benchmark).With(data.FactorSetting, setting)
	if arm := runArm.FindStringSubmatch(run); arm != nil {
		p.arm = arm[1]
	}
	switch {
	case setting == "":
		p.arm = data.ArmRaw
	case p.arm != "" && noHint.MatchString(run):
		p.arm += "-no-hint"
	case p.arm == data.ArmSkill:
		slug := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(task), "-"), "-")
		p.skills = []string{filepath.Join(filepath.FromSlash(root), "skills", benchmark, setting, slug)}
	}
}

// whereabouts returns where a path from a trial's configuration may lie: as it
// stands or, if it is relative, below a folder that the job may have been started from.
func whereabouts(in *source.Input, name string) []string {
	local := filepath.FromSlash(name)
	switch {
	case name == ".":
		return nil
	case filepath.IsAbs(local):
		return []string{local}
	}
	var paths []string
	for dir := filepath.Dir(in.Path); len(paths) < 4 && len(dir) >= len(filepath.Dir(in.Root)); dir = filepath.Dir(dir) {
		paths = append(paths, filepath.Join(dir, local))
	}
	return paths
}

// describe takes the data set for the benchmark where the layout names none.
func (p *place) describe(rec *source.Recorder, r *result) {
	t := &rec.Trial
	t.Arm, t.Factors = p.arm, t.Factors.With(data.FactorBenchmark, r.Source)
	for _, f := range p.factors {
		t.Factors = t.Factors.With(f.Name, f.Value)
	}
}

// inside reports whether a file exists among the inputs. One outside is
// not a problem, since most studies do not include their tasks.
func inside(in *source.Input, path string) bool {
	_, err := in.Stat(path)
	return err == nil
}

// instruction returns the instruction.md of the trial or its task, or "".
func (p *place) instruction(in *source.Input) string {
	text := harness.Text(in, filepath.Join(in.Path, "instruction.md"))
	if p.task == "" {
		return text
	}
	return cmp.Or(text, harness.Text(in, filepath.Join(p.task, "instruction.md")))
}
