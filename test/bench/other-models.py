"""The default methods beside doing nothing, for any model, scored by scikit-learn on held-out rows.

    python test/bench/other-models.py MODEL TABLE.csv...

Each table has numbers only, no blanks, and a column named target. Scores are the rarer class's F1, macro F1
for more classes, or R², in points, over three folds.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import f1_score, r2_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

CLI = Path(__file__).parents[2] / "dist/cli.js"
CLASSIFIERS = {"cart": DecisionTreeClassifier(random_state=0), "logistic": LogisticRegression(max_iter=1000),
               "forest": RandomForestClassifier(random_state=0)}
REGRESSORS = {"cart": DecisionTreeRegressor(random_state=0), "linear": LinearRegression(),
              "forest": RandomForestRegressor(random_state=0)}


def processed(task, model, train, regression):
    with tempfile.TemporaryDirectory() as folder:
        train.to_csv(f"{folder}/in.csv", index=False)
        words = [task, "in.csv", "--target", "target", "--model", model, "--metric", "mse" if regression else "f1",
                 "--check", "0", "--out", "out"]
        subprocess.run(["node", CLI, *words], cwd=folder, check=True, capture_output=True)
        return pd.read_csv(f"{folder}/out/data.csv")


def score(learner, train, test, regression):
    columns = [name for name in train if name not in ("target", "sample_weight")]
    scaler = StandardScaler().fit(train[columns])
    learner.fit(scaler.transform(train[columns]), train.target, sample_weight=train.get("sample_weight"))
    predicted = learner.predict(scaler.transform(test[columns]))
    if regression:
        return 100 * r2_score(test.target, predicted)
    sizes = test.target.value_counts()
    return 100 * f1_score(test.target, predicted, labels=[sizes.idxmin()] if len(sizes) == 2 else None, average="macro")


def measure(model, path):
    table = pd.read_csv(path)
    regression = table.target.nunique() > 20
    learner = (REGRESSORS if regression else CLASSIFIERS)[model]
    folds = []
    for rows, others in (KFold if regression else StratifiedKFold)(3, shuffle=True, random_state=0).split(table, table.target):
        train, test = table.iloc[rows], table.iloc[others]
        outputs = {"nothing": train} | {task: processed(task, model, train, regression) for task in ("select", "sample", "weight")}
        folds.append({name: score(learner, output, test, regression) for name, output in outputs.items()})
    return pd.DataFrame(folds).mean()


scores = pd.DataFrame({Path(path).stem: measure(sys.argv[1], path) for path in sys.argv[2:]}).T
scores.loc["mean"] = scores.mean()
print(sys.argv[1], scores.round(1).to_string(), sep="\n")
