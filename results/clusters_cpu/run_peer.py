"""Usage: run_peer PEER COUNT:FILE.. Prints each file's labels, and the fit's time."""

import json
import sys
import time
from typing import Any

import numpy as np


def create(peer: str, count: int) -> Any:
    """The two HDBSCANs are not told the number of clusters."""
    if peer == "fast_hdbscan":
        import fast_hdbscan

        return fast_hdbscan.HDBSCAN()
    if peer == "Genie":
        import genieclust

        return genieclust.Genie(n_clusters=count)
    from sklearn import cluster, mixture

    if peer == "k-means":
        return cluster.KMeans(count, n_init=10, random_state=0)
    if peer == "mixture":
        return mixture.GaussianMixture(count, n_init=10, random_state=0)
    return cluster.HDBSCAN(copy=False)


def main(peer: str, *words: str) -> None:
    answers = {}
    for count, path in (word.split(":", 1) for word in words):
        points = np.loadtxt(path, delimiter=",", ndmin=2)
        create(peer, 2).fit(points[:200].copy())  # so that compilation is not timed
        model = create(peer, int(count))
        began = time.perf_counter()
        labels = model.fit_predict(points)
        answers[path] = {
            "fit_seconds": time.perf_counter() - began,
            "labels": labels.tolist(),
            "inertia": getattr(model, "inertia_", None),
        }
    print(json.dumps(answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
