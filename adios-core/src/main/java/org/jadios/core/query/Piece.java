package org.jadios.core.query;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadBatch;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.core.kernel.ElementArray;
import org.jspecify.annotations.Nullable;

/** Reads one small cell after another into the same buffers, and finds its matches. Used by one thread at a time. */
final class Piece {
    private static final int MOST_ENTRIES = 1 << 30;
    private static final VarHandle MASK_WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /**
     * Buffers that finished queries have left. A query that skips most blocks would otherwise spend longer on fresh memory than
     * on reading.
     */
    private static final Queue<double[]> SPARE_DOUBLES =
            new ArrayBlockingQueue<>(Runtime.getRuntime().availableProcessors() + 1);

    private static final Queue<byte[]> SPARE_MASKS =
            new ArrayBlockingQueue<>(Runtime.getRuntime().availableProcessors() + 1);

    private final Question question;
    private final boolean needsPositions;
    private final @Nullable Object[] buffers;
    private final @Nullable Object[] gathered;
    private final Numbers[] widened;

    /** For each column that is loaded, the entries of its buffer for one index. Otherwise -1. */
    private final int[] widths;

    private final List<byte[]> masks = new ArrayList<>();
    private @Nullable Cell cell;
    private @Nullable LaneSums lanes;
    private int elements;
    private int matches;

    /** The row-major numbers of the matches, unless all elements match. */
    private int[] positions = {};

    /** Without positions, only the number of the matches can be asked for. */
    Piece(Question question, boolean needsPositions) {
        this.needsPositions = needsPositions;
        this.question = question;
        int columns = question.columns.size();
        buffers = new Object[columns];
        gathered = new Object[columns];
        widths = new int[columns];
        widened = new Numbers[columns];
        Arrays.setAll(widened, column -> new Numbers());
    }

    /** Returns a piece for another question, which takes over those buffers that fit. This piece is not used again. */
    Piece successor(Question next) {
        Piece piece = new Piece(next, needsPositions);
        for (int column = 0; column < Math.min(buffers.length, piece.buffers.length); column++) {
            if (type(column) == piece.type(column)) {
                piece.buffers[column] = buffers[column];
                piece.gathered[column] = gathered[column];
            }
        }
        piece.masks.addAll(masks);
        piece.positions = positions;
        return piece;
    }

    /** Moves to a cell and tests it. If there are matches, it also reads the given columns. */
    void read(Cell next, int[] wanted) {
        cell = next;
        elements = Math.toIntExact(question.sampling(next.box()).samples().elementCount());
        matches = elements;
        Arrays.fill(widths, -1);
        if (question.criterion != null && !next.allMatch()) {
            load(question.tested);
            byte[] mask = mask(0);
            question.criterion.test(this, mask, 1);
            matches = count(mask, elements);
            if (matches > 0 && matches < elements && needsPositions) {
                positions = positions.length <= matches ? new int[Math.min(elements, 2 * matches)] : positions;
                select(mask, elements, positions);
            }
        }
        if (matches > 0 && wanted.length > 0) {
            load(wanted);
        }
    }

    private static int count(byte[] mask, int count) {
        int found = 0;
        int words = count / Long.BYTES;
        for (int word = 0; word < words; word++) {
            found += Long.bitCount((long) MASK_WORDS.get(mask, word * Long.BYTES));
        }
        for (int i = words * Long.BYTES; i < count; i++) {
            found += mask[i];
        }
        return found;
    }

    private static void select(byte[] mask, int count, int[] positions) {
        int found = 0;
        for (int i = 0; i < count; i++) {
            positions[found] = i;
            found += mask[i];
        }
    }

    private void load(int[] columns) {
        ReadBatch batch = question.batches.get();
        for (int column : columns) {
            if (widths[column] < 0) {
                add(batch, column, question.columns.get(column));
            }
        }
        batch.run();
    }

    private <A> void add(ReadBatch batch, int column, Variable<A> variable) {
        long[] extents = question.extents(column, cell());
        long width = Question.width(extents, cell());
        int entries = ElementArray.entriesPerElement(variable.type(), variable.elementSize());
        if (width > MOST_ENTRIES / entries / elements) {
            throw new UnsupportedException("'%s' has %s elements for each index, which is too many for one piece"
                    .formatted(variable.name(), width));
        }
        widths[column] = (int) width * entries;
        buffers[column] = atLeast(variable.type(), buffers[column], widths[column] * elements);
        batch.add(
                variable,
                question.selection(column, cell(), extents),
                Memory.of(variable.type().arrayClass().cast(buffers[column])).first(width * elements));
    }

