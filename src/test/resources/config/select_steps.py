"""Usage: select_steps.py DATASET SELECTION...  Prints the stored steps that ADIOS2 shows for each SelectSteps."""
import sys

import adios2

adios = adios2.Adios()
for selection in sys.argv[2:]:
    io = adios.declare_io(selection)
    io.set_parameter("SelectSteps", selection)
    with adios2.Stream(io, sys.argv[1], "r") as stream:
        print([int(stream.read("T")[0, 0]) // 1000 % 1000 for _ in stream.steps()])
