package pipeline

import (
	"github.com/trajstat/trajstat/internal/console"
	"github.com/trajstat/trajstat/internal/llm"
)

// NewModel returns a client that keeps its replies in cacheDir and shows its
// progress on the console.
func NewModel(name, cacheDir string, options llm.Options, c *console.Console) (*llm.Client, error) {
	options.Note, options.Progress = c.Note, c.Progress("Asking "+name)
	return llm.New(name, cacheDir, options)
}

// Model returns a client that keeps its replies in the study.
func (r *Run) Model(name string, options llm.Options) (*llm.Client, error) {
	return NewModel(name, r.Folder.WorkPath("replies"), options, r.Console)
}
