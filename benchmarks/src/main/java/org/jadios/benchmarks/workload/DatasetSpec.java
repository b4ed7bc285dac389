package org.jadios.benchmarks.workload;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.Box;

/**
 * Describes a benchmark's dataset: arrays of doubles, all of one shape, of which each writer puts one block per step.
 */
public record DatasetSpec(Format format, Split split, List<Long> shape, int writers, int variables, int steps)
        implements Serializable {
    /** How the arrays are stored. */
    public enum Format {
        BP5,
        /** BP5 through Blosc, with zstd at level 1 and byte shuffle. */
        ZSTD,
        HDF5
    }

    /** How the writers divide an array. */
    public enum Split {
        FIRST_DIMENSION,
        LAST_DIMENSION,
        /** Unequal numbers of rows of a joined array. */
        JOINED_ROWS
    }

    /** Returns 4 steps of a field of which each writer has a cube. */
    public static DatasetSpec field(Format format, Split split, long edge, int writers) {
        List<Long> shape = split == Split.LAST_DIMENSION
                ? List.of(edge, edge, edge * writers)
                : List.of(edge * writers, edge, edge);
        return new DatasetSpec(format, split, shape, writers, 1, 4);
    }

    /** Returns 1-D arrays that one rank writes as BP5. */
    public static DatasetSpec series(long length, int variables, int steps) {
        return new DatasetSpec(Format.BP5, Split.FIRST_DIMENSION, List.of(length), 1, variables, steps);
    }

    /** Returns the name of a variable. */
    public static String name(int variable) {
        return "v" + variable;
    }

    /** Returns the file that holds one writer's {@link #puts} as raw doubles, one after another. */
    public static Path rawFile(Path folder, int writer) {
        return folder.resolve("raw." + writer);
    }

    /** Returns the shape as a new array. */
    public long[] extents() {
        return shape.stream().mapToLong(Long::longValue).toArray();
    }

    /** Returns the part of each array that a writer has. */
    public Box block(int writer) {
        long[] start = new long[shape.size()];
        long[] count = extents();
        int dimension = split == Split.LAST_DIMENSION ? count.length - 1 : 0;
        start[dimension] = boundary(count[dimension], writer);
        count[dimension] = boundary(count[dimension], writer + 1) - start[dimension];
        return Box.of(start, count);
    }

    /** Returns a writer's puts, by step and then by variable. */
    public List<ArrayTransfer> puts(int writer) {
        Box block = block(writer);
        List<ArrayTransfer> puts = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            for (int variable = 0; variable < variables; variable++) {
                puts.add(new ArrayTransfer(variable, step, 1, block));
            }
        }
        return puts;
    }

    private long boundary(long extent, int writer) {
        long even = extent * writer / writers;
        boolean shifted = split == Split.JOINED_ROWS && writer < writers;
        return shifted ? even + extent / writers * (writer % 3) / 7 : even;
    }
}
