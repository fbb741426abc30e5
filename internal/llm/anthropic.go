package llm

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trajstat/trajstat/internal/jsonio"
)

// object is a JSON object in a request.
type object = map[string]any

// anthropic speaks the Messages API.
type anthropic struct {
	*api
	model string
}

func newAnthropic(model string, o Options) (provider, error) {
	e, err := vendor{"https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"}.locate(o)
	if err != nil {
		return nil, err
	}
	e.base.Path = strings.TrimSuffix(e.base.Path, "/v1")
	header := http.Header{"Anthropic-Version": {"2023-06-01"}}
	if e.key != "" {
		header.Set("X-Api-Key", e.key)
	}
	return anthropic{newAPI(e, header, o), model}, nil
}

func (a anthropic) params(c call) object {
	params := object{
		"model":         a.model,
		"max_tokens":    c.limit,
		"messages":      []object{{"role": "user", "content": c.prompt}},
		"output_config": object{"format": object{"type": "json_schema", "schema": schemaJSON(c.schema)}},
	}
	if c.system != "" {
		params["system"] = []object{{"type": "text", "text": c.system, "cache_control": object{"type": "ephemeral"}}}
	}
	return params
}

type anthropicUsage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (u anthropicUsage) total() usage {
	return usage{Input: u.Input + u.CacheRead + u.CacheWrite, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output}
}

type anthropicMessage struct {
	Model       string
	Content     []struct{ Type, Text string }
	StopReason  string                    `json:"stop_reason"`
	StopDetails struct{ Category string } `json:"stop_details"`
	Usage       anthropicUsage
}

var anthropicEndings = map[string]ending{"end_turn": endFinished, "max_tokens": endCutOff, "refusal": endRefused}

func (m anthropicMessage) reply() (reply, error) {
	if m.StopReason == "" {
		return reply{}, errors.New("the server's response holds no message")
	}
	r := reply{Model: m.Model, Usage: m.Usage.total()}
	r.end(anthropicEndings, m.StopReason, m.StopDetails.Category)
	for _, block := range m.Content {
		if block.Type == "text" {
			r.Text += block.Text
		}
	}
	return r, nil
}

// end sets the ending from a provider's reason for it.
func (r *reply) end(endings map[string]ending, reason, detail string) {
	if r.Ending = endings[reason]; r.Ending == "" {
		r.Ending = endOther
	}
	if r.Detail = reason; detail != "" {
		r.Detail = detail
	}
}

func (a anthropic) send(ctx context.Context, c call) (reply, error) {
	var m anthropicMessage
	if err := a.do(ctx, http.MethodPost, "/v1/messages", a.params(c), &m); err != nil {
		return reply{}, err
	}
	return m.reply()
}

const anthropicBatches = "/v1/messages/batches"

type anthropicBatch struct {
	ID      string
	Status  string         `json:"processing_status"`
	Created time.Time      `json:"created_at"`
	Counts  map[string]int `json:"request_counts"`
}

func (anthropic) stage(context.Context, []call) (string, error) { return "", nil }

func (a anthropic) submit(ctx context.Context, _ *ticket, calls []call) (string, error) {
	requests := make([]object, len(calls))
	for i, c := range calls {
		requests[i] = object{"custom_id": c.key, "params": a.params(c)}
	}
	var batch anthropicBatch
	err := a.do(ctx, http.MethodPost, anthropicBatches, object{"requests": requests}, &batch)
	return batch.ID, err
}

// find goes by size and time, as a batch carries no mark of ours. Mistaking
// another batch for it costs only the wait, since results are joined by content.
func (a anthropic) find(ctx context.Context, t *ticket) (id string, err error) {
	var list struct{ Data []anthropicBatch }
	err = a.do(ctx, http.MethodGet, anthropicBatches+"?limit=1000", nil, &list)
	nearest := 15 * time.Minute
	for _, batch := range list.Data {
		size := 0
		for _, n := range batch.Counts {
			size += n
		}
		if gap := batch.Created.Sub(t.Sent).Abs(); size == len(t.Keys) && gap < nearest {
			id, nearest = batch.ID, gap
		}
	}
	return id, err
}

func (a anthropic) collect(ctx context.Context, id string, visit func(result) error) (ended bool, err error) {
	path := anthropicBatches + "/" + url.PathEscape(id)
	var batch anthropicBatch
	if err := a.do(ctx, http.MethodGet, path, nil, &batch); err != nil || batch.Status != "ended" {
		return false, err
	}
	// The batch's results_url is not used, so that the key stays with this host.
	return true, a.lines(ctx, path+"/results", func(line []byte) error {
		var row struct {
			CustomID string `json:"custom_id"`
			Result   struct {
				Type    string
				Message anthropicMessage
				Error   struct{ Error struct{ Message string } }
			}
		}
		if err := jsonio.Unmarshal(line, &row); err != nil {
			return err
		}
		res := result{key: row.CustomID}
		if res.reply, res.err = row.Result.Message.reply(); row.Result.Type != "succeeded" {
			res.err = errors.New(strings.TrimSpace("the batch request " + row.Result.Type + " " + row.Result.Error.Error.Message))
		}
		return visit(res)
	})
}
