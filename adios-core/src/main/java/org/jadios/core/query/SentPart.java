package org.jadios.core.query;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jadios.PieceCursor;
import org.jadios.QueryPart;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;

/**
 * The implementation of {@link QueryPart}.
 *
 * @param message what {@link QuerySource#export} added, then the question, and then the cells
 */
@SuppressWarnings("ArrayRecordComponent")
public record SentPart(long step, long bytes, byte[] message) implements QueryPart {
    private static final int MOST_PARTS = 1 << 20;

    /** Packs cells, cut where they are too large, into parts of one step each. */
    static List<QueryPart> split(Question question, Iterator<Cell> cells, long bytesPerPart, long bytesPerCell) {
        if (bytesPerPart < 1) {
            throw new UsageException("a part cannot have " + bytesPerPart + " bytes");
        }
        List<QueryPart> parts = new ArrayList<>();
        List<Cell> pending = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Cell> cut = new PieceCutter(question, cells, Long.MAX_VALUE, bytesPerCell); cut.hasNext(); ) {
            Cell cell = cut.next();
            long more =
                    question.sampling(cell.box()).samples().elementCount() * PieceCutter.bytesPerIndex(question, cell);
            if (!pending.isEmpty() && (pending.get(0).step() != cell.step() || more > bytesPerPart - bytes)) {
                parts.add(of(question, pending, bytes));
                pending.clear();
                bytes = 0;
            }
            if (parts.size() == MOST_PARTS) {
                throw new UnsupportedException(
                        "it has more than %s parts: make them larger, or select less".formatted(MOST_PARTS));
            }
            pending.add(cell);
            bytes += more;
        }
        if (!pending.isEmpty()) {
            parts.add(of(question, pending, bytes));
        }
        return List.copyOf(parts);
    }

    private static SentPart of(Question question, List<Cell> cells, long bytes) {
        RankMessage.Out out = new RankMessage.Out();
        question.source.export(question.columns, cells, out);
        question.writeTo(out);
        out.putList(cells, cell -> cell.writeTo(out));
        return new SentPart(cells.get(0).step(), bytes, out.toArray());
    }

    /**
     * Returns a cursor over some parts, of which there is one at least. It opens the first now, and each other when it reaches it.
     *
     * @param importer makes a reader of what was exported
     * @param context what a failure to open a later part is prefixed with
     */
    public static PieceCursor open(
            List<SentPart> parts, Function<RankMessage.In, QuerySource> importer, String context, Runnable onClose) {
        Iterator<SentPart> later = parts.listIterator(1);
        Iterator<PieceWalk.Section> sections = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return later.hasNext();
            }

            @Override
            public PieceWalk.Section next() {
                SentPart part = later.next();
                try {
                    return part.open(importer);
                } catch (RuntimeException e) {
                    throw Failures.within(context, e);
                }
            }
        };
        return new PieceWalk(parts.get(0).open(importer), sections, onClose);
    }

    private PieceWalk.Section open(Function<RankMessage.In, QuerySource> importer) {
        RankMessage.In in = new RankMessage.In(message);
        Question question = Question.readFrom(in, importer.apply(in));
        return new PieceWalk.Section(
                question, in.getList(() -> Cell.readFrom(in)).iterator());
    }

    @Override
    public String toString() {
        return bytes + " bytes of step " + step;
    }
}
