package data

// Measures of retrieval, which are the levels of precision, recall and F1.
// Ranking adds "rank@1", "rank@3" and "rank@5".
const (
	MeasureSelection = "selection" // a model chose without running the task
	MeasureUse       = "use"       // skills loaded in a real run
	MeasureMentioned = "mentioned" // skills named anywhere in a real run
)

// A Selection is one retrieval query and its answer.
type Selection struct {
	ID      string `parquet:"selection_id"`
	Measure string `parquet:"measure,dict"`
	Task    string `parquet:"task,dict"`
	// Factors holds pool_size, regime, agent, model and any others.
	Factors Slice `parquet:"factors,optional,dict"`
	// PoolSize is the number of candidates, or zero if unknown. Pool may be
	// empty where it is unknown or is the whole library.
	PoolSize int32    `parquet:"pool_size,optional"`
	Pool     []string `parquet:"pool,list"`
	Gold     []string `parquet:"gold_skills,list"`
	Chosen   []string `parquet:"selected_skills,list"`
	// TrialID is set where the selection was made in a real run.
	TrialID string `parquet:"trial_id,optional"`
	// Source names the ranker, model or file that chose.
	Source string `parquet:"source,dict"`
	// Ingested marks a row that ingest made and will replace; the rows of the
	// retrieval commands outlive it.
	Ingested bool `parquet:"ingested"`
}
