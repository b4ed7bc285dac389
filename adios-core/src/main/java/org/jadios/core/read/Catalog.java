package org.jadios.core.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One rank's cache of a dataset's metadata, from which a reader gets the variables and attributes of any step. It keeps
 * a few recent steps decoded. Rank 0 opens the metadata files at once. Another rank opens them only when it needs a
 * step that rank 0 has not sent it. Thread-safe.
 */
final class Catalog implements AutoCloseable {
    private static final int KEPT_STEPS = 8;

    private final StoragePath dataset;
    private final Supplier<MetadataSource> opener;
    private final DataSource data;
    private final boolean salvage;
    private final Duration cacheDelay;
    private final Set<String> warnings = new HashSet<>();
    private final Map<Long, Step> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Long, Step> loaded = new LinkedHashMap<>();
    private @Nullable MetadataSource source;
    private long stepCount;
    private long firstStep;
    private @Nullable StepFingerprint lastStep;
    private @Nullable AttributesAt lastAttributes;
    private boolean closed;

    /** The {@link MetadataSource#fingerprint} of a step, as rank 0 saw it. */
    record StepFingerprint(long step, long digest) {}

    private record AttributesAt(long step, SortedMap<String, Attribute> byName) {}

    private static final class Step {
        final StoredStep stored;
        final Map<String, BlockLayout> layouts = new HashMap<>();

        Step(StoredStep stored) {
            this.stored = stored;
        }
    }

    /** The delay is how long this rank may see an older state of the files than rank 0 does: zero on one host. */
    Catalog(
            StoragePath dataset,
            Supplier<MetadataSource> opener,
            DataSource data,
            boolean salvage,
            Duration cacheDelay) {
        this.cacheDelay = cacheDelay;
        this.data = data;
        this.salvage = salvage;
        this.dataset = dataset;
        this.opener = opener;
    }

    /** Returns the engine's metadata, opening it on first use. */
    synchronized MetadataSource source() {
        checkOpen();
        if (source == null) {
            source = opener.get();
        }
        return source;
    }

    /** Returns the engine's metadata, after checking that it has the step and is still the dataset that rank 0 saw. */
    private MetadataSource sourceWith(long step) {
        if (source != null || cacheDelay.isZero()) {
            return checkedSource(step);
        }
        PollDeadline deadline = new PollDeadline(cacheDelay, null, System.nanoTime());
        while (true) {
            try {
                return checkedSource(step);
            } catch (AdiosException e) {
                if (!deadline.pause()) {
                    throw e;
                }
            }
        }
    }

    private MetadataSource checkedSource(long step) {
        boolean fresh = source == null;
        MetadataSource opened = source();
        try {
            if (step >= opened.stepCount()) {
                opened.refresh();
                fresh = true;
            }
            if (step >= opened.stepCount()) {
                throw overwritten();
            }
            if (fresh) {
                checkUnchanged();
            }
        } catch (AdiosException e) {
            opened.close();
            source = null;
            throw e;
        }
        return opened;
    }

    /** Fails if the last step that rank 0 announced is no longer stored as it was. */
    synchronized void checkUnchanged() {
        if (lastStep != null) {
            MetadataSource opened = source();
            if (lastStep.step >= opened.stepCount()) {
                opened.refresh();
            }
            if (lastStep.step >= opened.stepCount() || opened.fingerprint(lastStep.step) != lastStep.digest) {
                throw overwritten();
            }
        }
    }

    private AdiosException overwritten() {
        return new AdiosException(dataset + " was overwritten or cut back while it was being read");
    }

    /** Records how many steps rank 0 has announced, and the fingerprint of the last. */
    synchronized void advance(long steps, @Nullable StepFingerprint fingerprint) {
        stepCount = steps;
        lastStep = fingerprint;
    }

    /** Forgets the steps before the given one, which a staging engine's writer no longer keeps for this reader. */
    synchronized void releaseBefore(long step) {
        firstStep = step;
        recent.clear();
        loaded.clear();
    }

    /** Returns the first step that has not been released. */
    synchronized long firstStep() {
        return firstStep;
    }

    private void checkHeld(long step) {
        if (step >= 0 && step < firstStep) {
            throw new UsageException(
                    "step " + step
                            + " has been released: this engine keeps only the current step, until releaseStep or the next beginStep");
        }
    }

    synchronized long stepCount() {
        return stepCount;
    }

    synchronized void checkOpen() {
        if (closed) {
            throw new UsageException("the reader is closed");
        }
    }

    synchronized void checkStep(long step) {
        checkOpen();
        checkHeld(step);
        if (step < 0 || step >= stepCount) {
            throw new UsageException("there is no step %s: %s"
                    .formatted(
                            step,
                            stepCount == 0
                                    ? "the dataset has no steps"
                                    : "the valid steps are 0 to " + (stepCount - 1)));
        }
    }

    private Step step(long number) {
        checkStep(number);
        Step step = loaded.get(number);
        if (step == null) {
            step = recent.get(number);
        }
        if (step == null) {
            step = new Step(sourceWith(number).step(number));
            keepLast(recent, KEPT_STEPS - 1);
            recent.put(number, step);
        }
        return step;
    }

