package org.jadios.cli.bpls;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.StartAndCount;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jspecify.annotations.Nullable;

/**
 * What {@code bpls} shows of one variable over the listed steps: its shape, number of blocks, minimum and maximum. The
 * listed steps are either all that contain the variable, or a single one.
 */
final class VariableSummary {
    /** Stands for an extent or a number of blocks that differs between steps or blocks. */
    static final long VARIES = -1;

    private final ReadEngine in;
    private final Variable<?> variable;
    private final long[] steps;
    private final @Nullable MinMaxFinder minMaxFinder;
    private long @Nullable [] extents;
    private long blockCount;

    private VariableSummary(ReadEngine in, Variable<?> variable, long[] steps, boolean withMinMax) {
        this.in = in;
        this.variable = variable;
        this.steps = steps;
        this.minMaxFinder = withMinMax && variable.type().isReal() ? new MinMaxFinder(in, variable) : null;
    }

    /** Summarises variables. The outer loop is over the steps, so that a step's metadata is decoded once. */
    static List<VariableSummary> of(ReadEngine in, List<Variable<?>> variables, OptionalLong only, boolean withMinMax) {
        List<VariableSummary> summaries = new ArrayList<>();
        Map<String, VariableSummary> byName = new HashMap<>();
        // Salvage lists no variable in a damaged step, which must then not be read.
        BitSet listed = new BitSet();
        for (Variable<?> variable : variables) {
            long[] steps = only.isPresent() ? new long[] {only.getAsLong()} : in.steps(variable);
            VariableSummary summary = new VariableSummary(in, variable, steps, withMinMax);
            summaries.add(summary);
            for (long step : steps) {
                listed.set(Math.toIntExact(step));
            }
            byName.put(variable.name(), summary);
        }
        for (int step = listed.nextSetBit(0); step >= 0; step = listed.nextSetBit(step + 1)) {
            for (Variable<?> present : StructFields.withAll(in.variables(step))) {
                VariableSummary summary = byName.get(present.name());
                if (summary != null) {
                    summary.add(step);
                }
            }
        }
        return summaries;
    }

    private void add(long step) {
        if (variable.kind() == Kind.LOCAL_ARRAY) {
            List<Block> blocks = in.blocks(variable, step);
            blockCount = step == steps[0] || blockCount == blocks.size() ? blocks.size() : VARIES;
            for (Block block : blocks) {
                addExtents(block.box().count());
            }
        } else {
            addExtents(in.shape(variable, step));
        }
        if (minMaxFinder != null) {
            for (Block block : in.blocks(variable, step)) {
                minMaxFinder.add(step, block);
            }
        }
    }

    private void addExtents(long[] more) {
        if (extents == null) {
            extents = more.clone();
        }
        for (int d = 0; d < extents.length; d++) {
            if (d >= more.length || extents[d] != more[d]) {
                extents[d] = VARIES;
            }
        }
    }

    Variable<?> variable() {
        return variable;
    }

    /** Returns the dataset's numbers of the listed steps. The caller does not change the array. */
    long[] steps() {
        return steps;
    }

    /** Returns the shape, or the extents of a local array's blocks, with {@link #VARIES} where they differ. */
    long[] extents() {
        return extents == null ? new long[0] : extents;
    }

    /** Returns a local array's blocks per step, or {@link #VARIES}. */
    long blockCount() {
        return blockCount;
    }

    Optional<MinMax> minMax() {
        return minMaxFinder == null ? Optional.empty() : minMaxFinder.result();
    }

    /** Returns whether this is a global value in one step, which is listed with the value itself. */
    boolean isSingleValue() {
        return variable.kind() == Kind.GLOBAL_VALUE && steps.length == 1;
    }

    /** Returns an array that holds the value of a {@link #isSingleValue() single value}. */
    Object singleValue() {
        return VariablePart.of(in, variable, steps[0]).read();
    }

    /**
     * Returns the selected indices into {@link #steps()}. With several steps, the first start and count select them.
     */
    Box chosenSteps(StartAndCount slice) {
        return steps.length == 1
                ? Box.ofCount(1)
                : slice.inside(
                        new long[] {steps.length},
                        "the steps of '" + variable.name() + "' in " + in.info().path());
    }

    /** Returns the starts and counts that apply within a step. */
    private StartAndCount withinStep(StartAndCount slice) {
        return steps.length == 1 ? slice : slice.withoutFirst();
    }

    /** Returns the chosen part of the variable at one of the dataset's steps. */
    VariablePart chosenPart(StartAndCount slice, long step) {
        return VariablePart.of(in, variable, step).narrowedTo(withinStep(slice));
    }

    /** Returns the chosen part of one block. */
    VariablePart chosenPart(StartAndCount slice, long step, Block block) {
        return VariablePart.of(in, variable, step, block)
                .with(withinStep(slice).clippedTo(block.box().count()));
    }
}
