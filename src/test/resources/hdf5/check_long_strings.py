"""Checks that h5py reads the long strings of a copy of odd-text.h5."""
import sys

import h5py

with h5py.File(sys.argv[1]) as h5:
    assert list(h5["document"].asstr()[()]) == ["x" * 700_001, "y"]
print("ok")
