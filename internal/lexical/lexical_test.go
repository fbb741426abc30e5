package lexical

import (
	"math"
	"slices"
	"testing"
)

var library = []string{
	"Fill in PDF forms and merge documents",
	"Tune a PID controller for a heater",
	"Convert video files with ffmpeg",
	"分析销售数据并生成报表",
	"",
}

func TestScoresFindTheSubject(t *testing.T) {
	index := New(library)
	for text, want := range map[string]int{
		"The form needs filling":        0,
		"tuning of CONTROLLERS":         1,
		"run ffmpeg_cli on /tmp/in.mp4": 2,
		"请分析这份销售表":                      3,
	} {
		scores := index.Scores(text)
		if got := slices.Index(scores, slices.Max(scores)); got != want || scores[got] == 0 {
			t.Errorf("%q: scores %v, want document %d first", text, scores, want)
		}
	}
}

func TestScoresRunFromZeroToOne(t *testing.T) {
	index := New(library)
	if got := index.Scores(library[1])[1]; math.Abs(float64(got)-1) > 1e-6 {
		t.Errorf("a document against itself: %v", got)
	}
	if got := index.Scores(library[1] + " while baking bread")[1]; got > 0.9 {
		t.Errorf("words that no document has should lower the score: %v", got)
	}
	for _, text := range []string{"", "and the for a 42", "unrelated"} {
		if scores := index.Scores(text); !slices.Equal(scores, make([]float32, len(library))) {
			t.Errorf("%q: scores %v, want zeros", text, scores)
		}
	}
}

func TestRareWordsWeighMore(t *testing.T) {
	scores := New([]string{"file alpha", "file beta", "file gamma", "quartz delta"}).Scores("file quartz")
	if scores[3] <= scores[0] {
		t.Errorf("scores %v", scores)
	}
}
