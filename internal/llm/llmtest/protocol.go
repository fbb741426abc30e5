package llmtest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
)

type object = map[string]any

// A protocol is one API's form of a chat request and of its response.
type protocol struct {
	read  func(http.Header, []byte) (Request, error)
	write func(Request, Reply) object
}

var (
	anthropic = protocol{readAnthropic, writeAnthropic}
	openAI    = protocol{readOpenAI, writeOpenAI}
)

type message struct{ Role, Content string }

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func readAnthropic(header http.Header, body []byte) (Request, error) {
	var in struct {
		Model  string
		Limit  int `json:"max_tokens"`
		System []struct {
			Type, Text string
			Cache      struct{ Type string } `json:"cache_control"`
		}
		Messages []message
		Output   struct {
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}
	if err := decodeStrictly(body, &in); err != nil {
		return Request{}, err
	}
	if header.Get("Anthropic-Version") == "" || in.Limit < 1 || len(in.Messages) != 1 || in.Output.Format.Type != "json_schema" {
		return Request{}, errors.New("anthropic-version, max_tokens, one message and a json_schema format are required")
	}
	r := Request{Model: in.Model, Prompt: in.Messages[0].Content, Schema: in.Output.Format.Schema, Limit: in.Limit, Key: header.Get("X-Api-Key")}
	for _, block := range in.System {
		r.System += block.Text
	}
	return r, nil
}

func writeAnthropic(request Request, reply Reply) object {
	response := object{
		"type": "message", "role": "assistant", "model": request.Model, "stop_reason": "end_turn", "stop_details": nil,
		"content": []object{{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": reply.Text}},
		"usage":   object{"input_tokens": reply.InputTokens, "cache_read_input_tokens": nil, "output_tokens": len(reply.Text) / 4},
	}
	switch {
	case reply.CutOff:
		response["stop_reason"] = "max_tokens"
	case reply.Refused:
		response["stop_reason"], response["stop_details"] = "refusal", object{"type": "refusal", "category": "cyber"}
	}
	return response
}

func readOpenAI(header http.Header, body []byte) (Request, error) {
	var in struct {
		Model    string
		OldLimit int `json:"max_tokens"`
		Limit    int `json:"max_completion_tokens"`
		Messages []message
		Format   struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := decodeStrictly(body, &in); err != nil {
		return Request{}, err
	}
	if len(in.Messages) != 2 || in.Format.Type != "json_schema" || in.Format.Schema.Name == "" || !in.Format.Schema.Strict {
		return Request{}, errors.New("two messages and a strict, named json_schema are required")
	}
	return Request{
		Model: in.Model, System: in.Messages[0].Content, Prompt: in.Messages[1].Content, Schema: in.Format.Schema.Schema,
		Limit: cmp.Or(in.Limit, in.OldLimit), Key: strings.TrimPrefix(header.Get("Authorization"), "Bearer "),
	}, nil
}

func writeOpenAI(request Request, reply Reply) object {
	choice := object{"finish_reason": "stop", "message": object{"role": "assistant", "content": reply.Text, "refusal": nil}}
	switch {
	case reply.CutOff:
		choice["finish_reason"] = "length"
	case reply.Refused:
		choice["message"] = object{"role": "assistant", "content": nil, "refusal": "I cannot help with that."}
	}
	return object{
		"object": "chat.completion", "model": request.Model, "choices": []object{choice},
		"usage": object{"prompt_tokens": reply.InputTokens, "completion_tokens": len(reply.Text) / 4},
	}
}

// failure is an error body that fits both APIs.
func failure(reply Reply) object {
	return object{"type": "error", "error": object{"type": "api_error", "message": reply.Text, "code": reply.Code}}
}
