"""Writes one small plasma with openPMD-api in each encoding and format. Usage: FOLDER"""
import sys

import numpy as np
import openpmd_api as pmd

SCALAR = pmd.Record_Component.SCALAR


def store(component, values, unit=1.0):
    component.reset_dataset(pmd.Dataset(values.dtype, values.shape))
    component.unit_SI = unit
    half = len(values) // 2
    for start, part in ((0, values[:half]), (half, values[half:])):
        if len(part):
            component.store_chunk(part.copy(), [start] + [0] * (values.ndim - 1), list(part.shape))


def constant(component, value, shape, unit=1.0):
    component.reset_dataset(pmd.Dataset(np.dtype("f8"), shape))
    component.unit_SI = unit
    component.make_constant(float(value))


def fill(iteration, number):
    iteration.time, iteration.time_unit_SI = number / 2, 1e-15
    grid = np.arange(24.0).reshape(6, 4) + number
    field, rho = iteration.meshes["E"], iteration.meshes["rho"]
    for mesh in (field, rho):
        mesh.axis_labels, mesh.grid_spacing, mesh.grid_global_offset = ["y", "x"], [1.0, 2.0], [float(number), 0.0]
    store(field["x"], grid.astype("f4"), 1e9)
    store(field["y"], 0 * grid.astype("f4"), 1e9)
    constant(field["z"], 7, [6, 4], 1e9)
    store(rho[SCALAR], grid / 7)
    rho.set_attribute("smoothed", number > 0)

    count = 10 + number
    electrons = iteration.particles["e"]
    store(electrons["position"]["x"], np.arange(count) / 3, 1e-6)
    constant(electrons["positionOffset"]["x"], 0, [count])
    store(electrons["momentum"]["x"], np.full(count, 2.0), 1e-22)
    constant(electrons["mass"][SCALAR], 2, [count], 1e-30)
    store(electrons["id"][SCALAR], np.arange(count, dtype="u8") + np.uint64(2**63))
    # A component that is a constant in some iterations, a species that starts empty, and one that goes away.
    if number == 50:
        store(electrons["weighting"][SCALAR], np.full(count, 3.0))
    else:
        constant(electrons["weighting"][SCALAR], 2 + number, [count])
    for species, size in {"ion": number // 10, **({"probe": 3} if number == 0 else {})}.items():
        for record in ("position", "positionOffset"):
            store(iteration.particles[species][record]["x"], np.arange(size, dtype="f4"))


ENCODING = pmd.Iteration_Encoding
for name, encoding in (
    ("bp/d_%06T.bp", None),
    ("h5/d_%T.h5", None),
    ("variables.bp", ENCODING.variable_based),
    ("groups.bp", ENCODING.group_based),
    ("groups.h5", ENCODING.group_based),
):
    series = pmd.Series(sys.argv[1] + "/" + name, pmd.Access.create)
    if encoding is not None:
        series.iteration_encoding = encoding
    series.author = "a test"
    for number in (0, 50, 100):
        iteration = series.write_iterations()[number]
        fill(iteration, number)
        iteration.close()
    series.close()


def uneven(iteration, number):
    """Lacks particles or meshes at times, changes a type to another of its size, and has 8-bit integers."""
    if number == 0:
        iteration.set_attribute("seeded", 5)
    if number != 50:
        store(iteration.meshes["rho"][SCALAR], np.arange(1, 5).astype("f4" if number else "i4"))
        store(iteration.meshes["mask"][SCALAR], np.arange(-2, 2, dtype="i1"))
    if number != 0:
        for record in ("position", "positionOffset"):
            store(iteration.particles["e"][record]["x"], np.arange(4) / 7 + number)


for name, encoding, numbers in (
    ("uneven/d_%T.bp", None, (0, 50, 100)),
    ("uneven.bp", ENCODING.group_based, (100, 0, 50)),
):
    series = pmd.Series(sys.argv[1] + "/" + name, pmd.Access.create)
    if encoding is not None:
        series.iteration_encoding = encoding
    for number in numbers:
        iteration = series.write_iterations()[number]
        uneven(iteration, number)
        iteration.close()
    series.close()
