"""How far the exports of `sample` and `weight` score from the job's own model, in points of the rarer class's F1.

    python test/bench/export-agreement.py TABLE.csv...

Each table has two classes in a column named target. Up to 8,000 of its rows are halved, five times over.
"""

import runpy
import subprocess
import sys
import tempfile
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

CLI = Path(__file__).parents[2] / "dist/cli.js"


def gap(table, task, model, split):
    train, test = train_test_split(table, test_size=0.5, random_state=split, stratify=table.target)
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(f"{folder}/train.csv", index=False)
        test.to_csv(f"{folder}/test.csv", index=False)
        for line in (f"{task} train.csv --target target --model {model} --check 0 --out job",
                     "predict job test.csv --out own.csv", "export job --out job.py"):
            subprocess.run(["node", CLI, *line.split()], cwd=folder, check=True, capture_output=True)
        pipeline = runpy.run_path(f"{folder}/job.py")["build_pipeline"]()
        exported = pipeline.fit(train.drop(columns="target"), train.target).predict(test.drop(columns="target"))
        own = pd.read_csv(f"{folder}/own.csv").prediction
    rarer = table.target.value_counts().idxmin()
    return 100 * (f1_score(test.target == rarer, exported == rarer) - f1_score(test.target == rarer, own == rarer))


warnings.simplefilter("ignore")
for path in sys.argv[1:]:
    rows = pd.read_csv(path).sample(frac=1, random_state=0).head(8000)
    for task, model in product(("sample", "weight"), ("logistic", "cart")):
        gaps = np.array([gap(rows, task, model, split) for split in range(5)])
        print(f"{Path(path).stem:20}{task:8}{model:10}mean {gaps.mean():+.1f}, widest {abs(gaps).max():.1f}", flush=True)
