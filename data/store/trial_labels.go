package store

import (
	"slices"

	"github.com/trajstat/trajstat/data"
)

// TrialLabels reads the labels that all judges gave one trial, without reading the rest.
func (f *Folder) TrialLabels(id string) ([]data.Label, error) {
	labels, err := readByID(f.smallPath(labelsTable), id, func(l *data.Label) string { return l.TrialID })
	return slices.DeleteFunc(labels, func(l data.Label) bool { return l.TrialID != id }), err
}
