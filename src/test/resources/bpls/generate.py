"""Has ADIOS2 write datasets of every kind for the comparison of the two bpls: mpiexec -n 2 python generate.py FOLDER"""
import sys

import numpy as np
from adios2 import bindings as adios2
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.rank, comm.size
adios = adios2.ADIOS(comm)
SYNC = adios2.Mode.Sync
JOINED = 2**64 - 2
TYPES = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
         "float32", "float64", "complex64", "complex128"]


class Writer:
    def __init__(self, name, engine, **parameters):
        self.io = adios.DeclareIO(name)
        self.io.SetEngine(engine)
        self.io.SetParameters(parameters)
        self.engine = self.io.Open(f"{sys.argv[1]}/{name}", adios2.Mode.Write)
        self.variables = {}

    def steps(self, count):
        for step in range(count):
            self.engine.BeginStep()
            yield step
            self.engine.EndStep()
        self.engine.Close()

    def put(self, name, data, shape=(), start=(), operator=None):
        """Puts a block of a global or joined array, or without a shape of a local one."""
        shape, start, count = list(shape), list(start), list(data.shape)
        if name not in self.variables:
            self.variables[name] = self.io.DefineVariable(name, data, shape, start, count, False)
            if operator:
                self.variables[name].AddOperation(adios.DefineOperator(name, operator, {}), {})
        variable = self.variables[name]
        if start:
            variable.SetShape(shape)
        variable.SetSelection([start, count])
        self.engine.Put(variable, data, SYNC)

    def value(self, name, value, shape=()):
        if name not in self.variables:
            self.variables[name] = (self.io.DefineVariable(name) if isinstance(value, str)
                                    else self.io.DefineVariable(name, value, list(shape), [], [], False))
        if isinstance(value, str):
            self.engine.Put(self.variables[name], value)
        else:
            self.engine.Put(self.variables[name], value, SYNC)


def ramp(first, *shape, dtype="float64"):
    return (first + np.arange(np.prod(shape))).reshape(shape).astype(dtype)


def numbers(dtype, step):
    kind = np.dtype(dtype).kind
    if kind in "iu":
        limits = np.iinfo(dtype)
        return np.array([limits.max - step, 65 + rank, limits.min + rank, 7], dtype)
    reals = np.array([1 / 3 + step, -2.5e-7 * (rank + 1), 1234565.0, 1e20])
    return (reals + 1j * reals[::-1] if kind == "c" else reals).astype(dtype)


def types(name, engine, steps):
    out = Writer(name, engine)
    out.io.DefineAttribute("title", "Grüße \"quoted\"")
    out.io.DefineAttribute("words", ["one", "two words", ""])
    for step in out.steps(steps):
        for dtype in TYPES:
            out.put(f"array/{dtype}", numbers(dtype, step), [4 * size], [4 * rank])
            out.value(f"value/{dtype}", np.array(numbers(dtype, step)[0]))
            if step == 0 and (engine != "HDF5" or "complex" not in dtype):
                out.io.DefineAttribute(f"array/{dtype}/limits", np.tile(numbers(dtype, 0)[[0, 3]], 4))
        out.value("value/string", f"step {step}")


