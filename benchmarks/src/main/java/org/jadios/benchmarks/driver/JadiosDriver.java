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
import org.jadios.MinMax;
import org.jadios.Query;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Statistics;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.benchmarks.workload.ExpectedAnswers;
import org.jadios.benchmarks.workload.ValueDigest;
import org.jspecify.annotations.Nullable;

/** Runs a benchmark job with the public API of jadios. Every round declares a new IO before the timing starts. */
final class JadiosDriver extends IoDriver {
    private final List<Variable<double[]>> variables = new ArrayList<>();
    private final boolean joined = plan.split.equals("JOINED_ROWS");
    private final boolean immediate = plan.put.equals("IMMEDIATE");
    private final double threshold = plan.access.equals("COUNT_ABOVE") ? Double.longBitsToDouble(plan.nextLong()) : 0;
    private final int putsPerStep = arrays.length / plan.steps;

    /** The box of every put, where a rank has one block of each array. Otherwise each put makes its own. */
    private @Nullable Box onlyBlock;

    private @Nullable WriteEngine emitter;

    JadiosDriver(DriverPlan plan, @Nullable Communicator comm) {
        super(plan, comm);
    }

    @Override
    long write(Path path) {
        AdiosIO io = output();
        long start = startTogether();
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < plan.steps; step++) {
                beginAndPut(out);
                out.endStep();
            }
        }
        return System.nanoTime() - start;
    }

    @Override
    long read(Path path) {
        if (plan.isQuestion) {
            return answer(path);
        }
        AdiosIO io = io();
        Communicator sharers = plan.access.equals("SHARES") ? comm : null;
        long start = startTogether();
        try (ReadEngine in = io.openReader(path)) {
            if (sharers != null) {
                in.loadStep(0);
            }
            ReadBatch batch = in.batch();
            for (int i = 0; i < arrays.length; i++) {
                DriverPlan.Transfer get = plan.transfers[i];
                Selection part =
                        sharers != null ? Selection.share(sharers) : Selection.box(Box.of(get.start, get.count));
                batch.add(
                        in.variable(names[get.variable], DataType.FLOAT64),
                        part.overSteps(get.step, get.stepCount),
                        arrays[i]);
            }
            batch.run();
        }
        return System.nanoTime() - start;
    }

    /** Asks about one step after another, as {@code jadios stats} and {@code jadios query} do. */
    private long answer(Path path) {
        AdiosIO io = io();
        ValueDigest found = new ValueDigest();
        long start = startTogether();
        try (ReadEngine in = io.openReader(path)) {
            for (DriverPlan.Transfer array : plan.transfers) {
                String name = names[array.variable];
                Query query = in.query().within(Selection.all().atStep(array.step));
                if (plan.access.equals("COUNT_ABOVE")) {
                    found.accept((double) query.where(name + " > " + threshold).count());
                } else {
                    Statistics all = query.statistics(name);
                    MinMax range = all.minMax().orElseThrow();
                    ExpectedAnswers.addStatistics(
                            found, range.min().doubleValue(), range.max().doubleValue(), all.mean(), all.deviation());
                }
            }
        }
        answers = found;
        return System.nanoTime() - start;
    }

    @Override
    long emit(Path path) {
        WriteEngine out = emitter == null ? output().openWriter(path) : emitter;
        emitter = out;
        int step = beginAndPut(out);
        long clock = System.nanoTime();
        out.endStep();
        if (step == plan.steps - 1) {
            out.close();
            emitter = null;
        }
        return clock;
    }

    @Override
    void follow(Path path, LongConsumer arrival) {
        try (StreamEngine in = io().openStream(path)) {
            for (int step = 0; in.beginStep(Duration.ofMinutes(1)) == StepStatus.OK; step++) {
                in.get(in.variable(names[0], DataType.FLOAT64), Selection.all(), arrays[step]);
                arrival.accept(System.nanoTime());
            }
        }
    }

    private int beginAndPut(WriteEngine out) {
        int step = (int) out.beginStep();
        for (int i = step * putsPerStep; i < (step + 1) * putsPerStep; i++) {
            DriverPlan.Transfer put = plan.transfers[i];
            Box block = onlyBlock != null ? onlyBlock : box(put);
            if (immediate) {
                out.put(variables.get(put.variable), block, arrays[i]);
            } else {
                out.putDeferred(variables.get(put.variable), block, arrays[i]);
            }
        }
        return step;
    }

    private Box box(DriverPlan.Transfer put) {
        return joined ? Box.ofCount(put.count) : Box.of(put.start, put.count);
    }

    private AdiosIO io() {
        long start = System.nanoTime();
        AdiosIO io = (comm == null ? Adios.create() : Adios.create(comm)).declareIO("bench");
        io.setEngine(plan.engine);
        for (Map.Entry<String, String> parameter : plan.parameters.entrySet()) {
            io.setParameter(parameter.getKey(), parameter.getValue());
        }
        setupNanos = System.nanoTime() - start;
        return io;
    }

    private AdiosIO output() {
        long start = System.nanoTime();
        AdiosIO io = io();
        boolean syncs = plan.put.equals("DURABLE") || plan.put.equals("DEFAULTS");
        if (!syncs && !plan.parameters.containsKey("Durability")) {
            io.setParameter("Durability", "None");
        }
        Shape shape = joined ? Shape.joinedRows(plan.shape[1]) : Shape.global(plan.shape);
        variables.clear();
        for (String name : names) {
            variables.add(io.defineVariable(name, DataType.FLOAT64, shape));
            if (!plan.operation.equals("none")) {
                io.addOperation(name, plan.operation, plan.operationParameters);
            }
        }
        onlyBlock = putsPerStep == names.length ? box(plan.transfers[0]) : null;
        setupNanos = System.nanoTime() - start;
        return io;
    }
}
