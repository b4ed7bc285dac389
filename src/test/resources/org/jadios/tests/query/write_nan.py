"""Writes with ADIOS2 small blocks that hold one NaN, for some of which it stores a plausible but wrong min/max."""

import sys

import adios2
import numpy as np

random = np.random.default_rng(1)
for engine in "BP5", "BP4", "BP3":
    io = adios2.Adios().declare_io(engine)
    io.set_engine(engine)
    with adios2.Stream(io, f"{sys.argv[1]}/{engine}.bp", "w") as out:
        for _ in out.steps(2):
            for block in range(60):
                values = random.normal(block, 1, 9)
                values[random.integers(9)] = np.nan
                place = [600], [10 * block], [9]
                out.write("a", values, *place)
                out.write("b", values.astype(np.float32), *place)
                out.write("c", random.integers(2**64 - 9, 2**64, 9, dtype=np.uint64), *place)
