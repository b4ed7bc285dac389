package org.jadios.cli.jadios.convert;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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
import org.jadios.cli.data.StepCopy;
import org.jadios.cli.data.StepVariables;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.openpmd.OpenPmdCopy;

/** Copies one rank's share of the data for {@code jadios convert}. Arrays of numbers are copied as raw bytes, piece by piece. */
final class DatasetCopier {
    private final Communicator comm;

    private final ReadEngine in;
    private final AdiosIO io;
    private final WriteEngine out;
    private final boolean toSeries;
    private final ProgressBar progress;
    private final StopSignal stop;
    private final Map<String, Variable<?>> arrays = new HashMap<>();
    private final Map<String, Value<?>> values = new HashMap<>();
    private final Map<String, Attribute> attributes = new HashMap<>();
    private final StepVariables listing = new StepVariables();

    /** The rank that gets the next block, so that variables with few blocks are spread over the ranks. */
    private int nextRank;

    private StepCopy current = new StepCopy(CopyInstructions.NO_STEP, 0);

    private record BlockCopy(VariablePart from, Variable<?> to, Box place) {}

    DatasetCopier(
            Communicator comm,
            ReadEngine in,
            AdiosIO io,
            WriteEngine out,
            boolean toSeries,
            ProgressBar progress,
            StopSignal stop) {
        this.toSeries = toSeries;
        this.stop = stop;
        this.comm = comm;

        this.in = in;
        this.io = io;
        this.out = out;
        this.progress = progress;
    }

    void run(CopyInstructions instructions) {
        announce(instructions.outputNames(instructions.arrays()));
        List<StepCopy> steps = instructions.steps();
        for (int i = 0; i < steps.size(); i++) {
            current = steps.get(i);
            long step = current.step();
            long outputStep = out.beginStep(current.fileNumber());
            if (step == CopyInstructions.NO_STEP) {
                copyAttributes(instructions.attributes(), in.attributes());
            } else {
                if (i == 0 || steps.get(i - 1).step() != step) {
                    in.loadStep(step);
                }
                OpenPmdCopy openPmd = instructions.openPmd();
                long earlier = i == 0 || toSeries || steps.get(i - 1).step() > step
                        ? -1
                        : steps.get(i - 1).step();
                if (openPmd != null && comm.rank() == 0) {
                    copyAttributes(name -> true, openPmd.attributes(in, current, outputStep));
                } else if (openPmd == null) {
                    copyAttributes(instructions.attributes(), in.changedAttributes(earlier, step));
                }
                List<BlockCopy> copies = new ArrayList<>();
                for (Variable<?> variable : listing.takenBy(in, current)) {
                    if (instructions.values().contains(variable.name())) {
                        copyValue(variable, copiedType(variable), step);
                    } else if (variable.kind() == Kind.GLOBAL_VALUE
                            && instructions.arrays().contains(variable.name())) {
                        copyStringToArray(variable.name(), step);
                    } else if (instructions.arrays().contains(variable.name())) {
                        copies.addAll(myShare(copies(variable, step, instructions)));
                    }
                }
                progress.begin(i, steps.size(), elements(copies));
                copies.forEach(this::copy);
            }
            stop.check();
            out.endStep();
        }
    }

    /** For a series, whose files each have their own, the attributes must be all of the step. */
    private void copyAttributes(Predicate<String> wanted, Map<String, Attribute> ofStep) {
        if (toSeries) {
            attributes.keySet().forEach(io::removeAttribute);
            attributes.clear();
        }
        ofStep.forEach((name, attribute) -> {
            if (wanted.test(name) && !attribute.equals(attributes.put(name, attribute))) {
                io.defineAttribute(TextWithZeros.writable(attribute));
            }
        });
    }

    /** Gives the arrays a provisional definition, or the writer would take the operation on one that comes late for a slip. */
    private void announce(Set<String> names) {
        for (String name : names) {
            if (!arrays.containsKey(name) && !values.containsKey(name)) {
                define(name, DataType.INT8, Shape.local());
            }
        }
    }

    private Variable<?> define(String name, DataType<?, ?> type, Shape shape) {
        io.removeVariable(name);
        return io.defineVariable(name, type, shape);
    }

    private String outputName(String name) {
        return current.nameOf(name).orElseThrow();
    }

    private <V> void copyValue(Variable<?> variable, DataType<?, V> type, long step) {
        String name = outputName(variable.name());
        boolean global = variable.kind() == Kind.GLOBAL_VALUE;
        Value<?> known = values.get(name);
        if (known == null || known.type() != type) {
            io.removeVariable(name);
            values.put(name, global ? io.defineValue(name, type) : io.defineLocalValue(name, type));
        }
        Value<V> from = in.value(variable.name(), type);
        if (global && comm.rank() == 0) {
            out.put(io.value(name, type), in.get(from, step));
        } else if (!global && comm.rank() < in.shape(variable, step)[0]) {
            out.put(
                    io.value(name, type),
                    in.get(from, Selection.box(Box.of(comm.rank(), 1)).atStep(step)));
        }
    }

