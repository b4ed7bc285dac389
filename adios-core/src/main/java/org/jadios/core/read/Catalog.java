package org.jadios.core.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.read.StepCache.Step;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One rank's cache of a dataset's metadata, from which a reader gets the variables and attributes of any step. It keeps
 * recent steps decoded. Rank 0 opens the metadata files at once. Another rank opens them only when it needs a
 * step that rank 0 has not sent it. Thread-safe.
 */
final class Catalog implements AutoCloseable {
    /** How many steps stay of those that rank 0 sent. */
    private static final int KEPT_STEPS = 8;

    private final StoragePath dataset;
    private final Supplier<MetadataSource> opener;
    private final DataSource data;
    private final boolean salvage;
    private final Duration cacheDelay;
    private final Set<String> warnings = new HashSet<>();
    private final StepCache recent = new StepCache();
    private final Map<Long, Step> loaded = new LinkedHashMap<>();
    private @Nullable MetadataSource source;
    private long stepCount;
    private long firstStep;
    private @Nullable StepFingerprint lastStep;

    /** The attributes of the last step, and of the other step that was asked for last. Later steps are built on these. */
    private @Nullable AttributesAt finalAttributes;

    private @Nullable AttributesAt otherAttributes;

    /** Those on which the newest of the two were built, for a caller that asks what has changed. */
    private @Nullable AttributesAt previousAttributes;

    /** The attributes that rank 0 sent last, of which it sends only the changes the next time. */
    private @Nullable AttributesAt sentAttributes;

    private boolean closed;

    /** The {@link MetadataSource#fingerprint} of a step, as rank 0 saw it. */
    record StepFingerprint(long step, long digest) {}

    private record AttributesAt(long step, AttributeTree byName) {}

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
                dataset.expire();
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
                dataset.expire();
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

    /** Returns whether damaged steps are left out of lists. */
    boolean salvages() {
        return salvage;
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
        Step step = loaded.isEmpty() ? null : loaded.get(number);
        if (step == null) {
            step = recent.find(number);
        }
        if (step == null) {
            step = new Step(number, sourceWith(number).step(number));
            recent.add(step);
        }
        return step;
    }

    private static void keepLast(Map<Long, Step> steps, int count) {
        while (steps.size() > count) {
            steps.remove(steps.keySet().iterator().next());
        }
    }

    /** Returns the file of a step, or null unless this is a series. */
    synchronized MetadataSource.@Nullable StepFile fileOf(long step) {
        checkStep(step);
        return data.isSeries() ? sourceWith(step).fileOf(step) : null;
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
            recent.addLayout(step, name, layout);
        }
        return layout;
    }

    /**
     * Finds a variable in any step, or returns null. It tries the steps at hand, and then all steps from both ends
     * inwards, since most variables are in the first or the last. A damaged step fails the search only if no other step
     * has the variable.
     */
    synchronized @Nullable VariableSpec<?> find(String name) {
        checkOpen();
        for (Step step : loaded.values()) {
            VariableSpec<?> spec = step.stored.spec(name);
            if (spec != null) {
                return spec;
            }
        }
        Step latest = recent.latest();
        if (latest != null && latest.stored.spec(name) != null) {
            return latest.stored.spec(name);
        }
        DamagedException damage = null;
        for (long i = 0; i < stepCount; i++) {
            if (i == 1 && !sourceWith(stepCount - 1).mayHave(name)) {
                return null;
            }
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

    synchronized AttributeTree attributes(long step) {
        checkOpen();
        checkHeld(step);
        return attributeTree(step);
    }

    /** Returns the attributes of a step that an earlier one lacks, or has with another value. */
    synchronized AttributeTree changedAttributes(long earlier, long step) {
        AttributeTree before = earlier < 0 ? AttributeTree.EMPTY : attributeTree(earlier);
        return AttributeTree.EMPTY.with(attributeTree(step).changedSince(before));
    }

    private AttributeTree attributeTree(long step) {
        Step sent = loaded.get(step);
        if (sent != null && sent.attributes != null) {
            return sent.attributes;
        }
        AttributesAt base = finalAttributes != null && finalAttributes.step <= step ? finalAttributes : null;
        if (otherAttributes != null
                && otherAttributes.step <= step
                && (base == null || otherAttributes.step > base.step)) {
            base = otherAttributes;
        }
        if (base != null && base.step == step) {
            return base.byName;
        }
        if (previousAttributes != null && previousAttributes.step == step) {
            return previousAttributes.byName;
        }
        checkHeld(step);
        AttributesAt found = new AttributesAt(step, readAttributes(base, step));
        previousAttributes = base;
        if (step == stepCount - 1) {
            finalAttributes = found;
        } else {
            otherAttributes = found;
        }
        return found.byName;
    }

    private AttributeTree readAttributes(@Nullable AttributesAt base, long step) {
        MetadataSource stored = sourceWith(step);
        if (base != null) {
            try {
                Map<String, Attribute> changes = stored.attributesAfter(base.step, step);
                if (changes != null) {
                    return base.byName.with(changes);
                }
            } catch (DamagedException e) {
                // Reading all of them reports the damage, or salvages the others.
            }
        }
        return AttributeTree.EMPTY.with(storedAttributes(stored, step));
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
                unpack(number, new RankMessage.In(message));
            }
        }
    }

    /** Returns a message with a step, and the step whose attributes it only adds to, or -1. */
    private synchronized byte[] pack(long number) {
        StoredStep step = step(number).stored;
        AttributesAt base = sentAttributes;
        List<Attribute> attributes = null;
        try {
            AttributeTree now = attributeTree(number);
            Map<String, Attribute> changes = base == null ? now : now.changedSince(base.byName);
            if (base != null && base.byName.with(changes).size() != now.size()) {
                // Some have gone, as when the ranks return to an earlier step.
                base = null;
                changes = now;
            }
            attributes = new ArrayList<>(changes.values());
            sentAttributes = new AttributesAt(number, now);
        } catch (DamagedException e) {
            // The damage lies in another step, so this one can still be sent. A rank that asks for the attributes reads
            // them itself, and then gets the error.
        }
        return new RankMessage.Out()
                .putLong(base == null ? -1 : base.step)
                .putBytes(BroadcastStep.write(step, attributes))
                .toArray();
    }

    private synchronized void unpack(long number, RankMessage.In message) {
        long baseStep = message.getLong();
        BroadcastStep sent = new BroadcastStep(message.getBytes(), data);
        Step step = new Step(number, sent);
        // A rank that left a failed batch early lacks the base, and reads the attributes itself.
        AttributeTree base = baseStep < 0
                ? AttributeTree.EMPTY
                : sentAttributes != null && sentAttributes.step == baseStep ? sentAttributes.byName : null;
        Map<String, Attribute> changes = sent.attributes();
        if (changes != null && base != null) {
            step.attributes = base.with(changes);
            sentAttributes = new AttributesAt(number, step.attributes);
        }
        loaded.remove(number);
        loaded.put(number, step);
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
