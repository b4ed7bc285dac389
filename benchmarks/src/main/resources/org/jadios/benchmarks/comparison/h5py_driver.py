# The h5py driver, for one rank. It reads the plan of PlanFile.java, and runs the commands of DriverCommand.java.
import os
import socket
import sys
import time

import h5py
import hdf5plugin
import numpy as np

plan_file, channel, raw, dataset = sys.argv[2:6]
words = iter(open(plan_file + "0").read().split())


def numbers(count):
    return [int(next(words)) for _ in range(count)]


def pairs():
    return {next(words): next(words) for _ in range(int(next(words)))}


_, _, operation, _, _, _ = (next(words) for _ in range(6))
_, _, ndim = numbers(3)
shape = tuple(numbers(ndim))
parameters, options = pairs(), pairs()
transfers = []
for _ in range(int(next(words))):
    variable, step, step_count = numbers(3)
    start, count = numbers(ndim), numbers(ndim)
    box = tuple(slice(first, first + length) for first, length in zip(start, count))
    transfers += [(f"Step{step + i}/v{variable}", box, np.full(count, np.nan)) for i in range(step_count)]


def filters():
    """Returns the arguments of create_dataset for the plan's operation. Chunks are planes of the first dimension."""
    if operation == "none":
        return {}
    chosen = {
        "deflate": lambda: dict(compression="gzip", compression_opts=int(options["level"]), shuffle=True),
        "blosc": lambda: hdf5plugin.Blosc(options["compressor"], int(options["clevel"]), hdf5plugin.Blosc.SHUFFLE),
    }[operation]()
    return dict(chosen, chunks=(1,) + shape[1:])


def write():
    start = time.monotonic_ns()
    with h5py.File(dataset, "w", libver=options.get("libver")) as file:
        for name, box, array in transfers:
            file.require_dataset(name, shape, "f8", **filters()).write_direct(array, dest_sel=box)
    return time.monotonic_ns() - start


def read():
    start = time.monotonic_ns()
    with h5py.File(dataset, "r") as file:
        for name, box, array in transfers:
            file[name].read_direct(array, box)
    return time.monotonic_ns() - start


def load():
    with open(raw + "/raw.0", "rb") as file:
        for _, _, array in transfers:
            file.readinto(array)
    return 0


def clear():
    for _, _, array in transfers:
        array.fill(np.nan)
    return 0


def free_memory():
    os.remove(raw + ".memory")
    return 1


def digest():
    """Returns the same hash as ValueDigest.java."""
    total, index = 0, 0
    for _, _, array in transfers:
        bits = array.reshape(-1).view(np.uint64)
        for at in range(0, len(bits), 1 << 16):
            piece = bits[at : at + (1 << 16)]
            mixed = piece + np.arange(index, index + len(piece), dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
            total += int(((mixed ^ (mixed >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)).sum())
            index += len(piece)
    return (total + 2**63) % 2**64 - 2**63


COMMANDS = dict(LOAD=load, CLEAR=clear, FREE_MEMORY=free_memory, DIGEST=digest, WRITE=write, READ=read)
COMMANDS.update(COMPILED=int, SETUP_TIME=int)

if sys.argv[6:]:
    commands, answers = sys.argv[6:], open(channel + "0", "w")
else:
    line = socket.socket(socket.AF_UNIX)
    line.connect(channel)
    commands, answers = line.makefile("r"), line.makefile("w")
    print(0, os.getpid(), sep="\n", file=answers, flush=True)
for command in commands:
    print(COMMANDS[command.strip()](), file=answers, flush=True)
