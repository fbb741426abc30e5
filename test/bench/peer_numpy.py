"""NumPy draws 15 pools for each task and ranks them: peer_numpy.py INPUT."""

import sys

import numpy as np
import pyarrow.parquet as pq


def unit_vectors(name):
    column = pq.read_table(f"{sys.argv[1]}/{name}.parquet", columns=["embedding"])["embedding"]
    vectors = column.combine_chunks().flatten().to_numpy().reshape(len(column), -1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


skills, tasks, draw = unit_vectors("skills"), unit_vectors("tasks"), np.random.default_rng(1)
hits = {}
for gold, likeness in enumerate(skills[: len(tasks)] @ skills.T):
    order = np.argsort(-likeness)[1:]
    for regime, others in {"similar": order, "dissimilar": order[::-1], "random": draw.choice(order, 99, replace=False)}.items():
        for size in (5, 10, 20, 50, 100):
            scores = skills[np.r_[gold, others[: size - 1]]] @ tasks[gold]
            hits.setdefault((regime, size), []).append(scores.argmax() == 0)
print({pool: np.mean(found) for pool, found in hits.items()})
