"""Usage: run_peer PEER FILE.. Prints each file's labels under its defaults, and the fit's time."""

import json
import sys
import time

import numpy as np


def main(peer: str, *paths: str) -> None:
    if peer == "fast_hdbscan":
        from fast_hdbscan import HDBSCAN

        settings = {}
    else:
        from sklearn.cluster import HDBSCAN

        settings = {"copy": False}
    answers = {}
    for path in paths:
        points = np.loadtxt(path, delimiter=",", ndmin=2)
        HDBSCAN(**settings).fit(points[:200].copy())  # so that compilation is not timed
        began = time.perf_counter()
        labels = HDBSCAN(**settings).fit(points).labels_
        answers[path] = {"fit_seconds": time.perf_counter() - began, "labels": labels.tolist()}
    print(json.dumps(answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
