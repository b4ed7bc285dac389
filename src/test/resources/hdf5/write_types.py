"""Writes files with every kind of HDF5 datatype, as datasets and as attributes, into the given folder. Needs HDF5 2.

With "small" it writes several short files in place of each, for the fuzzer.
"""
import ctypes
import os
import sys

import h5py
import numpy as np
from h5py import h5a, h5d, h5f, h5p, h5s, h5t

os.chdir(sys.argv[1])
small = "small" in sys.argv[2:]
# h5py has no calls for the newer references and for shared messages.
library = ctypes.CDLL(os.path.join(sys.prefix, "lib", "libhdf5.so"))
hid = ctypes.c_int64
TEXT = h5py.string_dtype()
COLOUR = h5py.enum_dtype({"red": 1, "grün": -2, "blue": 300}, ">i2")


def both(h5, name, values, dtype=None, **options):
    h5.create_dataset(name, data=values, dtype=dtype, **options)
    h5.attrs.create(name, values, dtype=dtype)


def raw(h5, name, datatype, shape, data):
    """Stores bytes as they are, under a datatype that NumPy lacks."""
    space = h5s.create_simple(shape) if shape else h5s.create(h5s.SCALAR)
    dataset = h5d.create(h5.id, name.encode(), datatype, space)
    attribute = h5a.create(h5["/"].id, name.encode(), datatype, space)
    assert library.H5Dwrite(hid(dataset.id), hid(datatype.id), hid(0), hid(0), hid(0), data) == 0
    assert library.H5Awrite(hid(attribute.id), hid(datatype.id), data) == 0


def ragged(*rows, dtype):
    array = np.empty(len(rows), h5py.vlen_dtype(np.dtype(dtype)))
    for i, row in enumerate(rows):
        array[i] = np.array(row, dtype)
    return array


def strings(h5):
    both(h5, "variable", [["north", ""], ["süd 🌡", "trailing "]], TEXT)
    both(h5, "fixed", np.array([b"a", b"", b"full"]))
    both(h5, "latin", np.array([b"\xb5m", b"ok"]))
    both(h5, "latin variable", np.array([b"\xc5m"], object), h5py.string_dtype("ascii"))
    both(h5, "latin scalar", np.bytes_(b"\xb0C"))
    both(h5, "no strings", np.empty((0, 2), "S3"))
    both(h5, "null", h5py.Empty(TEXT))
    h5["inner zero"] = np.array([b"a\0b", b"c"])
    for name, padding, data in ("spaces", h5t.STR_SPACEPAD, b"ab   c  "), ("terminated", h5t.STR_NULLTERM, b"a \0xbcd\0"):
        text = h5t.C_S1.copy()
        text.set_size(4)
        text.set_strpad(padding)
        raw(h5, name, text, (2,), data)
    many = h5.create_dataset("many", (6 if small else 70_000,), TEXT, chunks=(3 if small else 999,), compression="gzip")
    many[2:-2] = [f"{i} " * (i % 7) for i in range(len(many) - 4)]
    h5.create_dataset("unwritten", (3,), "S4", fillvalue=np.bytes_("none"))


def numbers(h5):
    both(h5, "colours", [1, -2, 300], COLOUR)
    both(h5, "flags", [True, False])
    both(h5, "flag", True)
    both(h5, "extended", np.array([1.5, -1e300], "g"))
    both(h5, "extended complex", np.array([1.5 - 2j], "G"))
    both(h5, "opaque", np.frombuffer(b"abcdef", "V3"))
    h5["times"] = np.array(["2020-01-01"], "M8[s]").astype(h5py.opaque_dtype("M8[s]"))
    raw(h5, "bits", h5t.STD_B16BE, (2,), b"\x01\x02\x80\x00")
    odd = h5t.STD_I32BE.copy()
    odd.set_precision(20)
    odd.set_offset(3)
    record = h5t.create(h5t.COMPOUND, 8)
    record.insert(b"odd", 0, odd)
    record.insert(b"half", 5, h5t.IEEE_F16BE)
    h5py.Dataset(h5d.create(h5.id, b"odd fields", record, h5s.create_simple((2,)))).id.write(
        h5s.ALL, h5s.ALL, np.array([(-1024, 0.5), (1023, -65504)], [("odd", "i4"), ("half", "f4")]))


