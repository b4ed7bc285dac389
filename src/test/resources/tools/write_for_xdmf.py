"""Writes a netCDF file with xarray, and openPMD series with openPMD-api, into the given folder."""
import sys

import numpy as np
import openpmd_api as io
import xarray as xr

folder = sys.argv[1]

sst = np.array([[[280, np.nan], [281.5, 282]], [[290, 291], [np.nan, 270]]])
xr.Dataset(
    {"sst": (("time", "lat", "lon"), sst), "wind": (("time", "lat", "lon"), sst - 280), "depth": (("lat", "lon"), [[1, 2], [3, 4]])},
    coords={"time": [6.0, 12.0], "lat": [-10.0, 40.0], "lon": [5.0, 7.0]},
).to_netcdf(
    folder + "/ocean.nc",
    encoding={
        "sst": {"dtype": "int16", "scale_factor": 0.5, "add_offset": 280.0, "_FillValue": -32767},
        "wind": {"dtype": "float32", "_FillValue": 1e20},
    },
)


def store(component, values, unit):
    values = np.array(values, dtype="f8")
    component.reset_dataset(io.Dataset(values.dtype, values.shape))
    component.unit_SI = unit
    component.store_chunk(values)


for name in ("group.h5", "d_%03T.h5"):
    series = io.Series(folder + "/" + name, io.Access.create)
    for number in (20, 100):
        iteration = series.iterations[number]
        iteration.time, iteration.time_unit_SI = float(number), 1e-15
        mesh = iteration.meshes["E"]
        mesh.axis_labels, mesh.grid_spacing, mesh.grid_global_offset = ["z", "x"], [2.0, 4.0], [float(number), 0.0]
        mesh.grid_unit_SI = 0.5
        mesh["y"].position = [0.0, 0.5]
        store(mesh["y"], [[1, 2], [3, number]], 1000.0)
        electrons = iteration.particles["e"]
        store(electrons["position"]["x"], [1, 2], 0.25)
        store(electrons["position"]["z"], [3, 4], 0.25)
        store(electrons["positionOffset"]["x"], [10, 20], 1.0)
        offset = electrons["positionOffset"]["z"]
        offset.reset_dataset(io.Dataset(np.dtype("f8"), [2]))
        offset.make_constant(-float(number))
        store(electrons["momentum"]["x"], [-5, 6], 1e-22)
        iteration.close()
    series.close()
