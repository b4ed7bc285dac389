"""Writes HDF5 files that name other files, for LinkedFilesTest: data/ is a stranger's folder, and private/ the user's own."""
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
for folder in "data/sub", "data-more", "private":
    os.makedirs(folder)
    with h5py.File(folder + "/source.h5", "w") as h5:
        h5["v"] = np.array([1, 2, 3, 4], "i4")
        h5["v"].attrs["unit"] = "K"
        h5["g/inner"] = h5py.SoftLink("/v")
        h5["onward"] = h5py.ExternalLink("../../private/source.h5", "v")
    np.array([1, 2, 3, 4], "i4").tofile(folder + "/source.bin")
for ending in "h5", "bin":
    os.symlink(f"../private/source.{ending}", f"data/symlink.{ending}")
    os.symlink(f"sub/source.{ending}", f"data/alias.{ending}")
    os.link(f"data/sub/source.{ending}", f"data/moved.{ending}")
os.symlink("../private", "data/door")
os.symlink("../data/main.h5", "private/shortcut.h5")


def virtual(h5, name, *sources):
    layout = h5py.VirtualLayout((4 * len(sources),), "i4")
    for i, source in enumerate(sources):
        layout[4 * i : 4 * i + 4] = h5py.VirtualSource(*source, (4,))
    h5.create_virtual_dataset(name, layout)


def series(h5, name, *patterns, file="."):
    """Each pattern gives every len(patterns)-th block of four elements."""
    plist = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    space = h5py.h5s.create_simple((0,), (h5py.h5s.UNLIMITED,))
    for i, pattern in enumerate(patterns):
        space.select_hyperslab((4 * i,), (h5py.h5s.UNLIMITED,), (4 * len(patterns),), (4,))
        plist.set_virtual(space, file.encode(), pattern.encode(), h5py.h5s.create_simple((4,)))
    h5py.h5d.create(h5.id, name.encode(), h5py.h5t.STD_I32LE, space, plist)


with h5py.File("data/main.h5", "w") as h5:
    for case, name in {
        "below": "sub/source",
        "up and down": "../data/sub/source",
        "absolute inside": os.path.abspath("data/sub/source"),
        "symlink inside": "alias",
        "moved": "/no such folder/moved",
        "from the working directory": "data/sub/source",
        "private from the working directory": "private/source",
        "up": "../private/source",
        "down and up": "sub/../../private/source",
        "longer name": "../data-more/source",
        "absolute": os.path.abspath("private/source"),
        "symlink": "symlink",
        "symlinked folder": "door/source",
        "up from a symlink": "door/../private/source",
    }.items():
        h5["link/" + case] = h5py.ExternalLink(name + ".h5", "v")
        virtual(h5, "virtual/" + case, (name + ".h5", "v"))
        h5.create_dataset("storage/" + case, (4,), "i4", external=[(name + ".bin", 0, 16)])
    h5["group"] = h5py.ExternalLink("sub/source.h5", "/g")
    h5["second hand"] = h5py.ExternalLink("sub/source.h5", "/onward")

with h5py.File("data/missing.h5", "w") as h5:
    virtual(h5, "half", ("sub/source.h5", "v"), ("moved-away.h5", "v"))
    virtual(h5, "no dataset", ("sub/source.h5", "w"))
    virtual(h5, "itself", (".", "itself"))
    h5["short"] = np.array([1, 2], "i4")
    virtual(h5, "too short", (".", "short"))
    h5.create_dataset("long", data=np.arange(6, dtype="i4"), maxshape=(None,))
    virtual(h5, "outgrown", (".", "long"))
    h5.create_dataset("storage", (4,), "i4", external="moved-away.bin")
    h5["link"] = h5py.ExternalLink("moved-away.h5", "v")
    for name, source in ("unlimited", ("moved-away.h5", "v")), ("grown", (".", "long")), ("grown twice", (".", "grown")):
        layout = h5py.VirtualLayout((4,), "i4", maxshape=(None,))
        layout[: h5py.h5s.UNLIMITED] = h5py.VirtualSource(*source, (4,), maxshape=(None,))[: h5py.h5s.UNLIMITED]
        h5.create_virtual_dataset(name, layout)
    for name in "even0", "odd0", "odd1":
        h5[name] = np.array([1, 2, 3, 4], "i4")
    series(h5, "gap", "even%b", "odd%b")
    series(h5, "no series", "none%b")
    series(h5, "no folders", "v", file="/gone/%b/moved.h5")
    os.symlink("circle.h5", "data/circle.h5")
    h5["circle"] = h5py.ExternalLink("circle.h5", "v")
