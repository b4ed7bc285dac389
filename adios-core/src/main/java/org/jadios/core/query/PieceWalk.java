package org.jadios.core.query;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.PieceCursor;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.Sampling;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link PieceCursor}. It reads a few pieces at a time on all threads, and hands them out in order. */
final class PieceWalk implements ColumnCursor {
    private static final int PIECES_PER_THREAD = 4;

    private final Iterator<Section> laterSections;
    private final Runnable onClose;
    private Question question;
    private Iterator<Cell> pieces;
    private final List<Piece> round = new ArrayList<>();
    private int filled;
    private int next;
    private boolean closed;
    private @Nullable Piece current;

    /** Those of the current piece: the indices that it takes, their extents, and the distances between their numbers. */
    private Sampling sampling = Sampling.of(Box.ofCount(), Selection.all());

    private long[] extents = {};
    private long[] distances = {};

    /** The cells of a query, or of one part of it. */
    record Section(Question question, Iterator<Cell> cells) {}

    PieceWalk(Section first, Iterator<Section> laterSections, Runnable onClose) {
        this.laterSections = laterSections;
        this.onClose = onClose;
        question = first.question;
        pieces = new PieceCutter(question, first.cells);
    }

    @Override
    public boolean next() {
        if (closed) {
            throw new UsageException("The cursor is closed, or has failed");
        }
        current = null;
        while (next < filled || readRound()) {
            Piece piece = round.get(next++);
            if (piece.matches() > 0) {
                current = piece;
                sampling = question.sampling(piece.cell().box());
                extents = sampling.samples().count();
                distances = BoxWalk.strides(extents);
                return true;
            }
        }
        return false;
    }

    private boolean readRound() {
        Workers workers = question.source.workers();
        int most = workers.threads() == 1 ? 1 : workers.threads() * PIECES_PER_THREAD;
        List<Cell> cells = new ArrayList<>();
        try {
            while (!pieces.hasNext() && laterSections.hasNext()) {
                Section section = laterSections.next();
                question = section.question;
                pieces = new PieceCutter(question, section.cells);
                round.replaceAll(piece -> piece.successor(section.question));
            }
            for (long largest = 0;
                    cells.size() < most
                            && largest * cells.size() < MemoryBudget.READS_IN_FLIGHT.bytes()
                            && pieces.hasNext(); ) {
                Cell cell = pieces.next();
                cells.add(cell);
                long indices = question.sampling(cell.box()).samples().elementCount();
                largest = Math.max(largest, indices * PieceCutter.bytesPerIndex(question, cell));
            }
            while (round.size() < cells.size()) {
                round.add(new Piece(question, true));
            }
            // Buffers that this round does not use would otherwise add to those that it enlarges.
            round.subList(cells.size(), round.size()).clear();
            int[] delivered = IntStream.range(0, question.delivered).toArray();
            workers.forEach(cells.size(), i -> round.get((int) i).read(cells.get((int) i), delivered));
        } catch (RuntimeException | Error e) {
            // Going on would pass over the pieces of this round without a word.
            close();
            throw e;
        }
        next = 0;
        filled = cells.size();
        return filled > 0;
    }

    private Piece current() {
        if (current == null) {
            throw new UsageException("The cursor is at no piece: call next, and go on only if it returns true");
        }
        return current;
    }

    @Override
    public long step() {
        return current().cell().step();
    }

    @Override
    public OptionalInt block() {
        int block = current().cell().block();
        return block == Cell.WHOLE ? OptionalInt.empty() : OptionalInt.of(block);
    }

    @Override
    public Box box() {
        return current().cell().box();
    }

    @Override
    public int size() {
        return current().matches();
    }

    @Override
    public long index(int match, int dimension) {
        int position = current().position(Objects.checkIndex(match, size()));
        return sampling.indexOf(dimension, position / (int) distances[dimension] % (int) extents[dimension]);
    }

    @Override
    public boolean isHole(String variable) {
        return current().isHole(question.number(variable));
    }

    @Override
    public <A> A get(String variable, DataType<A, ?> type) {
        int column = deliveredColumn(variable);
        if (current().type(column) != type) {
            throw new UsageException(
                    "'%s' is of type %s, not %s".formatted(variable, current().type(column), type));
        }
        A elements = ElementArray.newArray(type, size() * current().width(column));
        current().copy(column, 0, size(), elements);
        return elements;
    }

    @Override
    public <A> void get(String variable, int first, int count, A into) {
        int column = deliveredColumn(variable);
        Objects.checkFromIndexSize(first, count, size());
        Class<?> arrayClass = current().type(column).arrayClass();
        int length = count * current().width(column);
        if (!arrayClass.isInstance(into) || Array.getLength(into) < length) {
            throw new UsageException("%s matches of '%s' need a %s of length %s or more"
                    .formatted(count, variable, arrayClass.getSimpleName(), length));
        }
        current().copy(column, first, count, into);
    }

    @Override
    public boolean delivers(String variable) {
        return question.delivers(variable);
    }

    @Override
    public Object elements(String variable) {
        return current().matching(deliveredColumn(variable));
    }

    @Override
    public long[] furtherExtents(String variable) {
        long[] all = question.extents(question.number(variable), current().cell());
        return Arrays.copyOfRange(all, extents.length, all.length);
    }

    @Override
    public void indices(int dimension, long[] into) {
        Piece piece = current();
        int matches = piece.matches();
        int distance = (int) distances[dimension];
        int extent = (int) extents[dimension];
        long first = sampling.indexOf(dimension, 0);
        long stride = sampling.stride(dimension);
        if (matches < piece.elements()) {
            for (int match = 0; match < matches; match++) {
                into[match] = first + stride * (piece.position(match) / distance % extent);
            }
            return;
        }
        int period = distance * extent;
        for (int i = 0; i < extent; i++) {
            for (int j = 0; j < distance; j++) {
                into[i * distance + j] = first + stride * i;
            }
        }
        for (int done = period; done < matches; done += done) {
            System.arraycopy(into, 0, into, done, Math.min(done, matches - done));
        }
    }

    private int deliveredColumn(String variable) {
        int column = question.number(variable);
        if (column >= question.delivered) {
            throw new UsageException("'" + variable + "' is only in the condition: name it in query(...) too");
        }
        return column;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            current = null;
            round.clear();
            onClose.run();
        }
    }
}
