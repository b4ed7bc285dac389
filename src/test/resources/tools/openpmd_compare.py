"""Reads series with openPMD-api, both at random and step by step, and prints what differs from their originals.

Usage: JOBS, a file with one line of four tab-separated fields for each: the original, the copy, the iterations that the
copy must have, and a regular expression for the components that it must have.
"""
import functools
import re
import sys

import numpy as np
import openpmd_api as pmd

# These describe the encoding, or hold a constant, which is compared by its elements.
OWN = ("iterationEncoding", "iterationFormat", "meshesPath", "particlesPath", "snapshot", "value", "shape")


def attributes(holder):
    plain = lambda value: value if isinstance(value, (bool, str)) else np.ravel(value).tolist()
    return {name: repr(plain(holder.get_attribute(name))) for name in holder.attributes if name not in OWN}


def components(series, iteration):
    records = {"meshes/" + name: mesh for name, mesh in iteration.meshes.items()}
    for kind, species in iteration.particles.items():
        records.update({f"particles/{kind}/{name}": record for name, record in species.items()})
        records.update({f"particles/{kind}/particlePatches/{n}": r for n, r in species.particle_patches.items()})
    found = {}
    for path, record in records.items():
        if not len(record):
            found[path] = {"components": 0}
        for name, part in record.items():
            values = np.zeros(0) if 0 in part.shape else part.load_chunk()
            series.flush()
            facts = {"type": str(values.dtype), "elements": values.tolist()}
            for level, holder in {"series": series, "iteration": iteration, "record": record, "part": part}.items():
                facts.update({f"{level} {key}": value for key, value in attributes(holder).items()})
            found[path if record.scalar else f"{path}/{name}"] = facts
    return found


def read(path, linear):
    series = pmd.Series(path, pmd.Access.read_linear if linear else pmd.Access.read_only)
    found = {}
    for number, iteration in series.snapshots().items():
        iteration.open()
        found[number] = components(series, iteration)
        iteration.close()
    series.close()
    return found


original = functools.cache(lambda path: read(path, True))
compared = 0
for line in open(sys.argv[1]):
    source, copy, numbers, wanted = line.rstrip("\n").split("\t")
    expected = {
        int(number): {path: part for path, part in original(source)[int(number)].items() if re.fullmatch(wanted, path)}
        for number in numbers.split(",")
    }
    for linear in (True, False):
        try:
            actual = read(copy, linear)
        except Exception as failure:
            print(copy, linear, "cannot be read:", failure)
            continue
        if sorted(actual) != sorted(expected):
            print(copy, linear, "has the iterations", sorted(actual))
            continue
        different = []
        for number in expected:
            for path in sorted({*expected[number], *actual[number]}):
                first, second = expected[number].get(path, {}), actual[number].get(path, {})
                keys = sorted(key for key in {*first, *second} if first.get(key) != second.get(key))
                different += [(number, path, key, first.get(key), second.get(key)) for key in keys[:1]]
        if different:
            print(copy, linear, len(different), "differ, such as", different[0])
        compared += sum(map(len, expected.values()))
print("compared", compared)
