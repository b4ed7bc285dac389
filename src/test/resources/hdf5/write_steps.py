"""Has ADIOS2 write 30 steps of a value, which take several nodes of its root. A second argument "a" appends."""
import sys

import adios2

io = adios2.Adios().declare_io("steps")
io.set_engine("HDF5")
with adios2.Stream(io, sys.argv[1], sys.argv[2] if sys.argv[2:] else "w") as stream:
    for step in range(30):
        stream.begin_step()
        stream.write("time", float(step))
        stream.end_step()
