"""Reads datasets with h5py and hdf5plugin, writes their bytes to FOLDER/NAME.raw, and prints the ids of their filters.

Usage: dump_datasets.py FILE PREFIX FOLDER NAME,NAME,...
"""
import sys

import h5py
import hdf5plugin  # Registers the filters.

file, prefix, folder, names = sys.argv[1:]
with h5py.File(file) as h5:
    for name in names.split(","):
        dataset = h5[prefix + name]
        dataset[...].tofile(f"{folder}/{name}.raw")
        creation = dataset.id.get_create_plist()
        print(name, *(creation.get_filter(i)[0] for i in range(creation.get_nfilters())))
