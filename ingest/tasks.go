package ingest

import (
	"cmp"
	"strings"

	"github.com/trajstat/trajstat/data"
)

// qualifyTasks keeps apart the tasks that only share a name: those that are
// numbered within several benchmarks, or that ask different things in several
// scopes. Their names are given the benchmark's or the scope's in front.
func qualifyTasks(entries []*entry) {
	origin := func(e *entry) (scope, prompt string) {
		if e.Scope == "" && e.trial.Task != "" && strings.Trim(e.trial.Task, "0123456789") == "" {
			benchmark := e.trial.Factors.Get(data.FactorBenchmark)
			return benchmark, benchmark
		}
		return e.Scope, e.Prompt
	}
	// A prompt may be edited within a scope, and several scopes may hold the same tasks.
	type asked struct{ task, prompt string }
	scopeOf, firstScope := map[asked]string{}, map[string]string{}
	several, shared := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		scope, prompt := origin(e)
		if scope == "" || prompt == "" {
			continue
		}
		task := e.trial.Task
		key := asked{task, prompt}
		scopeOf[key], firstScope[task] = cmp.Or(scopeOf[key], scope), cmp.Or(firstScope[task], scope)
		several[task] = several[task] || firstScope[task] != scope
		shared[task] = shared[task] || scopeOf[key] != scope
	}
	for _, e := range entries {
		if task := e.trial.Task; several[task] && !shared[task] {
			scope, _ := origin(e)
			e.trial.Task = strings.TrimPrefix(scope+"/"+task, "/")
		}
	}
}
