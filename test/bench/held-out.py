"""What the default jobs are worth to LightGBM, on rows that evoprep never saw.

    python test/bench/held-out.py DATA_FOLDER --tasks auto construct [--tables NAME...] [--splits N]

Each table has a column named target. Three fifths of its rows, or 10,000, are for training.
For auto, construct and select, the gain is the fall in RMSE or log-loss from the untouched table, in percent.
For sample and weight, it is the rise in the rarer class's F1 from a tuned threshold, in points; they need two classes.
auto predicts for itself. It needs LightGBM, scikit-learn and pandas.
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, log_loss, root_mean_squared_error
from sklearn.model_selection import KFold, StratifiedKFold, TunedThresholdClassifierCV, train_test_split

CLI = Path(__file__).parents[2] / "dist/cli.js"
MOST_TRAINING_ROWS = 10_000
MOST_CLASSES = 20
ROW_TASKS = ("sample", "weight")
QUIET = {"n_jobs": 1, "verbose": -1, "random_state": 0}


def evoprep(folder, *words):
    subprocess.run(["node", CLI, *words], cwd=folder, check=True, capture_output=True)


def outputs_of(task, metric, train, test):
    """The job's data.csv, and what it makes of the test rows."""
    model = [] if task == "auto" else ["--model", "boosting"]
    problem = "regression" if metric == "rmse" else "classification"
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(f"{folder}/train.csv", index=False)
        test.drop(columns="target").to_csv(f"{folder}/test.csv", index=False)
        evoprep(folder, task, "train.csv", "--target", "target", "--problem", problem, "--metric", metric, *model,
                "--check", "0", "--workers", "1", "--out", "result")
        evoprep(folder, "predict" if task == "auto" else "apply", "result", "test.csv", "--out", "new.csv")
        return pd.read_csv(f"{folder}/result/data.csv"), pd.read_csv(f"{folder}/new.csv")


def features_of(train, test):
    """Text becomes categories, and the names numbers, since LightGBM refuses some characters."""
    names = train.columns.difference(["target", "sample_weight"], sort=False)
    both = pd.concat([train[names], test[names]], ignore_index=True).set_axis(range(len(names)), axis=1)
    both = both.astype(dict.fromkeys(both.select_dtypes(exclude=["number", "bool"]), "category"))
    return both[: len(train)], both[len(train) :]


def boosted(train, test, regression):
    """The mean prediction of five models, each of which stops early on one fifth of the training rows."""
    known, new = features_of(train, test)
    learner, folds = (lightgbm.LGBMRegressor, KFold) if regression else (lightgbm.LGBMClassifier, StratifiedKFold)
    predictions = []
    for fitted, held in folds(5, shuffle=True, random_state=0).split(known, train.target):
        model = learner(n_estimators=2000, learning_rate=0.05, colsample_bytree=0.8, early_stopping_round=30, **QUIET)
        model.fit(known.iloc[fitted], train.target.iloc[fitted], eval_X=known.iloc[held], eval_y=train.target.iloc[held])
        predictions.append(model.predict(new) if regression else model.predict_proba(new))
    return np.mean(predictions, axis=0)


def error_cut(task, train, test, regression):
    data, new = outputs_of(task, "rmse" if regression else "log-loss", train, test)
    if task != "auto":
        predicted = boosted(data, new, regression)
    elif regression:
        predicted = new.prediction
    else:
        predicted = new[[f"probability_{label}" for label in np.unique(train.target)]]
    error = root_mean_squared_error if regression else log_loss
    gain = 100 - 100 * error(test.target, predicted) / error(test.target, boosted(train, test, regression))
    return gain, data


def f1_rise(task, train, test):
    def f1(learner, rows, **weights):
        known, new = features_of(rows, test)
        return 100 * f1_score(test.target, learner.fit(known, rows.target, **weights).predict(new))

    data, _ = outputs_of(task, "f1", train, test)
    tuned = TunedThresholdClassifierCV(lightgbm.LGBMClassifier(**QUIET), scoring="f1")
    ours = f1(lightgbm.LGBMClassifier(**QUIET), data, sample_weight=data.get("sample_weight"))
    return ours - f1(tuned, train), data


def measure(path, task, split):
    table = pd.read_csv(path)
    sizes = table.target.value_counts()
    regression = len(sizes) > MOST_CLASSES
    if task in ROW_TASKS:
        if len(sizes) != 2:
            return None
        table.target = (table.target == sizes.idxmin()).astype(int)
    elif not regression:
        table.target = pd.factorize(table.target)[0]
    rows = min(MOST_TRAINING_ROWS, 3 * len(table) // 5)
    train, test = train_test_split(table, train_size=rows, random_state=split, stratify=None if regression else table.target)
    gain, data = f1_rise(task, train, test) if task in ROW_TASKS else error_cut(task, train, test, regression)
    print(path.stem, task, split, f"{gain:+.1f}", file=sys.stderr)
    columns = len(data.columns.difference(["target", "sample_weight"])) / (table.shape[1] - 1)
    return {"table": path.stem, "task": task, "gain": gain, "columns ×": columns}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", nargs="+", required=True, choices=["auto", "construct", "select", *ROW_TASKS])
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--splits", type=int, default=1)
    given = parser.parse_args()
    paths = [given.folder / f"{name}.csv" for name in given.tables or []] or sorted(given.folder.glob("*.csv"))
    cases = [(path, task, split) for path in paths for task in given.tasks for split in range(given.splits)]
    with ProcessPoolExecutor() as pool:
        measured = pd.DataFrame(filter(None, pool.map(measure, *zip(*cases))))
    by_table = measured.pivot_table(index="table", columns="task")
    print(pd.concat([by_table, by_table.agg(["median", "mean"])]).round(2).to_string())


if __name__ == "__main__":
    main()
