"""Prints the numbers of the steps that ADIOS2 finds in each copy, after checking their values. A copy whose path has
"closed" in it is also read as a stream, appended to, and cut back."""
import sys

import adios2
import numpy as np

OFFSETS = 1000 * np.arange(1500, dtype=np.int32)


def number(x):
    assert (x == x[0] + OFFSETS).all()
    return int(x[0])


def read(path):
    with adios2.FileReader(path) as reader:
        return [number(reader.read("x", step_selection=[step, 1]).ravel()) for step in range(reader.num_steps())]


def append(path, kept):
    adios = adios2.Adios()
    io = adios.declare_io("append")
    io.set_parameter("AppendAfterSteps", str(kept))
    with adios2.Stream(io, path, "a") as out:
        out.begin_step()
        out.write("x", 900 + OFFSETS, [1500], [0], [1500])
        out.end_step()


for path in sys.argv[1:]:
    numbers = read(path)
    print(numbers, flush=True)
    if "closed" in path and numbers:
        with adios2.Stream(path, "r") as stream:
            assert [number(stream.read("x")) for _ in stream.steps()] == numbers, path
        append(path, -1)
        assert read(path) == numbers + [900], path
        append(path, 1)
        assert read(path) == numbers[:1] + [900], path
