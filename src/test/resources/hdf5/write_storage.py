"""Writes HDF5 files with each kind of structure and storage into the given folder, for StorageKindsTest and the fuzzer.

With "small" as a second argument, the files are mostly structure. What h5py has no call for is done through ctypes.
"""
import ctypes
import itertools
import os
import shutil
import sys

import h5py
import numpy as np
from h5py import h5d, h5f, h5g, h5p, h5s, h5t

os.chdir(sys.argv[1])
small = "small" in sys.argv[2:]
random = np.random.default_rng(1)
library = ctypes.CDLL(h5p.__file__)
ENDLESS = h5s.UNLIMITED
RECORD = np.dtype([("id", "i4"), ("mass", ">f8")])


def call(function, plist, *arguments):
    assert getattr(library, function)(ctypes.c_int64(plist.id), *arguments) >= 0
    return plist


def create(name, latest, creation=None):
    access = h5p.create(h5p.FILE_ACCESS)
    access.set_libver_bounds(h5f.LIBVER_LATEST if latest else h5f.LIBVER_EARLIEST, h5f.LIBVER_LATEST)
    return h5py.File(h5f.create(f"{name}-{'latest' if latest else 'earliest'}.h5".encode(), fcpl=creation, fapl=access))


def numbers(*shape, dtype="i4"):
    return random.integers(1, 100, shape).astype(dtype)


def early():
    plist = h5p.create(h5p.DATASET_CREATE)
    plist.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    return plist


def few_chunks(h5):
    """Each index, with and without filters."""
    for (limit, most), packing in itertools.product(
        dict(fixed=(5, 7), roomy=(9, 12), rows=(None, 12), columns=(9, None), both=(None, None)).items(), (None, "gzip")
    ):
        dataset = h5.create_dataset(
            f"{limit} {packing}", (5, 7), "i2", chunks=(2, 3), maxshape=most, compression=packing, fillvalue=-7
        )
        dataset[2:, :] = numbers(3, 7)
    h5.create_dataset("single", data=numbers(3, 4), chunks=(3, 4))
    h5.create_dataset("single gzip", data=numbers(3, 4), chunks=(3, 4), compression="gzip")
    h5.create_dataset("implicit", data=numbers(5, 7), chunks=(2, 3), maxshape=(6, 10), dcpl=early())


def everyday(h5):
    h5["scalar"] = 7
    h5["g/contiguous"] = numbers(3, 4)
    h5["g/contiguous"].attrs["unit"] = "K"
    h5["g/soft"] = h5py.SoftLink("contiguous")
    compact = h5p.create(h5p.DATASET_CREATE)
    compact.set_layout(h5d.COMPACT)
    h5.create_dataset("compact", data=numbers(6), dcpl=compact)
    # HDF5 cannot read back the dense groups that it writes with lengths of 2 bytes.
    if h5.id.get_create_plist().get_sizes()[1] == 2:
        return
    dense = h5.create_group("dense", track_order=True)
    for i in range(10):
        dense[f"member {i}"] = h5["scalar"] if i else numbers(2)
    dense.attrs.update({f"attribute {i}": i for i in range(10)}, huge=numbers(1100))


def indexes(h5):
    few_chunks(h5)
    masked = h5.create_dataset("skipped filters", (8,), "i4", chunks=(4,), compression="gzip", shuffle=True)
    masked[:4] = numbers(4)
    masked.id.write_direct_chunk((4,), numbers(4).tobytes(), filter_mask=3)
    for name, most in ("fixed", (5, 7)), ("rows", (None, 7)), ("both", (None, None)):
        plist = h5p.create(h5p.DATASET_CREATE)
        plist.set_chunk((2, 3))
        plist.set_deflate(4)
        call("H5Pset_chunk_opts", plist, 2)
        space = h5s.create_simple((5, 7), tuple(n or ENDLESS for n in most))
        h5py.Dataset(h5d.create(h5.id, b"plain edges " + name.encode(), h5t.STD_I32LE, space, plist))[...] = numbers(5, 7)
    never = h5p.create(h5p.DATASET_CREATE)
    never.set_chunk((2,))
    never.set_fill_value(np.array(7, "i4"))
    never.set_fill_time(h5d.FILL_TIME_NEVER)
    h5py.Dataset(h5d.create(h5.id, b"never filled", h5t.STD_I32LE, h5s.create_simple((6,)), never))[:2] = 1
    shrunk = h5.create_dataset("shrunk", data=numbers(9, 9), chunks=(2, 2), maxshape=(None, None))
    shrunk.resize((3, 5))
    shrunk.resize((6, 6))


