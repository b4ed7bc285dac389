"""Writes what h5py finds in some files, in the terms of docs/hdf5.md, for H5pyComparison.

Usage: expect.py OUTPUT FILE... Each line has tab-separated, URL-quoted fields:
    file, "dataset" or "attribute", its name, the name of one of its innermost fields, type, shape, elements in base64.
Strings are each led by their length. An object that h5py cannot read has the type "?" and the reason in place of a shape.
"""
import base64
import struct
import sys
from urllib.parse import quote

import h5py
import hdf5plugin  # Registers the filters.
import numpy as np
from h5py import h5r, h5s, h5t

COMPLEX = {("r", "i"), ("re", "im"), ("real", "imag"), ("freal", "fimg"), ("dreal", "dimg")}
REALS = {2: ("float", "<f4"), 4: ("float", "<f4"), 8: ("double", "<f8"), 16: ("long double", "<f8")}


def strings(texts):
    encoded = [t if isinstance(t, bytes) else t.encode("utf-8", "surrogateescape") for t in texts]
    return b"".join(struct.pack("<i", len(t)) + t for t in encoded)


def target(file, reference):
    if not reference:
        return ""
    path = file[reference].name
    if not isinstance(reference, h5py.RegionReference):
        return path
    space = h5r.get_region(reference, file.id)
    kind = space.get_select_type()
    if kind == h5s.SEL_POINTS:
        return path + "".join("[%s]" % ",".join(map(str, p)) for p in space.get_select_elem_pointlist())
    if kind == h5s.SEL_HYPERSLABS:
        boxes = space.get_select_hyper_blocklist()
        return path + "".join("[%s]" % ",".join(f"{a}:{int(b) + 1}" for a, b in zip(*box)) for box in boxes)
    return path + ("[]" if kind == h5s.SEL_NONE else "")


def fields(file, name, dot, array, dtype):
    """Yields the name, type, shape and bytes of each innermost field. The dot is what joins the parts of a name."""
    dtype = dtype.base
    items = h5py.check_vlen_dtype(dtype)
    if dtype.names in COMPLEX and dtype[0] == dtype[1] and dtype[0].kind == "f" and dtype[0].itemsize in (4, 8):
        pairs = np.empty(array.shape, f"c{dtype.itemsize}")
        pairs.real, pairs.imag = array[dtype.names[0]], array[dtype.names[1]]
        yield from fields(file, name, dot, pairs, pairs.dtype)
    elif dtype.names:
        for field in dtype.names:
            yield from fields(file, name + dot + field, dot, array[field], dtype[field])
    elif h5py.check_ref_dtype(dtype):
        yield name, "string", array.shape, strings(target(file, r) for r in array.flat)
    elif dtype.kind == "S" or items in (str, bytes):
        yield name, "string", array.shape, strings(array.flat)
    elif items is not None:
        yield name + dot + "lengths", "uint32_t", array.shape, np.array([len(s) for s in array.flat], "<u4").tobytes()
        # h5py labels big-endian items as native without swapping them; h5dump shows the true values.
        swapped = np.dtype(items).byteorder == ">"
        filled = [s.view(items) if swapped else s for s in array.flat if len(s)]
        yield from fields(file, name + dot + "items", dot, np.concatenate(filled) if filled else np.empty(0, items), np.dtype(items))
    elif dtype.kind in "VMm":
        yield name + dot + "bytes", "uint8_t", array.shape + (dtype.itemsize,), array.tobytes()
    elif dtype.kind == "f":
        yield name, REALS[dtype.itemsize][0], array.shape, array.astype(REALS[dtype.itemsize][1]).tobytes()
    elif dtype.kind == "c" and dtype.itemsize == 32:
        yield from fields(file, name + dot + "r", dot, array.real, array.real.dtype)
        yield from fields(file, name + dot + "i", dot, array.imag, array.real.dtype)
    elif dtype.kind == "c":
        yield name, REALS[dtype.itemsize // 2][0] + " complex", array.shape, array.astype(f"<c{dtype.itemsize}").tobytes()
    else:
        sign = "u" if dtype.kind == "u" else "i"
        yield name, f"{sign.strip('i')}int{8 * dtype.itemsize}_t", array.shape, array.astype(f"<{sign}{dtype.itemsize}").tobytes()


def describe(out, file, what, name, stored, read):
    dot = "/" if what == "dataset" else "."
    try:
        dtype = stored.dtype
        if stored.shape is None:
            array = np.empty(0, dtype)
        elif stored.get_type().get_class() == h5t.OPAQUE:  # Its tag can name a NumPy type, which only h5py knows.
            dtype = np.dtype(f"V{dtype.itemsize}")
            array = np.asarray(read()).view(dtype)
        elif stored.shape == () and dtype.kind == "O":
            array = np.empty((), dtype)
            array[()] = read()
        else:
            array = np.asarray(read())
        rows = [(n, t, " ".join(map(str, s)), base64.b64encode(b).decode()) for n, t, s, b in fields(file, name, dot, array, dtype)]
    except Exception as e:
        rows = [(name, "?", str(e), "")]
    for row in rows:
        print(*(quote(f, " /=") for f in (file.filename, what, name) + row), sep="\t", file=out)


with open(sys.argv[1], "w") as out:
    for path in sys.argv[2:]:
        with h5py.File(path, "r") as file:

            def visit(name, node):
                owner = "/" + name if name else ""
                if isinstance(node, h5py.Dataset):
                    describe(out, file, "dataset", owner, node.id, lambda: node[()])
                for key in node.attrs:
                    describe(out, file, "attribute", owner + "/" + key, node.attrs.get_id(key), lambda: node.attrs[key])

            visit("", file)
            file.visititems(visit)
