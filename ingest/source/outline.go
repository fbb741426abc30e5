package source

import (
	"github.com/trajstat/trajstat/data"
)

// Request returns the main thread's first request, or "".
func (r *Recorder) Request() string {
	if len(r.rows.Steps) < int(r.Steps()) {
		return ""
	}
	return (&data.Transcript{Steps: r.rows.Steps}).Instruction()
}

// Answered reports whether a model has said or done anything so far.
func (r *Recorder) Answered() bool { return r.ending.answered }

// Spent returns the usage that the trial would have if it ended now.
func (r *Recorder) Spent() data.Usage {
	t := data.Transcript{Trial: data.Trial{Usage: r.Trial.Usage}, Calls: r.rows.Calls}
	for _, thread := range r.threads {
		t.Threads = append(t.Threads, thread.Thread)
	}
	t.SumUsage()
	return t.Trial.Usage
}
