// Package stats turns a study's records into estimates, checks and tables.
package stats

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/trajstat/trajstat/data"
	"github.com/trajstat/trajstat/stats/measure"
)

// Analyze computes every estimate, check and table of a study, using the
// labels of Settings.Judge under its Taxonomy.
func Analyze(study *data.Study) (data.Results, error) {
	a := &analysis{study: study, trials: measure.New(study)}
	a.whole = a.trials.All()
	a.outcomes = newOutcomes(a.trials)
	a.labels = newLabels(study, a.trials)
	queries := newRetrieval(study, a.trials.Estimator)
	asked, err := askedCrossings(study, a.trials.Layout, queries.layout)
	if err != nil {
		return data.Results{}, err
	}
	jobs := []job{a.trialCounts}
	jobs = append(jobs, a.trialJobs(asked)...)
	jobs = append(jobs, a.contrastJobs(asked)...)
	jobs = append(jobs, queries.jobs(asked)...)
	jobs = append(jobs, a.agreement)
	var tasks []data.Table
	jobs = slices.Insert(jobs, 0, func() []data.Estimate {
		tasks = a.taskTable()
		return nil
	})
	a.estimates = run(jobs)
	return data.Results{Estimates: a.estimates, Checks: a.checks(), Tables: append(topicTables(a.estimates), tasks...)}, nil
}

// An analysis is what the topics of one study share.
type analysis struct {
	study    *data.Study
	trials   *measure.Study
	whole    *measure.Part
	outcomes *outcomes
	labels   *labels
	// estimates are there for the checks, which come last.
	estimates []data.Estimate
}

// A job computes some rows of the estimates table, whatever other jobs do.
type job func() []data.Estimate

// run does jobs on all cores and returns their rows in the order of the jobs.
func run(jobs []job) []data.Estimate {
	rows := make([][]data.Estimate, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range jobs {
		group.Go(func() error {
			rows[i] = job()
			return nil
		})
	}
	_ = group.Wait() // no job fails
	return slices.Concat(rows...)
}

// A topic estimates one family of metrics in a part of the study.
type topic func(*measure.Part) []data.Estimate

func (a *analysis) trialJobs(asked []crossing) []job {
	all := []topic{a.outcomes.success, a.outcomes.details, newUsage(a.trials).estimates, a.labels.estimates}
	var jobs []job
	for _, t := range all {
		jobs = append(jobs, func() []data.Estimate { return t(a.whole) })
	}
	for _, c := range crossings(a.trials.Layout, a.study.Intake.Factors, asked) {
		for _, slice := range a.trials.Slices(c.factors) {
			jobs = append(jobs, func() []data.Estimate {
				part := a.trials.Part(a.trials.Layout, a.trials.Pairs, slice)
				if c.brief {
					return a.outcomes.success(part)
				}
				var rows []data.Estimate
				for _, t := range all {
					rows = append(rows, t(part)...)
				}
				return rows
			})
		}
	}
	return jobs
}
