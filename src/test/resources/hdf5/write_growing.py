"""Writes each index of chunks and a virtual dataset at two sizes, for IndexGrowthTest. Element i holds i."""
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
for rows in 100, 1000:
    values = np.arange(rows * 20, dtype="i4").reshape(rows, 20)
    for name, version, most in (
        ("tree", "earliest", (None, 20)),
        ("fixed", "latest", (rows, 20)),
        ("rows", "latest", (None, 20)),
        ("columns", "latest", (rows, None)),
        ("both", "latest", (None, None)),
    ):
        with h5py.File(f"{name}{rows}.h5", "w", libver=version) as h5:
            h5.create_dataset("v", data=values, chunks=(1, 2), maxshape=most)
    with h5py.File(f"virtual{rows}.h5", "w") as h5:
        layout = h5py.VirtualLayout(values.shape, "i4")
        for row in range(rows):
            h5[f"rows/{row}"] = values[row]
            layout[row] = h5py.VirtualSource(".", f"rows/{row}", (20,))
        h5.create_virtual_dataset("v", layout)
