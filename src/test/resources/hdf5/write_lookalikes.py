"""Writes sound HDF5 files that could be taken for something else, for LookalikesTest."""
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])


def write(name, members, **attributes):
    with h5py.File(name + ".h5", "w") as h5:
        for path, member in members.items():
            h5[path] = np.array(member, "i4") if isinstance(member, list) else member
        h5.attrs.update(attributes)


steps = {"Step0/T": [1, 2], "Step1/T": [3, 4]}
write("mesh", steps | {"mesh/x": [5, 6], "latest": h5py.SoftLink("/Step1")})
with h5py.File("mesh.h5", "r+") as h5:
    h5["mesh/x"].attrs["unit"] = "m"
write("dangling", steps | {f"Step{step}/lost": h5py.SoftLink("/nothing") for step in (0, 1)})
gaps = {"Step0/T": [1, 2], "Step5000/T": [3, 4]}
write("gaps", gaps)
write("dumps counted", gaps, NumSteps=2)
write("iterations counted", gaps, NumSteps=10000)
write("linked", {"Step0": h5py.ExternalLink("gaps.h5", "Step0"), "Step5000": h5py.ExternalLink("gaps.h5", "Step5000")})
write("soft", {"start/T": [1, 2], "Step0": h5py.SoftLink("/start"), "Step5000/T": [3, 4]})
write("datasets", {"Step0": [1, 2], "Step1": [3, 4]}, NumSteps=2)
write("latin", {b"caf\xe8": [1], b"caf\xe9": [2], "café": [3]})
write("thinned", {"Step0/e/x": [1], "Step2/e/x": [2]})
with h5py.File("thinned.h5", "r+") as h5:
    h5["Step0/e/x"].attrs["ADIOSName"] = h5["Step2/e/x"].attrs["ADIOSName"] = np.bytes_("e/x")
letters = np.array([b"a", b"", b"c"])
write("letters", {"grades": letters, "of h5netcdf": letters, "x": [1, 2, 3]})
with h5py.File("letters.h5", "r+") as h5:
    h5["of h5netcdf"].dims[0].attach_scale(h5["x"])
with h5py.File("vast.h5", "w", libver="latest") as h5:
    h5.create_dataset("v", (2**31, 2**31), "f8", chunks=(10, 10), maxshape=(None, None))
