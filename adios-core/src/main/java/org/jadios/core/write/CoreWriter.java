package org.jadios.core.write;

import java.util.List;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.Memory;
import org.jadios.PieceSource;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.core.engine.DeferredBlocks;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.WholeArray;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link org.jadios.WriteEngine} for all formats. It checks each put and hands its elements to the
 * engine, at once or at the end of the step.
 */
public final class CoreWriter implements DraftEngine {
    private final StoragePath dataset;
    private final WriterSession session;
    private final boolean replacesAtFirstStep;
    private final StepSink sink;
    private final StepProtocol protocol;
    private final StepContents contents;
    private final boolean minMax;
    private final boolean mayBorrow;
    private final boolean leads;
    private final boolean storesSteps;
    private DeferredBlocks deferred;

    /** Whether the last endStep threw, which has told the user that its attributes were not stored. */
    private boolean lastStepFailed;

    private CoreWriter(WriterOpening opening, Communicator comm, WriterSession session) {
        this.session = session;
        dataset = opening.dataset();
        sink = session.sink();
        protocol = new StepProtocol(opening, comm, session);
        contents = new StepContents(
                opening.definitions(),
                opening.operations().isEmpty() ? opening.operations() : ExactFallback.wrap(opening, comm),
                opening.storedNames());
        minMax = opening.settings().minMax();
        deferred = new DeferredBlocks(minMax);
        mayBorrow = !opening.settings().asyncWrite();
        replacesAtFirstStep = opening.mode() != WriterOpening.Mode.DRAFT;
        leads = comm.rank() == 0;
        storesSteps = opening.format().staging() == null;
    }

    /** Opens a dataset on a communicator that the writer then owns. Collective; the caller announces a failure. */
    public static CoreWriter open(WriterOpening opening, Communicator comm) {
        WriterSession session = WriterSession.open(opening, comm);
        try {
            CoreWriter writer = new CoreWriter(opening, comm, session);
            comm.barrier();
            return writer;
        } catch (RuntimeException | Error e) {
            session.closeAfter(e);
            throw e;
        }
    }

    /** Returns whether {@link #close} has been called. */
    public boolean isClosed() {
        return protocol.isClosed();
    }

    /** Returns whether the dataset that was at the path is still there, untouched. */
    public boolean leftOldDataset() {
        return session.isStaged();
    }

    @Override
    public boolean storesSteps() {
        return storesSteps;
    }

    @Override
    public void publish() {
        protocol.publish();
    }

    @Override
    public long beginStep() {
        return protocol.beginStep(contents);
    }

    @Override
    public void setShape(Variable<?> variable, long... extents) {
        try {
            protocol.checkInStep();
            contents.of(variable).setShape(extents);
        } catch (RuntimeException | Error e) {
            throw failStep("set the shape of", variable.name(), e);
        }
    }

    @Override
    public <A> void put(Variable<A> variable, Box box, Memory<A> data) {
        putBlock(variable, box, data, false);
    }

    @Override
    public <A> void put(Variable<A> variable, Box box, A data) {
        putBlock(variable, box, data, false);
    }

    @Override
    public <A> void put(Variable<A> variable, Memory<A> data) {
        putBlock(variable, null, data, false);
    }

    @Override
    public <A> void put(Variable<A> variable, A data) {
        putBlock(variable, null, data, false);
    }

    @Override
    public <V> void put(Value<V> variable, V value) {
        try {
            protocol.checkInStep();
            contents.put(variable, value);
        } catch (RuntimeException | Error e) {
            throw failStep("put", variable.name(), e);
        }
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Box box, Memory<A> data) {
        putBlock(variable, box, data, mayBorrow);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Box box, A data) {
        putBlock(variable, box, data, mayBorrow);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, Memory<A> data) {
        putBlock(variable, null, data, mayBorrow);
    }

    @Override
    public <A> void putDeferred(Variable<A> variable, A data) {
        putBlock(variable, null, data, mayBorrow);
    }

    @Override
    public void putPieces(Variable<?> variable, Box box, PieceSource source) {
        try {
            protocol.checkInStep();
            PendingVariable pending = contents.of(variable);
            if (pending.strings() != null) {
                throw new UsageException("strings need an array");
            }
            int block = pending.add(box);
            sink.put(pending, block, new PieceWisePut(variable.type(), box, minMax, source));
        } catch (RuntimeException | Error e) {
            throw failStep("put", variable.name(), e);
        }
    }

