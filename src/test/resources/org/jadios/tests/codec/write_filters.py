"""Writes FOLDER/FILTER.h5 for each HDF5 filter, with HDF5's own filters and hdf5plugin.

Usage: write_filters.py FOLDER [small]. With "small" the files are few chunks each, as seeds for the fuzzer.
"""
import itertools
import sys

import h5py
import hdf5plugin as plugin
import numpy as np
from h5py import h5d, h5p, h5s, h5t, h5z

folder, small = sys.argv[1], len(sys.argv) > 2
random = np.random.default_rng(16)


def field(dtype, *shape):
    """A smooth wave with a run of zeros, a run of one value and some noise, so that every coding option occurs."""
    n = int(np.prod(shape))
    flat = (np.sin(np.arange(n) / 17) + 1.1) * 50
    flat[n // 8 : n // 4] = 0
    flat[n // 4 : n // 3] = 7
    flat[n // 3 : n // 2] = 7 + (random.random(n // 2 - n // 3) < 0.15)
    if np.dtype(dtype).kind == "f":
        flat[n // 2 :] -= 60
    flat = flat.astype(dtype)
    if flat.dtype.kind in "iu":
        noise = flat[n - n // 6 :].view("u1")
        noise[:] = random.integers(0, 256, noise.size)
    return flat.reshape(shape)


def lossless(options):
    """Yields the options with chunks of several types and shapes, whose edges and sub-blocks are incomplete."""
    yield field("f8", 23, 19), dict(options, chunks=(12, 19))
    if not small:
        yield field(">i2", 1003), dict(options, chunks=(501,))
        yield field("u1", 9, 10, 11), dict(options, chunks=(5, 7, 11))
        yield field("f4", 301, 403), dict(options, chunks=(301, 403))
        yield np.zeros((40, 30), "i8"), dict(options, chunks=(20, 30))
        yield field("i4", 30, 41), dict(options, chunks=(16, 41), shuffle=True, fletcher32=True)


def each(*options):
    return itertools.chain.from_iterable(map(lossless, options))


def blosc2():
    """Under HDF5 2 this plugin fails on a chunk that it cannot shrink, so the values are few and the chunks not small."""
    for data, options in each(*(plugin.Blosc2(c, 5, f) for c in ("blosclz", "lz4", "zlib", "zstd") for f in (0, 1, 2, 3))):
        if data.dtype != "u1":
            yield (data // 32 % 4).astype(data.dtype), options
    if not small:
        yield field("f8", 41, 53, 67), dict(plugin.Blosc2(), chunks=(41, 53, 67))
        yield field("f8", 300_001).round(), dict(plugin.Blosc2(filters=plugin.Blosc2.DELTA), chunks=(300_001,))
        yield field("i2", 7, 11, 13, 17, 19) % 4, dict(plugin.Blosc2("zstd", 1), chunks=(7, 11, 13, 17, 19))
        yield field("u1", 50, 60) // 64, dict(plugin.Blosc2(), chunks=(50, 31))


def szip():
    for dtype, method, group in itertools.product(("u1", "<i2", ">u2", "<i4", ">f4", "<f8"), ("nn", "ec"), (8, 10, 32)):
        options = dict(compression="szip", compression_opts=(method, group))
        if small and group == 10:
            yield field(dtype, 12, 45), dict(options, chunks=(12, 45))
        elif not small:
            yield field(dtype, 37, 45), dict(options, chunks=(20, 45))
            yield field(dtype, 20_011), dict(options, chunks=(20_011,))
            yield field(dtype, 300, 3), dict(options, chunks=(101, 3))


def zfp():
    modes = [dict(accuracy=0.01), dict(precision=14), dict(rate=5.3), dict(reversible=True), {}, dict(rate=40)]
    modes += [dict(minbits=70, maxbits=300, maxprec=20, minexp=-9), dict(minbits=90, maxbits=900, maxprec=64, minexp=-1075)]
    shapes = [(101,), (13, 10), (5, 1, 6, 7), (5, 6, 7, 9)]
    for i, (mode, dtype, shape) in enumerate(itertools.product(modes, ("f4", "f8", "i4", "i8"), shapes)):
        data = field(dtype, *shape)
        if "reversible" in mode and dtype[0] == "f":
            data.flat[[3, 50, 90]] = np.nan, -np.inf, 1e-30
        chunks = shape if len(shape) > 1 else (53,)
        if mode.get("minexp") == -1075:
            # zfp cannot read back a reversible block of zeros that it should have padded.
            data, chunks = data + 1, shape
        if not small or i % 5 == 0:
            yield data, dict(plugin.Zfp(**mode), chunks=chunks)


def sz3():
    """SZ3 chooses its predictor: interpolation for a wave or noise, and Lorenzo's for sums of noise along some axes."""
    shapes = [(19,), (25,), (5003,), (70, 101), (23, 37, 41), (9, 10, 11, 12)]
    for i, (shape, dtype, kind) in enumerate(itertools.product(shapes, ("f4", "f8"), ("wave", "noise", "sums", "smooth", "sheets"))):
        data = np.sin(np.indices(shape).sum(0) / 20) * (1 + np.indices(shape)[0] % 3 * (dtype == "f8"))
        if kind != "wave":
            data = random.normal(size=shape)
            for axis in {"noise": [], "sums": range(data.ndim), "smooth": 2 * [*range(data.ndim)], "sheets": [0, -1, 0, -1]}[kind]:
                data = data.cumsum(axis)
            data.flat[17] = 1e9
        if not small or (i % 5 in (0, 2) and dtype == "f4" and shape != (25,)):
            yield data.astype(dtype), dict(plugin.SZ3(absolute=0.05), chunks=shape)
    if not small:
        yield np.full((30, 40), 7.0), dict(plugin.SZ3(absolute=0.1), chunks=(16, 16))
        yield random.normal(size=(400, 500)), dict(plugin.SZ3(absolute=2e-5), chunks=(400, 500))


CASES = {
    "zstd": each(plugin.Zstd(), plugin.Zstd(19)),
    "blosc": each(*(plugin.Blosc(c, 5, s) for c in ("blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd") for s in (0, 1, 2))),
    "blosc2": blosc2(),
    "lz4": each(plugin.LZ4(), plugin.LZ4(1000), plugin.LZ4(8)),
    "bitshuffle": each(*(plugin.Bitshuffle(n, c) for c in ("none", "lz4", "zstd") for n in (0, 24))),
    "bzip2": each(plugin.BZip2(1), plugin.BZip2(9)),
    "lzf": each(dict(compression="lzf")),
    "szip": szip(),
    "zfp": zfp(),
    "sz3": sz3(),
}


def low_level(h5, name, data, stored_type, *filters):
    creation = h5p.create(h5p.DATASET_CREATE)
    creation.set_chunk(data.shape)
    for add in filters:
        add(creation)
    h5py.Dataset(h5d.create(h5.id, name.encode(), stored_type, h5s.create_simple(data.shape), dcpl=creation))[...] = data


def narrow(base, bits, offset=0):
    narrowed = base.copy()
    narrowed.set_precision(bits)
    narrowed.set_offset(offset)
    return narrowed


for name, cases in CASES.items():
    with h5py.File(f"{folder}/{name}.h5", "w", libver=("v108", "v114")) as h5:
        for number, (data, options) in enumerate(cases):
            h5.create_dataset(f"{number:03} {data.dtype.str} {data.shape}", data=data, **options)

with h5py.File(f"{folder}/stacked.h5", "w", libver=("v110", "v114")) as h5:
    noise = random.integers(0, 256, 3000).astype("u1")
    # The first compressor makes noise longer, so the second decodes to more than a chunk.
    low_level(h5, "zstd, deflate", noise, h5t.STD_U8LE, lambda c: c.set_filter(plugin.ZSTD_ID), lambda c: c.set_deflate(1))
    for bits in 5, 12, 24:
        data = (field("i4", 20, 45) % 2**bits).astype("u4")
        base = {5: h5t.STD_U8LE, 12: h5t.STD_U16BE, 24: h5t.STD_U32LE}[bits]
        low_level(h5, f"szip of {bits} bits", data, narrow(base, bits), lambda c: c.set_szip(h5z.SZIP_NN_OPTION_MASK, 16))
    record = h5t.create(h5t.COMPOUND, 24)
    record.insert(b"a", 0, h5t.STD_I16BE)
    record.insert(b"b", 4, h5t.array_create(narrow(h5t.STD_U32LE, 11), (3,)))
    record.insert(b"c", 16, h5t.py_create(np.dtype("S5")))
    rows = np.zeros(50, [("a", "i2"), ("b", "u4", 3), ("c", "S5")])
    rows["a"], rows["b"], rows["c"] = np.arange(-20, 30), random.integers(0, 2048, (50, 3)), b"abc"
    low_level(h5, "n-bit compound", rows, record, lambda c: c.set_filter(h5z.FILTER_NBIT))
