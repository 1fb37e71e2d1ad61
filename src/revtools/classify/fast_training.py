import numpy as np
from revtools.classify.fast import FastModel, Head


def fit(examples, labels, weights, target, start, device):
    from sklearn.linear_model import LogisticRegression

    X = np.array(examples)
    mu = X.mean(0)
    sd = X.std(0) + 0.05
    m = LogisticRegression(C=0.02, max_iter=300).fit((X - mu) / sd, labels, weights)
    W, b = m.coef_.T / sd[:, None], m.intercept_
    if len(m.classes_) == 2:
        W, b = np.c_[W * 0, W], np.r_[0, b]
    return FastModel(Head(W, b - mu @ W), list(map(str, m.classes_)), {"unsure": [0.3, 0.7]})
