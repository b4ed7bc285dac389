"""Writes BP4 and BP3 with ADIOS2 on three ranks: every kind and type, and each situation that trips up a reader.

Usage: write_older.py FOLDER. Element i of rank r's block in step s is 100 s + 10 r + i, unless a function says otherwise.
"""
import sys

import adios2.bindings as adios2
import numpy as np
from mpi4py import MPI

folder = sys.argv[1]
rank = MPI.COMM_WORLD.rank
adios = adios2.ADIOS(MPI.COMM_WORLD)
JOINED = 2**64 - 2
TYPES = "int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()


class Writer:
    opened = 0

    def __init__(self, name, engine="BP4", mode=adios2.Mode.Write, **parameters):
        Writer.opened += 1
        self.io = adios.DeclareIO(f"io{Writer.opened}")
        self.io.SetEngine(engine)
        self.io.SetParameters({"NumAggregators": "2", **parameters})
        self.out = self.io.Open(f"{folder}/{name}.bp", mode)
        self.variables = {}
        self.step = 0

    def steps(self, numbers):
        for self.step in numbers:
            self.out.BeginStep()
            yield self.step
            self.out.EndStep()
        self.out.Close()

    def put(self, name, shape=(), start=(), count=(), dtype="float64", first=0):
        data = (100 * self.step + 10 * rank + first + np.arange(max(1, int(np.prod(count))))).astype(dtype)
        if name not in self.variables:
            self.variables[name] = self.io.DefineVariable(name, data, list(shape), list(start), list(count))
        variable = self.variables[name]
        if start:
            variable.SetShape(list(shape))
        if count:
            variable.SetSelection([list(start), list(count)])
        self.out.Put(variable, data, adios2.Mode.Sync)

    def put_row(self, name="row"):
        self.put(name, [3, 4], [rank, 0], [1, 4])

    def put_text(self, name, text):
        if name not in self.variables:
            self.variables[name] = self.io.DefineVariable(name)
        self.out.Put(self.variables[name], text)


for engine in ["BP4", "BP3"]:
    w = Writer(engine, engine)
    w.io.DefineAttribute("unit", "°K")
    w.io.DefineAttribute("blank", "")
    w.io.DefineAttribute("names", ["a", "", "ccc"])
    w.io.DefineAttribute("one name", ["a"])
    w.io.DefineAttribute(f"from rank {rank}", np.array([rank], "int32"))
    for dtype in TYPES:
        w.io.DefineAttribute(f"{dtype}/range", np.array([1, 2, 3], dtype))
    for step in w.steps(range(3)):
        for dtype in TYPES:
            w.put(dtype, [6], [2 * rank], [2], dtype)
            w.put(f"{dtype} value", dtype=dtype)
        w.put_row()
        w.put("each", [adios2.LocalValueDim], dtype="int32")
        w.put_text("text", f"step {step} of rank {rank}")
        w.put("joined", [JOINED, 2], [], [rank + step, 2])
        w.put("joined columns", [2, JOINED], [], [2, 1])
        w.put("local", [], [], [rank, 2 * rank])
        w.put("growing", [3 * step], [rank * step], [step])
        for block in range(rank + 1):
            w.put("uneven", [6], [rank * (rank + 1) // 2 + block], [1], first=block)
        if step != 1 and rank == 2:
            w.put("sparse", [4], [1], [2])
        if step == 1:
            w.io.DefineAttribute("late", np.array([1.5]))

    w = Writer(f"long text in {engine}", engine)
    for step in w.steps(range(3)):
        w.put_row()
        if step == 1:
            w.put_text("long text", "x" * 70_000 + "end")

w = Writer("misplaced", NumAggregators="1", FlushStepsCount="2")
for step in w.steps(range(4)):
    w.put_row()

w = Writer("gaps")
for step in w.steps(range(4)):
    if step in (1, 3):
        w.put_row()

w = Writer("flushed")
for step in w.steps(range(2)):
    w.put("a", [6], [rank], [1])
    w.put_row()
    w.out.Flush(-1)
    w.put("a", [6], [3 + rank], [1], first=1)

for name, parameters in {"no statistics": {"StatsLevel": "0"}, "part statistics": {"StatsBlockSize": "4"}}.items():
    w = Writer(name, **parameters)
    for step in w.steps(range(1)):
        w.put("a", [9, 3], [3 * rank, 0], [3, 3])

for mode, steps in [(adios2.Mode.Write, range(2)), (adios2.Mode.Append, range(2, 4))]:
    w = Writer("appended", mode=mode)
    w.io.DefineAttribute("first step", np.array([steps[0]], "int32"))
    for step in w.steps(steps):
        w.put_row()

w = Writer("long attribute")
w.io.DefineAttribute("long", "y" * 140_000)
w.io.DefineAttribute("long list", ["a", "z" * 70_000, "b"])
w.io.DefineAttribute("short", "s")
for step in w.steps(range(1)):
    w.put_row()

w = Writer("nothing")
w.out.Close()

w = Writer("attributes alone")
w.io.DefineAttribute("a", "b")
w.out.Close()
