"""Has ADIOS2 write what a conversion cannot copy exactly."""
import sys

import adios2
import numpy as np

adios = adios2.Adios()
io = adios.declare_io("derived")
x = io.define_variable("x", np.zeros(3), [3], [0], [3])
io.define_derived_variable("twice", "a=x \n a+a", adios2.DerivedVarType.ExpressionString)
with adios2.Stream(io, sys.argv[1] + "/derived.bp", "w") as out:
    out.begin_step()
    out.write(x, np.arange(3.0))
    out.end_step()

with adios2.Stream(sys.argv[1] + "/third.bp", "w") as out:
    out.write("third", np.array(np.longdouble(1) / 3))
    out.write("half", np.array(np.longdouble(0.5)))
