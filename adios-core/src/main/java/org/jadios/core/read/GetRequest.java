package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.Sampling;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code get}: a variable, a selection over one or more steps, and the memory to fill. It allocates that
 * memory if the user gave none, and has a {@link ReadPlanner} plan each step.
 */
final class GetRequest<A> implements Supplier<A> {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** An array up to this size is allocated without first comparing the stored lengths with the files. */
    private static final long TRUSTED_BYTES = 1 << 20;

    private final CatalogLookup lookup;
    private final Variable<A> variable;
    private final Selection selection;
    private @Nullable Memory<A> memory;
    private boolean unchecked;

    /** The array of the last step that was planned. */
    private @Nullable StoredVariable lastPlanned;

    private long lastPlannedStep;

    private boolean done;

    /** Creates a get. With a null memory, it allocates an array. */
    GetRequest(CatalogLookup lookup, Variable<A> variable, Selection selection, @Nullable Memory<A> memory) {
        this.lookup = lookup;
        this.variable = variable;
        this.selection = selection;
        this.memory = memory;
    }

    /** Returns the selected steps. */
    LongStream steps() {
        long[] written = lookup.writtenSteps(variable, selection);
        if (written != null) {
            return LongStream.of(written);
        }
        long first = lookup.firstStep(variable, selection);
        return LongStream.range(first, first + selection.stepCount());
    }

    /** Records that the batch has run without a failure. */
    void markDone() {
        done = true;
    }

    /** Returns the array that was filled. */
    @Override
    public A get() {
        if (!done) {
            throw new UsageException("'" + variable.name() + "' has not been read: run its batch first");
        }
        return Memory.Internal.array(Objects.requireNonNull(memory)).orElseThrow();
    }

    /** Returns whether any of the planned data is read without verifying checksums. */
    boolean isUnchecked() {
        return unchecked;
    }

    /** Queues the get on a fetcher. */
    void plan(ChunkSource chunks, ChunkFetcher fetcher) {
        long[] written = lookup.writtenSteps(variable, selection);
        long first = written != null ? written[0] : lookup.firstStep(variable, selection);
        long steps = written != null ? written.length : selection.stepCount();
        MemoryPlacement all = null;
        long[] extents = {};
        ChunkPrefetcher prefetcher = fetcher.hasSlowRequests() ? fetcher.newPrefetcher() : null;
        long prepared = 0;
        for (long i = 0; i < steps; i++) {
            long step = written != null ? written[(int) i] : first + i;

            try {
                if (prefetcher != null && i == prepared) {
                    prepared = prefetcher.prepare(
                            i,
                            steps,
                            index -> written != null ? written[(int) index] : first + index,
                            later -> ResolvedSelection.of(lookup.readable(variable, later), selection));
                }
                ResolvedSelection resolved = ResolvedSelection.of(readable(step), selection);
                if (all == null) {
                    extents = resolved.box().count();
                    all = place(chunks, prefetcher, resolved, steps);
                } else if (!Arrays.equals(extents, resolved.box().count())) {
                    throw new UsageException("the selection has count %s here but %s at step %s: get the steps apart"
                            .formatted(Arrays.toString(resolved.box().count()), Arrays.toString(extents), first));
                }
                MemoryPlacement target = steps == 1 ? all : all.slice(i);
                new ReadPlanner(chunks, fetcher, resolved, step, target, this).plan(selection);
            } catch (RuntimeException e) {
                // A fetch that ran during the planning may belong to another get or step.
                throw fetcher.hasFailed() ? e : failed(step, e);
            }
        }
    }

    /** Fails if any planned step has been dropped by a writer, so that its bytes may have been another run's. */
    void checkUnchanged(ChunkSource chunks) {
        // A writer drops the last steps first, so the last answers for all.
        try {
            if (lastPlanned != null) {
                chunks.checkUnchanged(lastPlanned);
            }
        } catch (RuntimeException e) {
            throw failed(lastPlannedStep, e);
        }
    }

    private BlockLayout readable(long step) {
        BlockLayout layout = lookup.readable(variable, step);
        if (layout.stored().content() instanceof StoredVariable.Chunks content) {
            unchecked |= !content.checked();
            lastPlanned = layout.stored();
            lastPlannedStep = step;
        }
        return layout;
    }

    private MemoryPlacement place(
            ChunkSource chunks, @Nullable ChunkPrefetcher prefetcher, ResolvedSelection resolved, long steps) {
        Box box = selection.strides().isEmpty()
                ? resolved.box()
                : Sampling.of(resolved.box(), selection).samples();
        if (steps > 1) {
            long[] extents = new long[box.ndim() + 1];
            extents[0] = steps;
            System.arraycopy(box.count(), 0, extents, 1, box.ndim());
            box = Box.ofCount(extents);
        }
        VariableSpec<?> spec = resolved.layout().stored().spec();
        if (memory == null) {
            memory = Memory.of(allocate(chunks, prefetcher, resolved, box.elementCount()));
        }
        ByteBuffer buffer = Memory.Internal.buffer(memory).orElse(null);
        if (buffer != null && (buffer.isReadOnly() || spec.type() == DataType.STRING)) {
            throw new UsageException(buffer.isReadOnly() ? "the buffer is read-only" : "strings need an array");
        }
        return MemoryPlacement.of(MemoryPlacement.elementsOf(spec, memory), memory, box);
    }

    private A allocate(
            ChunkSource chunks, @Nullable ChunkPrefetcher prefetcher, ResolvedSelection resolved, long elements) {
        StoredVariable stored = resolved.layout().stored();
        int size = stored.spec().elementSize();
        int entries = ElementArray.entriesPerElement(variable.type(), size);
        if (elements <= LONGEST_ARRAY / entries) {
            if (elements * size > TRUSTED_BYTES
                    && stored.content() instanceof StoredVariable.Chunks where
                    && where.grid() == null) {
                if (prefetcher != null) {
                    prefetcher.checkStored(stored, resolved.blocks());
                } else {
                    for (int block : resolved.blocks()) {
                        chunks.checkStored(stored, block);
                    }
                }
            }
            try {
                return ElementArray.newArray(variable.type(), (int) elements * entries);
            } catch (OutOfMemoryError e) {
                throw new UnsupportedException(
                        "its %s elements do not fit in the heap: read smaller boxes, or raise -Xmx".formatted(elements),
                        e);
            }
        }
        throw new UnsupportedException(
                "its %s elements do not fit in one Java array: read smaller boxes".formatted(elements));
    }

    /** Returns a failure with this get's variable and a step in front of its message. */
    RuntimeException failed(long step, RuntimeException failure) {
        return lookup.failed("read '%s' at step %s".formatted(variable.name(), step), failure);
    }
}
