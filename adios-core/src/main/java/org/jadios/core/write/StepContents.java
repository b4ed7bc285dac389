package org.jadios.core.write;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.StepSink;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.write.Definitions.Defined;
import org.jadios.core.write.Definitions.DefinedValue;
import org.jspecify.annotations.Nullable;

/** What one rank has put in the current step, and which of its IO's attributes are not stored yet. */
final class StepContents {
    private final Definitions definitions;
    private final Map<String, Encoder> operations;
    private final @Nullable UnaryOperator<String> storedNames;

    /** The names that have been put, each under one definition. */
    private final Set<String> started = new HashSet<>();

    private List<PendingVariable> touched = new ArrayList<>();
    private final Map<String, PendingVariable> globalValues = new HashMap<>();
    private final Map<String, Attribute> sentAttributes = new HashMap<>();

    /** Those of the touched variables that may get blocks once the ranks have agreed. */
    private final List<PendingVariable> waiting = new ArrayList<>();

    private @Nullable PendingVariable[] byIndex = new PendingVariable[16];
    private boolean[] isTouched = new boolean[16];

    /** Whether the last proposal needed none of the touched variables. */
    private boolean allRoutine;

    private int nextId;
    private long sentVersion;

    StepContents(
            Definitions definitions, Map<String, Encoder> operations, @Nullable UnaryOperator<String> storedNames) {
        this.storedNames = storedNames;
        this.definitions = definitions;
        this.operations = Map.copyOf(operations);
    }

    void clear() {
        // The others hold no elements, and are reset when they are next touched.
        for (PendingVariable variable : waiting) {
            variable.reset();
        }
        touched = new ArrayList<>(touched.size());
        isTouched = new boolean[isTouched.length];
    }

    PendingVariable of(Variable<?> variable) {
        if (!(variable instanceof Defined<?> defined) || defined.owner() != definitions) {
            throw notOurs();
        }
        int index = defined.index();
        if (index >= byIndex.length) {
            byIndex = Arrays.copyOf(byIndex, 2 * index);
            isTouched = Arrays.copyOf(isTouched, 2 * index);
        }
        if (definitions.wasRemoved(index)) {
            throw new UsageException("it has been removed from its IO");
        }
        PendingVariable pending = byIndex[index];
        if (pending == null) {
            pending = start(defined);
            byIndex[index] = pending;
        }
        if (!isTouched[index]) {
            isTouched[index] = true;
            pending.reset();
            touched.add(pending);
        }
        return pending;
    }

    private PendingVariable start(Defined<?> defined) {
        String name = storedNames == null ? defined.name() : storedNames.apply(defined.name());
        if (!started.add(name)) {
            throw new UsageException("this writer has it under an earlier definition. To change an array's shape"
                    + " from step to step, define it once with Shape.globalPerStep()");
        }
        Shape shape = defined.shape();
        return shape == null
                ? new PendingVariable(
                        nextId++, new Declaration(name, defined.storedType(), defined.kind(), 0, -1, false))
                : new PendingVariable(nextId++, name, defined.storedType(), shape, operations.get(defined.name()));
    }

    <V> void put(Value<V> variable, V value) {
        if (!(variable instanceof DefinedValue<V> defined)) {
            throw notOurs();
        }
        DataType<?, V> type = variable.type();
        if (!type.valueClass().isInstance(value)) {
            throw new UsageException("its type %s needs a %s, not %s"
                    .formatted(type, type.valueClass().getSimpleName(), value));
        }
        if (value instanceof byte[] bytes) {
            Definitions.checkText("the string", new String(bytes, StandardCharsets.UTF_8));
            of(defined.variable()).setValue(bytes.clone());
        } else if (value instanceof String text) {
            Definitions.checkText("the string", text);
            of(defined.variable()).setValue(text.getBytes(StandardCharsets.UTF_8));
        } else {
            of(defined.variable()).setValue(ElementArray.encode(type, type.arrayOf(value)));
        }
    }

    private static UsageException notOurs() {
        return new UsageException("it was not defined by the IO that opened this writer");
    }

