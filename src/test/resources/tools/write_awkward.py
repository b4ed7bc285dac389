"""Writes what a conversion cannot copy exactly."""
import sys

import h5py
import numpy as np

with h5py.File(sys.argv[1] + "/ragged.h5", "w") as out:
    out["x"] = np.arange(3.0)
    out.create_dataset("ragged", (2,), h5py.vlen_dtype("i4"))[0] = [1, 2]

with h5py.File(sys.argv[1] + "/third.h5", "w") as out:
    out["third"] = np.longdouble(1) / 3
    out["half"] = np.longdouble(0.5)
