// Package experiment writes what Harbor needs to run tasks under several
// conditions, and what ingest needs to tell those runs apart afterwards:
//
//	run.sh                        runs every condition
//	jobs/CONDITION/               its run.sh, its manifest, and later Harbor's jobs
//	guidance/CONDITION/TASK/      instruction.md, or a folder for each skill
//	library/HASH/SKILL/           each skill of the pools once; guidance links to it
//
// It only ever adds to a folder, since runs may have been made from what is there.
package experiment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/manifest"
)

// workDir holds caches, and marks a folder as an experiment.
const workDir = ".trajstat-experiment"

// A Condition is one way to run tasks.
type Condition struct {
	// Name is one or two folders, such as similar/k10. It is never users' text.
	Name    string
	Arm     string
	Factors data.Factors
	Tasks   []Guidance
}

// Guidance is what one task is given: skills, text to follow its instruction, or nothing.
type Guidance struct {
	Task   string
	Skills []*Skill
	// Gold names those of Skills that the task should load, if they are a pool.
	Gold []string
	Text string
	// Sources are the IDs of the trials that the guidance was made from.
	Sources []string
}

// A folder is an experiment on disk. Nothing written through it can land outside it.
type folder struct {
	root *os.Root
	// stored says where the library holds a skill.
	stored map[*Skill]string
}

// CacheDir is where a folder keeps models' replies.
func CacheDir(dir string) string { return filepath.Join(dir, workDir, "replies") }

// Vet refuses a folder that holds anything but an experiment.
func Vet(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	visible := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if visible && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == workDir }) {
		return data.BadSetting("%s holds something other than an experiment and was left alone; give -o a new or empty folder", dir)
	}
	return err
}

// Write adds conditions to the experiment in dir, with a raw one for all their
// tasks. It fails rather than change what a task was given before.
func Write(ctx context.Context, dir string, conditions []Condition) error {
	if err := Vet(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, workDir), 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	f := &folder{root, map[*Skill]string{}}
	conditions = append(slices.Clip(conditions), rawCondition(conditions))
	manifests := make([]*manifest.Manifest, len(conditions))
	for i := range conditions {
		if manifests[i], err = f.extendedManifest(&conditions[i]); err != nil {
			return err
		}
	}
	for i := range conditions {
		if err := f.writeCondition(ctx, &conditions[i], manifests[i]); err != nil {
			return err
		}
	}
	return root.WriteFile("run.sh", []byte(runAllScript), 0o777)
}

func rawCondition(conditions []Condition) Condition {
	raw := Condition{Name: data.ArmRaw, Arm: data.ArmRaw}
	for _, c := range conditions {
		for _, g := range c.Tasks {
			raw.Tasks = append(raw.Tasks, Guidance{Task: g.Task})
		}
	}
	return raw
}

func (f *folder) jobsDir(c *Condition) string {
	return filepath.Join(f.root.Name(), "jobs", filepath.FromSlash(c.Name))
}

// extendedManifest adds a condition's tasks to those that the folder already lists for it.
func (f *folder) extendedManifest(c *Condition) (*manifest.Manifest, error) {
	m := &manifest.Manifest{Arm: c.Arm, Factors: map[string]string{}, Tasks: map[string]manifest.Task{}}
	for _, factor := range c.Factors {
		m.Factors[factor.Name] = factor.Value
	}
	switch old, err := manifest.Read(f.jobsDir(c)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.Arm != m.Arm || !reflect.DeepEqual(old.Factors, m.Factors):
		return nil, f.differs("jobs/" + c.Name)
	case old.Tasks != nil:
		m.Tasks = old.Tasks
	}
	for _, g := range c.Tasks {
		task := manifest.Task{Sources: g.Sources}
		for _, name := range g.Gold {
			task.Gold = append(task.Gold, fileName(name))
		}
		for i := 0; len(g.Gold) > 0 && i < len(g.Skills); i++ {
			task.Pool = append(task.Pool, fileName(g.Skills[i].Name))
		}
		if old, listed := m.Tasks[g.Task]; listed && !reflect.DeepEqual(old, task) {
			return nil, f.differs(guidanceDir(c.Name, g.Task))
		}
		m.Tasks[g.Task] = task
	}
	return m, nil
}

func (f *folder) differs(name string) error {
	return data.BadSetting("%s was made from other inputs or settings, or edited, and runs may depend on it; give -o another folder",
		filepath.Join(f.root.Name(), name))
}

func guidanceDir(condition, task string) string {
	name := fileName(task)
	if name != strings.ToLower(name) { // some file systems take A and a for one name
		name = uniqueName(task)
	}
	return path.Join("guidance", condition, name)
}

func (f *folder) writeCondition(ctx context.Context, c *Condition, m *manifest.Manifest) error {
	for _, g := range c.Tasks {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.writeGuidance(guidanceDir(c.Name, g.Task), g); err != nil {
			return err
		}
	}
	jobs := path.Join("jobs", c.Name)
	if err := f.root.MkdirAll(jobs, 0o777); err != nil {
		return err
	}
	if err := manifest.Write(f.jobsDir(c), m); err != nil {
		return err
	}
	return f.root.WriteFile(path.Join(jobs, "run.sh"), runScript(c, m), 0o777)
}

func (f *folder) writeGuidance(dir string, g Guidance) error {
	switch {
	case g.Text != "":
		return f.add(path.Join(dir, textFile), []byte(g.Text))
	case len(g.Gold) > 0:
		return f.linkSkills(dir, g.Skills)
	}
	for _, s := range g.Skills {
		// A second skill beside the first would change what the task is given.
		if held, _ := fs.ReadDir(f.root.FS(), dir); len(held) > 0 && held[0].Name() != fileName(s.Name) {
			return f.differs(dir)
		}
		if err := f.add(path.Join(dir, fileName(s.Name), skillFile), s.text()); err != nil {
			return err
		}
	}
	return nil
}

// add writes a file, unless it is there with the same content.
func (f *folder) add(name string, content []byte) error {
	switch old, err := f.root.ReadFile(name); {
	case err == nil && bytes.Equal(old, content):
		return nil
	case err == nil:
		return f.differs(name)
	}
	draft := path.Join(workDir, "draft")
	if err := errors.Join(f.root.MkdirAll(path.Dir(name), 0o777), f.root.WriteFile(draft, content, 0o666)); err != nil {
		return fmt.Errorf("write in %s: %w", f.root.Name(), err)
	}
	return f.root.Rename(draft, name)
}
