package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/jsonio"
	"github.com/trajstat/trajstat/internal/textio"
	"github.com/trajstat/trajstat/taxonomy/digest"
)

// longestRemark bounds the model's own words in a label or contrast.
const longestRemark = 600

type finding struct {
	Evidence                      []digest.Citation
	Explanation, Mode, Confidence string
}

// A comparison is what the model said of a pair.
type comparison struct {
	WhatChanged string `json:"what_changed"`
	Reason      string `json:"mechanism_reason"`
	Mechanism   string `json:"mechanism"`
}

// A ruling is a reply after its checks, by the keys of runs and pairs.
type ruling struct {
	labels      map[string][]data.Label
	faults      map[string]error
	comparisons map[string]comparison
}

func (r ruling) fault() error {
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(r.faults)) {
		faults = append(faults, fmt.Errorf("%s: %w", key, r.faults[key]))
	}
	return errors.Join(faults...)
}

// parse checks a reply that fits the hearing's schema.
func (h *hearing) parse(reply []byte) ruling {
	result := ruling{map[string][]data.Label{}, map[string]error{}, map[string]comparison{}}
	var parts map[string]jsonio.Raw
	_ = jsonio.Unmarshal(reply, &parts) // if that fails, every part is missing
	for _, r := range h.labelled {
		if labels, err := h.parseLabels(r, parts[r.key]); err != nil {
			result.faults[r.key] = err
		} else {
			result.labels[r.key] = labels
		}
	}
	for _, p := range h.pairs {
		var c comparison
		if err := jsonio.Unmarshal(parts[p.key()], &c); err != nil {
			result.faults[p.key()] = err
		} else {
			result.comparisons[p.key()] = comparison{remark(c.WhatChanged), remark(c.Reason), c.Mechanism}
		}
	}
	return result
}

func (h *hearing) parseLabels(r *run, part jsonio.Raw) (labels []data.Label, err error) {
	findings := make([]finding, 1)
	if h.taxonomy.MultiLabel {
		err = jsonio.Unmarshal(part, &findings)
	} else {
		err = jsonio.Unmarshal(part, &findings[0])
	}
	if err != nil {
		return nil, err
	}
	if len(findings) == 0 {
		return []data.Label{{Mode: data.NoMode}}, nil
	}
	for _, f := range findings {
		label := data.Label{Mode: f.Mode, Confidence: f.Confidence, Explanation: remark(f.Explanation)}
		// An undetermined run claims nothing, so it needs no evidence.
		if label.Evidence, err = r.digest.Verify(f.Evidence); err != nil && f.Mode != data.Undetermined {
			return nil, err
		}
		if !slices.ContainsFunc(labels, func(l data.Label) bool { return l.Mode == f.Mode }) {
			labels = append(labels, label)
		}
	}
	return labels, nil
}

func remark(text string) string { return textio.Clip(textio.OneLine(text), longestRemark) }
