package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Memory;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.kernel.Sampling;
import org.jspecify.annotations.Nullable;

/** One get of a {@link DecodedVariable} or of a string value, over one or more steps, into the user's memory or a new array. */
final class DecodedGet<A> implements Supplier<A> {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private final DecodingReader reader;
    private final Variable<A> variable;
    private final Selection selection;
    private @Nullable Memory<A> memory;
    private boolean done;

    /** With a null memory, the get allocates an array. */
    DecodedGet(DecodingReader reader, Variable<A> variable, Selection selection, @Nullable Memory<A> memory) {
        this.reader = reader;
        this.variable = variable;
        this.selection = selection;
        this.memory = memory;
    }

    /** Returns the array that was filled. */
    @Override
    public A get() {
        if (!done) {
            throw new UsageException("'" + variable.name() + "' has not been read: run its batch first");
        }
        return Memory.Internal.array(Objects.requireNonNull(memory)).orElseThrow();
    }

    DecodedGet<A> run() {
        DecodedVariable<?> decoded = reader.decoded(variable);
        Variable<?> stored = decoded == null ? DecodingReader.asStored(variable) : decoded.stored;
        long first = reader.stored.firstStep(stored, selection);
        long[] written = reader.stored.writtenSteps(stored, selection);
        long steps = written != null ? written.length : selection.stepCount();
        MemoryPlacement all = null;
        long[] extents = {};
        for (long i = 0; i < steps; i++) {
            long step = written != null ? written[(int) i] : first + i;
            try {
                if (stored.unreadableReason().isPresent()) {
                    throw new UnsupportedException(stored.unreadableReason().get());
                }
                DecodedArray array = decoded == null ? null : reader.array(decoded, step);
                Box box = array == null
                        ? reader.stored.resolve(stored, selection.atStep(step))
                        : array.resolve(selection);
                Sampling sampling = Sampling.of(box, selection);
                if (all == null) {
                    extents = box.count();
                    all = place(
                            steps == 1
                                    ? sampling.samples()
                                    : DecodedArray.extended(
                                            Box.ofCount(steps),
                                            sampling.samples().count()));
                } else if (!Arrays.equals(extents, box.count())) {
                    throw new UsageException("the selection has count %s here but %s at step %s: get the steps apart"
                            .formatted(Arrays.toString(box.count()), Arrays.toString(extents), first));
                }
                DecodedTarget target = new DecodedTarget(
                        variable.type(),
                        steps == 1 ? all : all.slice(i),
                        sampling,
                        () -> reader.noteNotUtf8("variable", variable.name()));
                if (array == null) {
                    target.copy(valueBytes(sampling, step));
                } else if (box.elementCount() > 0) {
                    array.read(selection, box, target);
                }
            } catch (OutOfMemoryError e) {
                throw failed(
                        step,
                        new UnsupportedException("it does not fit in the heap: read smaller boxes, or raise -Xmx", e));
            } catch (RuntimeException e) {
                throw failed(step, e);
            }
        }
        done = true;
        return this;
    }

    private RuntimeException failed(long step, RuntimeException failure) {
        return reader.failed("read '" + variable.name() + "' at step " + step, failure);
    }

    private MemoryPlacement place(Box box) {
        if (memory == null) {
            int entries = ElementArray.entriesPerElement(variable.type(), variable.elementSize());
            if (box.elementCount() > LONGEST_ARRAY / entries) {
                throw new UnsupportedException(
                        "its " + box.elementCount() + " elements do not fit in one Java array: read smaller boxes");
            }
            memory = Memory.of(ElementArray.newArray(variable.type(), (int) box.elementCount() * entries));
        }
        ByteBuffer buffer = Memory.Internal.buffer(memory).orElse(null);
        if (buffer != null && (buffer.isReadOnly() || variable.elementSize() == 0)) {
            throw new UsageException(buffer.isReadOnly() ? "the buffer is read-only" : "strings need an array");
        }
        return MemoryPlacement.of(MemoryPlacement.elementsOf(variable, memory), memory, box);
    }

    /** Returns the stored bytes of the selected strings of a value. */
    private byte[][] valueBytes(Sampling sampling, long step) {
        Variable<String[]> strings = VariableSpec.of(variable.name(), DataType.STRING, variable.kind());
        StoredVariable stored = reader.stored.stored(strings, step);
        Object fill = Selection.Internal.fillValue(selection).orElse(null);
        // This get checks the selection, and says what the holes of a local value hold.
        String[] decoded = reader.stored.get(
                strings, (fill instanceof byte[] ? selection.fillHolesWith("") : selection).atStep(step));
        byte[][] bytes = new byte[decoded.length][];
        Arrays.setAll(bytes, i -> fill instanceof byte[] given ? given : decoded[i].getBytes(StandardCharsets.UTF_8));
        List<byte[]> elements = ((StoredVariable.Values) stored.content()).elements();
        int block = selection.block().orElse(stored.spec().kind() == Kind.GLOBAL_VALUE ? 0 : -1);
        for (int i = 0; i < elements.size(); i++) {
            long index = i == block ? 0 : -1;
            if (block < 0) {
                long writer = stored.blocks().writers()[i];
                long sample = sampling.samplesBefore(0, writer);
                index = sampling.indexOf(0, sample) == writer ? sample : -1;
            }
            if (index >= 0 && index < bytes.length) {
                bytes[(int) index] = elements.get(i).clone();
            }
        }
        return bytes;
    }
}
