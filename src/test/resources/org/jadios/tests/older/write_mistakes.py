"""Writes small datasets with ADIOS2 on four ranks, in BP5, BP4 and BP3: two with a writer's mistake, and one to damage.

Usage: write_mistakes.py FOLDER
"""
import sys

import adios2.bindings as adios2
import numpy as np
from mpi4py import MPI

rank = MPI.COMM_WORLD.rank
adios = adios2.ADIOS(MPI.COMM_WORLD)


def write(name, engine, steps, shape, start, count):
    """Element i of the array v is 100 * step + i + 1."""
    io = adios.DeclareIO(f"{name} {engine}")
    io.SetEngine(engine)
    io.SetParameter("NumAggregators", "1")
    io.DefineAttribute("title", "the title")
    out = io.Open(f"{sys.argv[1]}/{name} {engine}.bp", adios2.Mode.Write)
    variable = io.DefineVariable("v", np.zeros(count), [shape], [start], [count])
    for step in range(steps):
        out.BeginStep()
        if step == 1:
            io.DefineAttribute("late", "one")
        out.Put(variable, 100.0 * step + start + 1 + np.arange(count), adios2.Mode.Sync)
        out.EndStep()
    out.Close()


for engine in ["BP5", "BP4", "BP3"]:
    # Only rank 2 knows that the array has 11 elements.
    write("enlarged", engine, 1, *[(8, 0, 2), (8, 2, 2), (11, 6, 5), (8, 4, 2)][rank])
    write("no offset", engine, 2, 8, 0 if rank == 3 else 2 * rank, 2)
    write("sound", engine, 4, 8, 2 * rank, 2)
