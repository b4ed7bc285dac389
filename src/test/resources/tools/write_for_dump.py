"""Writes an HDF5 file in ADIOS2's layout, with every type that h5dump and jadios dump both show."""
import sys

import h5py
import numpy as np

random = np.random.default_rng(1)
with h5py.File(sys.argv[1], "w") as f:
    f.attrs["NumSteps"] = np.uint64(2)
    f.attrs["thirds"] = np.arange(40.0) / 3
    f.attrs["title"] = "two steps"
    f.attrs["words"] = ["word" * n for n in range(1, 9)]
    for step in range(2):
        g = f.create_group(f"Step{step}")
        g["line"] = random.standard_normal(200) * 10.0 ** random.integers(-9, 9, 200)
        g["plane"] = random.standard_normal((4, 30)).astype("f4")
        g["cube"] = np.arange(72.0).reshape(2, 3, 12) / 7
        g["odd"] = np.array([np.nan, -np.nan, np.inf, -np.inf, -0.0, 5e-324])
        g["empty"] = np.zeros((0, 3))
        g["complex"] = np.array([[1 + 2j, 3.5j], [step, -2]], "c8")
        g["z"] = 1 + 2j
        g["scalar"] = np.int8(-3)
        g["text"] = f"step {step}"
        for code in "i1 i2 i4 i8 u1 u2 u4 u8".split():
            limits = np.iinfo(code)
            g[code] = np.array([limits.min, limits.max, *range(50)], code)
