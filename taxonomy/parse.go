package taxonomy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/textio"
)

// fieldAliases are other usual names of fields.
var fieldAliases = map[string]string{
	"description": "definition", "label": "title", "key": "id", "code": "id",
	"multilabel": "multi_label", "failure_modes": "modes", "labels": "modes", "source": "credit",
}

// outcomeWords are the ways to say which outcome a mode fits.
var outcomeWords = map[string]data.Outcome{
	"pass": data.Pass, "passed": data.Pass, "success": data.Pass,
	"fail": data.Fail, "failed": data.Fail, "failure": data.Fail,
	"": "", "any": "", "both": "",
}

// fold reduces a name to lower-case words joined by underscores.
func fold(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	return strings.Join(words, "_")
}

// An entry is a category, mode or mechanism as a file states it.
type entry struct {
	data.Mode
	// modes are those written inside a category.
	modes entries
}

// entries are a list of IDs or records, or a mapping from IDs to definitions or records.
type entries []entry

func parse(text []byte) (*data.Taxonomy, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("not YAML or JSON: %w", textio.ExplainYAML(err))
	}
	if len(doc.Content) == 0 {
		return nil, errors.New("the file is empty")
	}
	var t data.Taxonomy
	var categories, modes, mechanisms entries
	var about string
	var err error
	if root := doc.Content[0]; root.Kind == yaml.SequenceNode {
		err = root.Decode(&modes)
	} else {
		err = decodeFields(root, map[string]any{
			"name": &t.Name, "version": &t.Version, "credit": &t.Credit, "definition": &about, "multi_label": &t.MultiLabel,
			"categories": &categories, "modes": &modes, "precedence": &t.Precedence, "mechanisms": &mechanisms,
		})
	}
	if err != nil {
		return nil, err
	}
	t.Credit = strings.TrimSpace(cmp.Or(t.Credit, about))
	for _, c := range categories {
		t.Categories = append(t.Categories, c.Term)
		for _, m := range c.modes {
			m.Category = c.ID
			t.Modes = append(t.Modes, m.Mode)
		}
	}
	for _, m := range modes {
		t.Modes = append(t.Modes, m.Mode)
		// A file that lists no categories has those that its modes name.
		if term := (data.Term{ID: m.Category}); len(categories) == 0 && m.Category != "" && !slices.Contains(t.Categories, term) {
			t.Categories = append(t.Categories, term)
		}
	}
	for _, m := range mechanisms {
		t.Mechanisms = append(t.Mechanisms, m.Term)
	}
	return &t, nil
}

// decodeFields fills each target from the field of its name, and refuses other fields.
func decodeFields(node *yaml.Node, targets map[string]any) error {
	known := strings.Join(slices.Sorted(maps.Keys(targets)), ", ")
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: want fields such as %s", node.Line, known)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, name := pair[0], fold(pair[0].Value)
		name = cmp.Or(fieldAliases[name], name)
		switch {
		case targets[name] == nil:
			return fmt.Errorf("line %d: unknown field %q; the fields here are %s", key.Line, key.Value, known)
		case seen[name]:
			return fmt.Errorf("line %d: %s is given twice", key.Line, name)
		}
		seen[name] = true
		if err := pair[1].Decode(targets[name]); err != nil {
			if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
				return fmt.Errorf("%s has the wrong kind of value: %s", name, wrong.Errors[0])
			}
			return err
		}
	}
	return nil
}

func (list *entries) UnmarshalYAML(node *yaml.Node) error {
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if err := list.add(pair[0].Value, pair[1]); err != nil {
				return err
			}
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			var err error
			switch {
			case item.Kind == yaml.ScalarNode:
				err = list.add(item.Value, &yaml.Node{Kind: yaml.ScalarNode, Line: item.Line})
			case item.Kind == yaml.MappingNode && len(item.Content) == 2 && !slices.Contains([]string{"id", "name"}, fold(item.Content[0].Value)):
				err = list.UnmarshalYAML(item)
			default:
				err = list.add("", item)
			}
			if err != nil {
				return err
			}
		}
	default:
		return fmt.Errorf("line %d: want a list, with one entry for each name", node.Line)
	}
	return nil
}

// add appends an entry from its definition, its record or a category's list of modes.
func (list *entries) add(id string, node *yaml.Node) error {
	var e entry
	var name, outcome string
	var err error
	switch node.Kind {
	case yaml.ScalarNode:
		err = node.Decode(&e.Definition)
	case yaml.SequenceNode:
		err = node.Decode(&e.modes)
	default:
		err = decodeFields(node, map[string]any{
			"id": &e.ID, "name": &name, "title": &e.Title, "definition": &e.Definition,
			"category": &e.Category, "outcome": &outcome, "needs": &e.Needs, "modes": &e.modes,
		})
	}
	if err != nil {
		return err
	}
	if e.ID = strings.TrimSpace(cmp.Or(e.ID, id)); e.ID != "" {
		e.Title = cmp.Or(e.Title, name)
	} else if e.ID = strings.TrimSpace(cmp.Or(name, e.Title)); e.ID == "" {
		return fmt.Errorf("line %d: the entry has no id", node.Line)
	}
	var known bool
	if e.Outcome, known = outcomeWords[fold(outcome)]; !known {
		return fmt.Errorf("line %d: the outcome of %s is pass, fail or any, not %q", node.Line, e.ID, outcome)
	}
	e.Definition, e.Needs = strings.TrimSpace(e.Definition), fold(e.Needs)
	*list = append(*list, e)
	return nil
}
