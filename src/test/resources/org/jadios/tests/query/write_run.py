"""write_run.py DATASET ENGINE OFFSET: two steps of two blocks, for QueryProcessTest."""
import sys

import adios2
import numpy as np

adios = adios2.Adios()
io = adios.declare_io("writer")
io.set_engine(sys.argv[2])
with adios2.Stream(io, sys.argv[1], "w") as out:
    for _ in out.steps(2):
        for start, block in ((0, [1.0, 6, 7]), (3, [2.0, 5, 8])):
            out.write("v", np.array(block) + int(sys.argv[3]), [6], [start], [3])
