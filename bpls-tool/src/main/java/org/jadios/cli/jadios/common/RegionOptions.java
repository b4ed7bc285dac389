package org.jadios.cli.jadios.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jadios.Block;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.StartAndCount;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --block}, {@code --start} and {@code --count} options, which select a part of a variable. */
public final class RegionOptions {
    @Option(
            names = {"-b", "--block"},
            paramLabel = "N",
            description = "Only this block. --start then counts from the block's first element.")
    private @Nullable Integer block;

    @Option(
            names = {"-s", "--start"},
            split = ",",
            paramLabel = "I",
            description = "The first index in each dimension. -1 is the last.")
    private long @Nullable [] start;

    @Option(
            names = {"-c", "--count"},
            split = ",",
            paramLabel = "N",
            description = "The extent in each dimension. -1, the default, runs to the end.")
    private long @Nullable [] count;

    /** Returns whether a start or a count was given. */
    public boolean hasBox() {
        return start != null || count != null;
    }

    /** Returns whether a block was given. */
    public boolean hasBlock() {
        return block != null;
    }

    /**
     * Returns the selected parts of the named variable, or fails if there are none. The name's leading slash can be
     * left out. Without {@code --steps}, it selects all steps of a global value and the last step of any other
     * variable.
     */
    public List<VariablePart> parts(ReadEngine in, String name, StepOptions steps) {
        long[] chosen = steps.of(in);
        List<VariablePart> parts = new ArrayList<>();
        // Search backwards, to avoid reading steps that are not needed and may be damaged.
        for (int i = chosen.length - 1; i >= 0; i--) {
            Variable<?> variable = find(in, name, chosen[i]);
            if (variable == null) {
                continue;
            }
            variable.unreadableReason().ifPresent(reason -> {
                throw new UnsupportedException(
                        "Cannot read '" + name + "' in " + in.info().path() + ": " + reason);
            });
            List<VariablePart> ofStep = new ArrayList<>(parts(in, variable, chosen[i]));
            Collections.reverse(ofStep);
            parts.addAll(ofStep);
            if (!steps.isGiven() && variable.kind() != Kind.GLOBAL_VALUE) {
                break;
            }
        }
        if (parts.isEmpty()) {
            throw new NotFoundException(
                    "There is no variable '" + name + "' in " + (steps.isGiven() ? "the chosen steps of " : "")
                            + in.info().path() + ": bpls -t lists each step's");
        }
        Collections.reverse(parts);
        return parts;
    }

    private static @Nullable Variable<?> find(ReadEngine in, String name, long step) {
        Variable<?> withSlash = null;
        for (Variable<?> variable : StructFields.withAll(in.variables(step))) {
            if (variable.name().equals(name)) {
                return variable;
            } else if (variable.name().equals("/" + name)) {
                withSlash = variable;
            }
        }
        return withSlash;
    }

    /** Returns the chosen parts of a variable at one step. */
    public List<VariablePart> parts(ReadEngine in, Variable<?> variable, long step) {
        if (block == null) {
            return VariablePart.all(in, variable, step).stream()
                    .map(this::narrow)
                    .toList();
        }
        List<Block> blocks = in.blocks(variable, step);
        if (block < 0 || block >= blocks.size()) {
            throw new UsageException("There is no block " + block + " of '" + variable.name() + "' at step " + step
                    + " in " + in.info().path() + ": it has " + blocks.size() + ", numbered from 0");
        }
        return List.of(narrow(VariablePart.of(in, variable, step, blocks.get(block))));
    }

    private VariablePart narrow(VariablePart whole) {
        long[] shape = whole.box().count();
        if ((start != null && start.length != shape.length) || (count != null && count.length != shape.length)) {
            throw new UsageException("Cannot select from " + whole
                    + ": --start and --count need one number for each dimension of its shape "
                    + Arrays.toString(shape));
        }
        return whole.narrowedTo(
                new StartAndCount(start == null ? new long[0] : start, count == null ? new long[0] : count));
    }
}
