package tabular

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"github.com/trajstat/trajstat/data"
)

var known = []string{"task_id", "reward", "skills"}

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// rows reads a table as "task reward [skills]" lines, with faults as "line N: cause".
func rows(t testing.TB, content string) (string, error) {
	t.Helper()
	var got []string
	r := Reader{Known: known, Bad: func(line int, cause error) { got = append(got, fmt.Sprintf("line %d: %v", line, cause)) }}
	err := r.Read(save(t, content), func(row *Row) error {
		reward, err := row.Get("reward").Float()
		if reward != nil {
			got = append(got, fmt.Sprint(row.Get("task_id").Text(), " ", *reward, " ", row.Get("skills").List()))
		}
		return err
	})
	return strings.Join(got, "\n"), err
}

const (
	clean     = "task_id,reward,skills\ncafé,0.5,\"a,b\"\nzed,1234.5,\n"
	cleanJSON = `{"task_id":"café","reward":0.5,"skills":["a","b"]}` + "\n" + `{"reward":1234.5,"task_id":"zed"}` + "\n"
)

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

func asParquet(t testing.TB) string {
	t.Helper()
	type row struct {
		Task   string   `parquet:"task_id"`
		Reward float32  `parquet:"reward"`
		Skills []string `parquet:"skills,list"`
	}
	var b bytes.Buffer
	if err := parquet.Write(&b, []row{{"café", 0.5, []string{"a", "b"}}, {"zed", 1234.5, nil}}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func asArrow(t testing.TB) string {
	t.Helper()
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "task_id", Type: arrow.BinaryTypes.String}, {Name: "reward", Type: arrow.PrimitiveTypes.Float64},
		{Name: "skills", Type: arrow.ListOf(arrow.BinaryTypes.String), Nullable: true},
	}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(cleanJSON), array.WithMultipleDocs())
	var b bytes.Buffer
	w := ipc.NewWriter(&b, ipc.WithSchema(schema))
	if err != nil || w.Write(record) != nil || w.Close() != nil {
		t.Fatal("cannot write the Arrow fixture", err)
	}
	return b.String()
}

func TestEveryFormGivesTheSameRows(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	for name, content := range map[string]string{
		"clean":           clean,
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          utf16,
		"old line ends":   strings.ReplaceAll(clean, "\n", "\r"),
		"trailing spaces": strings.ReplaceAll(clean, "\n", " \n"),
		"gzip":            gzipped(clean),
		"decomposed":      strings.ReplaceAll(clean, "é", "e\u0301"),
		"decimal commas":  "Task ID;Reward;Skills\ncafé;0,5;a,b\nzed;1.234,5;\n",
		"tabs":            "TASK_ID\treward\tskills\ncafé\t50%\t[\"a\", \"b\"]\nzed\t1,234.5\tNA\n",
		"title and total": "sep=,\nReward, by task\n\ntask_id,reward,skills,\ncafé, 5e-1, \"['a', 'b']\",\n,,,\nzed,1 234.5\nTotal,1235,,\n",
		"joined files":    "task_id,reward,skills\ncafé,0.5,a;b\ntask_id,reward,skills\nzed,1234.5,\n",
		"Markdown":        "```\n| task_id | reward | skills |\n|---|--:|---|\n| café | .5 | a, b |\n| zed | 1234.5 | |\n```\n",
		"JSON lines":      cleanJSON,
		"one line":        "// results\n" + strings.Replace(cleanJSON, "\n", "", 1),
		"Python's JSON":   strings.Replace(cleanJSON, `"zed"`, `"zed","note":"NaN, }","cost":NaN,`, 1),
		"JSON array":      "[\n" + strings.Replace(cleanJSON, "\n", ",\n", 1) + "]",
		"Parquet":         asParquet(t),
		"Arrow stream":    asArrow(t),
		"Arrow file":      "ARROW1\x00\x00" + asArrow(t),
	} {
		if got, err := rows(t, content); err != nil || got != "café 0.5 [a b]\nzed 1234.5 []" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{"", "empty"},
		{"a,b\n1,2\n", "no header row"},
		{"PK\x03\x04", "save the sheet as CSV"},
		{"PAR1 and no more", "parquet"},
		{"task_id,reward\na,0,5\nb,1\n", "line 2: 3 cells under 2 columns; put quotes around a cell that holds ','\nb 1 []"},
		{"task_id;reward\na;1.234\n", `line 2: "1.234" may have a decimal mark or a thousands separator`},
		{"task_id,reward\na,inf\n", `line 2: "inf" is not a number`},
		{"task_id,reward\n\"a,1\nb,1\n", "line 2: extraneous or missing \" in quoted-field, so the row up to line 3"},
		{"task_id,reward\ncaf\xe9,1\ncaf\xe8,0\n", `caf\xe9 1 []` + "\n" + `caf\xe8 0 []`},
		{"task_id,reward\ntotal,1\nb,0\n", "total 1 []\nb 0 []"},
		{`{"task_id":"a","rew` + "\n" + `{"task_id":"b","reward":1}`, "line 1: cut-off or broken JSON"},
	} {
		if got, err := rows(t, c.content); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.content, got, err, c.want)
		}
	}
}

