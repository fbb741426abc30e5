package retrieval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trajstat/trajstat/internal/tabular"
	"github.com/trajstat/trajstat/internal/textio"
)

// A Task is a query for skills.
type Task struct {
	Name, Instruction string
	Vector            []float32
	// Gold are the places in the library of the skills that it should load.
	Gold []int

	// As read, a task has the names of its gold skills or, from a folder, the skills themselves.
	goldNames []string
	own       []Skill
}

var (
	taskColumns        = []string{"task", "task_name", "task_id", "instance_id", "problem", "id", "name"}
	instructionColumns = []string{"instruction", "instructions", "prompt", "query", "description", "text"}
	goldColumns        = []string{
		"gold_skills", "gold_skill", "gold", "skills", "skill", "skill_name", "skill_names", "gt_names", "gt_slugs", "gt_skills",
		"ground_truth", "expected_skills", "expected_skill", "required_skills",
	}
)

// readTasks reads a table of tasks or a folder of them, sorted by name.
func readTasks(path string) (tasks []Task, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		tasks, err = walkTasks(path, 3)
	} else {
		tasks, err = tableOfTasks(path)
	}
	if err != nil {
		return nil, err
	} else if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no task: no row, or no folder with an instruction.md", path)
	}
	slices.SortFunc(tasks, func(a, b Task) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(tasks); i++ {
		if tasks[i].Name == tasks[i-1].Name {
			return nil, fmt.Errorf("%s holds two different tasks named %s; give the folder or rows of one set", path, tasks[i].Name)
		}
	}
	return tasks, nil
}

// walkTasks finds the folders with an instruction.md, down to a depth.
func walkTasks(dir string, depth int) ([]Task, error) {
	text, err := textio.ReadFile(filepath.Join(dir, "instruction.md"))
	if err == nil {
		own, err := walkSkills(filepath.Join(dir, "environment", "skills"))
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		whole, _ := filepath.Abs(dir)
		return []Task{{Name: filepath.Base(whole), Instruction: string(text), own: own}}, err
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if depth == 0 {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(child); err == nil && info.IsDir() && entry.Name()[0] != '.' {
			more, err := walkTasks(child, depth-1)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, more...)
		}
	}
	return tasks, nil
}

// tableOfTasks takes a row for each task, or one for each of its gold skills.
func tableOfTasks(path string) ([]Task, error) {
	var tasks []Task
	place := map[string]int{}
	err := tabular.Read(path, slices.Concat(taskColumns[:1], instructionColumns, taskColumns, goldColumns), func(row *tabular.Row) (err error) {
		t := Task{Name: strings.Clone(row.Get(taskColumns...).Text()), Instruction: strings.Clone(row.Get(instructionColumns...).Text())}
		if t.Name == "" {
			return errors.New("no task's name in a column called task")
		}
		if t.Vector, err = row.Get(vectorColumns...).Vector(); err != nil {
			return fmt.Errorf("embedding: %w", err)
		}
		t.goldNames, _ = goldIn(row)
		i, seen := place[t.Name]
		if seen && cmp.Or(t.Instruction, tasks[i].Instruction) == tasks[i].Instruction {
			tasks[i].goldNames = append(tasks[i].goldNames, t.goldNames...)
		} else {
			place[t.Name], tasks = len(tasks), append(tasks, t)
		}
		return nil
	})
	return tasks, err
}
