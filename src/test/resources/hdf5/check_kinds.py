"""Reads the four kinds of array of OtherReadersTest with h5py and ADIOS2, and checks the layout of docs/hdf5.md."""
import sys

import adios2
import h5py
import numpy as np
from numpy.testing import assert_array_equal


def block(variable, step, rank):
    length = [6, 6, 5 + (3 * rank + step) % 6, 2 * (step + 1) * rank][variable]
    return 1e6 * variable + 1e4 * step + 100 * rank + np.arange(length)


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def check_table(group, name, kind, blocks):
    data, table = group[name], group["ADIOS_BLOCKINFO_" + name]
    assert table.attrs["kind"] == kind
    ndim = data.ndim
    for rank, (row, expected) in enumerate(zip(table[()], blocks, strict=True)):
        start, count, (writer, offset) = row[:ndim], row[ndim : 2 * ndim], row[2 * ndim : -2]
        assert writer == rank
        start = [offset] if kind == b"local" else start
        assert_array_equal(data[tuple(slice(s, s + c) for s, c in zip(start, count))].ravel(), expected)
        if expected.size:
            assert_array_equal(row[-2:].view("<f8"), [expected.min(), expected.max()])


def check_sums(group, name):
    data = group[name][()].tobytes()
    expected = [[0, crc32c(data)]] if group[name].chunks else [crc32c(data) ^ crc32c(bytes(len(data)))]
    assert_array_equal(group["ADIOS_STAT_" + name][()], expected)


for path in sys.argv[1:]:
    with h5py.File(path) as h5:
        steps = int(h5.attrs["NumSteps"])
        wholes = []
        for step in range(steps):
            group = h5[f"Step{step}"]
            assert group.attrs["jadios_step"][0] == 1
            wholes.append({})
            for variable, kind in enumerate([b"local", b"global", b"local", b"joined"]):
                name = f"v{variable}"
                blocks = [block(variable, step, rank) for rank in range(8)]
                whole = wholes[-1][name] = np.concatenate(blocks).reshape((-1, 2) if kind == b"joined" else -1)
                assert_array_equal(group[name][()], whole)
                check_table(group, name, kind, blocks)
                check_sums(group, name)
        print(steps, h5["Step0/v2"].compression or "-")
    io = adios2.Adios().declare_io("check")
    io.set_engine("HDF5")
    with adios2.Stream(io, path, "r") as stream:
        for _, whole in zip(stream.steps(), wholes, strict=True):
            assert sorted(stream.available_variables()) == sorted(whole)
            for name, values in whole.items():
                # ADIOS2 takes every shape from the first step, so it has to be told.
                variable = stream.inquire_variable(name)
                variable.set_shape(list(values.shape))
                assert_array_equal(stream.read(name, [0] * values.ndim, list(values.shape)), values)
