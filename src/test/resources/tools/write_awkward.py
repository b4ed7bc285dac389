"""Writes what a conversion cannot copy exactly."""
import sys

import h5py
import netCDF4
import numpy as np

with h5py.File(sys.argv[1] + "/filtered.h5", "w") as out:
    out["x"] = np.arange(3.0)
    odd = out.create_dataset("odd", (2,), "i4", chunks=(2,), compression=40000, allow_unknown_filter=True)
    odd.id.write_direct_chunk((0,), b"12345")

with netCDF4.Dataset(sys.argv[1] + "/short.nc", "w") as out:
    out.createDimension("time", None)
    for name, length in ("time", 5), ("whole", 5), ("short", 2):
        out.createVariable(name, "f8", ("time",))[:length] = np.arange(length)

with h5py.File(sys.argv[1] + "/third.h5", "w") as out:
    out["third"] = np.longdouble(1) / 3
    out["half"] = np.longdouble(0.5)
