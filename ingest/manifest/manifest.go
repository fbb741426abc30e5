// Package manifest reads and writes the file that tells ingest under which
// condition the trials below a folder ran.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/trajstat/trajstat/data/store"
	"github.com/trajstat/trajstat/internal/textio"
)

// FileName is the name of every manifest.
const FileName = "trajstat-manifest.json"

// A Manifest describes all trials below its folder, but those below a nearer
// manifest. Every field is optional.
type Manifest struct {
	Arm     string            `json:"arm,omitempty"`
	Factors map[string]string `json:"factors,omitempty"`
	Tasks   map[string]Task   `json:"tasks,omitempty"`
}

// A Task is what one task was given.
type Task struct {
	// Gold are the skills of Pool that the task should load.
	Gold []string `json:"gold_skills,omitempty"`
	Pool []string `json:"pool,omitempty"`
	// Sources are the IDs of the trials that its guidance was made from.
	Sources []string `json:"sources,omitempty"`
}

// Task finds a task by its name, or by that name without Harbor's "org/".
func (m *Manifest) Task(name string) (Task, bool) {
	task, ok := m.Tasks[name]
	if !ok {
		task, ok = m.Tasks[path.Base(name)]
	}
	return task, ok
}

// Write puts m in dir, making the folder if need be.
func Write(dir string, m *Manifest) error {
	text, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		return err
	}
	return store.WriteFile(filepath.Join(dir, FileName), append(text, '\n'))
}

// Read returns the manifest in dir.
func Read(dir string) (m *Manifest, err error) {
	file := filepath.Join(dir, FileName)
	text, err := textio.ReadFile(file)
	if err == nil {
		m, err = parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	return m, nil
}

// parse refuses unknown keys, since a misspelt one would put trials in the wrong arm.
func parse(text []byte) (*Manifest, error) {
	var file struct {
		Manifest
		Factors map[string]factorValue `json:"factors"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	if decoder.More() {
		return nil, errors.New("more than one JSON value")
	}
	m := &file.Manifest
	m.Factors = make(map[string]string, len(file.Factors))
	for name, value := range file.Factors {
		m.Factors[name] = string(value)
	}
	return m, nil
}

// A factorValue is a string, or a number or boolean as it was written.
type factorValue string

func (v *factorValue) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '"', 'n':
		return json.Unmarshal(text, (*string)(v))
	case '[', '{':
		return errors.New("a factor's value must be text or a number")
	}
	*v = factorValue(text)
	return nil
}

// A Set holds the manifest that governs each folder it was asked about, or nil.
type Set map[string]*Manifest

// Add finds the manifest of an absolute folder: its own, or else the nearest
// above it.
func (s Set) Add(dir string) error {
	if _, known := s[dir]; known {
		return nil
	}
	s[dir] = nil
	if info, err := os.Stat(filepath.Join(dir, FileName)); err == nil && info.Mode().IsRegular() {
		s[dir], err = Read(dir)
		return err
	}
	parent := filepath.Dir(dir)
	err := s.Add(parent)
	s[dir] = s[parent]
	return err
}
