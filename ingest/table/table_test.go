package table

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/ingest/source/sourcetest"
)

func readTable(t testing.TB, content string, settings data.Settings) source.Found {
	t.Helper()
	path := filepath.Join(sourcetest.Files(t, map[string]string{"t.csv": content}), "t.csv")
	in := source.Input{Path: path, Root: path, Format: Format, Settings: settings}
	if err := in.Run(); err != nil {
		t.Fatal(err)
	}
	return in.Found
}

// outline writes a line for each trial, selection and problem.
func outline(found source.Found) string {
	var lines []string
	for _, r := range found.Records {
		t := &r.Trial
		line := fmt.Sprint(t.ID, " ", t.Task, " ", t.Arm, " ", t.OutcomeAt(1), " ", t.Factors.Slice())
		if t.InputTokens != nil {
			line += fmt.Sprint(" in=", *t.InputTokens)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	for _, s := range found.Selections {
		lines = append(lines, fmt.Sprint(s.Measure, " ", s.Task, " ", s.PoolSize, " ", s.Gold, s.Chosen))
	}
	for _, p := range found.Problems {
		lines = append(lines, p.String())
	}
	if found.Superseded > 0 {
		lines = append(lines, fmt.Sprint("superseded ", found.Superseded))
	}
	return strings.Join(lines, "\n")
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, content, want string
		settings            data.Settings
	}{
		{name: "usual names", content: "Instance ID,Condition,Resolved,Pool size\na,skill,Yes,5.0\na,skill,FAILED,5\n",
			want: "t.csv:a:skill:1 a skill pass condition=skill;pool_size=5\nt.csv:a:skill:2 a skill fail condition=skill;pool_size=5"},
		{name: "the last row stands", content: "trial_id,task,arm,reward\nx,a,raw,\nx,a,raw,1\ny,a,raw,0\n",
			want: "x a raw pass\ny a raw fail\nsuperseded 1"},
		{name: "one ID under other conditions", content: "id,task,seed,reward\nx,a,1,0\nx,a,2,1\n",
			want: "t.csv:a:1 a fail seed=1\nt.csv:a:2 a pass seed=2"},
		{name: "one ID in the user's arms", content: "id,task,Prompt,reward\nx,a,old,0\nx,a,new,1\n", settings: data.Settings{ArmBy: "Prompt"},
			want: "t.csv:a:1 a fail Prompt=old;prompt=old\nt.csv:a:2 a pass Prompt=new;prompt=new"},
		{name: "an ID with no task is the task", content: "id,score\nq,1\nq,0\n", want: "t.csv:q:1 q pass\nt.csv:q:2 q fail"},
		{name: "a verdict outranks a score", content: "task,score,passed,status\na,87,false,success\n", want: "t.csv:a:1 a fail score=87;status=success"},
		{name: "one value in two spellings", content: "task,level,pass\na,Hard,1\nb,hard.,1\n", want: "t.csv:a:1 a pass level=Hard\nt.csv:b:1 b pass level=Hard"},
		{name: "mapped columns", content: "puzzle,reward,ok\na,0,true\n",
			settings: data.Settings{Columns: []data.Rule{{Name: "task", Value: "Puzzle"}, {Name: "outcome", Value: "ok"}}}, want: "t.csv:a:1 a pass reward=0"},
		{name: "no reward", content: "task,outcome\na,timeout\nb,error\nc,maybe\n,pass\n",
			want: "t.csv:a:1 a fail\nt.csv:b:1 b unscored\nt.csv:c:1 c unscored\n" +
				"t.csv:4: outcome: \"maybe\" is neither pass nor fail, so it counts as unknown\nt.csv:5: the row names no task"},
		{name: "cache apart", content: `{"task":"a","pass":true,"usage":{"input_tokens":5,"cache_read_input_tokens":100,"cache_creation_input_tokens":20}}`,
			want: "t.csv:a:1 a pass in=125"},
		{name: "a row without the verdict", content: `{"task":"a"}` + "\n" + `{"task":"b","pass":false}`, want: "t.csv:a:1 a unscored\nt.csv:b:1 b fail"},
		{name: "selections", content: "task,pool_size,gold_skills,selected_skills\na,5,\"x,y\",\n", want: "selection a 5 [x y] []"},
		{name: "no verdict at all", content: "task,grade\na,1\n",
			want: "t.csv: no column holds the reward; name one with --column reward=COLUMN or, for records of retrieval, those of gold_skills and selected_skills (the columns are task, grade)"},
		{name: "a mapped column is absent", content: "task,reward\na,1\n", settings: data.Settings{Columns: []data.Rule{{Name: "arm", Value: "armm"}}},
			want: "t.csv: --column arm=armm: there is no such column (the columns are task, reward)"},
		{name: "only a header", content: "task,reward\n", want: "t.csv: the table has no rows"},
	} {
		if got := outline(readTable(t, c.content, c.settings)); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", c.name, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("trial_id,task,arm,reward,input_tokens,gold_skills,skills_loaded\nx,a,raw,1,5,s,s\nx,a,skill,0,,s,\n")
	f.Add(`{"id":"x","task":"a","pass":true,"seed":1}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, r := range readTable(t, content, data.Settings{}).Records {
			if r.Trial.ID == "" || r.Trial.Task == "" {
				t.Fatalf("a trial lacks its ID or task: %+v", r.Trial)
			}
		}
	})
}
