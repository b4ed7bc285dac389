package org.jadios.core.read;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * The decoded steps that one reader keeps, so that a loop over variables and steps reads each step once, in whichever order it
 * runs. The readers of a process share {@link MemoryBudget#METADATA_CACHE}, and each drops its least recently used steps when
 * that is spent. Used by one thread at a time.
 */
final class StepCache {
    private static final long SHARED_BYTES = MemoryBudget.METADATA_CACHE.bytes();

    /** What a reader may keep although others, which may never be closed, have spent the budget. */
    private static final long OWN_BYTES = SHARED_BYTES / 64;

    /** Steps of any size that stay, for a program that compares a step with the one before. */
    private static final int LEAST_STEPS = 2;

    private static final AtomicLong WEIGHT_IN_PROCESS = new AtomicLong();

    private final Map<Long, Step> steps = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;
    private @Nullable Step latest;

    /** One step's metadata, and the variables that have been decoded of it. */
    static final class Step {
        final long number;
        final StoredStep stored;
        final Map<String, BlockLayout> layouts = new HashMap<>(4);

        /** The attributes in force, if they came from rank 0 with the step. */
        @Nullable
        AttributeTree attributes;

        /** Zero while the step is not in the cache. */
        private long weight;

        Step(long number, StoredStep stored) {
            this.number = number;
            this.stored = stored;
        }
    }

    @Nullable
    Step find(long number) {
        if (latest != null && latest.number == number) {
            return latest;
        }
        Step step = steps.get(number);
        latest = step != null ? step : latest;
        return step;
    }

    /** Returns the step that was used last, if there is one. */
    @Nullable
    Step latest() {
        return latest;
    }

    void add(Step step) {
        steps.put(step.number, step);
        latest = step;
        grow(step, 256 + step.stored.weight());
    }

    /** Keeps a variable with its step. */
    void addLayout(Step step, String name, BlockLayout layout) {
        step.layouts.put(name, layout);
        if (step.weight > 0) {
            grow(step, layout.weight());
        }
    }

    private void grow(Step step, long bytes) {
        step.weight += bytes;
        weight += bytes;
        WEIGHT_IN_PROCESS.addAndGet(bytes);
        while (steps.size() > LEAST_STEPS && weight > OWN_BYTES && WEIGHT_IN_PROCESS.get() > SHARED_BYTES) {
            dropOldest();
        }
    }

    /** Drops all but the given number of steps that were used last. */
    void keepLatest(int count) {
        while (steps.size() > count) {
            dropOldest();
        }
        latest = count == 0 ? null : latest;
    }

    private void dropOldest() {
        Iterator<Step> oldestFirst = steps.values().iterator();
        Step step = oldestFirst.next();
        oldestFirst.remove();
        weight -= step.weight;
        WEIGHT_IN_PROCESS.addAndGet(-step.weight);
        step.weight = 0;
    }
}
