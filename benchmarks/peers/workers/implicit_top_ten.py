"""implicit's exact `recommend` over given vectors. Prints each shopper's items and seconds."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy.sparse import csr_matrix, load_npz

given, own = np.load(Path(sys.argv[1], "model.npz")), csr_matrix(load_npz(Path(sys.argv[1], "own.npz")))
model, sold_out, k, answers = BayesianPersonalizedRanking(), given["sold_out"], int(given["k"]), []
model.item_factors, model.user_factors = given["items"], given["shoppers"]
for shopper in range(own.shape[0]):
    theirs, started = own[shopper], time.perf_counter()
    found, _ = model.recommend(shopper, theirs, N=k, filter_items=sold_out)
    answers.append((found.tolist(), time.perf_counter() - started))
print(json.dumps(answers))
