"""Writes BP4 and BP3 with many blocks, and with many steps that each define an attribute: write_many.py FOLDER."""
import sys

import adios2.bindings as adios2
import numpy as np

adios = adios2.ADIOS()
for engine in ("BP4", "BP3"):
    for steps, blocks in ((1, 1000), (30, 1), (300, 1)):
        name = f"{engine}-{steps}-{blocks}"
        io = adios.DeclareIO(name)
        io.SetEngine(engine)
        variable = io.DefineVariable("v", np.zeros(16, "int64"), [16 * blocks], [0], [16])
        out = io.Open(f"{sys.argv[1]}/{name}.bp", adios2.Mode.Write)
        for step in range(steps):
            out.BeginStep()
            io.DefineAttribute(f"time{step}", f"t{step}")
            for block in range(blocks):
                variable.SetSelection([[16 * block], [16]])
                out.Put(variable, np.arange(16 * block, 16 * block + 16, dtype="int64"), adios2.Mode.Sync)
            out.EndStep()
        out.Close()
