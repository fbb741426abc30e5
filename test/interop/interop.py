"""Holds trajstat against the programs that write its inputs and read its tables.

The runs are synthetic: Harbor's own models write one, and Inspect's mock model another.
"""

import json
import subprocess
import tempfile
import unittest
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pyarrow.ipc
import pyarrow.parquet

BINARY = Path(__file__).resolve().parents[2] / "bin" / "trajstat"


def trajstat(*args):
    return subprocess.run([BINARY, *args], check=True, stdout=subprocess.PIPE).stdout


def write_harbor_trial(job, task, **result):
    from harbor.models import trajectories as atif
    from harbor.models.task.id import LocalTaskId
    from harbor.models.trial.config import TaskConfig, TrialConfig
    from harbor.models.trial.result import AgentInfo, ModelInfo, TrialResult

    def trajectory(*steps, **more):
        numbered = [atif.Step(step_id=i + 1, **step) for i, step in enumerate(steps)]
        return atif.Trajectory(agent=atif.Agent(name="terminus-2", version="2"), steps=numbered, **more)

    def call(name, arguments, prompt_tokens, **answer):
        return dict(
            source="agent",
            message="",
            tool_calls=[atif.ToolCall(tool_call_id=name, function_name=name, arguments=arguments)],
            observation=atif.Observation(results=[atif.ObservationResult(source_call_id=name, **answer)]),
            metrics=atif.Metrics(prompt_tokens=prompt_tokens, cached_tokens=10, completion_tokens=5),
        )

    child = trajectory(dict(source="user", message="Look."), call("bash", {"command": "ls"}, 400, content="a"), trajectory_id="child")
    main = trajectory(
        dict(source="user", message=[atif.ContentPart(type="text", text="Sort the file.")]),
        call("bash", {"command": "cat /skills/sorting/SKILL.md"}, 100, content="---\nname: sorting\n---\nUse sort."),
        call("task", {"prompt": "Look."}, 200, subagent_trajectory_ref=[atif.SubagentTrajectoryRef(trajectory_id="child")]),
        session_id=task,
        subagent_trajectories=[child],
    )
    folder = job / f"{task}__abc1234"
    config = TrialConfig(task=TaskConfig(path=Path(task)), trial_name=folder.name, trials_dir=job)
    trial = TrialResult(
        task_name=task, trial_name=folder.name, trial_uri=folder.as_uri(), task_id=LocalTaskId(path=Path(task)), task_checksum="0", config=config,
        agent_info=AgentInfo(name="terminus-2", version="2", model_info=ModelInfo(name="m", provider="p")), **result,
    )
    for step in [f"steps/{step.step_name}" for step in trial.step_results or []] or ["."]:
        (folder / step / "agent").mkdir(parents=True)
        main.session_id = task + step
        (folder / step / "agent" / "trajectory.json").write_text(json.dumps(main.to_json_dict()))
    (folder / "config.json").write_text(config.model_dump_json())
    (folder / "result.json").write_text(trial.model_dump_json(indent=4))


class Interop(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.study = self.dir / "study"

    def rows(self, table, columns):
        return duckdb.connect().sql(f"select {columns} from '{self.study}/data/{table}/*.parquet' order by all").fetchall()

    def test_harbor_models(self):
        from harbor.models.trial.result import ExceptionInfo, StepResult
        from harbor.models.verifier.result import VerifierResult

        def scored(**rewards):
            return VerifierResult(rewards=rewards)

        def raised(name):
            return ExceptionInfo(exception_type=name, exception_message="", exception_traceback="", occurred_at=datetime.now(UTC))

        job = self.dir / "with-skills"
        write_harbor_trial(job, "a", verifier_result=scored(reward=1))
        write_harbor_trial(job, "b", verifier_result=scored(reward=0.5, style=1))
        write_harbor_trial(job, "c", exception_info=raised("AgentTimeoutError"))
        write_harbor_trial(job, "d", exception_info=raised("EnvironmentStartTimeoutError"))
        steps = [StepResult(step_name=name, verifier_result=scored(reward=1)) for name in ("one", "two")]
        write_harbor_trial(job, "e", verifier_result=scored(reward=1), step_results=steps)
        trajstat("ingest", job, "-o", self.study)

        self.assertEqual(self.rows("problems", "*"), [])
        self.assertEqual(
            self.rows("trials", "task, outcome, reward, model_calls, input_tokens, cached_tokens, output_tokens, peak_context"),
            [
                ("a", "pass", 1, 3, 700, 30, 15, 400),
                ("b", "fail", 0.5, 3, 700, 30, 15, 400),
                ("c", "fail", None, 3, 700, 30, 15, 400),
                ("d", "unscored", None, 3, 700, 30, 15, 400),
                ("e", "pass", 1, 6, 1400, 60, 30, 400),
            ],
        )
        self.assertEqual(self.rows("trials", "distinct arm, agent, skills_loaded"), [("skill", "terminus-2", ["sorting"])])

    def test_inspect_on_its_mock_model(self):
        from inspect_ai import Task, eval
        from inspect_ai.dataset import Sample
        from inspect_ai.scorer import includes

        task = Task(name="echo", dataset=[Sample(id="right", input="Speak.", target="Default"), Sample(id="wrong", input="Sing.", target="aria")], scorer=includes())
        for form in ("eval", "json"):
            with self.subTest(form):
                self.study = self.dir / f"study-{form}"
                [log] = eval(task, model="mockllm/model", epochs=2, log_dir=str(self.dir / form), log_format=form, display="none")
                trajstat("ingest", self.dir / form, "-o", self.study)
                [usage] = log.stats.model_usage.values()
                self.assertEqual(self.rows("trials", "outcome, task like '%right', model_calls"), [("fail", False, 1)] * 2 + [("pass", True, 1)] * 2)
                self.assertEqual(self.rows("trials", "sum(input_tokens), sum(output_tokens)"), [(usage.input_tokens, usage.output_tokens)])

    def test_duckdb_and_pyarrow_read_every_table(self):
        trajstat("demo", "-o", self.study, "--tasks", "6", "--attempts", "1")
        tables = [path for path in (self.study / "data").iterdir() if path.is_dir()]
        self.assertGreaterEqual(len(tables), 12)
        for table in tables:
            with self.subTest(table.name):
                exported = pyarrow.ipc.open_stream(trajstat("export", self.study, table.name, "--format", "arrow")).read_all()
                self.assertEqual(pyarrow.parquet.read_table(table).num_rows, exported.num_rows)
                self.assertEqual(len(self.rows(table.name, "*")), exported.num_rows)


if __name__ == "__main__":
    unittest.main()
