package org.jadios.sst.write;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jadios.core.config.Settings;
import org.jadios.sst.net.SstParameters;
import org.jadios.sst.net.SstParameters.Distribution;
import org.jadios.storage.Interrupts;

/**
 * Decides, on the writer's rank 0, which reader gets which step, how long each step is kept, and when the writer must wait.
 * A step is <em>busy</em> while a reader holds it or it awaits a reader's request. After that it is freed, or kept for
 * readers that join late. The writer only ever waits for busy steps, so it never waits without a reader. Thread-safe.
 */
final class StepQueue {
    /** Without a {@code QueueLimit}, this keeps the announcements of small steps from filling a slow reader's memory. */
    private static final int MOST_BUSY_STEPS = 4096;

    /** The same for large announcements. The reader's heap may be far smaller than the writer's. */
    private static final long MOST_BUSY_METADATA = 16 << 20;

    /** All of the memory, and what sums of loads lose by rounding. */
    private static final double FULL_LOAD = 1 + 1e-6;

    private final int limit;
    private final boolean discards;
    private final Distribution distribution;
    private final int reserveLimit;
    private final boolean keepsFirst;
    private final LongConsumer free;

    private final List<AttachedReader> readers = new ArrayList<>();
    private final NavigableMap<Long, Kept> steps = new TreeMap<>();

    /** The steps that are kept for late readers alone, apart from the first. */
    private final TreeSet<Long> reserve = new TreeSet<>();

    /** With distribution on demand, the steps that nobody has asked for, and the readers that wait for one. */
    private final Deque<Kept> unassigned = new ArrayDeque<>();

    private final Deque<AttachedReader> waiting = new ArrayDeque<>();

    private int busySteps;
    private long busyMetadata;
    private double busyLoad;
    private int joined;
    private int nextTurn;
    private long firstStep = -1;
    private long lastStep = -1;
    private boolean ended;

    private static final class Kept {
        final StepContent content;
        int holds;

        Kept(StepContent content) {
            this.content = content;
        }
    }

    /** Starts an empty queue, which reports each step that is no longer needed, once. */
    StepQueue(Settings settings, LongConsumer free) {
        this.free = free;
        limit = settings.get(SstParameters.QUEUE_LIMIT);
        discards = settings.get(SstParameters.DISCARDS);
        distribution = settings.get(SstParameters.DISTRIBUTION);
        boolean replays = distribution == Distribution.ALL_TO_ALL;
        keepsFirst = replays && settings.get(SstParameters.KEEPS_FIRST_STEP);
        // As in ADIOS2, the first step counts towards the reserve.
        reserveLimit = replays ? Math.max(0, settings.get(SstParameters.RESERVE_LIMIT) - (keepsFirst ? 1 : 0)) : 0;
    }

    boolean isOnDemand() {
        return distribution == Distribution.ON_DEMAND;
    }

    synchronized List<AttachedReader> readers() {
        return List.copyOf(readers);
    }

    /** Waits until that many readers have joined, and returns whether they did within the limit. */
    synchronized boolean awaitReaders(int count, Duration limit) {
        return await(() -> joined >= count, limit);
    }

    /** Returns whether the next step has to wait for memory. */
    synchronized boolean lacksMemory() {
        return !discards && busyLoad > FULL_LOAD;
    }

    synchronized void awaitMemory() {
        while (lacksMemory()) {
            await();
        }
    }

    /** Hands a new step out, or drops it. Unless the policy is to discard, it waits while the queue is full. */
    synchronized void add(StepContent content) {
        firstStep = firstStep < 0 ? content.number() : firstStep;
        lastStep = content.number();
        if (discards && (isFull() || (busySteps > 0 && busyLoad + content.load() > FULL_LOAD))) {
            free.accept(content.number());
            return;
        }
        while (isFull()) {
            await();
        }

        Kept step = new Kept(content);
        steps.put(content.number(), step);
        hold(step);
        if (distribution == Distribution.ALL_TO_ALL) {
            for (AttachedReader reader : readers) {
                give(step, reader);
            }
        } else if (!readers.isEmpty() && distribution == Distribution.ROUND_ROBIN) {
            nextTurn %= readers.size();
            give(step, readers.get(nextTurn++));
        } else if (!readers.isEmpty()) {
            hold(step);
            unassigned.add(step);
            assign();
        }
        letGo(step);
    }

