"""Checks that ADIOS2, h5py and netCDF4 read the arrays of strings that DatatypesTest wrote into the given folder."""
import os
import sys

import adios2
import h5py
import netCDF4

os.chdir(sys.argv[1])
STEPS = [["north", "", "süd", "x"], ["a", "a much longer name", "b", "c"]]

with adios2.Stream("strings.bp", "r") as stream:
    for _ in stream.steps():
        for name in "names", "joined":
            shape = stream.inquire_variable(name + "/__strings__").shape()
            rows = stream.read(name + "/__strings__", [0] * len(shape), shape)
            assert [row.tobytes().rstrip(b"\0").decode() for row in rows.reshape(4, -1)] == STEPS[stream.current_step()], rows
    assert stream.current_step() == 1

with h5py.File("strings.h5") as h5, netCDF4.Dataset("strings.nc") as nc:
    for step, expected in enumerate(STEPS):
        for name in "names", "joined":
            assert list(h5[f"Step{step}/{name}"].asstr()[()].flat) == expected
            assert list(nc[name][step].flat) == expected, nc[name][step]

# ADIOS2 skips datasets of strings, and must still read the rest.
io = adios2.Adios().declare_io("hdf5")
io.set_engine("HDF5")
with adios2.Stream(io, "strings.h5", "r") as stream:
    assert [stream.read("time") for _ in stream.steps()] == [0, 1]
print("ok")
