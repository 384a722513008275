"""Fits each exported file on a table, and says what it makes of new rows. Usage: fit.py TRAIN NEW FILE..."""

import json
import runpy
import sys
import warnings

import pandas as pd

warnings.simplefilter("ignore")
train, new = (pd.read_csv(path) for path in sys.argv[1:3])
findings = []
for path in sys.argv[3:]:
    module = runpy.run_path(path)
    target = module["TARGET"]
    pipeline = module["build_pipeline"]().fit(train.drop(columns=target), train[target])
    rows = prepared = new.drop(columns=target)
    for _, step in pipeline.steps[:-1]:
        prepared = step.transform(prepared) if hasattr(step, "transform") else prepared
    findings.append({"prepared": pd.DataFrame(prepared).values.tolist() if len(pipeline) > 1 else None,
                     "predictions": pipeline.predict(rows).tolist()})
json.dump(findings, sys.stdout)
