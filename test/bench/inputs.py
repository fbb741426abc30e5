"""Benchmark inputs: the corpus's real files, multiplied so that no two copies share an ID or a long text."""

import json
import os
import random
import re
import uuid
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

CORPUS = Path(os.environ["TRAJSTAT_CORPUS"])
ROOT = Path(os.environ["BENCH_DIR"]) / "inputs"

SLOT = b"\0" * 6
STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
BETWEEN_WORDS = re.compile(rb"[a-z] [a-z]")
IDS = re.compile(rb"([0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{6})[0-9a-f]{6}|((?:msg|toolu|req|call)_\w{12})\w{6}")


def with_slots(text):
    """Marks the places, in every ID and long string, where copies differ."""

    def mark(found):
        string = found[0]
        gap = len(string) > 200 and BETWEEN_WORDS.search(string, len(string) // 2)
        return string[: gap.end() - 1] + SLOT + string[gap.end() - 2 :] if gap else string

    return STRING.sub(mark, IDS.sub(lambda m: (m[1] or m[2]) + SLOT, text))


def fill(template, copy):
    return template.replace(SLOT, b"%06x" % copy)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def made_once(make):
    """Turns make(folder, *sizes) into a function of the sizes that returns the folder."""

    def get(*sizes):
        folder = ROOT / "-".join([make.__name__, *map(str, sizes)])
        done = folder.with_suffix(".done")
        if not done.exists():
            folder.mkdir(parents=True, exist_ok=True)
            make(folder, *sizes)
            done.touch()
            os.sync()
        return folder

    return get


def size_of(folder):
    return sum(p.stat().st_size for p in Path(folder).rglob("*") if p.is_file())


def trajectories():
    return sorted(p for name in ("hive", "predev", "refresh") for p in (CORPUS / "harbor" / name).rglob("trajectory.json"))


@made_once
def atif(folder, copies):
    for i, path in enumerate(trajectories()):
        template = with_slots(path.read_bytes())
        for copy in range(copies):
            write(folder / str(copy) / f"{i}.json", fill(template, copy))


@made_once
def logs(folder, copies):
    """Lays logs out as the home folders of Claude Code and Codex."""
    spotter = CORPUS / "logs/spotter/test/fixtures/transcripts"
    for path in sorted([*(CORPUS / "logs/git-sync").rglob("full.jsonl"), *spotter.rglob("*.jsonl")]):
        text = path.read_bytes()
        name = f"{uuid.uuid5(uuid.NAMESPACE_URL, str(path.relative_to(CORPUS)))}.jsonl"
        if b'"session_meta"' in text[:200]:
            place = "codex/sessions/{}/rollout-" + name
        else:
            place = "claude/projects/{}/" + (str(path.relative_to(spotter)) if spotter in path.parents else name)
        template, place = with_slots(text), with_slots(place.encode())
        for copy in range(copies):
            write(folder / fill(place, copy).decode().format(copy), fill(template, copy))


@made_once
def jobs(folder, trials):
    """Real Harbor trials of 221 kB on average, dealt to 88 tasks, three arms and six settings."""
    originals = []
    for path in trajectories():
        trial = path.parent.parent
        result = json.loads((trial / "result.json").read_bytes())
        files = [path, trial / "config.json", *(p for p in (trial / "verifier").glob("*") if p.is_file())]
        originals.append((result, {p.relative_to(trial): with_slots(p.read_bytes()) for p in files if p.exists()}))
    sizes = [sum(map(len, files.values())) + len(json.dumps(result)) for result, files in originals]
    small, large = ([i for i, size in enumerate(sizes) if (size > 221_000) == side] for side in (False, True))
    draw, total = random.Random(1), 0
    for n in range(trials):
        i = draw.choice(large if total < 221_300 * n else small)
        total += sizes[i]
        (result, files), task, cell = originals[i], f"task-{n % 88}", n // 88 % 13
        job = "raw" if cell == 12 else f"{('workflow', 'skill')[cell // 6]}/{cell % 6}s{5 - cell % 6}f"
        agent = {"name": "agent", "version": "1", "model_info": {"name": "model"}}
        result = result | {"id": str(uuid.UUID(int=draw.getrandbits(128))), "task_name": task, "source": "bench", "agent_info": agent}
        for name, template in (files | {"result.json": json.dumps(result).encode()}).items():
            write(folder / job / f"{task}__{n}" / name, fill(template, n))


@made_once
def table(folder, rows):
    """Synthetic outcomes of 2,000 tasks."""
    draw = random.Random(1)
    with open(folder / "trials.csv", "w") as out:
        out.write("trial_id,task,arm,setting,reward,input_tokens,output_tokens\n")
        for n in range(rows):
            task, arm, mix = n % 2000, n // 2000 % 3, n // 6000 % 6
            passed = int(draw.random() < 0.2 + task / 4000 + arm / 20)
            out.write(f"t{n},task-{task},{('raw', 'workflow', 'skill')[arm]},{mix}s{5 - mix}f,{passed},{draw.randrange(10**6)},{draw.randrange(10**4)}\n")


@made_once
def library(folder, skills):
    """Synthetic vectors of 1,024 dimensions, for the skills and for 88 tasks near one each."""
    draw = np.random.default_rng(1)
    vectors = draw.standard_normal((skills, 1024), dtype=np.float32)
    near = vectors[:88] + 8 * draw.standard_normal((88, 1024), dtype=np.float32)
    names = [f"skill-{i}" for i in range(skills)]

    def column(matrix):
        return pa.ListArray.from_arrays(np.arange(0, matrix.size + 1, 1024, dtype=np.int32), matrix.ravel())

    pq.write_table(pa.table({"name": names, "description": names, "embedding": column(vectors)}), folder / "skills.parquet", use_dictionary=False)
    tasks = {"task": [f"task-{i}" for i in range(88)], "instruction": names[:88], "gold_skills": [[n] for n in names[:88]], "embedding": column(near)}
    pq.write_table(pa.table(tasks), folder / "tasks.parquet", use_dictionary=False)
