"""Writes table.csv as the first paper describes its Table 4's: 400 rows, 10 columns and two classes."""

import pandas as pd
from sklearn.datasets import make_classification

X, y = make_classification(400, 10, n_informative=3, n_redundant=3, n_repeated=2, class_sep=0.8, random_state=0)
pd.DataFrame(X).add_prefix("x").assign(target=y).to_csv("table.csv", index=False)
