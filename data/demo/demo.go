// Package demo generates a synthetic study in Harbor's layout, with planted
// effects and failure modes. No agent or model is involved, so it shows what
// trajstat does and proves nothing about skills or about the quality of labels.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/ingest/manifest"
)

// noticeFile marks a folder as generated, and so as safe to replace.
const noticeFile = "SYNTHETIC.txt"

// Options size the demo. The same options give the same files.
type Options struct {
	Tasks, Attempts int
	Seed            uint64
}

// A Plant is what was planted in one trial.
type Plant struct {
	Mode string
	// Misfire is the audit's name for what went wrong with its skill, if anything did.
	Misfire string
}

// Planted has the plant of each trial, by its ID.
type Planted map[string]Plant

// Generated reports whether dir was made by [Generate].
func Generated(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, noticeFile))
	return err == nil
}

// Generate writes the demo's jobs into dir, which must be new, empty or an earlier demo's.
func Generate(ctx context.Context, dir string, o Options) (Planted, error) {
	if err := reset(dir); err != nil {
		return nil, err
	}
	tasks := make([]task, o.Tasks)
	for i := range tasks {
		tasks[i] = newTask(i, o.Seed)
	}
	conditions := Conditions()
	modes := make([]Planted, len(conditions))
	writers, ctx := errgroup.WithContext(ctx)
	for i := range conditions {
		writers.Go(func() (err error) {
			modes[i], err = conditions[i].generate(ctx, dir, tasks, o)
			return err
		})
	}
	planted, err := Planted{}, writers.Wait()
	for _, some := range modes {
		maps.Copy(planted, some)
	}
	return planted, err
}

// reset leaves dir with nothing but the notice, which stays throughout so
// that a run that is killed can be repeated.
func reset(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(entries) > 0 && !Generated(dir) {
		return fmt.Errorf("%s holds something other than a demo and was left alone; give -o a new folder", dir)
	}
	for _, entry := range entries {
		if entry.Name() != noticeFile {
			if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, noticeFile), []byte("Synthetic data from trajstat demo, which replaces this folder each time it runs.\n"), 0o644)
}

func (c *Condition) generate(ctx context.Context, dir string, tasks []task, o Options) (Planted, error) {
	dir = filepath.Join(dir, filepath.FromSlash(c.Folder))
	if err := manifest.Write(dir, c.manifest(tasks)); err != nil {
		return nil, err
	}
	planted, offset := Planted{}, random(o.Seed, c.Folder).Float64()
	for i, t := range tasks {
		for attempt := range o.Attempts {
			// Luck is spread evenly over a job, so that even a small demo shows its effects.
			_, luck := math.Modf(offset + math.Phi*float64(i*o.Attempts+attempt))
			x := run{Condition: c, task: t, r: random(o.Seed, c.Folder, i, attempt), luck: luck}
			if c.Misfires && i%len(themes) < len(misfires) {
				x.misfire = misfires[i%len(themes)]
			}
			id := fmt.Sprintf("%016x", x.r.Uint64())
			x.act()
			if err := errors.Join(ctx.Err(), x.save(filepath.Join(dir, t.benchmark), id)); err != nil {
				return nil, err
			}
			planted[id] = Plant{x.mode, x.misfire}
		}
	}
	return planted, nil
}

func (c *Condition) manifest(tasks []task) *manifest.Manifest {
	m := &manifest.Manifest{Arm: c.Arm, Factors: map[string]string{}, Tasks: map[string]manifest.Task{}}
	for _, f := range c.Factors {
		m.Factors[f.Name] = f.Value
	}
	if c.poolSize == 0 && !c.Misfires {
		return m
	}
	for _, t := range tasks {
		given := manifest.Task{Gold: []string{t.skill}}
		for _, offered := range c.pool(t) {
			given.Pool = append(given.Pool, offered.skill)
		}
		m.Tasks[t.id] = given
	}
	return m
}

// random returns the stream of one named thing, so that no draw depends on the order of work.
func random(seed uint64, name string, numbers ...int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, xxh3.HashString(fmt.Sprint(name, numbers))))
}
