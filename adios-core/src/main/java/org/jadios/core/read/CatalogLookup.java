package org.jadios.core.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Looks up in the {@link Catalog} the variables and steps that a user asks for. When one is missing, its error says
 * what the dataset has instead. Thread-safe.
 */
final class CatalogLookup {
    private static final int LISTED = 12;

    private final StoragePath dataset;
    private final String onRank;
    private final Catalog catalog;
    private final boolean stream;
    private volatile long currentStep = -1;

    /** For each variable of the steps that have been examined, its description and which of them have it. */
    private final Map<String, Presence> presence = new HashMap<>();

    private long examinedSteps;

    private record Presence(VariableSpec<?> spec, StepSet steps) {}

    CatalogLookup(StoragePath dataset, Communicator comm, Catalog catalog, boolean stream) {
        this.dataset = dataset;
        this.onRank = Failures.onRank(comm);
        this.catalog = catalog;
        this.stream = stream;
    }

    /** Returns a failure with the dataset, the rank and an action such as {@code read 'T'} in front of its message. */
    RuntimeException failed(String action, RuntimeException failure) {
        return Failures.within("Cannot %s of %s%s".formatted(action, dataset, onRank), failure);
    }

    /** Runs the work, and adds the action to any failure. The action's text is built only then. */
    <T> T attempt(Supplier<String> action, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw failed(action.get(), e);
        }
    }

    void moveTo(long step) {
        currentStep = step;
    }

    long currentStep() {
        long step = currentStep;
        if (step < 0) {
            throw new UsageException("the stream is at no step: call beginStep, and go on only if it returns OK");
        }
        return step;
    }

    /** Returns the step whose attributes count when none is named. */
    long latestStep() {
        return stream ? currentStep() : catalog.stepCount() - 1;
    }

    List<VariableSpec<?>> variables() {
        return stream ? List.copyOf(catalog.variables(currentStep())) : variablesOfAllSteps();
    }

    private synchronized List<VariableSpec<?>> variablesOfAllSteps() {
        List<VariableSpec<?>> specs = new ArrayList<>();
        for (Presence variable : presence().values()) {
            specs.add(variable.spec);
        }
        return specs;
    }

    /** Returns a variable's steps if all steps have been examined already, and any has it. */
    private synchronized @Nullable Presence knownPresence(String name) {
        catalog.checkOpen();
        return examinedSteps == catalog.stepCount() && catalog.firstStep() == 0 ? presence.get(name) : null;
    }

    @Nullable
    VariableSpec<?> find(String name) {
        if (stream) {
            return catalog.spec(name, currentStep());
        }
        Presence known = knownPresence(name);
        return known != null ? known.spec : catalog.find(name);
    }

    VariableSpec<?> require(String name) {
        VariableSpec<?> spec = find(name);
        if (spec != null) {
            return spec;
        }
        long step = latestStep();
        if (step < 0) {
            throw new NotFoundException("the dataset has no steps");
        }
        List<String> names =
                catalog.variables(step).stream().map(VariableSpec::name).toList();
        throw new NotFoundException("there is no such variable. Step %s has %s".formatted(step, some(names)));
    }

    /** Returns the first few names in alphabetical order, as text for a message. */
    static String some(List<String> names) {
        return names.isEmpty()
                ? "none"
                : names.stream().sorted().limit(LISTED).collect(Collectors.joining("', '", "'", "'"))
                        + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
    }

    synchronized long[] steps(String name) {
        Presence found = presence().get(name);
        return found == null ? new long[0] : found.steps.toArray();
    }

    /** Returns which steps have each variable. Every step is examined once; a stream's new steps are added later. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized Map<String, Presence> presence() {
        catalog.checkOpen();
        if (catalog.firstStep() > 0) {
            presence.clear();
            examinedSteps = catalog.firstStep();
        }
        Collection<VariableSpec<?>> previous = null;
        List<StepSet> sets = new ArrayList<>();
        for (; examinedSteps < catalog.stepCount(); examinedSteps++) {
            Collection<VariableSpec<?>> specs = catalog.listedVariables(examinedSteps);
            // Most steps have the variables of the one before, and an engine may then return the same list.
            if (specs != previous) {
                previous = specs;
                sets.clear();
                for (VariableSpec<?> spec : specs) {
                    sets.add(stepsOf(spec));
                }
            }
            addToAll(sets, examinedSteps);
        }
        return presence;
    }

    private StepSet stepsOf(VariableSpec<?> spec) {
        Presence known = presence.get(spec.name());
        if (known == null) {
            known = new Presence(spec, new StepSet());
            presence.put(spec.name(), known);
        }
        return known.steps;
    }

    private static void addToAll(List<StepSet> sets, long step) {
        for (int i = 0; i < sets.size(); i++) {
            sets.get(i).add(step);
        }
    }

    /** Returns the first step of a selection, after checking that all its steps exist. */
    long firstStep(Variable<?> variable, Selection selection) {
        try {
            if (Selection.Internal.isAtLastStep(selection)) {
                return lastStep(variable.name());
            }
            if (Selection.Internal.isOverWrittenSteps(selection)) {
                return findWrittenSteps(variable.name(), selection)[0];
            }
            if (selection.firstStep().isEmpty()) {
                return stream ? currentStep() : onlyStep(variable.name());
            }
            long first = selection.firstStep().getAsLong();
            catalog.checkStep(first);
            catalog.checkStep(first + selection.stepCount() - 1);
            return first;
        } catch (RuntimeException e) {
            throw failed("read '" + variable.name() + "'", e);
        }
    }

    /** Returns the steps of a selection {@link Selection#overWrittenSteps}, and null for one of consecutive steps. */
    long @Nullable [] writtenSteps(Variable<?> variable, Selection selection) {
        try {
            return Selection.Internal.isOverWrittenSteps(selection)
                    ? findWrittenSteps(variable.name(), selection)
                    : null;
        } catch (RuntimeException e) {
            throw failed("read '" + variable.name() + "'", e);
        }
    }

    private long[] findWrittenSteps(String name, Selection selection) {
        if (selection.firstStep().isPresent()) {
            catalog.checkStep(selection.firstStep().getAsLong());
            catalog.checkStep(selection.firstStep().getAsLong() + selection.stepCount() - 1);
        }
        long[] steps = Selection.Internal.writtenSteps(selection, steps(name));
        if (steps.length == 0) {
            throw new NotFoundException("no selected step has it" + whereElse(name));
        }
        return steps;
    }

    private long lastStep(String name) {
        Presence known = knownPresence(name);
        if (known != null && !catalog.salvages()) {
            return known.steps.last();
        }
        for (long step = catalog.stepCount() - 1; step >= catalog.firstStep(); step--) {
            if (catalog.spec(name, step) != null) {
                return step;
            }
        }
        throw new NotFoundException("no step has it");
    }

    private long onlyStep(String name) {
        if (catalog.stepCount() == 1) {
            return 0;
        }
        require(name);
        long[] steps = steps(name);
        if (steps.length > 1) {
            throw new UsageException("it is in several steps (%s): choose one with Selection.atStep or atLastStep"
                    .formatted(StepSet.describe(LongStream.of(steps))));
        }
        return steps[0];
    }

    /** Returns a variable's blocks in a step. Fails if the step lacks it, or has it with another type. */
    BlockLayout layout(Variable<?> variable, long step) {
        BlockLayout layout = catalog.layout(variable.name(), step);
        if (layout == null) {
            throw new NotFoundException("that step does not have it" + whereElse(variable.name()));
        }
        checkType(layout.stored().spec(), variable);
        return layout;
    }

    /** Like {@link #layout}, and also fails if the variable's data cannot be read. */
    BlockLayout readable(Variable<?> variable, long step) {
        VariableSpec<?> spec = catalog.spec(variable.name(), step);
        if (spec != null && spec.unreadable() != null) {
            throw new UnsupportedException(spec.unreadable());
        }
        return layout(variable, step);
    }

    private String whereElse(String name) {
        if (stream) {
            return "";
        }
        try {
            long[] steps = steps(name);
            return steps.length == 0
                    ? ", nor does any other"
                    : ". It is in steps " + StepSet.describe(Arrays.stream(steps));
        } catch (DamagedException e) {
            return "";
        }
    }

    private static void checkType(VariableSpec<?> stored, Variable<?> asked) {
        if (stored.type() != asked.type()) {
            throw new UsageException("it is of type %s, not %s".formatted(stored.type(), asked.type()));
        }
    }
}
