package codex

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/ingest/source"
	"github.com/trajstat/trajstat/internal/jsonio"
)

// A record is a line of a rollout. The first rollouts had no envelope, so
// their lines are the payload itself.
type record struct {
	Type, Timestamp string
	Payload         *payload
}

// A payload has the fields of every kind of record that is read.
type payload struct {
	meta
	item
	Instructions struct{ Text string } `json:"base_instructions"`
	Turn         string                `json:"turn_id"`
	Model        string
	Message      string
	Info         *struct {
		Total tokens  `json:"total_token_usage"`
		Last  *tokens `json:"last_token_usage"`
	}
}

// A rollout is the reading of one session's files into one thread.
type rollout struct {
	*source.Thread
	family *family
	// session is the one being read: files can hold several, end to end.
	session string
	replay  replay
	total   tokens
	model   string
	// replyStep is the first step of the reply whose tokens are still to come.
	// counted says that they came first, as in some versions.
	replyStep int32
	counted   bool
	// listed is the last listing of skills taken from replayed history.
	listed string
	// awaited holds the calls that start or wait for subagents, by ID.
	awaited map[string]string
}

func (r *rollout) read(paths []string) {
	// Copies of a rollout that were saved as it grew agree line by line.
	seen := source.Seen{}
	for _, path := range paths {
		var previous int
		err := source.Records(r.family.in, path, func(rec *record, line source.Line) {
			shared := line.Number == previous
			previous = line.Number
			if len(paths) > 1 && seen.Again(fmt.Sprint(line.Number, shared, rec.Timestamp, rec.Type)) {
				return
			}
			if rec.Payload == nil {
				rec.Type, rec.Payload = "response_item", &payload{}
				_ = jsonio.Lenient(line.Bytes, rec.Payload)
			}
			r.record(rec.Type, source.TimeOf(rec.Timestamp), rec.Payload)
		}, nil)
		if err != nil {
			r.family.in.Problem(path, 0, err)
		}
	}
}

func (r *rollout) record(kind string, now data.Time, p *payload) {
	replayed := r.replay.holds(now, p.Turn)
	r.Now = cmp.Or(now, r.Now)
	switch {
	case kind == "session_meta":
		r.begin(p, replayed)
	case kind == "turn_context":
		r.model, r.Dir = cmp.Or(p.Model, r.model), cmp.Or(p.Cwd, r.Dir)
		if !replayed {
			r.Model = cmp.Or(r.Model, source.Clean(p.Model))
		}
	case p.Type == "token_count" && p.Info != nil:
		r.count(p.Info.Total, p.Info.Last, replayed)
	case replayed:
		r.inherit(&p.item)
	case kind == "response_item":
		r.item(&p.item)
	case kind == "compacted":
		r.Say(data.StepCompaction, p.Message)
		r.replyStep, r.counted = 0, false
	case p.Type == "error" || p.Type == "stream_error":
		r.Say(data.StepError, p.Message)
	case p.Type == "warning":
		noteSkillFailure(r.Thread, p.Message)
	}
}

// begin takes a session's header. A fork's is followed by its parent's, and a
// resumed session repeats its own.
func (r *rollout) begin(p *payload, replayed bool) {
	if replayed || p.ID == r.session {
		return
	}
	if r.session == "" {
		r.family.introduce(r.Thread, &p.meta)
	} else {
		r.total = tokens{}
	}
	r.session, r.Dir = p.ID, p.Cwd
	if p.ForkedFrom != "" {
		r.replay = replay{on: true, session: p.ID, latest: r.Now}
	}
	r.Say(data.StepSystem, p.Instructions.Text)
}

// count takes a running total, which stands for a call only if it has changed.
func (r *rollout) count(total tokens, last *tokens, replayed bool) {
	before := r.total
	r.total = total
	spent := total.since(before)
	if last != nil {
		spent = *last
	}
	if replayed || total == before || spent.Input+spent.Output == 0 {
		return
	}
	key := ""
	if r.session != "" {
		key = r.session + "/" + strconv.FormatInt(total.Input, 10) + "/" + strconv.FormatInt(total.Output, 10)
	}
	r.ModelCall(key, data.Call{Step: r.replyStep, Model: r.model, InputTokens: &spent.Input, CachedTokens: &spent.Cached, OutputTokens: &spent.Output})
	r.replyStep, r.counted = 0, r.replyStep == 0
}

// replied takes a step that came from the model.
func (r *rollout) replied(step int32) {
	if !r.counted {
		r.replyStep = cmp.Or(r.replyStep, step)
	}
}

// inherit keeps of a fork's replayed history only the skills that it offers.
func (r *rollout) inherit(it *item) {
	if it.Type != "message" || it.Role == "assistant" {
		return
	}
	for _, part := range it.Content {
		if part.Text != r.listed && strings.Contains(part.Text, source.CodexListing) && kindOf(it.Role, part.Text) != data.StepUser {
			r.listed = part.Text
			r.Say(data.StepContext, part.Text)
		}
	}
}

// A replay is the copy of its parent's history with which a fork opens. It
// holds the parent's token counts, and is told apart without the parent's file.
type replay struct {
	on      bool
	session string
	latest  data.Time
	// ordered says that the IDs of turns show where the replay ends.
	ordered bool
}

// replayPause is longer than the time between two copied records, and shorter
// than a model takes to answer.
const replayPause data.Time = 1000

// holds reports whether a record still belongs to the replay. That ends with
// the first turn whose ID is younger than the session's or, where IDs do not
// tell, with the first pause.
func (r *replay) holds(now data.Time, turn string) bool {
	if !r.on {
		return false
	}
	born, started := uuidTime(r.session), uuidTime(turn)
	if born != "" && started != "" {
		r.on, r.ordered = started < born, true
	} else if !r.ordered {
		r.on = now <= r.latest+replayPause
	}
	r.latest = max(r.latest, now)
	return r.on
}

// uuidTime returns the part of a version 7 UUID that sorts by time, or "".
func uuidTime(id string) string {
	if len(id) != 36 || id[14] != '7' {
		return ""
	}
	return id[:13]
}
