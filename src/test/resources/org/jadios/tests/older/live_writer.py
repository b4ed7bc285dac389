"""A BP4 writer that acts on command: live_writer.py DATASET MODE, where MODE is Write or Append.

It waits for the files DATASET.0, DATASET.1 and so on. Each holds words: begin, flush, end, close, or a number to put.
"""
import itertools
import os
import sys
import time

import adios2.bindings as adios2
import numpy as np

dataset = sys.argv[1]
adios = adios2.ADIOS()
io = adios.DeclareIO("live")
io.SetEngine("BP4")
variable = io.DefineVariable("a", np.zeros(2), [], [], [2])
out = io.Open(dataset, getattr(adios2.Mode, sys.argv[2]))
for number in itertools.count():
    while not os.path.exists(f"{dataset}.{number}"):
        time.sleep(0.005)
    with open(f"{dataset}.{number}") as commands:
        words = commands.read().split()
    os.remove(f"{dataset}.{number}")
    for word in words:
        if word.isdigit():
            out.Put(variable, np.full(2, float(word)), adios2.Mode.Sync)
        else:
            {"begin": out.BeginStep, "flush": lambda: out.Flush(-1), "end": out.EndStep, "close": out.Close}[word]()
    if "close" in words:
        break
