"""Prints what ADIOS2 reads from each dataset that is named: a line per attribute, and per variable and step.

Elements are given as the CRC-32 of their little-endian bytes. A variable's steps count those in which it exists.
"""
import sys
import zlib

import adios2.bindings as adios2
import numpy as np

DTYPES = {"double": "f8", "float": "f4", "double complex": "c16", "float complex": "c8", "char": "i1"}
DTYPES["long double"] = "g"


def dtype(name):
    return DTYPES.get(name, name.removesuffix("_t"))


def elements(source, variable, count):
    if variable.Type() == "string":
        return zlib.crc32(source.Get(variable, adios2.Mode.Sync).encode())
    data = np.zeros(count or [1], dtype(variable.Type()))
    source.Get(variable, data, adios2.Mode.Sync)
    return zlib.crc32(data.tobytes())


adios = adios2.ADIOS()
for path in sys.argv[1:]:
    print("dataset", path)
    io = adios.DeclareIO(path)
    if path.endswith(".h5"):
        io.SetEngine("HDF5")
    source = io.Open(path, adios2.Mode.ReadRandomAccess)
    for name in io.AvailableAttributes():
        attribute = io.InquireAttribute(name)
        if attribute.Type() == "string":
            data = "\0".join(attribute.DataString()).encode()
        else:
            data = np.asarray(attribute.Data(), dtype(attribute.Type())).tobytes()
        print("attribute", name, attribute.Type(), "single" if attribute.SingleValue() else "array", zlib.crc32(data))
    for name in io.AvailableVariables():
        variable = io.InquireVariable(name)
        for step in range(variable.Steps()):
            variable.SetStepSelection([step, 1])
            line = ["variable", name, variable.Type(), step]
            if variable.ShapeID() == adios2.ShapeID.LocalArray:
                for block in range(len(source.BlocksInfo(name, step))):
                    variable.SetBlockSelection(block)
                    print(*line, "block", block, variable.Count(), elements(source, variable, variable.Count()))
            else:
                shape = variable.Shape()
                if shape:
                    variable.SetSelection([[0] * len(shape), shape])
                print(*line, shape, elements(source, variable, shape))
    source.Close()
