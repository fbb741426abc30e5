package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/llm"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy"
	"github.com/trajstat/trajstat/taxonomy/induce"
	"github.com/trajstat/trajstat/taxonomy/model"
)

// An Induction derives a taxonomy from a study, or from existing open codes.
type Induction struct {
	// Dir is the study, and Codes the open codes that stand in for coding it. One may be empty.
	Dir, Codes string
	// Out is the taxonomy's file. It is replaced only with Force.
	Out   string
	Force bool
	// Judge names the model.
	Judge        string
	Model        llm.Options
	Sample       int
	Seed         uint64
	DigestBudget int
	Shape        induce.Options
	JSON         bool
}

// induced is the result of an induction.
type induced struct {
	File      string           `json:"file,omitempty"`
	CodesFile string           `json:"codes_file,omitempty"`
	Modes     []inducedMode    `json:"modes,omitempty"`
	Uncoded   []induce.Uncoded `json:"uncoded,omitempty"`
	Spend     llm.Spend        `json:"spend"`
}

type inducedMode struct {
	data.Mode
	Trials int `json:"trials"`
}

// Run writes the taxonomy, and beside it each trial's code and mode.
func (in Induction) Run(ctx context.Context, c *console.Console) error {
	folder, client, err := in.prepare(c)
	if err != nil {
		return err
	}
	var result induced
	var t *data.Taxonomy
	codes, uncoded, err := in.openCodes(ctx, c, folder, client)
	if result.Uncoded = uncoded; len(uncoded) > 0 {
		c.Note("Left out %s that got no code; the first, %s: %s", textio.Count(len(uncoded), "trial"), uncoded[0].TrialID, uncoded[0].Reason)
	}
	if err == nil || errors.Is(err, data.ErrDryRun) {
		t, codes, err = induce.Derive(ctx, client, codes, in.Shape)
	}
	result.Spend = client.Spend()
	if err == nil && !in.Model.DryRun {
		err = in.write(t, codes, &result)
	}
	switch {
	case err != nil && !errors.Is(err, data.ErrDryRun):
		if result.Spend.Calls > 0 {
			c.Note("%s", result.Spend)
		}
		return err
	case in.JSON:
		return c.JSON(result)
	}
	result.print(c)
	return nil
}

// prepare checks the settings, and opens the study if there is one.
func (in *Induction) prepare(c *console.Console) (folder *store.Folder, client *llm.Client, err error) {
	switch {
	case in.Dir == "" && in.Codes == "":
		return nil, nil, data.BadSetting("give a study's DIR, or open codes with --codes")
	case !llm.IsModel(in.Judge):
		return nil, nil, data.BadSetting("induce needs a model; add --judge anthropic:MODEL, openai:MODEL or claude:MODEL")
	case in.Sample < 1 || in.Shape.BatchSize < 1:
		return nil, nil, data.BadSetting("--sample and --batch-size are at least 1")
	}
	in.Out = cmp.Or(in.Out, filepath.Join(in.Dir, in.Shape.Name+".yaml"))
	if info, err := os.Stat(in.Out); err == nil && info.IsDir() {
		return nil, nil, data.BadSetting("-o names the taxonomy's file, and %s is a folder", in.Out)
	}
	name, _, _ := strings.Cut(filepath.Base(in.Out), ".")
	in.Shape.Name = cmp.Or(strings.ReplaceAll(name, "@", "-"), in.Shape.Name)
	if in.Dir == "" {
		client, err = NewModel(in.Judge, filepath.Join(filepath.Dir(in.Out), ".trajstat-replies"), in.Model, c)
		return nil, client, err
	}
	// No table is written, so the study is not locked while the model works.
	if folder, err = store.Open(in.Dir); errors.Is(err, store.ErrNoStudy) {
		return nil, nil, fmt.Errorf("%w; for open codes, write --codes %s", err, in.Dir)
	} else if err != nil {
		return nil, nil, err
	}
	client, err = (&Run{Folder: folder, Console: c}).Model(in.Judge, in.Model)
	return folder, client, err
}

func (in Induction) openCodes(ctx context.Context, c *console.Console, folder *store.Folder, asker data.Asker) ([]induce.Code, []induce.Uncoded, error) {
	if in.Codes != "" {
		codes, skipped, err := induce.ReadCodes(in.Codes)
		if skipped > 0 {
			c.Note("Left out %s of %s with no code.", textio.Count(skipped, "row"), in.Codes)
		}
		return codes, nil, err
	}
	study, err := folder.Load()
	if err != nil {
		return nil, nil, err
	}
	sample := induce.Sample(study.Trials, in.Sample, in.Seed)
	if len(sample) == 0 {
		return nil, nil, model.ErrNoTranscripts
	} else if len(sample) < in.Shape.Least {
		return nil, nil, data.BadSetting("a sample of %s cannot fill %d modes; lower --modes", textio.Count(len(sample), "trial"), in.Shape.Least)
	}
	return induce.OpenCode(ctx, asker, sample, folder, in.DigestBudget)
}

func (in Induction) write(t *data.Taxonomy, codes []induce.Code, result *induced) error {
	t.Credit = fmt.Sprintf("The modes were induced by a model, %s, from the open codes of %s. The mechanisms are those of the skills taxonomy.",
		in.Judge, textio.Count(len(codes), "trial"))
	text, err := taxonomy.Marshal(t)
	if err != nil {
		return err
	}
	var lines []byte
	counts := map[string]int{}
	for _, code := range codes {
		line, err := jsonio.Marshal(code)
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
		counts[code.Mode]++
	}
	for _, m := range t.Modes {
		result.Modes = append(result.Modes, inducedMode{m, counts[m.ID]})
	}
	result.File, result.CodesFile = in.Out, strings.TrimSuffix(in.Out, filepath.Ext(in.Out))+".codes.jsonl"
	if err := cmp.Or(in.mayWrite(result.File, text), in.mayWrite(result.CodesFile, lines)); err != nil {
		return err
	}
	return errors.Join(store.WriteFile(result.CodesFile, lines), store.WriteFile(result.File, text))
}

// mayWrite protects a file that someone may have edited.
func (in Induction) mayWrite(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && !in.Force && !bytes.Equal(old, content) {
		return data.BadSetting("%s holds something else and was left alone; run again with another -o, or with --force: the model's replies are kept", path)
	}
	return nil
}

func (r induced) print(c *console.Console) {
	c.Print("%s", r.Spend)
	if r.File == "" {
		return
	}
	c.Print("\n%6s  %-7s  %s", "trials", "outcome", "mode")
	for _, m := range r.Modes {
		c.Print("%6d  %-7s  %s", m.Trials, cmp.Or(m.Outcome, "any"), m.ID)
	}
	c.Print("\nWrote %s, for --taxonomy, and each trial's code and mode to %s.", r.File, r.CodesFile)
}
