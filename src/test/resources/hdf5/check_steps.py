"""Reads files of Steps.java with h5py. Prints for each its number of finished steps, or why it cannot be read."""
import sys

import h5py
import numpy as np


def ids(step, ranks):
    return [100 * step + 10 * rank + i for rank in range(ranks) for i in range((step + rank) % 4)]


def check(path):
    with h5py.File(path) as h5:
        steps = int(h5.attrs["NumSteps"])
        for step in range(steps):
            group = h5[f"Step{step}"]
            field = group["field"][()]
            assert np.array_equal(field.ravel(), 1e7 * step + np.arange(field.size)), f"the field of step {step}"
            # A long file's early steps are looked at less closely.
            if step >= steps - 4:
                assert group["e/ids"][()].tolist() == ids(step, len(field))
                assert group["cells"][()].tolist() == ids(step + 1, len(field))
                assert group["number"][()] == step
        return steps


for name in sys.argv[1:]:
    try:
        print(check(name))
    except (OSError, KeyError, RuntimeError, AssertionError) as failure:
        print(repr(failure))