def kinds(name, engine, steps, **parameters):
    out = Writer(name, engine, **parameters)
    out.io.DefineAttribute("T/unit", "K")
    out.io.DefineAttribute("pi", 3.14159265)
    out.io.DefineAttribute("one", np.array([1], "int32"))
    for step in out.steps(steps):
        out.put("T", ramp(100 * step + 10 * rank, 2, 7) / 4, [2 * size, 7], [2 * rank, 0])
        out.put("grid/cube", ramp(step + rank, 2, 11, 2, dtype="int32"), [2, 11, 2 * size], [0, 0, 2 * rank])
        out.put("température", ramp(step, 1, dtype="float32"), [size], [rank])
        out.put("text", np.frombuffer(b"row %d at %d\0x" % (rank, step % 10), "uint8").reshape(1, 12).copy(),
                [size, 12], [rank, 0])
        out.value("time", np.array(0.5 * step))
        out.value("label", f"step {step}")
        if step == 1:
            out.put("once", ramp(rank, 3), [3 * size], [3 * rank])
            out.value("onceValue", np.array(7, "int32"))
        if step != 1:
            out.put("skips", ramp(step + rank, 3, dtype="int16"), [3 * size], [3 * rank])
        if engine != "HDF5":
            out.put("local", ramp(step + rank, 2 + rank, 3, dtype="float32"))
            out.put("local1", ramp(step, 12 - 9 * rank + step, dtype="int32"))
            out.value("perRank", np.array(10 * step + rank, "int32"), [adios2.LocalValueDim])
            if engine == "BP5":
                out.put("joined", ramp(step + rank, 1 + rank, 2), [JOINED, 2])
                out.put("joinedLong", ramp(step, 2 + 10 * rank), [JOINED])
            for block in range(6):
                out.put("many", ramp(step + block, 2), [12 * size], [12 * rank + 2 * block])


def changing(name, engine):
    out = Writer(name, engine)
    for step in out.steps(3):
        rows = [2, 1, 6][step]
        for _ in range(1 if step == 1 else 2):
            out.put("fewer", ramp(step + rank, 2))
        out.put("longer", ramp(step + rank, 2 + step))
        if rank == 0:
            out.value("onlyRank0", np.array(step * 1e7))
        out.put("grows", ramp(step + rank, rows, 2), [rows * size, 2], [rows * rank, 0])


def awkward(name):
    """What ADIOS2's bpls gets wrong."""
    out = Writer(name, "BP5")
    for step in out.steps(2):
        out.put("emptyBlock", ramp(5, 3 * rank), [3], [0])
        out.put("withNaN", np.array([np.nan, 1.0 + rank, -np.inf if step else 0.5]), [3 * size], [3 * rank])
        out.put("particles", ramp(10 * rank, 1 + step, 2), [JOINED, 2])
        out.put("emptyRows", ramp(5, 11 * rank, 2), [11, 2], [0, 0])
        out.put("emptyLocal", ramp(5, 2 * rank, 2))
        out.put("holes", ramp(1 + rank, 1, dtype="int32"), [2 * size], [2 * rank])
        out.put("nothing", ramp(0, 0), [0], [0])


def magnitudes(name):
    out = Writer(name, "BP5")
    for _ in out.steps(1):
        reals = np.array([sign * digits * 10.0 ** power for power in range(-8, 12) for digits in (1, 1.0000001, 9.999999)
                          for sign in (1, -1)] + [0.0, -0.0, np.inf, -np.inf, np.nan, 5e-324, 1e300])
        out.put("reals", reals, [len(reals)], [0])
        out.io.DefineAttribute("doubles", reals)
        out.io.DefineAttribute("floats", reals[:-1].astype("float32"))
        out.value("large", np.array(123456789.0))
        out.value("perRank", np.array(123456789.0 + rank), [adios2.LocalValueDim])
        out.value("names", f"rank {rank}")


def compressed(name):
    out = Writer(name, "BP5")
    for step in out.steps(2):
        out.put("packed", ramp(step, 100), [100 * size], [100 * rank], operator="bzip2")
        out.put("plain", ramp(step, 2), [2 * size], [2 * rank])


for engine, suffix in [("BP5", ".bp"), ("BP4", "4.bp"), ("BP3", "3.bp"), ("HDF5", ".h5")]:
    types(f"types{suffix}", engine, 2)
    kinds(f"kinds{suffix}", engine, 3)
    kinds(f"single{suffix}", engine, 1)
changing("changing.bp", "BP5")
changing("changing4.bp", "BP4")
kinds("flattened.bp", "BP5", 3, FlattenSteps="on")
kinds("nostats.bp", "BP5", 2, StatsLevel="0")
kinds("long.bp", "BP5", 12)
awkward("awkward.bp")
magnitudes("magnitudes.bp")
compressed("compressed.bp")
