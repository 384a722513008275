"""The peers' side of learner-speed.js. Prints one fold of the table that is its argument.

Then, for each learner's name that it reads, it prints the subsets that the peer fitted, and its seconds for them.
"""

import json
import sys
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

PEERS = {
    "cart": (DecisionTreeClassifier, DecisionTreeRegressor),
    "gnb": (GaussianNB, None),
    "linear": (None, LinearRegression),
    "logistic": (LogisticRegression, None),
    "knn": (KNeighborsClassifier, KNeighborsRegressor),
    "forest": (RandomForestClassifier, RandomForestRegressor),
    "mlp": (MLPClassifier, MLPRegressor),
    "xgboost": (partial(XGBClassifier, n_jobs=1), partial(XGBRegressor, n_jobs=1)),
    "lightgbm": (partial(LGBMClassifier, n_jobs=1, verbose=-1), partial(LGBMRegressor, n_jobs=1, verbose=-1)),
}
MOST_CLASSES, SECONDS = 20, 0.3
SHARES = [0.25, 0.5, 0.9]


def timed(create, X, y, train_rows):
    create().fit(X[:20, :1], np.arange(20) % 2).predict(X[:1, :1])  # a warm-up
    random, masks, seconds = np.random.default_rng(0), [], 0
    while seconds < SECONDS:
        for share in SHARES:
            mask = random.permutation(X.shape[1]) < share * X.shape[1]
            train, validation = X[:train_rows, mask], X[train_rows:, mask]
            start = time.process_time()
            create().fit(train, y[:train_rows]).predict(validation)
            seconds += time.process_time() - start
            masks.append(mask.astype(int).tolist())
    return {"masks": masks, "seconds": seconds}


warnings.simplefilter("ignore")
table = pd.read_csv(sys.argv[1])
labels, y = np.unique(table.pop("target"), return_inverse=True)
classes = len(labels) if len(labels) <= MOST_CLASSES else 0
y = y if classes else scale(labels[y].astype(float))
columns = pd.get_dummies(table).astype(float)
X = scale(columns.fillna(columns.mean()).fillna(0))
train, validation = train_test_split(np.arange(len(y)), test_size=0.5, random_state=0, stratify=y if classes else None)
X, y = X[[*train, *validation]], y[[*train, *validation]]
print(json.dumps({"X": X.tolist(), "y": y.tolist(), "trainRows": len(train), "classCount": classes}), flush=True)
for name in sys.stdin:
    peer = PEERS[name.strip()][not classes]
    print(json.dumps(peer and timed(peer, X, y, len(train))), flush=True)