def many_chunks(h5):
    """Trees of several levels, and arrays with secondary blocks and pages, some of them never written."""
    shape = (2, 3, 200) if small else (12, 20, 50)
    for name, most in dict(fixed=shape, first=(None, 23, 200), middle=(13, None, 200), two=(None, 20, None)).items():
        for packing in (None,) if small else (None, "gzip"):
            dataset = h5.create_dataset(
                f"{name} {packing}", shape, "u1", chunks=(1, 1, 1 if small else 2), maxshape=most, compression=packing
            )
            if small:
                dataset[1, 2, 100:] = dataset[0, 0, :3] = 9
            else:
                dataset[:3], dataset[8:, 5:] = numbers(3, 20, 50), numbers(4, 15, 50)
    for name, most in ("fixed", (150_000,)), ("growing", (None,)):
        sparse = h5.create_dataset("sparse " + name, (150_000,), "i1", chunks=(1,), maxshape=most, fillvalue=3)
        for at in (5, 140_000) if small else (0, 5, 600, 131_100, 140_000, 143_000, 149_990):
            sparse[at : at + 10] = numbers(10)
    h5.create_dataset("implicit", data=numbers(700, dtype="u1"), chunks=(2,), dcpl=early())


def shared(h5):
    for i in range(3):
        dataset = h5.create_dataset(f"d{i}", (4, 6), "f4", chunks=(2, 3), compression="gzip", fillvalue=2.5)
        dataset[:2] = numbers(2, 6)
        dataset.attrs["unit"] = np.bytes_("kelvin")
        h5[f"scalar {i}"] = i
    everyday(h5)
    h5.create_group("twin", track_order=True).attrs.update(h5["dense"].attrs)


def large_groups(h5):
    plist = h5p.create(h5p.GROUP_CREATE)
    plist.set_link_creation_order(h5p.CRT_ORDER_TRACKED)
    group = h5py.Group(h5g.create(h5.id, b"compressed links", gcpl=call("H5Pset_deflate", plist, 6)))
    for i in range(12 if small else 400):
        group[f"member with a long name {i}"] = i
    group["a name that is huge " * 250] = 5
    if not small:
        for i in range(300):
            h5.require_group("nested heap").attrs[f"a{i}"] = numbers(700)


def select(shape, *slabs, most=None):
    """Returns a dataspace with the union of hyperslabs (start, count, stride, block) selected, or else everything."""
    space = h5s.create_simple(shape, most)
    for i, slab in enumerate(slabs):
        space.select_hyperslab(*slab, op=h5s.SELECT_OR if i else h5s.SELECT_SET)
    return space


def virtual(h5, name, shape, dtype, mappings, most=None):
    plist = h5p.create(h5p.DATASET_CREATE)
    plist.set_fill_value(np.array(99, dtype))
    for target, file, dataset, source in mappings:
        plist.set_virtual(target, file.encode(), dataset.encode(), source)
    space = h5s.create_simple(shape, most) if shape else h5s.create(h5s.SCALAR)
    h5d.create(h5.id, name.encode(), h5t.py_create(np.dtype(dtype)), space, plist)


def write_sources():
    os.makedirs("sources", exist_ok=True)
    with h5py.File("sources/100%.h5", "w") as h5:
        h5["flat"] = numbers(6, 8)
        h5.create_dataset("chunked", data=numbers(6, 8), chunks=(4, 3), compression="gzip")
        h5.create_dataset("grown", data=numbers(7, 3), maxshape=(None, 3), chunks=(2, 3))
        h5.create_dataset("wider", data=numbers(3, 5), maxshape=(3, None), chunks=(2, 3))
        h5["scalar"] = np.int32(5)
        h5["records"] = np.array([(1, 2.5), (3, 4.5)], RECORD)
        h5["link"] = h5py.SoftLink("/flat")
    for block in range(3):
        with h5py.File(f"sources/frame{block}.h5", "w") as h5:
            h5["frame"] = numbers(2, 3)
            h5["names"] = np.array([f"frame {block}" * (block + 1), "", "µ"], h5py.string_dtype())