    /** An array, unlike a value, can hold {@link TextWithZeros}. */
    private void copyStringToArray(String name, long step) {
        arrays.computeIfAbsent(outputName(name), key -> define(key, DataType.STRING_BYTES, Shape.global(1)));
        if (comm.rank() == 0) {
            byte[] text = in.get(in.value(name, DataType.STRING_BYTES), step);
            out.put(io.variable(outputName(name), DataType.STRING_BYTES), new byte[][] {text});
        }
    }

    /** Defines the array for this step, and returns all its blocks in order. */
    private List<BlockCopy> copies(Variable<?> variable, long step, CopyInstructions instructions) {
        boolean global = variable.kind() == Kind.GLOBAL_ARRAY || variable.kind() == Kind.LOCAL_VALUE;
        DataType<?, ?> type = variable.type() == DataType.CHAR && instructions.charsAsNumbers()
                ? DataType.INT8
                : copiedType(variable);
        String name = outputName(variable.name());
        Variable<?> to = arrays.get(name);
        // The bytes are copied as they are, so a definition from another file of a series would falsify them.
        if (to == null || to.type() != type || (toSeries && !global)) {
            to = define(name, type, global ? Shape.globalPerStep() : in.definition(variable, step));
            arrays.put(name, to);
        }
        return copies(variable, step, to, global);
    }

    private List<BlockCopy> copies(Variable<?> variable, long step, Variable<?> to, boolean global) {
        if (global) {
            out.setShape(to, in.shape(variable, step));
        }
        List<Block> blocks = variable.kind() == Kind.LOCAL_VALUE ? List.of() : in.blocks(variable, step);
        if (blocks.isEmpty()) {
            return VariablePart.all(in, variable, step).stream()
                    .map(whole -> new BlockCopy(whole, to, whole.box()))
                    .toList();
        }
        // Where blocks overlap, HDF5 keeps only the last one's values, so read the box from the whole array.
        boolean asSeen = global && in.info().format().equals("HDF5");
        List<BlockCopy> copies = new ArrayList<>();
        for (Block block : blocks) {
            VariablePart from = asSeen
                    ? VariablePart.of(in, variable, step).with(block.box())
                    : VariablePart.of(in, variable, step, block);
            copies.add(new BlockCopy(from, to, global ? block.box() : from.box()));
        }
        return copies;
    }

    /**
     * Returns the blocks that this rank copies. Each rank gets consecutive ones, which keeps their order, since blocks
     * are stored by rank and then by put.
     */
    private List<BlockCopy> myShare(List<BlockCopy> copies) {
        int size = comm.size();
        if (copies.size() <= size) {
            int first = nextRank + copies.size() <= size ? nextRank : 0;
            nextRank = first + copies.size();
            int mine = comm.rank() - first;
            return mine >= 0 && mine < copies.size() ? List.of(copies.get(mine)) : List.of();
        }
        double total = Math.max(1, elements(copies));
        double before = 0;
        List<BlockCopy> mine = new ArrayList<>();
        for (BlockCopy block : copies) {
            double amount = (double) block.place().elementCount();
            if (Math.min(size - 1, (int) ((before + amount / 2) / total * size)) == comm.rank()) {
                mine.add(block);
            }
            before += amount;
        }
        return mine;
    }

    private static double elements(List<BlockCopy> copies) {
        return VariablePart.elementCount(copies.stream().map(BlockCopy::from).toList());
    }

    /** Strings are copied as their bytes, whatever their encoding. */
    private static DataType<?, ?> copiedType(Variable<?> variable) {
        return variable.type() == DataType.STRING ? DataType.STRING_BYTES : variable.type();
    }

    private void copy(BlockCopy block) {
        if (block.to().type() == DataType.STRING_BYTES) {
            stop.check();
            out.put(
                    io.variable(block.to().name(), DataType.STRING_BYTES),
                    block.place(),
                    block.from().readStringBytes());
            progress.advance(block.place().elementCount());
            return;
        }
        out.putPieces(block.to(), block.place(), (piece, bytes) -> {
            stop.check();
            long[] start = piece.start();
            Arrays.setAll(start, d -> start[d] + block.from().box().start(d));
            VariablePart from = block.from().with(Box.of(start, piece.count()));
            in.get(from.variable(), from.selection(), Memory.ofBytes(bytes));
            progress.advance(piece.elementCount());
        });
    }
}
