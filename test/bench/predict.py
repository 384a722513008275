"""Scores a file with pandas and XGBoost, and prints the seconds of each part. Usage: predict.py TRAIN DATA OUT"""

import json
import sys
import time

import pandas as pd
from xgboost import XGBClassifier

train_path, data_path, out_path = sys.argv[1:]
train = pd.read_csv(train_path)
model = XGBClassifier(n_estimators=100, max_depth=6, n_jobs=2).fit(train.drop(columns="y"), train["y"])

marks = [time.perf_counter()]
table = pd.read_csv(data_path)
marks.append(time.perf_counter())
probabilities = model.predict_proba(table)
marks.append(time.perf_counter())
added = {"prediction": probabilities.argmax(1), "probability_0": probabilities[:, 0], "probability_1": probabilities[:, 1]}
table.assign(**added).to_csv(out_path, index=False)
marks.append(time.perf_counter())
print(json.dumps(dict(zip(["read", "predict", "write"], (end - start for start, end in zip(marks, marks[1:]))))))
