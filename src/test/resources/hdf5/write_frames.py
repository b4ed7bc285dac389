"""write_frames.py FOLDER: all.h5, whose virtual array "v" joins frame0.h5 to frame2.h5, and which has a plain array too."""
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
for number in range(3):
    with h5py.File(f"frame{number}.h5", "w") as frame:
        frame["v"] = np.array([float(number)])
with h5py.File("all.h5", "w") as file:
    file["plain"] = np.array([7.0])
    space = h5py.h5s.create_simple((0,), (h5py.h5s.UNLIMITED,))
    space.select_hyperslab((0,), (h5py.h5s.UNLIMITED,), (1,), (1,))
    creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    creation.set_virtual(space, b"frame%b.h5", b"v", h5py.h5s.create_simple((1,)))
    h5py.h5d.create(file.id, b"v", h5py.h5t.IEEE_F64LE, space, dcpl=creation)