    /** Adds this rank's claims. A lone rank leaves out the arrays that no other rank or step can contradict. */
    void propose(StepProposal proposal, Communicator comm) {
        boolean alone = comm.size() == 1;
        int rank = comm.rank();
        waiting.clear();
        allRoutine = true;
        // A new JVM interprets the loops of its first hundreds of steps, but soon compiles a method that they call.
        for (int i = 0, count = touched.size(); i < count; i++) {
            PendingVariable variable = touched.get(i);
            if (!alone || !variable.isRoutine()) {
                allRoutine = false;
                propose(variable, proposal, rank, alone);
            }
        }
        for (Attribute attribute : definitions.attributesAfter(sentVersion)) {
            proposal.claim(storedNames == null ? attribute : attribute.withName(storedNames.apply(attribute.name())));
        }
    }

    private void propose(PendingVariable variable, StepProposal proposal, int rank, boolean alone) {
        PendingStrings strings = variable.strings();
        if (strings != null || variable.hasShapeOnly()) {
            waiting.add(variable);
        }
        if (strings != null && (variable.blockCount() > 0 || variable.hasShapeOnly())) {
            proposal.claimStrings(variable.declaration().name(), strings.sizes());
        }
        if (variable.hasShapeOnly()) {
            proposal.claimShapeOnly(variable);
        } else if (!alone
                && !variable.isAgreed()
                && variable.blockCount() > 0
                && variable.declaration().kind() == Kind.GLOBAL_ARRAY) {
            proposal.add(FirstBlocks.of(variable, rank));
        }
        if (variable.blockCount() > 0
                && (!alone || !variable.isAgreed() || variable.declaration().kind() == Kind.GLOBAL_VALUE)) {
            proposal.claim(variable);
        }
    }

    /**
     * Adds the blocks that had to wait for the agreement: an empty one to each array for which it asks that of this rank, and
     * those of strings.
     */
    void addAgreedBlocks(StepProposal agreed, StepSink sink, List<StepSink.Deferred> deferred) {
        for (PendingVariable variable : waiting) {
            PendingStrings strings = variable.strings();
            if (variable.hasShapeOnly()
                    && agreed.storesEmptyBlock(variable.declaration().name())) {
                int block = variable.add(Box.ofCount(new long[variable.shape().length]));
                if (strings == null) {
                    deferred.add(new StepSink.Deferred(variable, block, new PutSource.Empty()));
                } else {
                    strings.add(new String[0], null);
                }
            }
            if (strings != null && variable.blockCount() > 0) {
                strings.handOver(
                        Objects.requireNonNull(agreed.stringSizes()
                                        .get(variable.declaration().name()))
                                .width(),
                        sink,
                        deferred);
            }
        }
    }

    /** Returns the attributes whose value no step has been given. */
    List<Attribute> unsentAttributes() {
        List<Attribute> unsent = new ArrayList<>();
        for (Attribute attribute : definitions.attributesAfter(sentVersion)) {
            if (!attribute.equals(sentAttributes.get(attribute.name()))) {
                unsent.add(attribute);
            }
        }
        return unsent;
    }

    /** Notes that the step was agreed, and returns what this rank stores, given the claims that it is to store. */
    List<PutVariable> accept(List<StepProposal.Claim> winners) {
        for (Attribute attribute : definitions.attributesAfter(sentVersion)) {
            sentAttributes.put(attribute.name(), attribute);
            definitions.markStored(attribute);
        }
        sentVersion = definitions.attributeVersion();
        List<PutVariable> variables;
        if (allRoutine) {
            variables = new ArrayList<>(touched);
        } else {
            variables = new ArrayList<>(touched.size());
            for (int i = 0, count = touched.size(); i < count; i++) {
                accept(touched.get(i), variables);
            }
        }
        for (StepProposal.Claim claim : winners) {
            if (claim.declaration().kind() == Kind.GLOBAL_VALUE) {
                PendingVariable value = globalValues.get(claim.declaration().name());
                if (value == null) {
                    value = new PendingVariable(nextId++, claim.declaration());
                    globalValues.put(claim.declaration().name(), value);
                }
                value.setValue(claim.value());
                variables.add(value);
            }
        }
        return variables;
    }

    private static void accept(PendingVariable variable, List<PutVariable> variables) {
        if (variable.blockCount() > 0) {
            variable.markAgreed();
            if (variable.declaration().kind() != Kind.GLOBAL_VALUE) {
                variables.add(Objects.requireNonNullElse(variable.strings(), variable));
            }
        }
    }
}
