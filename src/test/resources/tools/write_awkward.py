"""Writes what a conversion cannot copy exactly."""
import sys

import adios2
import h5py
import numpy as np

with h5py.File(sys.argv[1] + "/ragged.h5", "w") as out:
    out["x"] = np.arange(3.0)
    out.create_dataset("ragged", (2,), h5py.vlen_dtype("i4"))[0] = [1, 2]

with adios2.Stream(sys.argv[1] + "/third.bp", "w") as out:
    out.write("third", np.array(np.longdouble(1) / 3))
    out.write("half", np.array(np.longdouble(0.5)))
