"""Writes and reads the content of Workload.java with ADIOS2.

Jobs are separated by a word "+". Under mpiexec, pass --mpi first.

    write|append PATH RUN FIRST END [Key=Value ...]   writes the steps FIRST to END - 1
    read PATH [Key=Value ...]                         checks each step, and prints the runs that wrote them

Keys go to ADIOS2, except these:
    Compress=zstd   compresses T
    Close=no        ends the process without closing
    Gate=FOLDER     a reader creates FOLDER/N once it has checked step N, and a writer waits for that
"""
import os
import sys
import time

import numpy as np

words = sys.argv[1:]
comm = None
if words[0] == "--mpi":
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    words = words[1:]
rank, size = (comm.rank, comm.size) if comm else (0, 1)

from adios2 import bindings as adios2

ROWS, COLUMNS, NOTES = 12, 48, 4
JOINED = 2**64 - 2
SYNC = adios2.Mode.Sync


def numbers(run, step, count, dtype):
    return (run * 1_000_000 + step * 1000 + np.arange(count)).astype(dtype)


def share(total):
    return total * rank // size, total * (rank + 1) // size


def declare(parameters):
    adios = adios2.ADIOS(comm) if comm else adios2.ADIOS()
    io = adios.DeclareIO("peer")
    io.SetEngine("BP5")
    io.SetParameters(parameters)
    return adios, io


def write(mode, path, run, first, end, parameters):
    compressor, close, gate = (parameters.pop(key, None) for key in ("Compress", "Close", "Gate"))
    adios, io = declare(parameters)
    top, bottom = share(ROWS)
    t = io.DefineVariable("T", np.zeros(1), [ROWS, COLUMNS], [top, 0], [bottom - top, COLUMNS])
    if compressor:
        t.AddOperation(adios.DefineOperator("packer", "blosc", {}), {"compressor": compressor})
    ids = io.DefineVariable("ids", np.zeros(1, np.int32), [JOINED], [], [1])
    cells = io.DefineVariable("cells", np.zeros(1, np.int64), [], [], [1])
    number = io.DefineVariable("run", np.zeros(1, np.int64))
    label = io.DefineVariable("label")
    io.DefineAttribute("grid", np.array([ROWS, COLUMNS], np.int32))
    out = io.Open(path, mode)
    for step in range(first, end):
        out.BeginStep()
        if step < NOTES:
            io.DefineAttribute(f"note{step}", f"run {run}")
        field = numbers(run, step, ROWS * COLUMNS, np.float64)
        out.Put(t, field[top * COLUMNS : bottom * COLUMNS], SYNC)
        for variable, count, dtype in [(ids, 10 + step % 5, np.int32)] + step % 2 * [(cells, 9, np.int64)]:
            low, high = share(count)
            variable.SetSelection([[], [high - low]])
            out.Put(variable, numbers(run, step, count, dtype)[low:high], SYNC)
        if rank == 0:
            out.Put(number, np.array([run], np.int64), SYNC)
            out.Put(label, f"step {step}")
        out.EndStep()
        while gate and not os.path.exists(f"{gate}/{step}"):
            time.sleep(0.005)
    if close == "no":
        os._exit(0)
    out.Close()


def get(engine, variable, count, dtype):
    values = np.zeros(count, dtype)
    engine.Get(variable, values, SYNC)
    return values


def read(path, parameters):
    gate = parameters.pop("Gate", None)
    adios, io = declare({"BeginStepPollingFrequencySecs": "0.01", **parameters})
    engine = io.Open(path, adios2.Mode.Read)
    runs = []
    while (status := engine.BeginStep(adios2.StepMode.Read, 60.0)) == adios2.StepStatus.OK:
        step = len(runs)
        run = int(get(engine, io.InquireVariable("run"), 1, np.int64)[0])
        t = io.InquireVariable("T")
        count = int(np.prod(t.Shape()))
        t.SetSelection([[0, 0], t.Shape()])
        np.testing.assert_array_equal(get(engine, t, count, np.float64), numbers(run, step, count, np.float64))
        ids = io.InquireVariable("ids")
        count = 10 + step % 5
        assert ids.Shape() == [count], ids.Shape()
        ids.SetSelection([[0], [count]])
        np.testing.assert_array_equal(get(engine, ids, count, np.int32), numbers(run, step, count, np.int32))
        assert engine.Get(io.InquireVariable("label"), SYNC) == f"step {step}"
        assert ("cells" in io.AvailableVariables()) == (step % 2 == 1)
        engine.EndStep()
        runs.append(run)
        if comm:
            comm.Barrier()
        if gate and rank == 0:
            open(f"{gate}/{step}", "w").close()
    assert status == adios2.StepStatus.EndOfStream, status
    engine.Close()
    if rank == 0:
        print(runs, flush=True)


while words:
    length = words.index("+") if "+" in words else len(words)
    (verb, path, *rest), words = words[:length], words[length + 1 :]
    options = dict(word.split("=", 1) for word in rest if "=" in word)
    if verb == "read":
        read(path, options)
    else:
        write(adios2.Mode.Append if verb == "append" else adios2.Mode.Write, path, *map(int, rest[:3]), options)