def compounds(h5):
    point = np.dtype([("x", ">f4"), ("y", "<f2"), ("tags", TEXT, (2,))])
    record = np.dtype([("id", ">u8"), ("name", TEXT), ("code", "S3"), ("at", point, (2,)), ("z", ">c16"), ("colour", COLOUR),
                       ("a/b", "i1"), ("grid", "<i2", (2, 3))], align=True)
    table = np.zeros((3, 2), record)
    for i, row in enumerate(table.reshape(-1)):
        table.reshape(-1)[i] = (2**63 + i, f"n{i}", b"c%d" % i, [(i, -i, ["p", f"{i}"]), (0.5, 1, ["", "q"])], i - 1j, 300, -i,
                                np.arange(6).reshape(2, 3) + 10 * i)
    both(h5, "table", table, chunks=(2, 1), compression="gzip", shuffle=True)
    both(h5, "one", np.array((7, 2.5), [("id", "i4"), ("mass", "f8")]))
    both(h5, "not complex", np.array([(1, 2)], [("r", "i4"), ("i", "i4")]))
    h5["type"] = np.dtype([("n", "i2"), ("s", "S2")])
    h5["type"].attrs["note"] = "on a named type"
    both(h5, "of named type", np.array([(1, b"x")], h5["type"].dtype), h5["type"])
    h5.create_dataset("arrays", (4,), np.dtype((">i4", (2, 3))))[...] = np.arange(24).reshape(4, 2, 3)
    h5.attrs.create("arrays", np.arange(6).reshape(2, 3), dtype=np.dtype(("f4", (3,))))
    h5.create_dataset("one array", (), np.dtype(("f8", (3,))))[()] = [1, 2, 3]
    if not small:
        wide = np.zeros(700_000, [("a", "i4"), ("b", "f4")])
        wide["a"], wide["b"] = np.arange(len(wide)), -np.arange(len(wide))
        h5["several pieces"] = wide.reshape(7, -1)


def sequences(h5):
    both(h5, "ragged", ragged([1, 2], [], [3, 4, 5], [], dtype="i2"))
    both(h5, "ragged records", ragged([(1, 0.5)], [(2, 1.5), (3, 2.5)], dtype=[("n", "i4"), ("v", "f8")]))
    tracks = np.zeros(2, [("id", "i4"), ("hits", h5py.vlen_dtype("f4"))])
    tracks[0], tracks[1] = (1, np.array([1, 2, 3], "f4")), (2, np.array([4], "f4"))
    both(h5, "tracks", tracks)
    h5.create_dataset("all empty", (2, 2), h5py.vlen_dtype("u1"))


def references(h5):
    field = h5.create_dataset("g/field", data=np.arange(48).reshape(6, 8))
    both(h5, "objects", [field.ref, h5["g"].ref, h5["/"].ref, h5py.Reference()], h5py.ref_dtype)
    both(h5, "object", field.ref, h5py.ref_dtype)
    points = np.zeros((6, 8), bool)
    points[1, 2] = points[4, 0] = True
    regions = [field.regionref[s] for s in (np.s_[1:3, 2:], np.s_[::3, 1], points, np.s_[...], np.s_[[0, 1, 5], :2], np.s_[0:0])]
    both(h5, "regions", regions + [h5py.RegionReference()], h5py.regionref_dtype)
    both(h5, "links", np.array([(field.ref, 3)], [("to", h5py.ref_dtype), ("weight", "i1")]))


