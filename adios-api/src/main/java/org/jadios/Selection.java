package org.jadios;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Selects the elements and the steps that a get returns. Immutable: each refinement returns a new selection.
 *
 * <p>Step numbers are the dataset's, also for a variable that skips steps. With no step given, a stream reads its
 * current step, and a random-access reader reads the variable's only step, or fails if it has several. Elements that no
 * block covers read as zero, and where blocks overlap the later one wins.
 */
public final class Selection {
    private static final long LAST = -2;
    private static final Selection ALL = new Selection(null, -1, null);

    private final @Nullable Box box;
    private final int block;
    private final Internal.@Nullable Share share;
    private final long @Nullable [] strides;
    private final long firstStep;
    private final long stepCount;
    private final boolean writtenSteps;
    private final Holes holes;

    private record Holes(@Nullable Object fill, boolean refused) {
        static final Holes ZERO = new Holes(null, false);
    }

    private Selection(@Nullable Box box, int block, Internal.@Nullable Share share) {
        this(box, block, share, null, -1, 1, false, Holes.ZERO);
    }

    private Selection(
            @Nullable Box box,
            int block,
            Internal.@Nullable Share share,
            long @Nullable [] strides,
            long firstStep,
            long stepCount,
            boolean writtenSteps,
            Holes holes) {
        this.strides = strides;
        this.writtenSteps = writtenSteps;
        this.box = box;
        this.block = block;
        this.share = share;
        this.firstStep = firstStep;
        this.stepCount = stepCount;
        this.holes = holes;
    }

    /** Selects the whole of a global or joined array, or of a value. */
    public static Selection all() {
        return ALL;
    }

    /** Selects a box of a global or joined array, or of the 1-D array that a local value forms. */
    public static Selection box(Box box) {
        return new Selection(box, -1, null);
    }

    /** Selects one block as it was put. The blocks of a step are numbered from 0, by rank and then by put. */
    public static Selection block(int block) {
        return new Selection(null, checkBlock(block), null);
    }

    /** Selects a box of one block. The box counts from the block's own first element. */
    public static Selection block(int block, Box box) {
        return new Selection(box, checkBlock(block), null);
    }

    /** Selects this rank's balanced share of the rows: {@code share(comm.rank(), comm.size())}. */
    public static Selection share(Communicator comm) {
        return share(comm.rank(), comm.size());
    }

    /**
     * Selects one of {@code parts} balanced shares of the rows, divided as by {@link Partition#even}. Rows run along
     * the joined dimension of a joined array and along the first of any other. The blocks of a local array count as
     * laid end to end. Variables with as many rows therefore give the same rows.
     */
    public static Selection share(int index, int parts) {
        if (index < 0 || index >= parts) {
            throw new UsageException("There is no share " + index + " of " + parts);
        }
        return new Selection(null, -1, new Internal.Share(index, parts));
    }

    /**
     * Returns this selection with only every n-th index along each dimension, beginning with the first. So a box of count 10
     * with stride 3 gives 4 elements. The strides are copied.
     */
    public Selection strided(long... strides) {
        for (long stride : strides) {
            if (stride < 1) {
                throw new UsageException(
                        "Cannot select with strides " + Arrays.toString(strides) + ": each must be at least 1");
            }
        }
        return new Selection(box, block, share, strides.clone(), firstStep, stepCount, writtenSteps, holes);
    }

    /** Returns this selection at one step. */
    public Selection atStep(long step) {
        return overSteps(step, 1);
    }

    /** Returns this selection at the last step that has the variable. In a stream that is at most the current one. */
    public Selection atLastStep() {
        return new Selection(box, block, share, strides, LAST, 1, false, holes);
    }

    /**
     * Returns this selection at {@code count} consecutive steps. The steps follow one another in the result, and the
     * selection must have the same extents in each.
     */
    public Selection overSteps(long first, long count) {
        if (first < 0 || count < 1 || first + count < 0) {
            throw new UsageException(
                    "Cannot select " + count + " step(s) from step " + first + ": steps are numbered from 0");
        }
        return new Selection(box, block, share, strides, first, count, false, holes);
    }

