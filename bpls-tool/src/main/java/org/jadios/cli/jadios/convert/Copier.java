package org.jadios.cli.jadios.convert;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.data.Part;
import org.jadios.cli.jadios.common.Meter;

/** One rank's share of a conversion. Arrays pass as stored bytes, a piece at a time. */
final class Copier {
    private final Communicator comm;
    private final Orders orders;
    private final ReadEngine in;
    private final AdiosIO io;
    private final WriteEngine out;
    private final Meter meter;
    private final Map<String, Variable<?>> arrays = new HashMap<>();
    private final Map<String, Value<?>> values = new HashMap<>();
    private final Map<String, Attribute> attributes = new HashMap<>();

    /** The rank after the last that was given a block, so that variables with few blocks take turns. */
    private int nextRank;

    private record Job(Part from, Variable<?> to, Box place) {}

    Copier(Communicator comm, Orders orders, ReadEngine in, AdiosIO io, WriteEngine out, Meter meter) {
        this.comm = comm;
        this.orders = orders;
        this.in = in;
        this.io = io;
        this.out = out;
        this.meter = meter;
    }

    void run() {
        List<Long> steps = orders.steps();
        for (int i = 0; i < steps.size(); i++) {
            long step = steps.get(i);
            out.beginStep();
            if (step == Orders.NO_STEP) {
                copyAttributes(in.attributes());
            } else {
                in.loadStep(step);
                copyAttributes(in.attributes(step));
                List<Job> jobs = new ArrayList<>();
                for (Variable<?> variable : in.variables(step)) {
                    if (orders.values().contains(variable.name())) {
                        copyValue(variable, variable.type(), step);
                    } else if (orders.arrays().contains(variable.name())) {
                        jobs.addAll(myShare(jobs(variable, step)));
                    }
                }
                meter.begin(i, steps.size(), elements(jobs));
                jobs.forEach(this::copy);
            }
            out.endStep();
        }
    }

    private void copyAttributes(Map<String, Attribute> current) {
        current.forEach((name, attribute) -> {
            if (orders.attributes().test(name) && !attribute.equals(attributes.put(name, attribute))) {
                io.defineAttribute(attribute);
            }
        });
    }

    private <V> void copyValue(Variable<?> variable, DataType<?, V> type, long step) {
        String name = variable.name();
        boolean global = variable.kind() == Kind.GLOBAL_VALUE;
        values.computeIfAbsent(name, key -> global ? io.defineValue(key, type) : io.defineLocalValue(key, type));
        Value<V> from = in.value(name, type);
        if (global && comm.rank() == 0) {
            out.put(io.value(name, type), in.get(from, step));
        } else if (!global && comm.rank() < in.shape(variable, step)[0]) {
            out.put(
                    io.value(name, type),
                    in.get(from, Selection.box(Box.of(comm.rank(), 1)).atStep(step)));
        }
    }

    /** Defines the array for this step, and returns all its blocks in order. */
    private List<Job> jobs(Variable<?> variable, long step) {
        boolean global = variable.kind() == Kind.GLOBAL_ARRAY || variable.kind() == Kind.LOCAL_VALUE;
        Variable<?> to = arrays.computeIfAbsent(
                variable.name(),
                name -> io.defineVariable(
                        name, variable.type(), global ? Shape.globalPerStep() : in.definition(variable, step)));
        if (global) {
            out.setShape(to, in.shape(variable, step));
        }
        List<Block> blocks = variable.kind() == Kind.LOCAL_VALUE ? List.of() : in.blocks(variable, step);
        if (blocks.isEmpty()) {
            return Part.all(in, variable, step).stream()
                    .map(whole -> new Job(whole, to, whole.box()))
                    .toList();
        }
        // HDF5 keeps only what a reader sees of blocks that overlap.
        boolean asSeen = global && in.info().format().equals("HDF5");
        List<Job> jobs = new ArrayList<>();
        for (Block block : blocks) {
            Part from = asSeen ? Part.of(in, variable, step).with(block.box()) : Part.of(in, variable, step, block);
            jobs.add(new Job(from, to, global ? block.box() : from.box()));
        }
        return jobs;
    }

    /** Blocks are stored by rank and then by put, so giving the ranks consecutive runs keeps their order. */
    private List<Job> myShare(List<Job> jobs) {
        int size = comm.size();
        if (jobs.size() <= size) {
            int first = nextRank + jobs.size() <= size ? nextRank : 0;
            nextRank = first + jobs.size();
            int mine = comm.rank() - first;
            return mine >= 0 && mine < jobs.size() ? List.of(jobs.get(mine)) : List.of();
        }
        double total = Math.max(1, elements(jobs));
        double before = 0;
        List<Job> mine = new ArrayList<>();
        for (Job job : jobs) {
            double amount = (double) job.place().elementCount();
            if (Math.min(size - 1, (int) ((before + amount / 2) / total * size)) == comm.rank()) {
                mine.add(job);
            }
            before += amount;
        }
        return mine;
    }

    private static double elements(List<Job> jobs) {
        return Part.elementCount(jobs.stream().map(Job::from).toList());
    }

    private void copy(Job job) {
        out.putPieces(job.to(), job.place(), (piece, bytes) -> {
            long[] start = piece.start();
            Arrays.setAll(start, d -> start[d] + job.from().box().start(d));
            Part from = job.from().with(Box.of(start, piece.count()));
            in.get(from.variable(), from.selection(), Memory.ofBytes(bytes));
            meter.advance(piece.elementCount());
        });
    }
}
