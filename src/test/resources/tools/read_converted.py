"""Checks conversions of Samples.kinds with h5py and ADIOS2."""
import sys

import adios2
import h5py
import numpy as np

with h5py.File(sys.argv[1]) as h5, adios2.Stream(sys.argv[2], "r") as bp:
    for step, _ in enumerate(bp.steps()):
        base = 100 * step
        rows = [base + 8 * rank + i / 4 for rank in range(3) for i in range(2 * ((rank + step) % 3))]
        expected = {
            "T": base + np.arange(24.0).reshape(6, 4),
            "e/x": np.reshape(rows, (-1, 2)),
            "grows": [base + 8 * rank - i for rank in range(3) for i in range(step + 1)],
            "load": [base, base + 8, base + 16],
            "time": step / 4,
        }
        for name, values in expected.items():
            np.testing.assert_array_equal(h5[f"Step{step}/{name}"][()], values, name)
            # Without a box, ADIOS2's Python gives only the first writer's rows of a joined array.
            shape = list(np.shape(values))
            assert bp.inquire_variable(name).shape() == shape, name
            np.testing.assert_array_equal(bp.read(name, [0] * len(shape), shape), values, name)
        np.testing.assert_array_equal(bp.read("cells", block_id=2), [[-1, -2]])
        assert bp.read_attribute("T/unit") == "K"
    assert step == 2
print("ok")