    private static Object atLeast(DataType<?, ?> type, @Nullable Object array, int length) {
        if (array != null && Array.getLength(array) >= length) {
            return array;
        }
        if (type == DataType.FLOAT64 && isOrdinary(length)) {
            double[] spare = SPARE_DOUBLES.poll();
            return spare != null ? spare : new double[PieceCutter.ELEMENTS];
        }
        return ElementArray.newArray(type, length);
    }

    private static boolean isOrdinary(int length) {
        return length > PieceCutter.ELEMENTS / 2 && length <= PieceCutter.ELEMENTS;
    }

    /** Leaves the buffers to later queries. This piece is not used again. */
    void release() {
        for (Object buffer : buffers) {
            if (buffer instanceof double[] doubles && doubles.length == PieceCutter.ELEMENTS) {
                SPARE_DOUBLES.offer(doubles);
            }
        }
        for (byte[] mask : masks) {
            if (mask.length == PieceCutter.ELEMENTS) {
                SPARE_MASKS.offer(mask);
            }
        }
    }

    Cell cell() {
        return Objects.requireNonNull(cell);
    }

    /** Returns the number of indices, whether they match or not. */
    int elements() {
        return elements;
    }

    int matches() {
        return matches;
    }

    /** Returns the row-major number of a match among the piece's indices. */
    int position(int match) {
        return matches == elements ? match : positions[match];
    }

    boolean isHole(int column) {
        return cell().holes().get(column);
    }

    DataType<?, ?> type(int column) {
        return question.columns.get(column).type();
    }

    /** Returns the entries of an array that a loaded column takes for each match. */
    int width(int column) {
        return widths[column];
    }

    /** Returns the scratch space for statistics. */
    LaneSums lanes() {
        lanes = lanes == null ? new LaneSums() : lanes;
        return lanes;
    }

    /** Returns one of several scratch arrays with an entry for each index. */
    byte[] mask(int number) {
        while (masks.size() <= number) {
            masks.add(new byte[0]);
        }
        if (masks.get(number).length < elements) {
            byte[] spare = isOrdinary(elements) ? SPARE_MASKS.poll() : null;
            masks.set(number, spare != null ? spare : new byte[isOrdinary(elements) ? PieceCutter.ELEMENTS : elements]);
        }
        return masks.get(number);
    }

    /** Returns a loaded column at all indices. */
    double[] doubles(int column) {
        return widened[column].doubles(type(column), Objects.requireNonNull(buffers[column]), elements);
    }

    long[] keys(int column) {
        return widened[column].keys(type(column), Objects.requireNonNull(buffers[column]), elements);
    }

    /** Returns an array that begins with a loaded column's elements at the matches. */
    double[] matchingDoubles(int column) {
        return widened[column].doubles(type(column), matching(column), matches);
    }

    long[] matchingKeys(int column) {
        return widened[column].keys(type(column), matching(column), matches);
    }

    /** Returns an array of a loaded column's own type that begins with its elements at the matches. */
    Object matching(int column) {
        if (matches == elements) {
            return Objects.requireNonNull(buffers[column]);
        }
        Object into = atLeast(type(column), gathered[column], elements * widths[column]);
        gathered[column] = into;
        copy(column, 0, matches, into);
        return into;
    }

    /** Copies a loaded column's elements at some matches to the start of an array. */
    void copy(int column, int first, int count, Object into) {
        Object from = Objects.requireNonNull(buffers[column]);
        int width = widths[column];
        if (matches == elements) {
            System.arraycopy(from, first * width, into, 0, count * width);
        } else if (width == 1 && from instanceof double[] doubles && into instanceof double[] target) {
            for (int i = 0; i < count; i++) {
                target[i] = doubles[positions[first + i]];
            }
        } else if (width == 1 && from instanceof long[] longs && into instanceof long[] target) {
            for (int i = 0; i < count; i++) {
                target[i] = longs[positions[first + i]];
            }
        } else if (width == 1 && from instanceof float[] floats && into instanceof float[] target) {
            for (int i = 0; i < count; i++) {
                target[i] = floats[positions[first + i]];
            }
        } else {
            for (int i = 0, end; i < count; i = end) {
                end = i + 1;
                while (end < count && positions[first + end] == positions[first + end - 1] + 1) {
                    end++;
                }
                System.arraycopy(from, positions[first + i] * width, into, i * width, (end - i) * width);
            }
        }
    }
}
