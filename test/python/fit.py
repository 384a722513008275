"""Fits each exported file on a table, and says what it makes of new rows."""

import argparse
import json
import runpy
import sys
import warnings

import pandas as pd
from sklearn.model_selection import GridSearchCV

parser = argparse.ArgumentParser()
parser.add_argument("--text", action="store_true", help="leave every cell as it was written")
parser.add_argument("--nullable", action="store_true", help="use pandas' own types, whose blank is pd.NA")
parser.add_argument("--tune", action="store_true", help="set the depth through a grid search")
parser.add_argument("train")
parser.add_argument("new")
parser.add_argument("files", nargs="+")
given = parser.parse_args()

warnings.simplefilter("ignore")
reading = {}
if given.text:
    reading = {"dtype": str, "keep_default_na": False}
if given.nullable:
    reading = {"dtype_backend": "numpy_nullable", "keep_default_na": False, "na_values": [""]}
train, new = (pd.read_csv(path, **reading) for path in (given.train, given.new))
findings = []
for path in given.files:
    module = runpy.run_path(path)
    target = module["TARGET"]
    table, answers = train.drop(columns=target), train[target].astype(float) if reading else train[target]
    pipeline = module["build_pipeline"]().fit(table, answers)
    rows = prepared = new.drop(columns=target)
    constructed = None
    for name, step in getattr(pipeline, "regressor_", pipeline).steps[:-1]:
        prepared = step.transform(prepared) if hasattr(step, "transform") else prepared
        if name == "construct":
            constructed = json.loads(prepared.to_json(double_precision=15))
    findings.append({"prepared": prepared.tolist() if hasattr(prepared, "tolist") else None,
                     "constructed": constructed and {name: list(cells.values()) for name, cells in constructed.items()},
                     "predictions": pipeline.predict(rows).tolist()})
    if given.tune:
        search = GridSearchCV(pipeline, {"model__max_depth": [2]}, cv=2, scoring="roc_auc", error_score="raise")
        learner = search.fit(table, answers).best_estimator_[-1]
        findings[-1]["tuned"] = {"classNames": [each.__name__ for each in type(learner).__mro__], "depth": learner.max_depth,
                                 "classes": learner.classes_.tolist()}
json.dump(findings, sys.stdout)
