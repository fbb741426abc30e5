"""pandas, scipy and matplotlib make a study's estimates and its 12 main figures: peer_report.py STUDY OUT.

Each interval and test has 10,000 draws over tasks. All quantities of a slice go
through scipy in one vectorized call.
"""

import itertools
import sys

import matplotlib

matplotlib.use("agg")
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

study, out = sys.argv[1:]
ARMS = ["raw", "workflow", "skill"]
PAIRS = [(arm, baseline) for baseline, arm in itertools.combinations(ARMS, 2)]
CATEGORIES = {"SC1": "success", "SC2": "environment|output|background|shell|algorithmic|static", "SC3": "timeout|misapplied|capability"}


def table(name, *columns):
    return pd.read_parquet(f"{study}/data/{name}", columns=list(columns))


def indicators(metric, values):
    flags = pd.get_dummies(values.explode(), dtype=float).groupby(level=0).max()
    return flags.set_axis([(metric, level) for level in flags], axis=1)


def load():
    """Returns a row for each group, and a column for each (metric, level, arm or pair)."""
    members = table("groups", "group_id", "trial_id", "arm", "task", "cell").merge(table("trials", "trial_id", "outcome", "reward"))
    members = members.merge(table("labels", "trial_id", "group_id", "mode")).set_index("group_id")
    contrasts = table("contrasts", "group_id", "arm", "baseline", "net_effect", "modes_fixed", "modes_introduced", "mechanism").set_index("group_id")
    parts = {}
    for arm, rows in members.groupby("arm"):
        own = {("success", ""): rows.outcome.eq("pass"), ("reward", ""): rows.reward.fillna(0)}
        own |= {("category", name): rows["mode"].str.contains(words) for name, words in CATEGORIES.items()}
        mechanisms = contrasts.mechanism[contrasts.arm.eq(arm) & contrasts.baseline.eq("raw")]
        parts[arm] = pd.concat([pd.DataFrame(own).astype(float), indicators("mode", rows["mode"]), indicators("mechanism", mechanisms)], axis=1)
    for arm, baseline in PAIRS:
        rows = contrasts[contrasts.arm.eq(arm) & contrasts.baseline.eq(baseline)]
        counted = [indicators(name, rows[name]) for name in ("net_effect", "modes_fixed", "modes_introduced")]
        parts[f"{arm}-{baseline}"] = pd.concat([(parts[arm] - parts[baseline]).dropna(axis=1, how="all"), *counted], axis=1)
    values = pd.DataFrame({(*key, who): part[key] for who, part in parts.items() for key in part}).fillna(0)
    groups = members[["task", "cell"]].groupby(level=0).first()
    return values, groups.cell.str.extract("benchmark=(?P<benchmark>[^;]*);setting=(?P<setting>.*)").assign(task=groups.task)


def estimate(values, tasks):
    by_task = values.groupby(tasks).mean()
    x, draws = by_task.to_numpy().T, {"n_resamples": 10_000, "vectorized": True, "axis": -1, "batch": 500, "rng": 1}
    low, high = stats.bootstrap((x,), np.mean, method="percentile", **draws).confidence_interval
    found = pd.DataFrame({"estimate": x.mean(axis=1), "low": low, "high": high, "p": np.nan}, index=by_task.columns)
    tested = [("-" in who and metric in ("success", "reward", "mode", "category", "mechanism")) for metric, _, who in by_task.columns]
    signs = np.random.default_rng(1).choice([-1.0, 1.0], (x.shape[1], 10_000))
    found.loc[tested, "p"] = (np.abs(x[tested] @ signs) >= np.abs(x[tested].sum(axis=1, keepdims=True)) - 1e-9).mean(axis=1)
    return found


def draw(name, rows, by):
    figure, axes = plt.subplots(figsize=(3.25, 1.2 + 0.09 * len(rows)), layout="constrained")
    places = {label: i for i, label in enumerate(rows[by].unique())}
    for i, (who, own) in enumerate(rows.groupby("who")):
        reach = np.abs([own.estimate - own.low, own.high - own.estimate])
        axes.barh(own[by].map(places) + 0.25 * i, own.estimate, height=0.22, xerr=reach, label=who)
    axes.set(title=name, yticks=list(places.values()), yticklabels=[label[:24] for label in places])
    axes.legend()
    for ending in ("svg", "png", "pdf"):
        figure.savefig(f"{out}/{name}.{ending}", dpi=216)
    plt.close(figure)


values, groups = load()
found = {("", ""): estimate(values, groups.task)}
for factors in (["setting"], ["benchmark"], ["benchmark", "setting"]):
    shown = values if len(factors) == 1 else values[["success"]]
    for value, part in groups.groupby(factors):
        found[",".join(factors), ",".join(value)] = estimate(shown.loc[part.index], part.task)
estimates = pd.concat(found, names=["by", "slice", "metric", "level", "who"]).reset_index()
estimates.to_csv(f"{out}/estimates.csv", index=False)

plt.rcParams["font.size"] = 7
for metric, by, paired in [
    *(("success", by, False) for by in ("", "setting", "benchmark", "benchmark,setting")),
    ("success", "", True), ("success", "setting", True), ("mode", "", False), ("category", "setting", False),
    ("category", "", False), ("mechanism", "", False), ("modes_fixed", "", True), ("net_effect", "", True),
]:
    rows = estimates[estimates.metric.eq(metric) & estimates.by.eq(by) & estimates.who.str.contains("-").eq(paired)]
    draw(f"{metric}_{by}_{paired}", rows, "slice" if by else "level")
