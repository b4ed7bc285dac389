"""Compresses /plain of FILE with hdf5plugin in the chunks of /packed, and prints how many equal those of /packed.

Usage: recompress_zfp.py FILE KEY VALUE
"""
import sys

import h5py
import hdf5plugin

with h5py.File(sys.argv[1]) as ours, h5py.File("theirs", "w", driver="core", backing_store=False) as theirs:
    packed = ours["packed"]
    mode = hdf5plugin.Zfp(**{sys.argv[2]: float(sys.argv[3])})
    again = theirs.create_dataset("packed", data=ours["plain"][...], chunks=packed.chunks, **mode)
    theirs.flush()
    starts = [tuple(part.start for part in box) for box in packed.iter_chunks()]
    equal = sum(packed.id.read_direct_chunk(at) == again.id.read_direct_chunk(at) for at in starts)
    headers = [dataset.id.get_create_plist().get_filter(0)[2][1:] for dataset in (packed, again)]
    print(f"{equal} of {len(starts)} chunks of {packed.chunks} are equal; headers equal: {headers[0] == headers[1]}")
