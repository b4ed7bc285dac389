package org.jadios.core.write;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.StringsAsChars;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of an array of strings that one rank has put in the current step. They wait here until the ranks have agreed on a
 * width. The engine then gets them padded to that, as strings of a fixed size or as {@link StringsAsChars}.
 */
final class PendingStrings implements PutVariable {
    private final PendingVariable variable;
    private final List<byte[][]> blocks = new ArrayList<>();

    /** How the step is stored, once that is agreed. */
    private Declaration stored;

    private int width;
    private long[] shape = {};
    private long[] starts = {};
    private long[] counts = {};

    /** One block, with each string padded with zeros. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Padded(byte[][] strings, int width) implements PutData {
        @Override
        public long size() {
            return (long) strings.length * width;
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public @Nullable MinMaxScanner copy(long offset, ByteBuffer into) {
            byte[] zeros = new byte[Math.min(width, into.remaining())];
            for (long at = offset; into.hasRemaining(); ) {
                byte[] text = strings[(int) (at / width)];
                int skipped = (int) (at % width);
                int length = Math.min(width - skipped, into.remaining());
                int fromText = Math.max(0, Math.min(length, text.length - skipped));
                into.put(text, Math.min(skipped, text.length), fromText).put(zeros, 0, length - fromText);
                at += length;
            }
            return null;
        }
    }

    PendingStrings(PendingVariable variable) {
        this.variable = variable;
        stored = variable.declaration();
    }

    void clear() {
        blocks.clear();
    }

    /** Checks and copies the next block, from an array of strings or of their bytes. The walk is null for an empty block. */
    void add(Object[] source, @Nullable BoxWalk walk) {
        byte[][] block = new byte[walk == null ? 0 : (int) walk.total()][];
        if (walk != null) {
            walk.forEach(0, block.length, (from, to, length) -> {
                for (int i = 0; i < length; i++) {
                    block[(int) to + i] = bytesOf(source[(int) from + i], from + i);
                }
            });
        }
        blocks.add(block);
    }

    private static byte[] bytesOf(@Nullable Object element, long index) {
        if (element instanceof byte[] bytes) {
            if (bytes.length > 0 && bytes[bytes.length - 1] == 0) {
                throw new UsageException("string " + index + " ends with a zero, which cannot be told from padding");
            }
            return bytes.clone();
        }
        String text = (String) element;
        byte[] bytes = text == null ? new byte[0] : text.getBytes(StandardCharsets.UTF_8);
        // Half a surrogate pair has become a question mark.
        if (text == null || text.indexOf(0) >= 0 || !text.equals(new String(bytes, StandardCharsets.UTF_8))) {
            Definitions.checkText("string " + index, text);
        }
        return bytes;
    }

    StringSizes sizes() {
        int longest = 0;
        long count = 0;
        long bytes = 0;
        for (byte[][] block : blocks) {
            count += block.length;
            for (byte[] text : block) {
                longest = Math.max(longest, text.length);
                bytes += text.length;
            }
        }
        return new StringSizes(longest, variable.compression() == null ? count : 0, bytes);
    }

    /** Adds the blocks to those that the engine is to store. */
    void handOver(int agreedWidth, StepSink sink, List<StepSink.Deferred> deferred) {
        width = agreedWidth;
        stored = sink.hasStringArrays() ? variable.declaration() : StringsAsChars.stored(variable.declaration());
        shape = variable.shape().length == 0 ? variable.shape() : withLast(variable.shape(), 1, width);
        starts = withLast(variable.starts(), blockCount(), 0);
        counts = withLast(variable.counts(), blockCount(), width);
        for (int block = 0; block < blocks.size(); block++) {
            deferred.add(new StepSink.Deferred(this, block, new Padded(blocks.get(block), width)));
        }
    }

    @Override
    public int id() {
        return variable.id();
    }

    @Override
    public Declaration declaration() {
        return stored;
    }

    @Override
    public VariableSpec<?> spec() {
        return stored.type() == DataType.STRING
                ? VariableSpec.encoded(
                        stored.name(), stored.kind(), StoredType.string(StoredType.Form.ZERO_PADDED_TEXT, width), null)
                : PutVariable.super.spec();
    }

    @Override
    public @Nullable Encoder compression() {
        return variable.compression();
    }

    @Override
    public long[] shape() {
        return shape;
    }

    @Override
    public int blockCount() {
        return variable.blockCount();
    }

    @Override
    public long[] starts() {
        return starts;
    }

    @Override
    public long[] counts() {
        return counts;
    }

    /** Gives each of some rows of numbers one more, if the strings are stored as chars. */
    private long[] withLast(long[] rows, int count, long last) {
        int ndim = variable.declaration().ndim();
        long[] longer = new long[count * stored.ndim()];
        Arrays.fill(longer, last);
        for (int row = 0; row < count; row++) {
            System.arraycopy(rows, row * ndim, longer, row * stored.ndim(), ndim);
        }
        return longer;
    }

    @Override
    public byte[] value() {
        return variable.value();
    }
}
