"""Writes breast-cancer.csv from the copy in scikit-learn's package."""

from pathlib import Path

from sklearn.datasets import load_breast_cancer

cancer = load_breast_cancer(as_frame=True)
table = cancer.data.assign(diagnosis=cancer.target_names[cancer.target])
table.to_csv(Path(__file__).with_name("breast-cancer.csv"), index=False, lineterminator="\n")
