package pipeline

import (
	"context"
	"fmt"
	"net"
	"slices"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/internal/view"
)

// View serves the study on loopback until ctx ends. Port 0 is any free port.
// Unless writable, labels cannot be saved.
func (r *Run) View(ctx context.Context, port uint16, writable bool) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w; choose another --port", err)
	}
	defer listener.Close()
	w, err := r.compose(ctx, ReportOptions{})
	if err != nil {
		return err
	}
	source := view.Source{Study: w.Study, Report: w.report, Folder: r.Folder}
	if writable {
		source.Save = func(ctx context.Context, labels []data.Label) error {
			return Open(ctx, r.Folder.Dir, r.Console, func(r *Run) error { return r.replaceLabels(w.Study.Taxonomy, labels) })
		}
	}
	server, err := view.New(source)
	if err != nil {
		return err
	}
	r.Console.Print("http://%s/", listener.Addr())
	r.Console.Note("Open this address in a browser on this machine. Ctrl-C stops the viewer.")
	return server.Serve(ctx, listener)
}

// replaceLabels stores one judge's labels of one trial in place of those that
// it had. A trial that was drawn at random stays marked so.
func (r *Run) replaceLabels(taxonomy *data.Taxonomy, next []data.Label) error {
	labels, contrasts, err := r.Folder.Labels()
	if err != nil {
		return err
	}
	replaced := func(l data.Label) bool {
		return l.TrialID == next[0].TrialID && l.Judge == next[0].Judge && l.Taxonomy == next[0].Taxonomy
	}
	if i := slices.IndexFunc(labels, replaced); i >= 0 {
		for j := range next {
			next[j].RandomSample = labels[i].RandomSample
		}
	}
	labels = append(slices.DeleteFunc(labels, replaced), next...)
	data.SortLabels(labels, contrasts)
	change, err := r.Folder.Change()
	if err != nil {
		return err
	}
	change.AddTaxonomy(taxonomy)
	change.SetLabels(labels, contrasts)
	return change.Commit()
}
