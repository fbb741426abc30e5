package induce

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

const openSystem = "You read one run of an AI agent and describe it in your own words, with no list of categories in mind. The stated outcome is final. " +
	digest.Guide + "\nAs summary, say in one or two sentences why the run failed or how it succeeded, and what part any skill or other guidance played. " +
	"As code, name that pattern in three to eight words that could fit runs on other tasks too."

var openSchema = data.Object(digest.EvidenceSchema().As("evidence"), data.String().As("summary"), data.String().As("code"))

// An Uncoded is a trial that open coding gave no code.
type Uncoded struct {
	TrialID string `json:"trial_id"`
	Reason  string `json:"reason"`
}

// OpenCode has a model describe each trial from a digest of at most budget
// characters. In a dry run, the codes that were not asked for are stand-ins of
// the usual length, with which [Derive] can price its own calls.
func OpenCode(ctx context.Context, asker data.Asker, trials []data.Trial, transcripts data.Transcripts, budget int) ([]Code, []Uncoded, error) {
	digests := make([]*digest.Digest, len(trials))
	err := transcripts.Each(ctx, trials, func(i int, t *data.Transcript) error {
		digests[i] = digest.New(t, budget)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	var uncoded []Uncoded
	var asked []int
	var questions []data.Question
	for i, d := range digests {
		if d.Empty() {
			uncoded = append(uncoded, Uncoded{trials[i].ID, "the trial has no transcript"})
		} else {
			asked, questions = append(asked, i), append(questions, openQuestion(d))
		}
	}
	answers, err := asker.Ask(ctx, questions)
	if err != nil && !errors.Is(err, data.ErrDryRun) {
		return nil, nil, fmt.Errorf("open coding: %w", err)
	}
	var codes []Code
	for k, i := range asked {
		code := Code{Phrase: filler(50), Summary: fmt.Sprint(i, filler(300))}
		if answer := answers[k]; answer.Failure != "" {
			uncoded = append(uncoded, Uncoded{trials[i].ID, answer.Failure})
			continue
		} else if answer.Reply != nil {
			code, _ = parseCode(digests[i], answer.Reply) // it has passed the check
		}
		code.TrialID, code.Outcome = trials[i].ID, trials[i].Outcome
		codes = append(codes, code)
	}
	return codes, uncoded, err
}

func openQuestion(d *digest.Digest) data.Question {
	return data.Question{
		System: openSystem, Prompt: "=== Record\n" + d.Text + "\n=== End of the record.", Schema: openSchema, ReplyTokens: 200,
		Check: func(reply []byte) error {
			_, err := parseCode(d, reply)
			return err
		},
	}
}

func parseCode(d *digest.Digest, reply []byte) (Code, error) {
	var r struct {
		Evidence      []digest.Citation
		Summary, Code string
	}
	if err := jsonio.Unmarshal(reply, &r); err != nil {
		return Code{}, err
	}
	code := Code{Phrase: phrase(r.Code), Summary: sentence(r.Summary)}
	if code.Phrase == "" {
		return code, errors.New("the code is empty")
	}
	var err error
	code.Evidence, err = d.Verify(r.Evidence)
	return code, err
}

// filler stands for so many characters that a model has yet to write.
func filler(n int) string { return strings.Repeat("x", n) }
