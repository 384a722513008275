"""The peers' side of learner-quality.js. Prints each set's folds, with each peer's held-out score.

Arguments: the data folder, the number of folds, the most rows, then the sets' names.
"""

import json
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler, scale
from xgboost import XGBClassifier, XGBRegressor

PEERS = {
    "forest": (RandomForestClassifier, RandomForestRegressor),
    "mlp": (MLPClassifier, MLPRegressor),
    "xgboost": (XGBClassifier, XGBRegressor),
    "lightgbm": (partial(LGBMClassifier, verbose=-1), partial(LGBMRegressor, verbose=-1)),
}
MOST_CLASSES = 20


def describe(path, fold_count, most_rows):
    table = pd.read_csv(path).dropna()
    table = table.sample(min(len(table), most_rows), random_state=0)
    labels, y = np.unique(table["target"], return_inverse=True)
    X = pd.get_dummies(table.drop(columns="target")).to_numpy(float)
    classes = len(labels) if len(labels) <= MOST_CLASSES else 0
    y = y if classes else scale(labels[y].astype(float))
    folds = []
    for seed, (train, held) in enumerate((StratifiedKFold if classes else KFold)(fold_count).split(X, y)):
        scaled = StandardScaler().fit(X[train]).transform(X)
        scores = {name: peers[not classes](random_state=seed).fit(scaled[train], y[train]).score(scaled[held], y[held])
                  for name, peers in PEERS.items()}
        folds.append({"X": scaled[[*train, *held]].tolist(), "y": y[[*train, *held]].tolist(), "trainRows": len(train),
                      "classCount": classes, "scores": scores})
    return folds


warnings.simplefilter("ignore")
folder, fold_count, most_rows, *names = sys.argv[1:]
json.dump({name: describe(Path(folder, f"{name}.csv"), int(fold_count), int(most_rows)) for name in names}, sys.stdout)
