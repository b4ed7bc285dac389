"""Writes zstd-filter.h5 for ZstdFilterTest, with HDF5's own Zstandard plugin. Needs h5py and hdf5plugin."""

from pathlib import Path

import h5py
import hdf5plugin
import numpy as np

field = np.arange(30 * 21).reshape(30, 21) * 0.25
with h5py.File(Path(__file__).with_name("zstd-filter.h5"), "w") as h5:
    h5.attrs["written with"] = f"HDF5 {h5py.version.hdf5_version}, hdf5plugin {hdf5plugin.version}"
    h5.create_dataset("alone", data=field, chunks=(16, 16), **hdf5plugin.Zstd())
    h5.create_dataset("pipeline", data=field, chunks=(16, 16), shuffle=True, fletcher32=True, **hdf5plugin.Zstd(19))
    h5.create_dataset("big-endian", data=field.astype(">f8"), chunks=(30, 21), **hdf5plugin.Zstd())

    # Each of these has one bad chunk, made from the sound chunk above.
    frame = h5["big-endian"].id.read_direct_chunk((0, 0))[1]
    for name, rows, chunk in ("truncated", 30, frame[:-9]), ("too long", 29, frame), ("too short", 31, frame):
        bad = h5.create_dataset(name, (rows, 21), ">f8", chunks=(rows, 21), **hdf5plugin.Zstd())
        bad.id.write_direct_chunk((0, 0), chunk)
