"""Writes arrays through every operator with ADIOS2, on three ranks, as BP5, BP4 and BP3.

Usage: write_operators.py FOLDER. Leaves each array's true bytes in FOLDER/NAME.raw. For zfp, which is lossy, they are
what ADIOS2 reads back.
"""
import itertools
import sys

import adios2.bindings as adios2
import numpy as np
from mpi4py import MPI

folder = sys.argv[1]
comm = MPI.COMM_WORLD
adios = adios2.ADIOS(comm)
random = np.random.default_rng(5)


def make(pattern, dtype, shape):
    dtype = np.dtype(dtype)
    n = int(np.prod(shape))
    i = np.arange(n)
    if pattern == "noise":
        return np.frombuffer(random.bytes(n * dtype.itemsize), dtype).reshape(shape)
    values = {
        "zeros": 0 * i,
        "runs": 77 + 0 * i,
        "steps": i // 7 % 100,
        # Repeats from further back than blosclz's short distances reach.
        "far": np.resize(random.integers(0, 120, 9001), n),
        "smooth": 100 * np.sin(i / 50) + random.normal(0, 0.1, n),
        "tiny": np.sin(i / 5) * (1e-39 if dtype == np.float32 else 1e-310),
        "patchy": np.where(i // 64 % 2, 0, 1e6 * np.cos(i / 9)),
    }[pattern]
    if dtype.kind == "c":
        values = values + 1j * values[::-1]
    return values.astype(dtype).reshape(shape)


# Each case is an operator, its parameters, an array, and the rows of each rank's blocks.
cases = {}
UNEVEN = [[1, 9, 10], [0], [0, 20003, 300]]


def add(operator, parameters, pattern, dtype, rows, rest=()):
    shape = (sum(map(sum, rows)), *rest)
    name = "_".join([operator, *parameters.values(), pattern, dtype, "x".join(map(str, shape))])
    cases[name] = operator, parameters, make(pattern, dtype, shape), rows


dtypes = itertools.cycle(["float64", "float32", "int16", "uint8", "complex128", "int64", "int32"])
for compressor in ["blosclz", "lz4", "lz4hc", "zlib", "zstd"]:
    for shuffle in ["BLOSC_SHUFFLE", "BLOSC_NOSHUFFLE", "BLOSC_BITSHUFFLE"]:
        base = {"compressor": compressor, "doshuffle": shuffle}
        for pattern in ["noise", "zeros", "runs", "smooth"]:
            add("blosc", base, pattern, next(dtypes), UNEVEN)
        add("blosc", {**base, "clevel": "7", "blocksize": "3000", "nthreads": "2"}, "steps", next(dtypes), UNEVEN)
add("blosc", {}, "smooth", "float64", [[70001], [], [5]])
add("blosc", {"clevel": "9"}, "far", "uint8", [[], [90001], []])
add("blosc", {"clevel": "0"}, "smooth", "float32", UNEVEN)
add("blosc", {"threshold": "100000"}, "smooth", "float32", UNEVEN)
add("null", {}, "noise", "float64", UNEVEN)
# ADIOS2 cannot write a bzip2 block that does not shrink.
add("bzip2", {}, "steps", "float64", [[40000, 300], [0], [1000]])
add("bzip2", {"blockSize100k": "9"}, "zeros", "int32", [[5000], [], [64]])
add("bzip2", {}, "zeros", "complex128", [[9, 10], [], [64]])
add("png", {"color_type": "PNG_COLOR_TYPE_RGBA"}, "smooth", "int32", [[40], [], [33]], (57,))
add("png", {"color_type": "PNG_COLOR_TYPE_RGB"}, "steps", "uint8", [[40], [], [33]], (57, 3))
add("png", {"color_type": "PNG_COLOR_TYPE_GRAY", "bit_depth": "16"}, "smooth", "int16", [[90], [], [70]], (300,))
# ADIOS2 cannot write a zfp block of no elements, or of one.
for mode in [{"accuracy": "0.001"}, {"precision": "19"}, {"precision": "64"}, {"rate": "5.5"}, {"rate": "1"}]:
    for dtype in ["float64", "float32", "int32", "int64", "complex64", "complex128"]:
        for rest in [(), (7,), (5, 6), (1, 5), (3, 5, 6), (2, 3, 2, 5)]:
            add("zfp", mode, "smooth", dtype, [[9, 10], [], [1, 21] if rest else [21]], rest)
    for pattern in ["zeros", "tiny", "patchy"]:
        for dtype in ["float64", "float32"]:
            add("zfp", mode, pattern, dtype, [[9, 10], [], [301]], (6,))
add("zfp", {"accuracy": "1e-9"}, "smooth", "float64", [[50], [], [21]], (30, 31))
add("zfp", {"precision": "30"}, "noise", "int64", [[9, 10], [], [301]], (6,))
add("zfp", {"precision": "32"}, "noise", "int32", [[9, 10], [], [301]], (6,))

for engine in ["BP5", "BP4", "BP3"]:
    io = adios.DeclareIO(engine)
    io.SetEngine(engine)
    # BP4 and BP3 overrun their buffer if they must grow it for a block that an operator expands.
    io.SetParameters({"NumAggregators": "2", "InitialBufferSize": "32Mb"})
    out = io.Open(f"{folder}/{engine}.bp", adios2.Mode.Write)
    out.BeginStep()
    for name, (operator, parameters, array, rows) in cases.items():
        shape = list(array.shape)
        variable = io.DefineVariable(name, array.copy(), shape, [0] * len(shape), shape)
        variable.AddOperation(operator, parameters)
        start = sum(map(sum, rows[: comm.rank]))
        for count in rows[comm.rank]:
            if count == 0 and engine == "BP3":
                continue  # ADIOS2 would crash.
            variable.SetSelection([[start] + [0] * (len(shape) - 1), [count] + shape[1:]])
            out.Put(variable, array[start : start + count].copy(), adios2.Mode.Sync)
            start += count
    out.EndStep()
    out.Close()

io = adios.DeclareIO("read")
source = io.Open(f"{folder}/BP5.bp", adios2.Mode.ReadRandomAccess)
for name, (operator, _, array, _) in list(cases.items())[comm.rank :: comm.size]:
    if operator == "zfp":
        array = np.empty_like(array)
        source.Get(io.InquireVariable(name), array, adios2.Mode.Sync)
    array.tofile(f"{folder}/{name}.raw")
source.Close()
