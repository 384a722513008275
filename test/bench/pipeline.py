"""The other side of pipeline-peer.js: runs exported files, and scores them under the paper's protocol."""

import json
import sys
import time
import warnings

import pandas as pd
from sklearn.model_selection import cross_val_score

warnings.simplefilter("ignore")
request = json.load(sys.stdin)
table = pd.read_csv(request["file"])
scoring = "balanced_accuracy" if request["problem"] == "classification" else "neg_mean_squared_error"
results = []
for source in request["sources"]:
    module = {}
    exec(source, module)
    rows, answers = table.drop(columns=module["TARGET"]), table[module["TARGET"]]
    start = time.process_time()
    # A number of folds means unshuffled ones, stratified for a classifier.
    scores = cross_val_score(
        module["build_pipeline"](), rows, answers, cv=request["folds"], scoring=scoring, error_score="raise"
    )
    results.append({"score": scores.mean(), "seconds": time.process_time() - start})
json.dump(results, sys.stdout)
