// Package console is where commands print: results to one stream, and notes
// and progress to the other.
package console

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/trajstat/trajstat/internal/textio"
)

// A Console is a command's two output streams.
type Console struct{ Out, Err io.Writer }

// Note prints a line to standard error, with control characters spelled out.
func (c *Console) Note(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Err, textio.Printable(fmt.Sprintf(format, args...)))
}

// Print prints a line of the result, with control characters spelled out.
func (c *Console) Print(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Out, textio.Printable(fmt.Sprintf(format, args...)))
}

// JSON prints the result for scripts.
func (c *Console) JSON(result any) error {
	encoder := json.NewEncoder(c.Out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// Stream is where a result goes that must arrive byte for byte, unless it
// would drive a terminal.
func (c *Console) Stream() io.Writer {
	if !isTerminal(c.Out) {
		return c.Out
	}
	return transform.NewWriter(c.Out, runes.Remove(runes.Predicate(textio.DrivesTerminal)))
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Width is that of the terminal that shows results, or zero if there is none.
func (c *Console) Width() (columns int) {
	if f, ok := c.Out.(*os.File); ok {
		columns, _, _ = term.GetSize(int(f.Fd()))
	}
	return max(columns, 0)
}

// A Progress draws a bar on a terminal, and nothing elsewhere.
type Progress struct {
	title    string
	terminal io.Writer
	bar      *progressbar.ProgressBar
}

// Progress returns a bar that has not been started.
func (c *Console) Progress(title string) *Progress {
	p := &Progress{title: title}
	if isTerminal(c.Err) {
		p.terminal = c.Err
	}
	return p
}

// Start shows the bar.
func (p *Progress) Start(total int) {
	if p.bar = nil; p.terminal != nil && total > 0 {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetDescription(p.title),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
}

// Step counts one piece of work as done. It may be called from several goroutines.
func (p *Progress) Step() {
	if p.bar != nil {
		_ = p.bar.Add(1)
	}
}

// Finish removes the bar.
func (p *Progress) Finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
