package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/trajstat/trajstat/data"
)

// textsPerCall is a number of texts that small servers take too.
const textsPerCall = 32

// Embed returns a vector for each text, through an openai: model. Vectors are
// cached text by text. In a dry run that needs a call it returns [data.ErrDryRun].
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	server, ok := c.provider.(openAI)
	if !ok || c.options.Batch {
		return nil, data.BadSetting("embeddings need an openai:MODEL, and no --batch")
	}
	known := make(map[string][]float32, len(texts))
	var missing []string
	for _, text := range texts {
		if _, seen := known[text]; !seen {
			var vector []float32
			if !c.cache.get(c.vectorKey(text), &vector) {
				missing = append(missing, text)
			}
			known[text] = vector
		}
	}
	c.purse.reuse(len(known) - len(missing))
	if len(missing) > 0 {
		if err := c.embedMissing(ctx, server, missing, known); err != nil {
			return nil, err
		}
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		if vectors[i] = known[text]; len(vectors[i]) != len(vectors[0]) {
			return nil, fmt.Errorf("%s gave vectors of %d and of %d numbers; give each model its own name", c.name, len(vectors[0]), len(vectors[i]))
		}
	}
	return vectors, nil
}

func (c *Client) vectorKey(text string) string { return keyOf(c.name, "embedding", text) }

func (c *Client) embedMissing(ctx context.Context, server openAI, missing []string, known map[string][]float32) error {
	if c.options.DryRun {
		for texts := range slices.Chunk(missing, textsPerCall) {
			c.purse.pay(usage{Input: tokensIn(bytesIn(texts))}, false)
		}
		return data.ErrDryRun
	}
	if err := c.ready(); err != nil {
		return err
	}
	c.options.Progress.Start(len(missing))
	defer c.options.Progress.Finish()
	for texts := range slices.Chunk(missing, textsPerCall) {
		vectors, err := c.embedOnce(ctx, server, texts)
		if err != nil {
			return err
		}
		for i, text := range texts {
			known[text] = vectors[i]
			if err := c.cache.put(c.vectorKey(text), vectors[i]); err != nil {
				return err
			}
			c.options.Progress.Step()
		}
	}
	return nil
}

func bytesIn(texts []string) (n int) {
	for _, text := range texts {
		n += len(text)
	}
	return n
}

func (c *Client) embedOnce(ctx context.Context, server openAI, texts []string) ([][]float32, error) {
	release, err := c.purse.hold(usage{Input: bytesIn(texts)})
	if err != nil {
		return nil, err
	}
	defer release()
	var response struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
		Usage struct {
			Input int `json:"prompt_tokens"`
		}
	}
	request := object{"model": server.model, "input": texts, "encoding_format": "float"}
	if err := server.do(ctx, http.MethodPost, "/embeddings", request, &response); err != nil {
		return nil, err
	}
	c.purse.pay(usage{Input: cmp.Or(response.Usage.Input, tokensIn(bytesIn(texts)))}, false)
	vectors := make([][]float32, len(texts))
	for _, item := range response.Data {
		if item.Index >= 0 && item.Index < len(vectors) {
			vectors[item.Index] = item.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return nil, fmt.Errorf("%s did not give a vector for each text", server.base.Host)
	}
	return vectors, nil
}
