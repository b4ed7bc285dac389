"""Reads the compressed array of OtherReadersTest with h5py and ADIOS2."""
import sys

import adios2
import h5py
import numpy as np

expected = np.arange(700 * 300).reshape(700, 300)
with h5py.File(sys.argv[1]) as h5:
    data = h5["Step1/T"]
    np.testing.assert_array_equal(data[()], expected)
    assert data.id.get_num_chunks() > 1
    print(data.compression, data.shuffle)
io = adios2.Adios().declare_io("check")
io.set_engine("HDF5")
with adios2.Stream(io, sys.argv[1], "r") as stream:
    for _ in stream.steps():
        np.testing.assert_array_equal(stream.read("T"), expected)
