package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/harness"
	"github.com/trajstat/trajstat/ingest/source"
)

// A log is one file while its samples are recorded.
type log struct {
	header
	in *source.Input
	// skillsGiven says that a model was offered Inspect's skill tool.
	skillsGiven bool
}

func (l *log) record(s *sample) {
	id := scalar(s.ID)
	rec := l.in.Begin(cmp.Or(s.UUID, fmt.Sprintf("%s-%s-%d", cmp.Or(l.Eval.TaskID, l.Eval.Created), id, s.Epoch)))
	t := &rec.Trial
	// Sample IDs recur from one eval to the next.
	t.Task, t.Model = l.Eval.Task+"/"+id, l.Eval.Model
	if steps := l.Plan.Steps; len(steps) > 0 {
		t.Agent = path.Base(steps[len(steps)-1].Solver)
	}
	t.Started, t.Seconds = harness.Time(s.StartedAt), harness.Add(nil, cmp.Or(s.WorkingTime, s.TotalTime))
	l.describeDesign(rec, s)
	l.skillsGiven = readTranscript(rec, s) || l.skillsGiven
	if rec.Spent().InputTokens == nil {
		// Without events, a grader's tokens cannot be told from the agent's.
		for _, model := range slices.Sorted(maps.Keys(s.Usage)) {
			u := s.Usage[model]
			t.Usage, t.CostUSD = t.Plus(u.tokens()), harness.Add(t.CostUSD, u.Cost)
		}
	}
	stated, _ := s.Input.(string)
	harness.Instruction(rec, s.resolve(stated))
	l.grade(rec, s)
	describeEnding(rec, s)
	rec.End()
}

// scalar writes a decoded word, number or truth value, and nothing for anything else.
func scalar(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
}

// maxFactor bounds the length of an argument that is taken for a factor.
const maxFactor = 80

var (
	// armKeys name the arguments whose value may be a spelling of an arm.
	armKeys = regexp.MustCompile(`(?i)skill|^(?:condition|variant|treatment|mode)$`)
	negated = regexp.MustCompile(`(?i)^(?:no|without|disable|skip)[_-]?`)
	// ownFields are those of a trial, which no argument replaces.
	ownFields = []string{data.FactorAgent, data.FactorModel, data.FactorJob, data.FactorInput, data.FactorBenchmark, "task"}
)

// describeDesign makes factors of the task's arguments, the eval's metadata and
// any of the sample's that the user asked for, and hints of those about skills.
func (l *log) describeDesign(rec *source.Recorder, s *sample) {
	given := map[string]any{}
	maps.Copy(given, l.Eval.Metadata)
	maps.Copy(given, l.Eval.Args)
	settings := &l.in.Settings
	for name := range strings.SplitSeq(strings.Join(append([]string{"arm", settings.ArmBy}, settings.By...), ","), ",") {
		if value, ok := s.Metadata[name]; ok {
			given[name] = value
		}
	}
	t, file := &rec.Trial, filepath.Base(l.in.Path)
	t.Factors = t.Factors.With(data.FactorBenchmark, l.Eval.Task).With(data.FactorJob, strings.TrimSuffix(file, filepath.Ext(file)))
	hints := []string{l.Eval.Task}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := scalar(given[name])
		if value == "" || len(value) > maxFactor || slices.Contains(ownFields, name) {
			continue
		}
		t.Factors = t.Factors.With(source.Clean(name), value)
		if on, isSwitch := given[name].(bool); isSwitch && strings.Contains(strings.ToLower(name), "skill") {
			hints = append(hints, "skills "+strconv.FormatBool(on != negated.MatchString(name)))
		} else if armKeys.MatchString(name) && !strings.ContainsAny(value, `/\`) {
			hints = append(hints, value)
		}
	}
	for _, hint := range append(hints, l.Eval.Tags...) {
		rec.Hints = append(rec.Hints, source.Clean(hint))
	}
}

// grades are the values of Inspect's own words for a score.
var grades = map[string]float64{"C": 1, "P": 0.5, "I": 0, "N": 0, "yes": 1, "true": 1, "no": 0, "false": 0}

func gradeOf(value any) any {
	if word, ok := value.(string); ok {
		for _, key := range []string{word, strings.ToLower(word)} {
			if grade, known := grades[key]; known {
				return grade
			}
		}
	}
	return value
}

// grade takes the reward from the score that Inspect's viewer leads with. A
// score with several values gives each under its own key.
func (l *log) grade(rec *source.Recorder, s *sample) {
	rewards := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Scores)) {
		sc := s.Scores[name]
		values, several := sc.Value.(map[string]any)
		if !several {
			values = map[string]any{name: sc.Value}
		}
		for key, value := range values {
			rewards[key] = gradeOf(value)
		}
		rec.Document(data.DocVerifier, name, fmt.Sprintf("Score: %v\nAnswer: %s\nTarget: %s\n\n%s",
			sc.Value, s.resolve(sc.Answer), source.TextOf(s.Target), s.resolve(sc.Explanation)))
	}
	usual := []string{l.Results.Headline.Score}
	for _, list := range [][]named{l.Results.Scores, l.Eval.Scorers} {
		if len(list) > 0 {
			usual = append(usual, list[0].Name)
		}
	}
	// Where that score is missing, another must not stand in for it.
	if first := cmp.Or(usual...); first != "" && len(l.Results.Scores) > 1 && rewards[first] == nil {
		rewards[first] = nil
	}
	rec.Trial.Reward = harness.Reward(l.in, rewards, usual...)
}

// errorType matches the class in Python's rendering of an exception.
var errorType = regexp.MustCompile(`^(\w+)\(`)

func describeEnding(rec *source.Recorder, s *sample) {
	t, message := &rec.Trial, s.Error.Message
	switch class := errorType.FindStringSubmatch(message); {
	case s.Invalidation != nil:
		t.Exception, t.Reward, message = "invalidated", nil, s.Invalidation.Reason
	case class != nil:
		t.Exception = class[1]
	case message != "":
		t.Exception = "error"
	case s.Limit.Type != "":
		// An operator's limit is a person stopping the run.
		t.Exception, t.CutOff = s.Limit.Type+"_limit", s.Limit.Type != "operator"
	}
	rec.Document(data.DocException, t.Exception, message)
}
