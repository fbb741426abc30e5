package pipeline

import (
	"context"
	"fmt"
	"net"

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
