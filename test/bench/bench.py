"""Times whole processes, in turn, and prints the medians as Markdown rows."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

import inputs
import pyarrow.parquet as pq

HERE, BENCH = Path(__file__).resolve().parent, Path(os.environ["BENCH_DIR"])
TRAJSTAT, OUT = HERE.parent.parent / "bin/trajstat", BENCH / "out"
RUNS = int(os.environ.get("RUNS", 5))


@dataclass
class Timing:
    seconds: float
    megabytes: float


def timed(*command, **env):
    # GNU time reports the peak of the command alone; a child of this process would inherit ours.
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return Timing(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000)


def fresh(name):
    shutil.rmtree(OUT / name, ignore_errors=True)
    (OUT / name).mkdir(parents=True)
    return OUT / name


def peer(name, *args):
    return timed(sys.executable, HERE / f"peer_{name}.py", *args)


def in_turn(*contenders, runs=RUNS):
    rounds = [[run() for run in contenders] for _ in range(runs)]
    return [Timing(statistics.median(t.seconds for t in own), max(t.megabytes for t in own)) for own in zip(*rounds)]


def row(work, ours, against="", theirs=None, note=""):
    ratio = f"{theirs.seconds:.2f} s | {theirs.seconds / ours.seconds:.1f}×" if theirs else " | "
    print(f"| {work} | {ours.seconds:.2f} s, {ours.megabytes:.0f} MB | {against} | {ratio} | {note} |", flush=True)


def megabytes(folder):
    return f"{inputs.size_of(folder) / 1e6:,.0f} MB"


def ingest():
    for kind, copies in [("atif", 1), ("atif", 10), ("logs", 1), ("logs", 6)]:
        source = getattr(inputs, kind)(copies)
        ours, *duck = in_turn(
            lambda: timed(TRAJSTAT, "ingest", source, "-o", fresh("study")),
            *(lambda how=how: peer("duckdb", kind, how, source, fresh(how)) for how in ("plain", "tuned")),
        )
        for how, theirs in zip(("plain", "tuned"), duck):
            stored = f"{inputs.size_of(OUT / 'study/data') / 1e6:.1f} against {inputs.size_of(OUT / how) / 1e6:.1f} MB stored"
            row(f"`ingest`, {megabytes(source)} of {kind}", ours, f"DuckDB, {how}", theirs, stored)


def scout():
    for kind, source in [("atif", inputs.atif(1)), ("claude_code", inputs.logs(1) / "claude/projects")]:
        ours, theirs = in_turn(
            lambda: timed(TRAJSTAT, "ingest", source, "-o", fresh("study")),
            lambda: timed(BENCH / "venv/bin/scout", "import", kind, "-P", f"path={source}", "-T", fresh("scout"), "--overwrite", "--display", "none"),
            runs=1,
        )
        counts = (sum(pq.read_metadata(p).num_rows for p in found) for found in ((OUT / "study/data/trials").iterdir(), (OUT / "scout").glob("*.parquet")))
        row(f"`ingest`, {megabytes(source)} of {kind}", ours, "Inspect Scout", theirs, "{} against {} transcripts".format(*counts))


def audit():
    ccusage = next((BENCH / "node_modules/@ccusage").glob("*/bin/ccusage"))
    for copies in (1, 6):
        home = inputs.logs(copies) / "claude"
        ours, again, theirs = in_turn(
            lambda: timed(TRAJSTAT, "audit", home, "-o", fresh("study")),
            lambda: timed(TRAJSTAT, "audit", home, "-o", OUT / "study"),
            lambda: timed(ccusage, "claude", "daily", "--offline", "--json", CLAUDE_CONFIG_DIR=str(home)),
        )
        row(f"`audit`, {megabytes(home)} of Claude Code logs", ours, "ccusage", theirs)
        row("the same again", again, "ccusage", theirs)


def report():
    study = fresh("paper")
    timed(TRAJSTAT, "analyze", inputs.CORPUS / "paper/pair_labels_v1.jsonl", "-o", study)

    def redraw():
        shutil.rmtree(study / "figures")
        return timed(TRAJSTAT, "report", study)

    ours, theirs = in_turn(redraw, lambda: peer("report", study, fresh("python")))
    counts = (len(path.read_text().splitlines()) - 1 for path in (study / "tables/estimates.csv", OUT / "python/estimates.csv"))
    row("`report`, the paper's labels", ours, "pandas, scipy, matplotlib", theirs, "{:,} against {:,} estimates".format(*counts))


def rank():
    source = inputs.library(50_000)
    ours, theirs = in_turn(
        lambda: timed(TRAJSTAT, "retrieval", "rank", "--tasks", source / "tasks.parquet", "--skills", source / "skills.parquet", "-o", fresh("study")),
        lambda: peer("numpy", source),
    )
    row("`retrieval rank`, 50,000 skills", ours, "NumPy", theirs)


def browse(study):
    """Times show, and the viewer's page of the same trial."""
    trials = pq.read_table(study / "data/trials", columns=["trial_id"])["trial_id"]
    picks = [str(trials[i * len(trials) // 9]) for i in range(9)]
    row("`show` in that study, the slowest of 9", max((timed(TRAJSTAT, "show", study, pick) for pick in picks), key=lambda t: t.seconds))
    with subprocess.Popen([TRAJSTAT, "view", study], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as viewer:
        address, slowest = viewer.stdout.readline().strip(), 0
        for page in ["", "trials?arm=skill&outcome=fail", *(f"trial?id={pick}" for pick in picks)]:
            start = time.perf_counter()
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + page).read()
            slowest = max(slowest, time.perf_counter() - start)
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{viewer.pid}/status").read_text())[1]) / 1000
        viewer.terminate()
    row("a page of `view`, the slowest of 11", Timing(slowest, peak))


def evict(folder):
    """Drops a folder's files from the page cache."""
    for parent, _, names in os.walk(folder):
        for name in names:
            with open(os.path.join(parent, name), "rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def study(trials=8135, runs=3, cold=False):
    source, aside = inputs.jobs(trials), fresh("aside")
    late = sorted(source.glob("skill/*/*"))[: trials // 100]

    def analyze():
        return timed(TRAJSTAT, "analyze", source, "-o", OUT / "study")

    def first():
        fresh("study")
        if cold:
            evict(source)
        for path in late:
            path.rename(aside / path.name)
        try:
            return analyze()
        finally:
            for path in late:
                (aside / path.name).rename(path)

    whole, grown, again = in_turn(first, analyze, analyze, runs=runs)
    row(f"`analyze`, {trials - len(late):,} Harbor trials of {trials:,}, which hold {megabytes(source)}", whole, note="read from disk" * cold)
    row("again, with the last 1%", grown, "the first run", whole)
    row("again, unchanged", again, "the first run", whole)
    browse(OUT / "study")


def rules():
    source = inputs.jobs(8135)
    timed(TRAJSTAT, "ingest", source, "-o", fresh("study"))
    ours = timed(TRAJSTAT, "label", OUT / "study", GOMAXPROCS="1")
    row("`label` by rules, one core", ours, note=f"{inputs.size_of(source) / 1e6 / ours.seconds:.0f} MB of trial files a second")


def table():
    row("`analyze`, a table of 1,000,000 trials", timed(TRAJSTAT, "analyze", inputs.table(1_000_000), "-o", fresh("study")))
    browse(OUT / "study")


def tenfold():
    """The larger study does not fit the page cache, so both are read from disk."""
    study(cold=True)
    study(81_350, runs=1, cold=True)


PARTS = {part.__name__: part for part in (ingest, scout, audit, report, rank, study, rules, table, tenfold)}
for name in sys.argv[1:] or [name for name in PARTS if name != "tenfold"]:
    PARTS[name]()
