"""Writes small datasets for the fuzzer with ADIOS2: one for each decoder, and BP4 and BP3 with much metadata.

Usage: write_seeds.py FOLDER
"""
import sys

import adios2.bindings as adios2
import numpy as np

folder = sys.argv[1]
adios = adios2.ADIOS()
field = (np.arange(24 * 20) // 3 % 50).reshape(24, 20)
OPERATIONS = {
    "blosclz": ("blosc", {"blocksize": "1024", "clevel": "9"}, "f8"),
    "blosclz-unshuffled": ("blosc", {"doshuffle": "BLOSC_NOSHUFFLE", "clevel": "9"}, "i4"),
    "lz4": ("blosc", {"compressor": "lz4"}, "f4"),
    "zlib": ("blosc", {"compressor": "zlib", "doshuffle": "BLOSC_BITSHUFFLE"}, "i2"),
    "zstd": ("blosc", {"compressor": "zstd", "blocksize": "2048"}, "f8"),
    "bzip2": ("bzip2", {}, "f8"),
    "null": ("null", {}, "u1"),
    "png": ("png", {}, "i4"),
    "zfp-accuracy": ("zfp", {"accuracy": "0.1"}, "f8"),
    "zfp-rate": ("zfp", {"rate": "4"}, "f4"),
    "zfp-precision": ("zfp", {"precision": "32"}, "i4"),
}


def begin(name, engine):
    io = adios.DeclareIO(name)
    io.SetEngine(engine)
    io.SetParameters({"Profile": "Off", "StatsBlockSize": "200"})
    return io, io.Open(f"{folder}/{name}.bp", adios2.Mode.Write)


for name, (operator, parameters, dtype) in OPERATIONS.items():
    io, out = begin(name, "BP4")
    variable = io.DefineVariable("a", field.astype(dtype), [24, 20], [0, 0], [24, 20])
    variable.AddOperation(operator, parameters)
    out.BeginStep()
    out.Put(variable, field.astype(dtype), adios2.Mode.Sync)
    out.EndStep()
    out.Close()

for engine in ["BP4", "BP3"]:
    io, out = begin(engine, engine)
    data = field.astype("f8")
    packed = io.DefineVariable("packed", data, [24, 20], [0, 0], [24, 20])
    packed.AddOperation("blosc", {})
    arrays = [
        packed,
        io.DefineVariable("global", data, [30, 20], [3, 0], [24, 20]),
        io.DefineVariable("joined", data, [2**64 - 2, 20], [], [24, 20]),
        io.DefineVariable("local", data, [], [], [480]),
        io.DefineVariable("empty", data, [], [], [0]),
        io.DefineVariable("value", data),
        io.DefineVariable("each", data, [adios2.LocalValueDim]),
    ]
    text = io.DefineVariable("text")
    io.DefineAttribute("numbers", np.arange(3.0))
    io.DefineAttribute("word", "one")
    io.DefineAttribute("words", ["one", "two"])
    for step in range(3):
        out.BeginStep()
        for variable in arrays[step:]:
            out.Put(variable, data, adios2.Mode.Sync)
        out.Put(text, "step")
        out.EndStep()
    out.Close()
