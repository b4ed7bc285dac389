"""Prints what the C library's snprintf makes of each line "KIND<tab>FORMAT<tab>BITS" of a file."""
import ctypes
import struct
import sys

libc = ctypes.CDLL(None)
text = ctypes.create_string_buffer(4096)
with open(sys.argv[1], "rb") as cases:
    for case in cases:
        kind, form, bits = case.split(b"\t")
        if kind == b"double":
            value = ctypes.c_double(struct.unpack("d", struct.pack("q", int(bits)))[0])
        else:
            value = (ctypes.c_longlong if kind == b"long" else ctypes.c_int)(int(bits))
        libc.snprintf(text, len(text), form, value)
        sys.stdout.buffer.write(text.value + b"\n")
