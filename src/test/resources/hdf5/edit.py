"""Changes a file as its owner might: runs statements with the file open as h5."""
import sys

import h5py
import numpy as np

with h5py.File(sys.argv[1], "r+") as h5:
    exec(sys.argv[2], {"h5": h5, "np": np})
