package org.jadios.cli.jadios.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.Block;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.Part;
import org.jadios.cli.data.Slice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a block and a box. */
public final class Region {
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
     * Returns the chosen parts of the named variable: at least one. Its leading slash can be left out. With no steps given, they are those of all steps
     * of a global value, and of the last step of any other variable.
     */
    public List<Part> parts(ReadEngine in, String name, Steps steps) {
        String where = "'" + name + "' in " + in.info().path();
        Variable<?> variable = in.findVariable(name).or(() -> in.findVariable("/" + name))
                .orElseThrow(() -> new NotFoundException("There is no variable " + where + ": bpls lists them"));
        variable.unreadableReason().ifPresent(reason -> {
            throw new UnsupportedException("Cannot read " + where + ": " + reason);
        });
        long[] written = in.steps(variable);
        long[] chosen = steps.isGiven() || variable.kind() == Kind.GLOBAL_VALUE
                ? steps.of(in)
                : new long[] {written[written.length - 1]};
        List<Part> parts = new ArrayList<>();
        for (long step : chosen) {
            if (Arrays.binarySearch(written, step) >= 0) {
                parts.addAll(parts(in, variable, step));
            }
        }
        if (parts.isEmpty()) {
            throw new NotFoundException("The chosen steps do not hold " + where + ": its first step is " + written[0]
                    + " and its last is " + written[written.length - 1]);
        }
        return parts;
    }

    /** Returns the chosen parts of a variable at one step. */
    public List<Part> parts(ReadEngine in, Variable<?> variable, long step) {
        if (block == null) {
            return Part.all(in, variable, step).stream().map(this::narrow).toList();
        }
        List<Block> blocks = in.blocks(variable, step);
        if (block < 0 || block >= blocks.size()) {
            throw new UsageException("There is no block " + block + " of '" + variable.name() + "' at step " + step
                    + " in " + in.info().path() + ": it has " + blocks.size() + ", numbered from 0");
        }
        return List.of(narrow(Part.of(in, variable, step, blocks.get(block))));
    }

    private Part narrow(Part whole) {
        long[] shape = whole.box().count();
        if ((start != null && start.length != shape.length) || (count != null && count.length != shape.length)) {
            throw new UsageException("Cannot select from " + whole
                    + ": --start and --count need one number for each dimension of its shape "
                    + Arrays.toString(shape));
        }
        return whole.narrowedTo(new Slice(start == null ? new long[0] : start, count == null ? new long[0] : count));
    }
}
