"""Reads with ADIOS2 each rank's share of every 1-D array of FOLDER/ours.bp, and compares it with FOLDER/NAME.raw.

Usage: read_shares.py FOLDER. Prints how many arrays were equal on all ranks.
"""
import sys

import adios2.bindings as adios2
import numpy as np
from mpi4py import MPI

folder = sys.argv[1]
comm = MPI.COMM_WORLD
adios = adios2.ADIOS(comm)
io = adios.DeclareIO("read")
source = io.Open(f"{folder}/ours.bp", adios2.Mode.ReadRandomAccess)
DTYPES = {"double": "f8", "float": "f4", "double complex": "c16", "float complex": "c8"}
wrong = []
names = sorted(io.AvailableVariables())
for name in names:
    variable = io.InquireVariable(name)
    truth = np.fromfile(f"{folder}/{name}.raw", DTYPES.get(variable.Type(), variable.Type().removesuffix("_t")))
    start, end = (len(truth) * rank // comm.size for rank in (comm.rank, comm.rank + 1))
    share = np.empty(end - start, truth.dtype)
    variable.SetSelection([[start], [end - start]])
    source.Get(variable, share, adios2.Mode.Sync)
    if variable.Shape() != [len(truth)] or share.tobytes() != truth[start:end].tobytes():
        wrong.append(name)
source.Close()
wrong = comm.reduce(wrong)
if comm.rank == 0:
    print(len(names), "arrays, wrong:", wrong)
