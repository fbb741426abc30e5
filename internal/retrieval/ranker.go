package retrieval

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/lexical"
	"github.com/trajstat/trajstat/internal/secret"
	"github.com/trajstat/trajstat/internal/textio"
)

// The rankers that need no model.
const (
	RankerLexical = "lexical"
	RankerVectors = "vectors" // those in the input
)

// A Ranker says how alike the tasks and skills of a [Set] are.
type Ranker interface {
	// Name is the source of the ranker's selections.
	Name() string
	// toSkills gives, for each of some skills, its likeness to every skill.
	toSkills(skills []int) [][]float32
	// toTask gives the likeness of some skills to a task.
	toTask(t *Task, skills []int) []float32
	// canRank says what the ranker lacks to compare a task with skills.
	canRank(t *Task) error
}

// HasVectors reports whether any skill came with a vector.
func (s *Set) HasVectors() bool {
	return slices.ContainsFunc(s.Skills, func(skill Skill) bool { return skill.Vector != nil })
}

type byWords struct {
	set   *Set
	index *lexical.Index
}

// Lexical returns the ranker that compares words.
func (s *Set) Lexical() Ranker {
	texts := make([]string, len(s.Skills))
	for i := range texts {
		texts[i] = s.Skills[i].summary()
	}
	return byWords{s, lexical.New(texts)}
}

func (byWords) Name() string { return RankerLexical }

func (r byWords) toSkills(skills []int) [][]float32 {
	rows := make([][]float32, len(skills))
	inParallel(len(skills), func(i int) { rows[i] = r.index.Scores(r.set.Skills[skills[i]].summary()) })
	return rows
}

func (r byWords) toTask(t *Task, skills []int) []float32 {
	all, scores := r.index.Scores(t.Instruction), make([]float32, len(skills))
	for i, skill := range skills {
		scores[i] = all[skill]
	}
	return scores
}

func (byWords) canRank(t *Task) error { return t.needInstruction() }

func (t *Task) needInstruction() error {
	if strings.TrimSpace(t.Instruction) == "" {
		return fmt.Errorf("--tasks: %s has no instruction", t.Name)
	}
	return nil
}

// byVectors compares by cosine.
type byVectors struct {
	name string
	set  *Set
	// scale makes each skill's vector one long.
	scale []float32
}

// Vectors returns the ranker that compares the vectors which the set holds.
func (s *Set) Vectors(name string) (Ranker, error) {
	r := byVectors{name, s, make([]float32, len(s.Skills))}
	for i := range s.Skills {
		skill, first := &s.Skills[i], &s.Skills[0]
		if len(skill.Vector) == 0 {
			return nil, data.BadSetting("the skill %s has no embedding; give each one, or pass --ranker lexical", skill.Name)
		} else if len(skill.Vector) != len(first.Vector) {
			return nil, fmt.Errorf("--skills: the embedding of %s has %d numbers, and that of %s has %d", skill.Name, len(skill.Vector), first.Name, len(first.Vector))
		}
		length := norm2(skill.Vector)
		if length == 0 {
			return nil, fmt.Errorf("--skills: the embedding of %s is all zeros, or holds what is no finite number", skill.Name)
		}
		r.scale[i] = 1 / length
	}
	return r, nil
}

// An Embedder turns texts into vectors of one length.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Embed gives the skills, and the tasks too if asked, new vectors from the first clip characters of their text.
func (s *Set) Embed(ctx context.Context, model Embedder, tasks bool, clip int) error {
	var texts []string
	var vectors []*[]float32
	for i := range s.Skills {
		texts, vectors = append(texts, textio.Clip(secret.Mask(s.Skills[i].summary()), clip)), append(vectors, &s.Skills[i].Vector)
	}
	for i := 0; tasks && i < len(s.Tasks); i++ {
		if err := s.Tasks[i].needInstruction(); err != nil {
			return err
		}
		texts, vectors = append(texts, textio.Clip(secret.Mask(s.Tasks[i].Instruction), clip)), append(vectors, &s.Tasks[i].Vector)
	}
	found, err := model.Embed(ctx, texts)
	for i := range found {
		*vectors[i] = found[i]
	}
	return err
}

func (r byVectors) Name() string { return r.name }

// toSkills goes through the library once, since memory is slower than arithmetic.
func (r byVectors) toSkills(skills []int) [][]float32 {
	const block = 256
	library := r.set.Skills
	rows := make([][]float32, len(skills))
	for i := range rows {
		rows[i] = make([]float32, len(library))
	}
	inParallel((len(library)+block-1)/block, func(b int) {
		for j := b * block; j < min(len(library), (b+1)*block); j++ {
			for i, skill := range skills {
				rows[i][j] = dot(library[skill].Vector, library[j].Vector) * r.scale[skill] * r.scale[j]
			}
		}
	})
	return rows
}

func (r byVectors) toTask(t *Task, skills []int) []float32 {
	scores := make([]float32, len(skills))
	for i, skill := range skills {
		scores[i] = dot(t.Vector, r.set.Skills[skill].Vector) * r.scale[skill]
	}
	return scores
}

func (r byVectors) canRank(t *Task) error {
	switch want := len(r.set.Skills[0].Vector); {
	case len(t.Vector) == 0:
		return data.BadSetting("the skills have embeddings and the task %s has none; give it one, or pass --ranker lexical", t.Name)
	case len(t.Vector) != want:
		return fmt.Errorf("--tasks: the embedding of %s has %d numbers, and the skills' have %d", t.Name, len(t.Vector), want)
	case norm2(t.Vector) == 0:
		return fmt.Errorf("--tasks: the embedding of %s is all zeros, or holds what is no finite number", t.Name)
	}
	return nil
}

func dot(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }

// norm2 is a vector's length, or zero if that is not finite.
func norm2(v []float32) float32 {
	if square := float64(dot(v, v)); square < math.MaxFloat32 {
		return float32(math.Sqrt(square))
	}
	return 0
}

// inParallel calls work for each number below n, on all cores.
func inParallel(n int, work func(i int)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() error { work(i); return nil })
	}
	_ = workers.Wait()
}
