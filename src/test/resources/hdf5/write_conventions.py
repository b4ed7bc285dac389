"""Writes a netCDF-4 file with packed variables, named dimensions and types of its own, and prints what netCDF4 reads."""
import sys

import netCDF4
import numpy as np

with netCDF4.Dataset(sys.argv[1], "w") as nc:
    for name, size in ("time", None), ("lat", 2), ("station", 2), ("letters", 3):
        nc.createDimension(name, size)
    nc.createVariable("lat", "f4", ("lat",))[:] = [1, 2]
    nc.createVariable("station", "S1", ("station", "letters"))[:] = np.frombuffer(b"abcdef", "S1").reshape(2, 3)
    packed = nc.createVariable("g/packed", "i2", ("time", "lat"), fill_value=-32767)
    packed.scale_factor, packed.add_offset = 0.01, 273.15
    packed[:] = np.ma.array([[283.15, 288.15], [0, 293.15]], mask=[[0, 0], [1, 0]])
    unsigned = nc.createVariable("unsigned", "i1", ("letters",), fill_value=-1)
    unsigned[:] = [-2, -1, 3]
    unsigned._Unsigned, unsigned.scale_factor = "true", 0.5
    large = nc.createVariable("large", "i8", ("lat",), fill_value=-(2**63) + 2)
    large[:] = [-(2**63) + 2, -(2**63) + 3]
    nc.createVariable("unfinished", "f4", ("letters",))[0] = 5
    nc.createVariable("unfinished double", "f8", ("letters",))[1] = 5
    signed = nc.createVariable("signed", "u1", ("lat",))
    signed[:] = [254, 127]
    signed._Unsigned = "false"
    nc.createVariable("wind", nc.createCompoundType(np.dtype([("v", "f4", (3,))]), "wind_t"), ("lat",))
    nc.createVariable("cloud", nc.createEnumType("u1", "cloud_t", {"clear": 0, "missing": 255}), ("lat",), fill_value=255)[0] = 0

with netCDF4.Dataset(sys.argv[1]) as nc:
    for name in "g/packed", "unsigned", "large", "unfinished", "unfinished double", "cloud", "station", "lat":
        values = [] if name == "station" else np.ma.filled(nc[name][:].astype("f8"), np.nan).flat
        print("/" + name, ",".join(nc[name].dimensions), ",".join(str(v).replace("nan", "NaN") for v in values), sep="\t")
