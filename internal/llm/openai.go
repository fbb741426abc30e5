package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
)

// openAI speaks the Chat Completions API, which many servers imitate.
type openAI struct {
	*api
	model, limitField string
}

func newOpenAI(model string, o Options) (provider, error) {
	e, err := vendor{"https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"}.locate(o)
	if err != nil {
		return nil, err
	}
	e.base.Path = cmp.Or(e.base.Path, "/v1")
	header := http.Header{}
	if e.key != "" {
		header.Set("Authorization", "Bearer "+e.key)
	}
	// OpenAI's reasoning models take only the newer name, and Ollama only the older.
	fields := []string{"max_tokens", "max_completion_tokens"}
	if e.official {
		slices.Reverse(fields)
	}
	field := cmp.Or(o.LimitField, fields[0])
	if !slices.Contains(fields, field) {
		return nil, data.BadSetting("--limit-field is max_tokens or max_completion_tokens")
	}
	return openAI{newAPI(e, header, o), model, field}, nil
}

func (o openAI) params(c call) object {
	system := strings.TrimSpace(c.system + "\n\nReply with JSON alone: " + outline(c.schema))
	return object{
		"model":      o.model,
		o.limitField: c.limit,
		"messages":   []object{{"role": "system", "content": system}, {"role": "user", "content": c.prompt}},
		"response_format": object{
			"type":        "json_schema",
			"json_schema": object{"name": "reply", "strict": true, "schema": schemaJSON(c.schema)},
		},
	}
}

type completion struct {
	Model   string
	Choices []struct {
		Message      struct{ Content, Refusal string }
		FinishReason string `json:"finish_reason"`
	}
	Usage struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
	// Error is how gateways report a failure after they have sent status 200.
	Error struct{ Message string }
}

var openAIEndings = map[string]ending{"stop": endFinished, "length": endCutOff, "content_filter": endRefused}

func (c completion) reply() (reply, error) {
	if len(c.Choices) == 0 || c.Choices[0].FinishReason == "error" {
		return reply{}, errors.New("the server gave no reply: " + textio.Clip(cmp.Or(c.Error.Message, "no cause stated"), 300))
	}
	choice := c.Choices[0]
	r := reply{Text: choice.Message.Content, Model: c.Model, Usage: usage{Input: c.Usage.Input, CacheRead: c.Usage.Details.Cached, Output: c.Usage.Output}}
	if r.end(openAIEndings, choice.FinishReason, choice.Message.Refusal); choice.Message.Refusal != "" {
		r.Ending = endRefused
	}
	return r, nil
}

func (o openAI) send(ctx context.Context, c call) (reply, error) {
	var response completion
	if err := o.do(ctx, http.MethodPost, "/chat/completions", o.params(c), &response); err != nil {
		return reply{}, err
	}
	r, err := response.reply()
	r.unread = !o.official && truncated(c.system+"\n"+c.prompt, r.Usage.Input)
	return r, err
}

// truncated reports whether a server that counted so many tokens dropped part of
// the text, as Ollama does without a word. Either the count is less than any
// tokenizer gives, or it is short and falls right on a usual context size.
func truncated(text string, counted int) bool {
	if counted == 0 {
		return false
	}
	words := len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
	size := 1 << (bits.Len(uint(counted+1)) - 1)
	atContextSize := size >= 2048 && counted <= size+2
	return counted < min(words, len(text)/5) || (atContextSize && counted < tokensIn(len(text)))
}

const chatPath = "/v1/chat/completions"

type openAIBatch struct {
	ID, Status string
	Input      string `json:"input_file_id"`
	Output     string `json:"output_file_id"`
	Failed     string `json:"error_file_id"`
	Errors     struct{ Data []struct{ Message string } }
}

func (o openAI) stage(ctx context.Context, calls []call) (string, error) {
	var body bytes.Buffer // writes to it do not fail
	form := multipart.NewWriter(&body)
	_ = form.WriteField("purpose", "batch")
	file, _ := form.CreateFormFile("file", "requests.jsonl")
	for _, c := range calls {
		_, _ = fmt.Fprintf(file, "%s\n", marshal(object{"custom_id": c.key, "method": http.MethodPost, "url": chatPath, "body": o.params(c)}))
	}
	_ = form.Close()
	r, err := o.open(ctx, http.MethodPost, "/files", form.FormDataContentType(), body.Bytes())
	if err != nil {
		return "", err
	}
	var uploaded struct{ ID string }
	err = o.parse(r, &uploaded)
	return uploaded.ID, err
}

func (o openAI) submit(ctx context.Context, t *ticket, _ []call) (string, error) {
	var batch openAIBatch
	err := o.do(ctx, http.MethodPost, "/batches", object{"input_file_id": t.File, "endpoint": chatPath, "completion_window": "24h"}, &batch)
	return batch.ID, err
}

func (o openAI) find(ctx context.Context, t *ticket) (string, error) {
	var list struct{ Data []openAIBatch }
	err := o.do(ctx, http.MethodGet, "/batches?limit=100", nil, &list)
	for _, batch := range list.Data {
		if batch.Input == t.File {
			return batch.ID, nil
		}
	}
	return "", err
}

func (o openAI) collect(ctx context.Context, id string, visit func(result) error) (ended bool, err error) {
	var batch openAIBatch
	if err := o.do(ctx, http.MethodGet, "/batches/"+url.PathEscape(id), nil, &batch); err != nil {
		return false, err
	}
	if !slices.Contains([]string{"completed", "failed", "expired", "cancelled"}, batch.Status) {
		return false, nil
	}
	if batch.Status == "failed" && len(batch.Errors.Data) > 0 {
		return true, batchRefused{errors.New(batch.Errors.Data[0].Message)}
	}
	for _, file := range []string{batch.Output, batch.Failed} {
		if file != "" && err == nil {
			err = o.lines(ctx, "/files/"+url.PathEscape(file)+"/content", func(line []byte) error {
				var row struct {
					CustomID string `json:"custom_id"`
					Response struct{ Body completion }
					Error    struct{ Message string }
				}
				if err := jsonio.Unmarshal(line, &row); err != nil {
					return err
				}
				body := row.Response.Body
				body.Error.Message = cmp.Or(body.Error.Message, row.Error.Message)
				r, err := body.reply()
				return visit(result{row.CustomID, r, err})
			})
		}
	}
	return true, err
}
