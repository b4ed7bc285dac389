package org.jadios.benchmarks.workload;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jadios.Box;

/**
 * Describes a benchmark's dataset: arrays of doubles, all of one shape.
 *
 * @param blocks in how many equal blocks a writer puts its part of an array, divided along the first dimension
 */
public record DatasetSpec(
        Format format, Split split, List<Long> shape, int writers, int variables, int steps, int blocks) {
    /**
     * How the arrays are stored, in the words that jadios and ADIOS2 share.
     *
     * @param operation the compression, or {@code none}
     * @param largestError by how much a value may change, which is 0 unless the operation is lossy
     */
    public record Format(
            String engine, String operation, Map<String, String> operationParameters, double largestError) {
        public static final Format BP5 = new Format("BP5", "none", Map.of(), 0);
        public static final Format HDF5 = new Format("HDF5", "none", Map.of(), 0);

        /** HDF5's newest format as h5py writes it, with a deflated chunk for each row. Every reader is given h5py's file. */
        public static final Format H5PY_CHUNKS =
                new Format("HDF5", "deflate", Map.of("level", "1", "libver", "latest"), 0);

        /** BP5 through Blosc, with zstd at level 1 and byte shuffle. */
        public static final Format ZSTD = new Format(
                "BP5", "blosc", Map.of("compressor", "zstd", "clevel", "1", "doshuffle", "BLOSC_SHUFFLE"), 0);
    }

    /** How the writers divide an array. */
    public enum Split {
        FIRST_DIMENSION,
        LAST_DIMENSION,
        /** Unequal numbers of rows of a joined array. */
        JOINED_ROWS
    }

    /** Describes a dataset in which a writer puts one block of each array. */
    public DatasetSpec(Format format, Split split, List<Long> shape, int writers, int variables, int steps) {
        this(format, split, shape, writers, variables, steps, 1);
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

    /** Returns a writer's puts, by step, then by variable and then by block. */
    public List<ArrayTransfer> puts(int writer) {
        List<Box> boxes = new ArrayList<>();
        long[] start = block(writer).start();
        long[] count = block(writer).count();
        count[0] /= blocks;
        for (int i = 0; i < blocks; i++, start[0] += count[0]) {
            boxes.add(Box.of(start, count));
        }
        List<ArrayTransfer> puts = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            for (int variable = 0; variable < variables; variable++) {
                for (Box box : boxes) {
                    puts.add(new ArrayTransfer(variable, step, 1, box));
                }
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
