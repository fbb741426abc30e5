package source

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/trajstat/trajstat/data"
)

// flushBytes is how much text a recorder holds before it passes steps on.
const flushBytes = 4 << 20

// A Recorder builds one trial. It numbers steps, masks text, detects skill
// use and adds up usage, so that these mean the same for every format.
// An input records one trial at a time.
type Recorder struct {
	// Record is for the reader to fill in. Trial.ID must be final before the
	// first step. Usage that the reader sets stands; the rest is summed at End.
	Record

	in      *Input
	threads []*Thread
	byID    map[string]*Thread
	rows    data.Transcript // what has not yet gone to the sink
	pending int             // bytes of text in rows.Steps
	callAt  map[uint64]int  // index in rows.Calls by key
	digest  *xxh3.Hasher
	skills  detector
	ending  ending
}

// Begin starts a trial. An empty id is replaced by the input's name.
func (in *Input) Begin(id string) *Recorder {
	in.endOpen()
	name := in.Name(in.Path)
	rec := &Recorder{in: in, digest: xxh3.New(), byID: map[string]*Thread{}, callAt: map[uint64]int{}, skills: newDetector()}
	rec.Trial = data.Trial{ID: cmp.Or(id, name), Source: name, Format: in.Format.Name}
	in.open = rec
	return rec
}

// endOpen ends a trial that its reader left unfinished, if it has steps.
func (in *Input) endOpen() {
	if in.open != nil && in.open.Steps() > 0 {
		in.open.End()
	}
}

// Add records a trial that has no transcript and no documents, without the
// cost of a [Recorder]. The caller sets Source and cleans the text.
func (in *Input) Add(trial data.Trial) {
	trial.Format = in.Format.Name
	// Doubling copies a long table's records far less often than append does.
	if n := len(in.Found.Records); n == cap(in.Found.Records) {
		in.Found.Records = slices.Grow(in.Found.Records, n)
	}
	in.Found.Records = append(in.Found.Records, Record{Trial: trial})
}

// Steps counts the steps so far, which is also the number of the last one.
func (r *Recorder) Steps() int32 { return r.Trial.Steps }

// Main returns the top-level agent's thread.
func (r *Recorder) Main() *Thread { return r.Thread(data.MainThread) }

// Thread returns the thread with an ID, starting it if need be. A new thread
// other than the main one is taken for a subagent of the main one.
func (r *Recorder) Thread(id string) *Thread {
	id = Clean(id)
	if t := r.byID[id]; t != nil {
		return t
	}
	t := &Thread{Thread: data.Thread{ID: id, Kind: data.ThreadMain}, rec: r, open: map[string]data.Step{}}
	if id != data.MainThread {
		t.Parent, t.Kind = r.Main().ID, data.ThreadSubagent
	}
	r.threads, r.byID[id] = append(r.threads, t), t
	return t
}

// TopThread returns the thread for a log that no other log of its session
// started. parent is the session that it names as its parent, if any. A
// subagent's log read on its own is an orphan and its trial's main thread.
func (r *Recorder) TopThread(id, parent string) *Thread {
	if parent != "" && r.in.Format.ReadLog == nil {
		return r.Thread(id)
	}
	r.Trial.Orphan = r.Trial.Orphan || parent != ""
	return r.Main()
}

// SetAgent names the agent and its version, unless the trial has them already.
func (r *Recorder) SetAgent(name, version string) {
	r.Trial.Agent, r.Trial.AgentVersion = cmp.Or(r.Trial.Agent, name), cmp.Or(r.Trial.AgentVersion, version)
}

// Document attaches text that is no step.
func (r *Recorder) Document(kind data.DocumentKind, name, text string) {
	if name == "" && text == "" {
		return
	}
	doc := data.Document{Kind: kind, Name: Clean(name), Text: Clean(text)}
	r.hash(string(kind), doc.Name, doc.Text)
	r.rows.Documents = append(r.rows.Documents, doc)
}

func (r *Recorder) hash(parts ...string) {
	for _, part := range parts {
		_, _ = r.digest.WriteString(part)
		_, _ = r.digest.WriteString("\x00")
	}
}

func (r *Recorder) addStep(s data.Step) data.Step {
	r.Trial.Steps++
	s.TrialID, s.Step = Clean(r.Trial.ID), r.Trial.Steps
	s.Tool, s.Target, s.Text = Clean(s.Tool), Clean(s.Target), Clean(s.Text)
	if r.Trial.Started == 0 {
		r.Trial.Started = s.Time
	}
	r.hash(string(s.Kind), s.Target, s.Text)
	r.skills.noteMentions(s.Target)
	r.skills.noteMentions(s.Text)
	r.ending.note(&s)
	r.rows.Steps = append(r.rows.Steps, s)
	if r.pending += len(s.Text) + 128; r.pending > flushBytes {
		r.write(&data.Transcript{Steps: r.rows.Steps})
		r.rows.Steps, r.pending = nil, 0
	}
	return s
}

func (r *Recorder) write(rows *data.Transcript) {
	if r.in.sinkErr == nil {
		r.in.sinkErr = r.in.Sink.Write(rows)
	}
}

// End completes the trial. A trial with no steps that is never ended leaves nothing.
func (r *Recorder) End() {
	trial, rows := &r.Trial, &r.rows
	for _, text := range []*string{&trial.ID, &trial.Task, &trial.Arm, &trial.Agent, &trial.AgentVersion, &trial.Model, &trial.Exception} {
		*text = Clean(*text)
	}
	for _, f := range trial.Factors {
		trial.Factors = trial.Factors.With(f.Name, Clean(f.Value))
	}
	for _, t := range r.threads {
		t.TrialID, t.Name = trial.ID, Clean(t.Name)
		rows.Threads = append(rows.Threads, t.Thread)
	}
	for i := range rows.Calls {
		rows.Calls[i].TrialID = trial.ID
	}
	if rows.SkillEvents = r.skills.finish(trial); len(trial.SkillsLoaded) > 0 {
		trial.Factors = trial.Factors.With(data.FactorExecution, rows.Execution())
	}
	for i := range rows.Documents {
		rows.Documents[i].TrialID = trial.ID
	}
	if len(r.threads) > 0 {
		trial.Model = cmp.Or(trial.Model, r.threads[0].Model)
	}
	if trial.Steps > 0 || len(rows.Documents)+len(rows.Threads) > 0 {
		trial.Digest = strconv.FormatUint(r.digest.Sum64(), 16)
	}
	trial.Unanswered = trial.Unanswered || r.ending.asked && !r.ending.answered
	trial.CutOff = trial.CutOff || r.ending.cutOff
	rows.Trial = *trial
	rows.SumUsage()
	trial.Usage = rows.Trial.Usage
	if trial.Digest != "" {
		r.write(rows)
	}
	r.in.open = nil
	r.in.Found.Records = append(r.in.Found.Records, r.Record)
}