def beyond_h5py(h5):
    """What h5py cannot read, so that the test states the values itself."""
    field = h5.create_dataset("g/field", data=np.arange(48).reshape(6, 8))
    field.attrs["unit"] = "K"
    tagged = h5t.typewrap(library.H5Tcopy(hid.in_dll(library, "H5T_STD_REF_g")))
    targets = np.zeros(5, "V64")
    at = [ctypes.c_void_p(targets.ctypes.data + 64 * i) for i in range(5)]
    box, points = field.id.get_space(), field.id.get_space()
    box.select_hyperslab((1, 2), (2, 1), (3, 1), (1, 4))
    points.select_elements([(5, 7)])
    assert library.H5Rcreate_object(hid(h5.id.id), b"g", hid(0), at[0]) == 0
    assert library.H5Rcreate_region(hid(h5.id.id), b"g/field", hid(box.id), hid(0), at[1]) == 0
    assert library.H5Rcreate_region(hid(h5.id.id), b"g/field", hid(points.id), hid(0), at[2]) == 0
    assert library.H5Rcreate_attr(hid(h5.id.id), b"g/field", b"unit", hid(0), at[3]) == 0
    raw(h5, "tagged", tagged, (5,), targets.tobytes())
    # HDF5 2's complex class, within a compound, makes datatypes of version 5.
    record = h5t.create(h5t.COMPOUND, 17)
    record.insert(b"n", 0, h5t.STD_I8LE)
    assert library.H5Tinsert(hid(record.id), b"z", ctypes.c_size_t(1), hid.in_dll(library, "H5T_COMPLEX_IEEE_F64BE_g")) == 0
    raw(h5, "complex", record, (1,), b"\x07" + np.array([1.5, -2], ">f8").tobytes())
    inner = h5t.vlen_create(h5t.vlen_create(h5t.NATIVE_INT32))
    items = np.array([1, 2, 3], "i4")
    middle = np.array([2, items.ctypes.data, 0, 0, 1, items.ctypes.data + 8], "u8")
    outer = np.array([1, middle.ctypes.data, 2, middle.ctypes.data + 16], "u8")
    nested = h5d.create(h5.id, b"nested", inner, h5s.create_simple((2,)))
    assert library.H5Dwrite(hid(nested.id), hid(inner.id), hid(0), hid(0), hid(0), ctypes.c_void_p(outer.ctypes.data)) == 0
    for target in at[:4]:
        library.H5Rdestroy(target)


def odd_text(h5):
    """Names and strings that could be mistaken for each other, or for the habits of ADIOS2 and jadios."""
    h5[b"\xb5m"], h5[b"\xc5m"] = [1], [2]
    h5.attrs[b"\xb5"], h5.attrs[b"\xc5"] = 1, 2
    h5.attrs["p"], h5.attrs["p.x"] = np.array((1,), [("x", "i8")]), 9
    h5["flags"] = [True]
    h5["flags"].attrs["enum_names"] = "mine"
    both(h5, "zero", np.bytes_(b"a\0b"))
    h5.attrs["zeros"] = np.array([b"a\0b", b"c"])
    full = h5t.C_S1.copy()
    full.set_size(3)
    raw(h5, "full", full, (2,), b"a  bc ")
    raw(h5, "bytes", h5t.STD_U8BE, (2,), b"\x01\xff")
    h5a.create(h5["bytes"].id, b"_FillValue", h5t.STD_U8BE, h5s.create(h5s.SCALAR)).write(np.array(255, "u1"))
    h5.create_dataset("document", data=["x" * (9 if small else 700_001), "y"], dtype=TEXT)


def create(name, flavour):
    creation, access = h5p.create(h5p.FILE_CREATE), h5p.create(h5p.FILE_ACCESS)
    access.set_libver_bounds(h5f.LIBVER_EARLIEST if flavour in ("earliest", "short") else h5f.LIBVER_LATEST, h5f.LIBVER_LATEST)
    if flavour == "short":
        creation.set_sizes(4, 4)
        creation.set_userblock(512)
    if flavour == "shared":
        assert library.H5Pset_shared_mesg_nindexes(hid(creation.id), 1) == 0
        assert library.H5Pset_shared_mesg_index(hid(creation.id), 0, 0x182A, 1) == 0
    return h5py.File(h5f.create(name.encode(), fcpl=creation, fapl=access))


library.H5Tcopy.restype = hid
PARTS = strings, numbers, compounds, sequences, references
for flavour in ("earliest", "latest") if small else ("earliest", "latest", "short", "shared"):
    # HDF5 itself garbles references that have short addresses.
    for part in PARTS[:-1] if flavour == "short" else PARTS:
        with create(f"types-{part.__name__}-{flavour}.h5", flavour) as h5:
            part(h5)
with create("beyond-h5py.h5", "latest") as h5:
    beyond_h5py(h5)
with create("odd-text.h5", "earliest") as h5:
    odd_text(h5)
