"""Reads the types and attributes of OtherReadersTest with h5py and ADIOS2."""
import sys

import adios2
import h5py
import numpy as np
from numpy.testing import assert_array_equal

arrays = {f"{u}int{bits}_t": np.array([-1, 2]).astype(f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32, 64)}
arrays |= {
    "char": np.frombuffer(b"ok", "u1"),
    "float": np.array([-1.5, 2], "f4"),
    "double": np.array([-1.5, 2], "f8"),
    "long_double": np.array([-1.5, 2], np.longdouble),
    "float_complex": np.array([1 - 2j, 3 + 4j], "c8"),
    "double_complex": np.array([1 - 2j, 3 + 4j], "c16"),
}

with h5py.File(sys.argv[1]) as h5:
    for name, values in arrays.items():
        assert_array_equal(h5["Step0/arrays"][name][()], values, name, strict=True)
        assert_array_equal(h5.attrs["of_" + name], values, name, strict=True)
    assert h5["Step0/text"].asstr()[()] == "naïve 🌡"
    assert h5["Step1/text"].asstr()[()] == "longer than at first"
    assert h5["Step0/🌡"][()] == 21.5
    assert h5["Step0/z"][()] == 1 - 2j
    assert [label.decode() for label in h5.attrs["labels"]] == ["x", "größe"]
    assert_array_equal(h5.attrs["large"], np.arange(50000))
    assert h5.attrs["arrays/double/unit"].decode() == "°C"
    assert h5["Step0/arrays/double"].attrs["unit"].decode() == "°C"
    assert h5["Step1"].attrs["arrays/double/unit"] == b"K"

io = adios2.Adios().declare_io("check")
io.set_engine("HDF5")
with adios2.Stream(io, sys.argv[1], "r") as stream:
    stream.begin_step()
    for name, values in arrays.items():
        # ADIOS2's Python binding lacks these two.
        if name not in ("long_double", "float_complex"):
            assert_array_equal(stream.read("arrays/" + name), values, name)
    assert stream.read("text") == "naïve 🌡"
    assert stream.read("🌡") == 21.5
    assert stream.read_attribute("arrays/double/unit") == "°C"
    assert_array_equal(stream.read_attribute("of_int32_t"), [-1, 2])
    stream.end_step()
print(len(arrays), "types")
