package org.jadios.core.read;

import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredStep;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * The decoded steps that one reader keeps, so that a loop over variables and steps reads each step at most twice, in whichever order it
 * runs. A single pass, such as a stream's, gains nothing from a large cache, so a reader keeps little until it comes back to a
 * step that it has dropped. From then on it shares {@link MemoryBudget#METADATA_CACHE} with the other readers of the process.
 * If that is spent, decoded variables go first, since they are larger than their records and need no read to come back. Then go
 * the least recently used steps. Used by one thread at a time.
 */
final class StepCache {
    private static final long MOST_OWN_BYTES = 2 << 20;

    /** Steps of any size that stay, for a program that compares a step with the one before. */
    private static final int LEAST_STEPS = 2;

    private static final AtomicLong SPENT_IN_PROCESS = new AtomicLong();

    private final long sharedBytes;
    private final AtomicLong spent;

    /** What this reader may keep even when others have spent the budget. */
    private final long ownBytes;

    private final Map<Long, Step> steps = new LinkedHashMap<>(16, 0.75f, true);

    /** The steps that have decoded variables, ending with the one that got one last. */
    private final Set<Step> decoded = new LinkedHashSet<>();

    private long weight;
    private @Nullable Step latest;

    /** The range of the steps that have been dropped. */
    private long firstDropped = Long.MAX_VALUE;

    private long lastDropped = -1;

    /** Null until a step in that range has been needed again. */
    private @Nullable Share share;

    /** What one reader has spent of the budget. It returns to the others even if the reader is never closed. */
    private static final class Share implements Runnable {
        private static final Cleaner CLEANER = Cleaner.create();

        private final AtomicLong spent;
        private final AtomicLong bytes = new AtomicLong();

        Share(StepCache owner) {
            spent = owner.spent;
            CLEANER.register(owner, this);
        }

        void set(long now) {
            spent.addAndGet(now - bytes.getAndSet(now));
        }

        @Override
        public void run() {
            set(0);
        }
    }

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

        /** The part of that which the layouts take. */
        private long decodedWeight;

        Step(long number, StoredStep stored) {
            this.number = number;
            this.stored = stored;
        }
    }

    StepCache() {
        this(MemoryBudget.METADATA_CACHE.bytes(), SPENT_IN_PROCESS);
    }

    /** Takes a budget, and the count of what all caches have spent of it. */
    StepCache(long sharedBytes, AtomicLong spent) {
        this.sharedBytes = sharedBytes;
        this.spent = spent;
        ownBytes = Math.min(MOST_OWN_BYTES, sharedBytes / 16);
    }

    @Nullable
    Step find(long number) {
        if (latest != null && latest.number == number) {
            return latest;
        }
        Step step = steps.get(number);
        if (latest != null && latest.weight > 0) {
            // An engine's step may grow as it is used.
            weigh(latest);
            shrink();
        }
        latest = step != null ? step : latest;
        return step;
    }

    /** Returns the step that was used last, if there is one. */
    @Nullable
    Step latest() {
        return latest;
    }

    void add(Step step) {
        if (share == null && step.number >= firstDropped && step.number <= lastDropped) {
            share = new Share(this);
        }
        steps.put(step.number, step);
        latest = step;
        weigh(step);
        shrink();
    }

    /** Keeps a variable with its step. */
    void addLayout(Step step, String name, BlockLayout layout) {
        step.layouts.put(name, layout);
        if (step.weight > 0) {
            long bytes = layout.weight();
            step.decodedWeight += bytes;
            decoded.remove(step);
            decoded.add(step);
            changeWeight(step, bytes);
            shrink();
        }
    }

    private void weigh(Step step) {
        changeWeight(step, 256 + step.stored.weight() + step.decodedWeight - step.weight);
    }

    private void changeWeight(Step step, long bytes) {
        step.weight += bytes;
        weight += bytes;
        if (share != null) {
            share.set(weight);
        }
    }

    private void shrink() {
        while (steps.size() > LEAST_STEPS && weight > ownBytes && (share == null || spent.get() > sharedBytes)) {
            if (share != null && decoded.size() > LEAST_STEPS) {
                dropLayouts(decoded.iterator().next());
            } else {
                dropOldest();
            }
        }
    }

    void clear() {
        while (!steps.isEmpty()) {
            dropOldest();
        }
        latest = null;
    }

    private void dropLayouts(Step step) {
        decoded.remove(step);
        step.layouts.clear();
        step.stored.forgetDecoded();
        step.decodedWeight = 0;
        weigh(step);
    }

    private void dropOldest() {
        Iterator<Step> oldestFirst = steps.values().iterator();
        Step step = oldestFirst.next();
        oldestFirst.remove();
        decoded.remove(step);
        firstDropped = Math.min(firstDropped, step.number);
        lastDropped = Math.max(lastDropped, step.number);
        changeWeight(step, -step.weight);
    }
}