    /**
     * Returns this selection at just those of its steps that have the variable, or, if it names no steps, at all that do.
     * {@link ReadEngine#steps} tells which they are. There must be one at least.
     */
    public Selection overWrittenSteps() {
        return new Selection(box, block, share, strides, firstStep, stepCount, firstStep != LAST, holes);
    }

    /** Returns this selection with unwritten elements set to a value of the type's {@link DataType#valueClass()}. */
    public Selection fillHolesWith(Object value) {
        return new Selection(box, block, share, strides, firstStep, stepCount, writtenSteps, new Holes(value, false));
    }

    /** Returns this selection with unwritten elements as an error. */
    public Selection failOnHoles() {
        return new Selection(box, block, share, strides, firstStep, stepCount, writtenSteps, new Holes(null, true));
    }

    /** Returns the box, if one was given. {@link ReadEngine#resolve} gives that of any selection. */
    public Optional<Box> box() {
        return Optional.ofNullable(box);
    }

    /** Returns the block, if one was given. */
    public OptionalInt block() {
        return block < 0 ? OptionalInt.empty() : OptionalInt.of(block);
    }

    /** Returns a copy of the strides, if any were given. */
    public Optional<long[]> strides() {
        return strides == null ? Optional.empty() : Optional.of(strides.clone());
    }

    /** Returns the step that {@link #atStep} or {@link #overSteps} named first. */
    public OptionalLong firstStep() {
        return firstStep < 0 ? OptionalLong.empty() : OptionalLong.of(firstStep);
    }

    /** Returns the count that {@link #overSteps} was given, and otherwise 1. */
    public long stepCount() {
        return stepCount;
    }

    private static int checkBlock(int block) {
        if (block < 0) {
            throw new UsageException("There is no block " + block + ": blocks are numbered from 0");
        }
        return block;
    }

    /** Returns whether the other was made of the same parts. {@link #all} differs from a box that covers all. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Selection that
                && Objects.equals(box, that.box)
                && block == that.block
                && Objects.equals(share, that.share)
                && Arrays.equals(strides, that.strides)
                && firstStep == that.firstStep
                && stepCount == that.stepCount
                && writtenSteps == that.writtenSteps
                && Objects.deepEquals(holes.fill, that.holes.fill)
                && holes.refused == that.holes.refused;
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new @Nullable Object[] {
            box, block, share, strides, firstStep, stepCount, writtenSteps, holes.fill, holes.refused
        });
    }

    @Override
    public String toString() {
        String place = box == null ? "all" : box.toString();
        if (share != null) {
            place = "share " + share.index + " of " + share.parts;
        } else if (block >= 0) {
            place += " of block " + block;
        }
        if (strides != null) {
            place += " with strides " + Arrays.toString(strides);
        }
        if (writtenSteps) {
            place += " where written";
        }
        if (firstStep < 0) {
            return firstStep == LAST ? place + " at the last step" : place;
        }
        return place
                + (stepCount == 1
                        ? " at step " + firstStep
                        : " at steps " + firstStep + " to " + (firstStep + stepCount - 1));
    }

    /** Internal: accessors for the core. Not covered by the compatibility promise. */
    public static final class Internal {
        /** Part {@code index} of {@code parts} equal ones. */
        public record Share(int index, int parts) {}

        private Internal() {}

        public static Optional<Share> share(Selection of) {
            return Optional.ofNullable(of.share);
        }

        public static boolean isAtLastStep(Selection of) {
            return of.firstStep == LAST;
        }

        public static boolean isOverWrittenSteps(Selection of) {
            return of.writtenSteps;
        }

        /** Returns the steps of a selection {@link #overWrittenSteps}, given all that have the variable. */
        public static long[] writtenSteps(Selection of, long[] all) {
            return of.firstStep < 0
                    ? all
                    : Arrays.stream(all)
                            .filter(step -> step >= of.firstStep && step - of.firstStep < of.stepCount)
                            .toArray();
        }

        public static Optional<Object> fillValue(Selection of) {
            return Optional.ofNullable(of.holes.fill);
        }

        public static boolean failsOnHoles(Selection of) {
            return of.holes.refused;
        }
    }
}