def virtuals(h5):
    other, a = "sources/100%%.h5", (6, 8)
    h5["own"] = numbers(*a)
    names = (other, "flat"), (other, "chunked"), (".", "own"), (other, "link")
    shape = (5, 6, 8)
    virtual(h5, "stacked", shape, "i4", [(select(shape, ((i, 0, 0), (1, 6, 8))), *n, select(a)) for i, n in enumerate(names)])
    shape = (6, 35)
    virtual(h5, "beside", shape, "i4", [(select(shape, ((0, 8 * i), a)), *n, select(a)) for i, n in enumerate(names)])
    shape = (13, 17)
    virtual(h5, "interleaved", shape, "i4", [(select(shape, ((i // 2, i % 2), a, (2, 2))), *n, select(a)) for i, n in enumerate(names)])
    virtual(h5, "reshaped", (50,), "i4", [(select((50,), ((1,), (8,), (6,), (3,))), other, "chunked", select(a, ((0, 1), (2, 2), (3, 4), (2, 3))))])
    ell, steps = select((7, 7), ((0, 0), (5, 2)), ((3, 0), (2, 6))), select(a, ((0, 0), (2, 3)), ((1, 4), (3, 4)))
    virtual(h5, "irregular", (7, 7), "i4", [(ell, other, "chunked", steps)])
    virtual(h5, "overlapping", a, "i4", [(select(a), other, "flat", select(a)), (select(a, ((1, 2), (2, 3))), ".", "own", select(a, ((0, 0), (3, 2))))])
    virtual(h5, "nested", (6, 17), "f8", [(select((6, 17)), ".", "interleaved", select((13, 17), ((3, 0), (6, 17))))])
    virtual(h5, "scalar", (), "i4", [(h5s.create(h5s.SCALAR), other, "scalar", h5s.create(h5s.SCALAR))])
    virtual(h5, "records", (2,), RECORD, [(select((2,)), other, "records", select((2,)))])
    h5["names"] = np.array(["own", "names", "here"], h5py.string_dtype())
    names = h5py.VirtualLayout((5, 3), h5py.string_dtype())
    for row, file in enumerate(["sources/frame2.h5", ".", "sources/frame0.h5", "sources/frame1.h5"]):
        names[row] = h5py.VirtualSource(file, "names", (3,), h5py.string_dtype())
    h5.create_virtual_dataset("all names", names)
    rows, columns = (ENDLESS, 3), (3, ENDLESS)
    every_row = lambda shape=(4, 3), most=rows: select(shape, ((0, 0), (1, 1), (1, 1), (ENDLESS, 3)), most=most)
    virtual(h5, "grown", (4, 3), "i4", [(every_row(), other, "grown", every_row())], rows)
    if small:
        # HDF5 does not see that the inner one has grown, so h5py is no judge of this.
        virtual(h5, "grown twice", (2, 3), "i4", [(every_row(), ".", "grown", every_row())], rows)
    pairs = select((3, 2), ((0, 1), (1, ENDLESS), (1, 3), (3, 2)), most=columns)
    virtual(h5, "wider", (3, 2), "i4", [(pairs, other, "wider", select((3, 2), ((0, 0), (3, ENDLESS)), most=columns))], columns)
    frames = select((0, 3), ((1, 0), (ENDLESS, 1), (3, 1), (2, 3)), most=rows)
    virtual(h5, "series", (0, 3), "i4", [(frames, "sources/frame%b.h5", "frame", select((2, 3)))], rows)
    for block in range(2):
        h5[f"part{block}"] = numbers(2, 3)
    virtual(h5, "series within", (0, 3), "i4", [(frames, ".", "part%b", select((2, 3)))], rows)
    types = "i1 >i2 >u4 i8 u8 >f4 f8".split()[:: 3 if small else 1]
    for source in types + ["f2"]:
        kind = np.dtype(source).kind
        wanted = [-3e4, -200.7, -1.5, 0, 0.5, 127.9, 300, 6e4] if kind == "f" else [np.iinfo(source).min, 0, 1, 100, 127, 5, 2**6 + 1, np.iinfo(source).max]
        h5["types/" + source] = np.array(wanted, source)
        for target in types:
            virtual(h5, f"types/{source} as {target}", (8,), target, [(select((8,)), ".", "types/" + source, select((8,)))])


def creation(sizes=(8, 8), tree=None, sharing=False):
    plist = h5p.create(h5p.FILE_CREATE)
    plist.set_sizes(*sizes)
    if tree:
        call("H5Pset_istore_k", plist, tree)
    if sharing:
        call("H5Pset_shared_mesg_nindexes", plist, 2)
        call("H5Pset_shared_mesg_index", plist, 0, 1 << 1 | 1 << 3 | 1 << 5 | 1 << 11, 1)
        call("H5Pset_shared_mesg_index", plist, 1, 1 << 12, 1)
    return plist


write_sources()
for latest in False, True:
    for part in indexes, many_chunks, virtuals, large_groups:
        with create(part.__name__, latest) as h5:
            part(h5)
    with create("shared", latest, creation(sharing=True)) as h5:
        shared(h5)
    with create("narrow-trees", latest, creation(tree=2)) as h5:
        h5.create_dataset("deep", data=numbers(9, 40), chunks=(1, 1))
    for sizes in ((4, 4),) if small else ((4, 4), (2, 2), (8, 4), (4, 8), (2, 4)):
        with create("sizes-%d-%d" % sizes, latest, creation(sizes)) as h5:
            everyday(h5)
            h5.create_dataset("chunked", data=numbers(5, 7), chunks=(2, 3), compression="gzip")
            # HDF5 itself cannot read an unlimited extent from fewer than 8 bytes.
            if sizes[1] == 8:
                few_chunks(h5)
    if small:
        continue
    # h5jam puts a user block in front of a file, and leaves its base address as it was.
    name = f"shared-{'latest' if latest else 'earliest'}.h5"
    with open(name, "rb") as plain, open("moved-" + name, "wb") as moved:
        moved.write(b"#" * 2048 + plain.read())
    plist = creation()
    plist.set_userblock(512)
    with create("user-block", latest, plist) as h5:
        few_chunks(h5)
        everyday(h5)
        virtual(h5, "virtual", (3, 4), "i4", [(select((3, 4)), ".", "single", select((3, 4)))])

if not small:
    plist = creation()
    plist.set_file_space_strategy(h5f.FSPACE_STRATEGY_PAGE, True, 1)
    with create("paged", True, plist) as h5:
        few_chunks(h5)
        everyday(h5)

os.makedirs("special", exist_ok=True)
os.chdir("special")
with h5py.File("writing.tmp", "w", libver="latest") as h5:
    growing = h5.create_dataset("v", (0,), "i4", maxshape=(None,), chunks=(2,))
    h5.swmr_mode = True
    growing.resize((1000,))
    growing[:] = np.arange(1000)
    growing.flush()
    shutil.copy("writing.tmp", "swmr.h5")
with h5py.File("external.h5", "w") as h5:
    h5.create_dataset("raw", data=np.arange(10, dtype=">i2"), external=[("a.bin", 4, 7), ("b.bin", 0, h5f.UNLIMITED)])
    h5.create_dataset("half written", (4,), "i2", external="c.bin")[:2] = 7
    h5["array"] = h5py.ExternalLink("external.h5", "/raw")
    h5["loop"] = h5py.ExternalLink("external.h5", "/loop")
with h5py.File("family%d.h5", "w", driver="family", memb_size=2048) as h5:
    h5["v"] = numbers(2000)
for version in "earliest", "latest":
    with h5py.File("split-" + version, "w", driver="split", libver=version) as h5:
        h5["v"] = numbers(20)
