"""Writes files as h5py, netCDF-4 and ADIOS2 do, into the given folder.

Beside each file F goes F.txt, with a line of tab-separated fields for everything that F holds, as h5py reads it:

    variable   NAME  STEP  TYPE  SHAPE  ELEMENTS      little-endian, in base64
    attribute  NAME  -     TYPE  COUNT  ELEMENTS      strings are joined by zeros
    unreadable NAME  STEP
"""
import base64
import os
import sys

import adios2
import h5py
import netCDF4
import numpy as np

os.chdir(sys.argv[1])
# Fuzzing wants files that are mostly structure.
small = "small" in sys.argv[2:]
random = np.random.default_rng(1)
TYPES = {"f2": "float", "f4": "float", "f8": "double", "c8": "float complex", "c16": "double complex"}
# The scale-offset filter can save nothing on these, and HDF5 1.14.6 cannot read back what it then writes.
WIDE = np.array([-(2**31), 2**31 - 1, 5, 0], ">i4")


def encode(values):
    values = np.asarray(values)
    if values.dtype.kind in "SOU":
        texts = [text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape") for text in values.flat]
        return "string", b"\0".join(texts)
    if values.dtype.kind == "V":
        return "struct", values.tobytes()
    values = values.astype({"b1": "i1", "f2": "f4"}.get(values.dtype.str[1:], values.dtype.str[1:]))
    return TYPES.get(values.dtype.str[1:], values.dtype.name + "_t"), values.tobytes()


def describe(path, unreadable=(), skipped=("REFERENCE_LIST", "ADIOSName", "NumSteps")):
    lines = []

    def add(kind, name, step, type_name, shape, data):
        lines.append(f"{kind}\t{name}\t{step}\t{type_name}\t{shape}\t{base64.b64encode(data).decode()}\n")

    def add_attributes(owner, prefix):
        for name in owner.attrs:
            if name not in skipped:
                values = owner.attrs[name]
                values = np.empty(0, values.dtype) if isinstance(values, h5py.Empty) else values
                if name == "DIMENSION_LIST":
                    values = np.array([dimension[0].name.encode() if len(dimension) else b"" for dimension in owner.dims])
                type_name, data = encode(values)
                add("attribute", prefix + name, "-", type_name, np.size(values), data)

    def walk(group, prefix, step, ancestors):
        for key in group:
            name = prefix + key
            child = None if isinstance(group.get(key, getlink=True), h5py.ExternalLink) else group.get(key)
            if isinstance(child, h5py.Group) and child not in ancestors:
                add_attributes(child, name + "/")
                walk(child, name + "/", step, ancestors + [child])
            elif isinstance(child, h5py.Dataset):
                add_attributes(child, name + "/")
                members = {"FALSE": 0, "TRUE": 1} if child.dtype == bool else h5py.check_enum_dtype(child.dtype)
                if members:
                    add("attribute", name + "/enum_names", "-", "string", len(members), "\0".join(members).encode())
                    add("attribute", name + "/enum_values", "-", "int64_t", len(members), np.array(list(members.values()), "<i8").tobytes())
                if name in unreadable:
                    lines.append(f"unreadable\t{name}\t{step}\n")
                    continue
                values = np.empty(0, child.dtype) if child.shape is None else WIDE if name == "/wide" else child[()]
                type_name, data = ("char", values.tobytes()) if child.dtype == "S1" else encode(values)
                add("variable", name, step, type_name, " ".join(map(str, np.shape(values))), data)

    with h5py.File(path) as h5:
        add_attributes(h5, "")
        if "NumSteps" in h5.attrs:
            for step in range(int(h5.attrs["NumSteps"])):
                walk(h5[f"Step{step}"], "", step, [])
        else:
            walk(h5, "/", 0, [h5["/"]])
    with open(path + ".txt", "w", encoding="utf-8") as out:
        out.writelines(lines)


def field(*shape, dtype="f8"):
    return (100 * random.random(shape)).astype(dtype)


def numbers(h5):
    for order, word in ("<", "little"), (">", "big"):
        for code in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()[:: 4 if small else 1]:
            values = (field(3, 4) - (0 if code[0] == "u" else 50) + (2j if code[0] == "c" else 0)).astype(order + code)
            h5[f"{word}/{code}"] = values
            h5[f"{word}/scalar {code}"] = values[1, 1, ...]
            if order + code != ">u1":
                h5[word].attrs[code + "s"] = values
    h5["halves"] = np.array([0, -0.0, np.inf, -np.inf, 6e-8, 6.1e-5, 65504], "f2")
    narrow = h5py.h5t.STD_I32BE.copy()
    narrow.set_precision(20)
    narrow.set_offset(5)
    h5py.Dataset(h5py.h5d.create(h5.id, b"narrow", narrow, h5py.h5s.create_simple((3,))))[...] = [-2048, -1, 2047]
    h5["bools"] = [True, False, True]
    h5.create_dataset("colours", data=[1, 0, 2], dtype=h5py.enum_dtype({"r": 0, "g": 1, "b": 2}, "u2"))
    h5["records"] = np.array([(1, 2.5), (3, 4.5)], [("id", "i4"), ("mass", "f8")])
    h5["named type"] = np.dtype("i2")
    h5.create_dataset("of named type", data=[1, 2, 3], dtype=h5["named type"])


def texts(h5):
    h5["größe 🌡"] = "naïve 🌡"
    h5["fixed"] = np.bytes_("fixed")
    h5["no text"] = ""
    h5.attrs["title"] = "ünïcode"
    h5.attrs["labels"] = ["x", "", "velocity "]
    h5.attrs["fixed labels"] = np.array([b"a", b"bcd"])
    h5.attrs["nothing"] = h5py.Empty("f4")
    h5["null"] = h5py.Empty("f4")
    h5["none"] = np.zeros((0, 3))


def storage(h5):
    shape, chunks = ((5, 6), (2, 4)) if small else ((37, 50, 11), (8, 7, 4))
    for name, options in {
        "plain": {},
        "gzip": dict(compression="gzip"),
        "all": dict(compression="gzip", shuffle=True, fletcher32=True),
        "lzf": dict(compression="lzf", shuffle=True),
        "grows": dict(maxshape=(None,) + shape[1:], compression="gzip"),
        "grows twice": dict(maxshape=(None,) * len(shape)),
        "has room": dict(maxshape=tuple(2 * n for n in shape)),
    }.items():
        data = field(*shape).round()
        h5.create_dataset("chunks/" + name, data=data, chunks=chunks, **options)
        if not small or name in ("all", "grows twice"):
            part = h5.create_dataset("holes/" + name, shape, ">f4", chunks=chunks, fillvalue=-9.5, **options)
            part[-2:, :3] = data[-2:, :3]
    h5.create_dataset("chunks/one", data=field(4, 4), chunks=(4, 4), compression="gzip")
    h5.create_dataset("chunks/half", data=field(9, 4, dtype="f2"), chunks=(4, 3), compression="gzip")
    h5.create_dataset("holes/never written", (4, 5), "i4", fillvalue=7)
    h5.create_dataset("holes/no chunk", (4, 5), "i4", chunks=(2, 2), fillvalue=7)
    compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    compact.set_layout(h5py.h5d.COMPACT)
    h5.create_dataset("compact", data=field(6), dcpl=compact)
    early = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    early.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    h5.create_dataset("chunks/early", data=field(5, 6), chunks=(2, 4), dcpl=early)
    if not small:
        h5.create_dataset("chunks/thousands", data=field(3000, 2), chunks=(1, 2))
        h5.create_dataset("chunks/thousands grow", data=field(3000, 2), chunks=(1, 2), maxshape=(None, 2))
        h5.create_dataset("chunks/grows last", data=field(6, 9), chunks=(2, 2), maxshape=(6, None))
        h5.create_dataset("holes/thousands", (3000,), "i2", chunks=(1,), fillvalue=3)[2500] = 4


def packed(h5):
    for code, digits in ("<i1", 0), (">i4", 0), ("<u8", 0), (">u2", 16), ("<f4", 2), (">f8", 3):
        data = field(9, 9, dtype=code) - (0 if code[1] == "u" else 50)
        h5.create_dataset("scaled " + code, data=data, chunks=(4, 4), scaleoffset=digits, fillvalue=data[2, 2])
    h5.create_dataset("wide", data=WIDE, scaleoffset=0)
    h5.create_dataset("scaled twice", data=field(99, dtype="i4"), scaleoffset=0, compression="gzip")
    h5.create_dataset("scaled flat", data=np.full(8, 5), scaleoffset=0)
    for name, base, bits, offset in (b"n-bit", h5py.h5t.STD_I32BE, 19, 3), (b"all bits", h5py.h5t.STD_U16LE, 16, 0):
        narrow = base.copy()
        narrow.set_precision(bits)
        narrow.set_offset(offset)
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_chunk((4,))
        creation.set_filter(h5py.h5z.FILTER_NBIT)
        dataset = h5py.h5d.create(h5.id, name, narrow, h5py.h5s.create_simple((7,)), creation)
        h5py.Dataset(dataset)[...] = np.array([-1024, -1, 0, 1, 77, 1023, 5])


def links(h5):
    h5["a/b/c/deep"] = field(2)
    h5["a/b/c/deep"].attrs["unit"] = "m"
    h5["hard"] = h5["a/b/c/deep"]
    h5["a/soft"] = h5py.SoftLink("b/c")
    h5["a/b/loop"] = h5["a"]
    h5["dangling"] = h5py.SoftLink("/nowhere")
    h5["elsewhere"] = h5py.ExternalLink("missing.h5", "/x")
    many = h5.create_group("many", track_order=True)
    for i in range(10 if small else 1500):
        many.attrs[f"attribute with a long name {i}"] = i
        many[f"member with a long name {i}"] = h5["hard"] if i else field(1)
    if not small:
        many.attrs["large"] = np.arange(20000)
        many.attrs["large too"] = np.arange(30000)


for version in "earliest", "latest":
    for part in numbers, texts, storage, packed, links:
        with h5py.File(f"{part.__name__}-{version}.h5", "w", libver=version) as h5:
            part(h5)
        describe(f"{part.__name__}-{version}.h5")

with h5py.File("user-block.h5", "w", userblock_size=1024) as h5:
    texts(h5)
    h5.create_dataset("chunked", data=field(5, 6), chunks=(2, 4), compression="gzip")
    h5["contiguous"] = field(7)
describe("user-block.h5")

with h5py.File("virtual.h5", "w") as h5:
    h5["source"] = field(4, 6)
    layout = h5py.VirtualLayout((6, 6), "f8")
    layout[1:5] = h5py.VirtualSource(".", "source", (4, 6))
    h5.create_virtual_dataset("virtual", layout, fillvalue=-1)
    h5.create_virtual_dataset("repeats", layout)
describe("virtual.h5")

with h5py.File("unreadable.h5", "w") as h5:
    h5["g/before"] = field(3)
    h5.create_dataset("g/szip", data=field(64, 64), compression="szip")
    # HDF5 reserves the filter ids 256 to 511 for testing.
    unknown = h5.create_dataset("g/unknown", (4,), "f8", compression=311, allow_unknown_filter=True)
    unknown.id.write_direct_chunk((0,), b"not for us")
    unknown.attrs["unit"] = "K"
    h5["g/then"] = field(3)
    deep = np.dtype("i1")
    for _ in range(40):
        deep = np.dtype([("inner", deep)])
    h5["g"].attrs["too deep"] = np.zeros(1, deep)
describe("unreadable.h5", ["/g/unknown"], ["too deep"])

for name, flavour in ("climate.nc", "NETCDF4"), ("classic.nc", "NETCDF4_CLASSIC"):
    with netCDF4.Dataset(name, "w", format=flavour) as nc:
        nc.title = "Température"
        for dimension, size in ("time", None), ("lat", 6), ("lon", 8):
            nc.createDimension(dimension, size)
        nc.createVariable("lat", "f4", ("lat",))[:] = field(6)
        nc.createVariable("time", "i4", ("time",))[:] = [0, 6, 12]
        nc.createVariable("code", "S1", ("lon",))[:] = np.frombuffer(b"abcdefgh", "S1")
        tas = nc.createVariable("tas", "f4", ("time", "lat", "lon"), zlib=True, fill_value=1e20, chunksizes=(1, 3, 4))
        tas.units, tas.valid_range = "K", [0.0, 400.0]
        tas[0], tas[2, :3] = field(6, 8), field(3, 8)
        nc.createVariable("unwritten", "f8", ("lat",))
        if flavour == "NETCDF4":
            nc.createGroup("model").createVariable("p", ">i8", ("lat",), endian="big")[:] = field(6)
            nc.createVariable("origin", str)[0] = "Zürich"
    describe(name)

io = adios2.Adios().declare_io("steps")
io.set_engine("HDF5")
with adios2.Stream(io, "adios2.h5", "w") as stream:
    for step in range(3):
        stream.begin_step()
        for code in "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()[:: 4 if small else 1]:
            stream.write("fields/" + code, field(3, 4, dtype=code), [3, 4], [0, 0], [3, 4])
        stream.write("time", step / 4)
        stream.write("label", f"größe {step}")
        if step != 1:
            stream.write("skips", field(2), [5], [1], [2])
        stream.write_attribute("unit", "K", "time")
        stream.write_attribute("origin", np.array([1.5, 2.5]))
        stream.write_attribute("axes", ["x", "y"])
        stream.end_step()
describe("adios2.h5")
