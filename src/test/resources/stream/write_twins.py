"""Writes 1/data.bp and 2/data.bp in a folder, alike but for their values, with one of ADIOS2's engines or with h5py."""
import pathlib
import sys

import adios2
import h5py
import numpy as np

engine, folder = sys.argv[1:]
for run in (1, 2):
    path = pathlib.Path(folder, str(run), "data.bp")
    path.parent.mkdir()
    values = np.full(1000, float(run))
    if engine == "h5py":
        with h5py.File(path, "w") as file:
            file["v"] = values
        continue
    io = adios2.Adios().declare_io("twin")
    io.set_engine(engine)
    with adios2.Stream(io, str(path), "w") as stream:
        stream.begin_step()
        stream.write("v", values, [1000], [0], [1000])
        stream.end_step()
