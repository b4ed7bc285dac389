"""Checks what jadios convert and export made of the files of write_types.py, in the given folder."""
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
with h5py.File("types-numbers-latest.h5") as original, h5py.File("numbers.h5") as copy:
    assert copy["flags"].dtype == bool and copy["flag"][()] == np.True_ and copy.attrs["flag"] is np.True_
    assert h5py.check_enum_dtype(copy["colours"].dtype) == h5py.check_enum_dtype(original["colours"].dtype)
    assert h5py.check_enum_dtype(copy.attrs.get_id("colours").dtype) == h5py.check_enum_dtype(original["colours"].dtype)
    assert not copy["colours"].attrs

with h5py.File("types-compounds-latest.h5") as original:
    table, exported = original["table"][1:], np.load("table.npy")
    assert exported.shape == (2, 2) and len(exported.dtype.names) == 10, exported.dtype
    for name in "id", "z", "colour", "a/b", "grid":
        assert np.array_equal(exported[name], table[name]), name
    assert np.array_equal(exported["at/y"], table["at"]["y"])
    assert np.array_equal(exported["at/tags"], table["at"]["tags"].astype("U"))
print("ok")
