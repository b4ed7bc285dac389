package org.jadios.core.write;

import java.nio.ByteBuffer;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.core.engine.PutData;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MinMaxScanner;
import org.jspecify.annotations.Nullable;

/**
 * The base of the classes that copy a put's elements out of the program's memory, and take their min/max on the way.
 */
abstract class PutSource implements PutData {
    final DataType<?, ?> type;

    private final long size;
    private final boolean minMax;

    /** Describes a block of the given box, whose min/max are taken if the settings ask for them. */
    PutSource(DataType<?, ?> type, Box box, boolean minMax) {
        this.type = type;
        size = box.elementCount() * type.size();
        this.minMax = minMax && type.isReal();
    }

    /** Copies elements to a byte index of the buffer, and passes them to the scanner if there is one. */
    abstract void copy(long first, int count, ByteBuffer into, int at, @Nullable MinMaxScanner scanner);

    @Override
    public final long size() {
        return size;
    }

    @Override
    public final @Nullable MinMaxScanner copy(long offset, ByteBuffer into) {
        // Element sizes are powers of two.
        int shift = Integer.numberOfTrailingZeros(type.size());
        MinMaxScanner scanner = minMax ? new MinMaxScanner(type) : null;
        copy(offset >> shift, into.remaining() >> shift, into, into.position(), scanner);
        into.position(into.limit());
        return scanner;
    }

    /** A block without elements. */
    record Empty() implements PutData {
        @Override
        public long size() {
            return 0;
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public @Nullable MinMaxScanner copy(long offset, ByteBuffer into) {
            return null;
        }
    }

    /** A put from a part of an array, or from a buffer. */
    static final class FromMemory extends PutSource {
        private final ElementArray elements;
        private final @Nullable BoxWalk walk;

        /** An empty block has no walk. */
        FromMemory(DataType<?, ?> type, Box box, boolean minMax, ElementArray elements, @Nullable BoxWalk walk) {
            super(type, box, minMax);
            this.elements = elements;
            this.walk = walk;
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        void copy(long first, int count, ByteBuffer into, int at, @Nullable MinMaxScanner scanner) {
            if (walk != null) {
                // A lambda would slow a process's first put.
                walk.forEach(first, first + count, new BoxWalk.Run() {
                    @Override
                    public void accept(long source, long target, int length) {
                        copyRun((int) source, length, into, at + (int) (target - first) * type.size(), scanner);
                    }
                });
            }
        }

        private void copyRun(int index, int count, ByteBuffer into, int at, @Nullable MinMaxScanner scanner) {
            boolean isBuffer = elements.memory() instanceof ByteBuffer;
            if (scanner != null && !isBuffer) {
                scanner.scan(elements.memory(), index, index + count);
            }
            elements.copyOut(index, count, into, at);
            if (scanner != null && isBuffer) {
                scanner.scanStored(into, at, count);
            }
        }
    }
}
