"""Reads every array of the first step of DATASET with ADIOS2, and writes its bytes to FOLDER/NAME.raw.

Usage: dump_arrays.py DATASET FOLDER
"""
import sys

import adios2

with adios2.FileReader(sys.argv[1]) as reader:
    for name in reader.available_variables():
        reader.read(name).tofile(f"{sys.argv[2]}/{name}.raw")
