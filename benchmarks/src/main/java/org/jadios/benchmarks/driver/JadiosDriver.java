package org.jadios.benchmarks.driver;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.workload.AccessPattern;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jspecify.annotations.Nullable;

/** Runs a benchmark job with the public API of jadios. Every round declares a new IO before the timing starts. */
final class JadiosDriver extends HeapArrayDriver {
    private final BenchmarkJob job;
    private final DatasetSpec dataset;
    private final Communicator comm;
    private final Box block;
    private final List<Variable<double[]>> variables = new ArrayList<>();
    private @Nullable WriteEngine emitter;

    JadiosDriver(BenchmarkJob job, Communicator comm) {
        super(job.transfers(comm.rank()));
        this.job = job;
        this.dataset = job.dataset();
        this.comm = comm;
        Box mine = dataset.block(comm.rank());
        this.block = joined() ? Box.ofCount(mine.count()) : mine;
    }

    @Override
    public long write(Path path) {
        AdiosIO io = output();
        comm.barrier();
        long start = System.nanoTime();
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < dataset.steps(); step++) {
                beginAndPut(out);
                out.endStep();
            }
        }
        return System.nanoTime() - start;
    }

    @Override
    public long read(Path path) {
        AdiosIO io = io();
        comm.barrier();
        long start = System.nanoTime();
        try (ReadEngine in = io.openReader(path)) {
            if (job.access() == AccessPattern.SHARES) {
                in.loadStep(0);
            }
            ReadBatch batch = in.batch();
            for (int i = 0; i < arrays.length; i++) {
                ArrayTransfer get = transfers.get(i);
                batch.add(in.variable(DatasetSpec.name(get.variable()), DataType.FLOAT64), selection(get), arrays[i]);
            }
            batch.run();
        }
        return System.nanoTime() - start;
    }

    @Override
    public long emit(Path path) {
        WriteEngine out = emitter == null ? output().openWriter(path) : emitter;
        emitter = out;
        int step = beginAndPut(out);
        long clock = System.nanoTime();
        out.endStep();
        if (step == dataset.steps() - 1) {
            out.close();
        }
        return clock;
    }

    @Override
    public void follow(Path path, LongConsumer arrival) {
        try (StreamEngine in = io().openStream(path)) {
            for (int step = 0; in.beginStep(Duration.ofMinutes(1)) == StepStatus.OK; step++) {
                in.get(in.variable(DatasetSpec.name(0), DataType.FLOAT64), Selection.all(), arrays[step]);
                arrival.accept(System.nanoTime());
            }
        }
    }

    private int beginAndPut(WriteEngine out) {
        int step = (int) out.beginStep();
        int next = step * variables.size();
        for (Variable<double[]> variable : variables) {
            if (job.put() == BenchmarkJob.Put.IMMEDIATE) {
                out.put(variable, block, arrays[next++]);
            } else {
                out.putDeferred(variable, block, arrays[next++]);
            }
        }
        return step;
    }

    private Selection selection(ArrayTransfer get) {
        Selection part = job.access() == AccessPattern.SHARES ? Selection.share(comm) : Selection.box(get.box());
        return part.overSteps(get.step(), get.stepCount());
    }

    private AdiosIO io() {
        AdiosIO io = Adios.create(comm).declareIO("bench");
        job.parameters().forEach(io::setParameter);
        return io;
    }

    private AdiosIO output() {
        AdiosIO io = io();
        io.setParameter("Durability", job.put() == BenchmarkJob.Put.DURABLE ? "Close" : "None");
        job.parameters().forEach(io::setParameter);
        Shape shape = joined() ? Shape.joinedRows(block.count(1)) : Shape.global(dataset.extents());
        variables.clear();
        for (int i = 0; i < dataset.variables(); i++) {
            variables.add(io.defineVariable(DatasetSpec.name(i), DataType.FLOAT64, shape));
            if (dataset.format() == DatasetSpec.Format.ZSTD) {
                io.addOperation(
                        DatasetSpec.name(i),
                        "blosc",
                        Map.of("compressor", "zstd", "clevel", "1", "doshuffle", "BLOSC_SHUFFLE"));
            }
        }
        return io;
    }

    private boolean joined() {
        return dataset.split() == DatasetSpec.Split.JOINED_ROWS;
    }
}