    /** The data is an array or a {@link Memory}. */
    private void putBlock(Variable<?> variable, @Nullable Box given, Object data, boolean borrow) {
        try {
            protocol.checkInStep();
            PendingVariable pending = contents.of(variable);
            PendingStrings strings = pending.strings();
            if (strings != null) {
                putStrings(
                        variable, pending, strings, given, data instanceof Memory<?> memory ? memory : Memory.of(data));
            } else if (given != null && pending.isArrayOf(data, given)) {
                putArray(pending, given, data, borrow);
            } else if (data instanceof Memory<?> memory) {
                putMemory(variable, pending, given, memory, borrow);
            } else {
                ElementArray elements = MemoryPlacement.elementsOfArray(variable, data);
                Box box = given != null ? given : pending.boxOf(elements.length(), null);
                MemoryPlacement.checkLength(elements, box);
                putArray(pending, box, data, borrow);
            }
        } catch (RuntimeException | Error e) {
            throw failStep("put", variable.name(), e);
        }
    }

    private void putArray(PendingVariable pending, Box box, Object array, boolean borrow) {
        int block = pending.add(box);
        DataType<?, ?> type = pending.declaration().type();
        long size = box.elementCount() * type.size();
        if (!borrow) {
            sink.put(pending, block, new WholeArray(type, array, size, minMax));
        } else if (type == DataType.LONG_DOUBLE) {
            deferred.add(new StepSink.Deferred(pending, block, new WholeArray(type, array, size, minMax)));
        } else {
            deferred.addArray(pending, block, array, size);
        }
    }

    private void putMemory(
            Variable<?> variable, PendingVariable pending, @Nullable Box given, Memory<?> memory, boolean borrow) {
        ElementArray elements = MemoryPlacement.elementsOf(variable, memory);
        Box box = given != null ? given : boxOf(pending, elements, memory);
        MemoryPlacement placement = MemoryPlacement.of(elements, memory, box);
        BoxWalk walk = walkOf(placement, box);
        int block = pending.add(box);
        PutSource source = new PutSource.FromMemory(variable.type(), box, minMax, elements, walk);
        if (borrow) {
            deferred.add(new StepSink.Deferred(pending, block, source));
        } else {
            sink.put(pending, block, source);
        }
    }

    private static void putStrings(
            Variable<?> variable,
            PendingVariable pending,
            PendingStrings strings,
            @Nullable Box given,
            Memory<?> memory) {
        if (Memory.Internal.buffer(memory).isPresent()) {
            throw new UsageException("strings need an array");
        }
        ElementArray elements = MemoryPlacement.elementsOfArray(
                variable, Memory.Internal.array(memory).orElse(null));
        Box box = given != null ? given : boxOf(pending, elements, memory);
        BoxWalk walk = walkOf(MemoryPlacement.of(elements, memory, box), box);
        pending.add(box);
        strings.add((Object[]) elements.memory(), walk);
    }

    /** Returns the walk from the user's memory to a dense block, or null for an empty one. */
    private static @Nullable BoxWalk walkOf(MemoryPlacement placement, Box box) {
        long[] extents = box.count();
        return box.elementCount() == 0
                ? null
                : new BoxWalk(extents, placement.base(), placement.strides(), 0, BoxWalk.strides(extents));
    }

    private static Box boxOf(PendingVariable pending, ElementArray elements, Memory<?> memory) {
        Box part = Memory.Internal.part(memory).orElse(null);
        return pending.boxOf(
                part == null ? elements.length() : part.elementCount(),
                Memory.Internal.shape(memory).isPresent() ? part : null);
    }

    /** Dooms the step in which a local call has failed, and returns the exception to throw. Throws an error as it is. */
    private RuntimeException failStep(String action, String name, Throwable cause) {
        if (cause instanceof Error error) {
            protocol.failStep(error);
            throw error;
        }
        RuntimeException failure = protocol.failed(action + " '" + name + "' in", (RuntimeException) cause);
        protocol.failStep(failure);
        return failure;
    }

    @Override
    public void flush() {
        try {
            protocol.flush(deferred);
        } finally {
            forgetDeferred();
        }
    }

    @Override
    public void endStep() {
        lastStepFailed = true;
        try {
            protocol.endStep(contents, deferred);
        } finally {
            forgetDeferred();
        }
        lastStepFailed = false;
    }

    /** A commit in the background still has the list. */
    private void forgetDeferred() {
        if (mayBorrow) {
            deferred.clear();
        } else {
            deferred = new DeferredBlocks(minMax);
        }
    }

    @Override
    public void close() {
        deferred = new DeferredBlocks(minMax);
        List<Attribute> late =
                leads && protocol.isAtRest() && !lastStepFailed ? contents.unsentAttributes() : List.of();
        if (!late.isEmpty()) {
            Failures.warn("%s lacks the attributes %s, because no endStep came after they were defined or changed"
                    .formatted(dataset, late.stream().map(Attribute::name).toList()));
        }
        boolean atRest = protocol.isAtRest();
        protocol.close();
        if (leads && atRest && replacesAtFirstStep && leftOldDataset()) {
            Failures.warn(dataset + " keeps its old steps, because the writer that was to replace it committed none");
        }
    }
}