    private static void keepLast(Map<Long, Step> steps, int count) {
        while (steps.size() > count) {
            steps.remove(steps.keySet().iterator().next());
        }
    }

    synchronized Collection<VariableSpec<?>> variables(long step) {
        return step(step).stored.variables();
    }

    /** Returns a step's variables for a list over all steps, from which salvage leaves a damaged step out. */
    synchronized Collection<VariableSpec<?>> listedVariables(long step) {
        try {
            return variables(step);
        } catch (DamagedException e) {
            if (!salvage) {
                throw new DamagedException(
                        "step %s: %s. To list the other steps, %s"
                                .formatted(step, e.getMessage(), Settings.HOW_TO_SALVAGE),
                        e);
            }
            warnOnce("step " + step + " is left out of the list of variables", e);
            return List.of();
        }
    }

    synchronized @Nullable VariableSpec<?> spec(String name, long step) {
        return step(step).stored.spec(name);
    }

    /** Returns a variable's blocks in a step, or null if the step lacks it. */
    synchronized @Nullable BlockLayout layout(String name, long number) {
        Step step = step(number);
        BlockLayout layout = step.layouts.get(name);
        if (layout == null && step.stored.spec(name) != null) {
            layout = BlockLayout.of(step.stored.variable(name));
            step.layouts.put(name, layout);
        }
        return layout;
    }

    /**
     * Finds a variable in any step, or returns null. It tries the cached steps, and then all steps from both ends
     * inwards, since most variables are in the first or the last. A damaged step fails the search only if no other step
     * has the variable.
     */
    synchronized @Nullable VariableSpec<?> find(String name) {
        checkOpen();
        for (Map<Long, Step> cached : List.of(loaded, recent)) {
            for (Step step : cached.values()) {
                VariableSpec<?> spec = step.stored.spec(name);
                if (spec != null) {
                    return spec;
                }
            }
        }
        if (stepCount == 0 || !sourceWith(stepCount - 1).mayHave(name)) {
            return null;
        }
        DamagedException damage = null;
        for (long i = 0; i < stepCount; i++) {
            try {
                VariableSpec<?> spec = spec(name, i % 2 == 0 ? stepCount - 1 - i / 2 : i / 2);
                if (spec != null) {
                    return spec;
                }
            } catch (DamagedException e) {
                damage = e;
            }
        }
        if (damage != null) {
            throw damage;
        }
        return null;
    }

    synchronized SortedMap<String, Attribute> attributes(long step) {
        checkOpen();
        checkHeld(step);
        if (lastAttributes == null || lastAttributes.step != step) {
            lastAttributes = new AttributesAt(step, readAttributes(step));
        }
        return lastAttributes.byName;
    }

    private SortedMap<String, Attribute> readAttributes(long step) {
        Step cached = loaded.get(step);
        Map<String, Attribute> sent =
                cached != null && cached.stored instanceof BroadcastStep s ? s.attributes() : null;
        return Collections.unmodifiableSortedMap(
                new TreeMap<>(sent != null ? sent : storedAttributes(sourceWith(step), step)));
    }

    private Map<String, Attribute> storedAttributes(MetadataSource stored, long step) {
        if (salvage) {
            return stored.salvageAttributes(step, damage -> warnOnce("damaged attributes are left out", damage));
        }
        try {
            return stored.attributes(step);
        } catch (DamagedException e) {
            throw new DamagedException(
                    e.getMessage() + ". To go on without the damaged attributes, " + Settings.HOW_TO_SALVAGE, e);
        }
    }

    private void warnOnce(String consequence, DamagedException damage) {
        String warning = dataset + ": " + consequence + ": " + damage.getMessage();
        if (warnings.add(warning)) {
            Failures.warn(warning);
        }
    }

    /**
     * Has rank 0 read the given steps and send them to all ranks, which keep them with the last few loaded. Collective.
     */
    void load(Communicator comm, Collection<Long> steps) {
        synchronized (this) {
            keepLast(loaded, KEPT_STEPS);
        }
        for (long number : steps) {
            if (comm.size() == 1) {
                variables(number);
                continue;
            }
            byte[] message = Failures.fromRoot(comm, () -> pack(number));
            if (comm.rank() != 0) {
                Step step = new Step(new BroadcastStep(message, data));
                synchronized (this) {
                    loaded.remove(number);
                    loaded.put(number, step);
                }
            }
        }
    }

    private synchronized byte[] pack(long number) {
        StoredStep step = step(number).stored;
        List<Attribute> attributes;
        try {
            attributes = new ArrayList<>(storedAttributes(source(), number).values());
        } catch (DamagedException e) {
            // The damage lies in another step, so this one can still be sent. A rank that asks for the attributes reads
            // them itself, and then gets the error.
            attributes = null;
        }
        return BroadcastStep.write(step, attributes);
    }

    @Override
    public synchronized void close() {
        closed = true;
        recent.clear();
        loaded.clear();
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