    private boolean isFull() {
        return limit > 0
                ? busySteps > 0 && steps.size() >= limit
                : busySteps >= MOST_BUSY_STEPS || (busySteps > 1 && busyMetadata >= MOST_BUSY_METADATA);
    }

    private void give(Kept step, AttachedReader reader) {
        hold(step);
        reader.announce(step.content);
    }

    private void assign() {
        while (!unassigned.isEmpty() && !waiting.isEmpty()) {
            AttachedReader reader = waiting.remove();
            if (--reader.wantedSteps > 0) {
                waiting.add(reader);
            }
            Kept step = unassigned.remove();
            give(step, reader);
            letGo(step);
            notifyAll();
        }
    }

    private void hold(Kept step) {
        if (step.holds++ == 0) {
            reserve.remove(step.content.number());
            busySteps++;
            busyMetadata += step.content.metadataBytes();
            busyLoad += step.content.load();
        }
    }

    private void letGo(Kept step) {
        if (--step.holds > 0) {
            return;
        }
        busySteps--;
        busyMetadata -= step.content.metadataBytes();
        busyLoad = busySteps == 0 ? 0 : busyLoad - step.content.load();
        if (!keepsFirst || step.content.number() != firstStep) {
            reserve.add(step.content.number());
        }
        while (reserve.size() > reserveLimit) {
            long oldest = Objects.requireNonNull(reserve.pollFirst());
            steps.remove(oldest);
            free.accept(oldest);
        }
        notifyAll();
    }

    /** Waits until no step is left for a reader to ask for, and returns whether that was so within the limit. */
    synchronized boolean awaitRequests(Duration limit) {
        return await(unassigned::isEmpty, limit);
    }

    /** Tells the readers that no more steps will come. */
    synchronized void end() {
        ended = true;
        readers.forEach(reader -> reader.announceEnd(lastStep));
    }

    /** Waits until the readers have released all steps, and returns whether they did within the limit. */
    synchronized boolean awaitReleases(Duration limit) {
        return await(() -> busySteps == 0 && readers.stream().allMatch(AttachedReader::isActive), limit);
    }

    /** Names the readers that have yet to release or ask for a step. */
    synchronized List<String> laggingReaders() {
        return readers.stream()
                .filter(reader -> !reader.heldSteps.isEmpty() || !unassigned.isEmpty())
                .map(reader -> reader.connection.toString())
                .toList();
    }

    /** Admits a reader, which gets the steps that are still kept and all later ones. */
    synchronized void attach(AttachedReader reader) {
        readers.add(reader);
        if (distribution == Distribution.ALL_TO_ALL) {
            steps.values().forEach(step -> give(step, reader));
        }
        if (ended) {
            reader.announceEnd(lastStep);
        }
    }

    synchronized void activate(AttachedReader reader) {
        if (!reader.isActive()) {
            reader.activate();
            joined++;
            notifyAll();
        }
    }

    synchronized void request(AttachedReader reader) {
        if (reader.wantedSteps++ == 0) {
            waiting.add(reader);
        }
        assign();
    }

    /** Notes that a reader is done with a step. One that it does not hold is ignored. */
    synchronized void release(AttachedReader reader, long step) {
        if (reader.heldSteps.remove(step)) {
            letGo(Objects.requireNonNull(steps.get(step)));
        }
    }

    /** Forgets a reader that has closed or died, and releases its steps. */
    synchronized void detach(AttachedReader reader) {
        if (readers.indexOf(reader) < nextTurn) {
            nextTurn--;
        }
        readers.remove(reader);
        waiting.remove(reader);
        List.copyOf(reader.heldSteps).forEach(step -> release(reader, step));
        while (readers.isEmpty() && !unassigned.isEmpty()) {
            letGo(unassigned.remove());
        }
        notifyAll();
    }

    private boolean await(BooleanSupplier done, Duration limit) {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(limit);
        for (long left = nanos; !done.getAsBoolean() && left > 0; left = nanos - (System.nanoTime() - start)) {
            await(left);
        }
        return done.getAsBoolean();
    }

    private void await() {
        await(Long.MAX_VALUE);
    }

    private void await(long nanos) {
        readers.forEach(reader -> reader.connection.flush());
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
    }
}
