package data

import "fmt"

// Cluster says what the bootstrap resamples.
type Cluster string

// The units of resampling.
const (
	ClusterTask Cluster = "task"
	ClusterNone Cluster = "none" // groups, as if they were independent
)

// A Rule is a NAME=VALUE setting whose order matters.
type Rule struct {
	Name  string `yaml:"name" json:"name"`
	Value string `yaml:"value" json:"value"`
}

// Settings describe a study. They are stored in its study.yaml.
type Settings struct {
	// Inputs are the paths that the study was read from.
	Inputs []string `yaml:"inputs"`
	// Arms give an arm to the trials whose path matches a glob.
	Arms  []Rule `yaml:"arms,omitempty"`
	ArmBy string `yaml:"arm_by,omitempty"`
	// Factors take a factor's value from the path with a regular expression.
	Factors []Rule `yaml:"factors,omitempty"`
	// Columns map a field to the column of a plain table that holds it.
	Columns []Rule `yaml:"columns,omitempty"`
	// Reward names the reward that decides, where a verifier gives several.
	Reward string `yaml:"reward,omitempty"`
	// Gold is a file that maps tasks to the skills they should load.
	Gold string `yaml:"gold,omitempty"`
	// Library is a folder of skills to audit beside the logs.
	Library string `yaml:"library,omitempty"`
	// Audit asks for an audit even where no trial had to do with skills.
	Audit bool `yaml:"audit,omitempty"`
	// Reviewer names the model whose reviews of misfires the audit heeds.
	Reviewer string `yaml:"reviewer,omitempty"`

	Baseline string `yaml:"baseline,omitempty"`
	// By lists slices to add to those found. An entry "a,b" crosses two factors.
	By      []string `yaml:"by,omitempty"`
	PassAt  float64  `yaml:"pass_at"`
	Cluster Cluster  `yaml:"cluster"`
	Seed    uint64   `yaml:"seed"`
	// Judge names the judge whose labels are reported.
	Judge string `yaml:"judge,omitempty"`
	// Reference names the labels that the judge is measured against; by default, people's.
	Reference string `yaml:"reference,omitempty"`
	// Taxonomy is a built-in name or a file.
	Taxonomy string `yaml:"taxonomy,omitempty"`
}

// DefaultSettings returns the settings of a study given no flags.
func DefaultSettings() Settings {
	return Settings{PassAt: 1, Cluster: ClusterTask, Seed: 1}
}

// A SettingError is a fault in what the user asked for rather than in the data.
type SettingError struct{ error }

// BadSetting makes a [SettingError]. Its message should name the flag to change.
func BadSetting(format string, args ...any) error {
	return SettingError{fmt.Errorf(format, args...)}
}

// Intake is what ingest found and decided.
type Intake struct {
	// Arms lists the arms, the baseline first. Each is compared with all before it.
	Arms []string `json:"arms"`
	// ArmField is the factor that the arms were taken from, if any.
	ArmField string `json:"arm_field,omitempty"`
	// ArmsByUser says that the user, and not the records, defined the arms.
	ArmsByUser bool `json:"arms_by_user"`
	// ArmsFrom says in words how arms were assigned.
	ArmsFrom string `json:"arms_from"`
	// Factors are those that pair and slice trials: the [DesignFactors] that
	// occur and any that the user named, without ArmField.
	Factors []string `json:"factors"`
	// Duplicates counts runs that were stored twice and count once.
	Duplicates int `json:"duplicates"`
	// Superseded counts table rows that a later row with their ID replaced.
	Superseded int `json:"superseded"`
	// Clashes counts the rows that were kept beside another table's with their ID.
	Clashes int `json:"clashes,omitempty"`
}

// A Problem is a file or line that could not be used.
type Problem struct {
	Path  string `parquet:"path,dict" json:"path"`
	Line  int32  `parquet:"line,optional" json:"line,omitempty"`
	Cause string `parquet:"cause,dict" json:"cause"`
}

// A Study is all of a study but its transcripts.
type Study struct {
	Settings Settings
	Intake   Intake
	// Taxonomy is the one whose labels are reported.
	Taxonomy *Taxonomy
	// Trials are sorted by ID.
	Trials []Trial
	Groups []Group
	// Labels and Contrasts are those of all judges and taxonomies. A label may
	// outlive its trial.
	Labels     []Label
	Contrasts  []Contrast
	Selections []Selection
	Problems   []Problem
}

// Trial finds a trial by its ID, or returns nil.
func (s *Study) Trial(id string) *Trial { return FindTrial(s.Trials, id) }

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Cause)
}