func TestReadStopsAtTheFirstFault(t *testing.T) {
	path := save(t, "task_id,reward\na,x\nb,1\n")
	err := Read(path, known, func(row *Row) error {
		_, err := row.Get("reward").Float()
		return err
	})
	if want := path + `: line 2: "x" is not a number`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWholeNumbers(t *testing.T) {
	for cell, want := range map[Cell]int64{{text: "12.000"}: 12000, {text: "1,234"}: 1234, {text: "12.0"}: 12, {text: "12.000", decimal: '.'}: 12, {text: "１２"}: 12} {
		if got, err := cell.Int(); err != nil || *got != want {
			t.Errorf("%+v: got %v, %v; want %d", cell, got, err, want)
		}
	}
	if _, err := (Cell{text: "1.5"}).Int(); err == nil {
		t.Error("1.5 passed for a whole number")
	}
}

func TestVector(t *testing.T) {
	for _, text := range []string{"[0.5, -1, 2e0]", "[ 0.5 -1.\n 2. ]", "0.5;-1;2"} {
		if got, err := (Cell{text: text}).Vector(); err != nil || !slices.Equal(got, []float32{0.5, -1, 2}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestWrittenTextStaysTextAndReadsBack(t *testing.T) {
	r, alphabet := rand.New(rand.NewPCG(1, 1)), []rune(`=+-@'",;aé`)
	var table [][]data.Cell
	for range 500 {
		text := make([]rune, 1+r.IntN(5))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		table = append(table, []data.Cell{data.Text(string(text)), data.Int(-1)})
	}
	written := CSV(known[:2], table)
	for line := range strings.Lines(string(written)) {
		if strings.ContainsAny(strings.TrimPrefix(line, `"`)[:1], "=+-@") || strings.Contains(line, "'-1\n") {
			t.Fatalf("a spreadsheet would misread %q", line)
		}
	}
	n := 0
	err := Read(save(t, string(written)), known, func(row *Row) error {
		if got := row.Get("task_id").Text(); got != table[n][0].Text {
			t.Errorf("wrote %q, read %q", table[n][0].Text, got)
		}
		n++
		return nil
	})
	if err != nil || n != len(table) {
		t.Errorf("read %d of %d rows: %v", n, len(table), err)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean, cleanJSON, "[" + cleanJSON, "task_id;reward\na;0,5\n", "task_id,reward\n\u00a0,\v\n", asParquet(f), asArrow(f)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		_ = Reader{Known: known, Bad: func(int, error) {}}.Read(save(t, content), func(row *Row) error {
			if len(row.Cells) != len(row.Header.Names) {
				t.Fatalf("%d cells under %d columns", len(row.Cells), len(row.Header.Names))
			}
			for _, cell := range row.Cells {
				if x, _ := cell.Float(); x != nil && *x-*x != 0 {
					t.Fatalf("%q is %v", cell.text, *x)
				}
				_, _ = cell.Int()
				_, _ = cell.Vector()
				cell.List()
			}
			return nil
		})
	})
}

func TestNoDamagedByteOfAnArrowFileEndsTheProgram(t *testing.T) {
	sound, refused := asArrow(t), 0
	for i := range len(sound) {
		if Read(save(t, sound[:i]+"\x7f"+sound[i+1:]), known, func(*Row) error { return nil }) != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
