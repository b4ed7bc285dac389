"""Writes four SST streams with different settings in the given folder, step after step until it is killed."""
import itertools
import sys
import time

import adios2
import numpy
from mpi4py import MPI

SETTINGS = {
    "default": {},
    "marshal": {"DataTransport": "WAN", "MarshalMethod": "BP"},
    "peer": {"DataTransport": "WAN", "CPCommPattern": "Peer"},
    "wan": {"DataTransport": "WAN", "FirstTimestepPrecious": "true", "QueueLimit": "3", "QueueFullPolicy": "Discard"},
}

library = adios2.Adios(MPI.COMM_WORLD)
streams = []
for name, settings in SETTINGS.items():
    io = library.declare_io(name)
    io.set_engine("SST")
    io.set_parameters({"RendezvousReaderCount": "0", **settings})
    io.define_attribute("unit", "K")
    variable = io.define_variable("v", numpy.arange(4), [4], [0], [4])
    streams.append((io.open(f"{sys.argv[1]}/{name}", adios2.Mode.Write), variable))

for step in itertools.count():
    for out, variable in streams:
        out.begin_step()
        out.put(variable, numpy.arange(step, step + 4), adios2.Mode.Sync)
        out.end_step()
    time.sleep(0.02)
