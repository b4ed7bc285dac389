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
 * The decoded steps that one reader keeps, so that a loop over variables and steps reads each step at most twice, in whichever order it
 * runs. A single pass, such as a stream's, gains nothing from a large cache, so a reader keeps little until it comes back to a
 * step that it has dropped. From then on it shares {@link MemoryBudget#METADATA_CACHE} with the other readers of the process.
 * The least recently used steps go first. Used by one thread at a time.
 */
final class StepCache {
    private static final long SHARED_BYTES = MemoryBudget.METADATA_CACHE.bytes();

    /** What any reader may keep, also when others, which may never be closed, have spent the budget. */
    private static final long OWN_BYTES = Math.min(2 << 20, SHARED_BYTES / 16);

    /** Steps of any size that stay, for a program that compares a step with the one before. */
    private static final int LEAST_STEPS = 2;

    private static final AtomicLong WEIGHT_IN_PROCESS = new AtomicLong();

    private final Map<Long, Step> steps = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;
    private @Nullable Step latest;

    /** The range of the steps that have been dropped, and whether one in it has been needed again. */
    private long firstDropped = Long.MAX_VALUE;

    private long lastDropped = -1;
    private boolean cameBack;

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
        cameBack |= step.number >= firstDropped && step.number <= lastDropped;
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
        while (steps.size() > LEAST_STEPS
                && weight > OWN_BYTES
                && (!cameBack || WEIGHT_IN_PROCESS.get() > SHARED_BYTES)) {
            dropOldest();
        }
    }

    void clear() {
        while (!steps.isEmpty()) {
            dropOldest();
        }
        latest = null;
    }

    private void dropOldest() {
        Iterator<Step> oldestFirst = steps.values().iterator();
        Step step = oldestFirst.next();
        oldestFirst.remove();
        firstDropped = Math.min(firstDropped, step.number);
        lastDropped = Math.max(lastDropped, step.number);
        weight -= step.weight;
        WEIGHT_IN_PROCESS.addAndGet(-step.weight);
        step.weight = 0;
    }
}
