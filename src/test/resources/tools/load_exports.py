"""Loads what ExportTest exported, and compares it with the bytes that were put."""
import csv
import os
import sys

import numpy as np
from numpy.testing import assert_array_equal

os.chdir(sys.argv[1])
types = {f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
types.update({"float": "f4", "double": "f8", "long double": "f16", "char": "i1"})
types.update({"float complex": "c8", "double complex": "c16"})
for name, code in types.items():
    put = np.fromfile(name + ".raw", code).reshape(20, 30)
    loaded = np.load(name + ".npy")
    assert (loaded.dtype, loaded.shape, loaded.tobytes()) == (put.dtype, put.shape, put.tobytes()), name
    parts = put.view(put.real.dtype)
    with open(name + ".csv", newline="") as table:
        parsed = np.array([[parts.dtype.type(cell) for cell in row] for row in csv.reader(table)])
    assert_array_equal(parsed, parts, name, strict=True)

T = np.arange(24.0).reshape(6, 4)
expected = {
    "T": T + 200,
    "box": np.stack([T, T + 200])[:, 1:4, -2:],
    "time": np.array([0, 0.25, 0.5]),
    "scalar": np.array(0.25),
    "phase": np.array(["", "é 1", "é 2"]),
    "load": np.array([200, 208, 216]),
    "cells": np.array([200, 201, *range(208, 212), -1, -2, *range(216, 222)], "i4").reshape(7, 2),
    "empty": np.zeros((0, 2)),
}
for name, values in expected.items():
    assert_array_equal(np.load(name + ".npy"), values, name, strict=True)
print("ok")
