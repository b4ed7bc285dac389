package org.jadios.core.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jadios.Condition;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.PieceCursor;
import org.jadios.Query;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Statistics;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.engine.Failures;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Query}: it plans one step after another, and has the workers read and reduce the pieces. */
public final class CoreQuery implements Query {
    /** How many pieces the workers take before their results are joined. */
    private static final int ROUND = 256;

    private final QuerySource source;
    private final List<String> names;
    private final @Nullable Condition condition;
    private final Selection selection;

    /** Starts a query of all elements. */
    public CoreQuery(QuerySource source, List<String> names) {
        this(source, names, null, Selection.all());
    }

    private CoreQuery(QuerySource source, List<String> names, @Nullable Condition condition, Selection selection) {
        this.source = source;
        this.names = names;
        this.condition = condition;
        this.selection = selection;
    }

    @Override
    public Query where(Condition more) {
        return new CoreQuery(source, names, condition == null ? more : condition.and(more), selection);
    }

    @Override
    public Query within(Selection other) {
        if (Selection.Internal.fillValue(other).isPresent()) {
            throw new UsageException(
                    "A query takes no fill value: its pieces and statistics tell which elements are holes");
        }
        return new CoreQuery(source, names, condition, other);
    }

    @Override
    public long count() {
        Question question = question(names);
        long[] total = {0};
        Consumer<Long> add = matches -> total[0] = Math.addExact(total[0], matches);
        Iterator<Cell> undecided = cells(question, -1, cell -> {
            if (cell.allMatch()) {
                add.accept(question.sampling(cell.box()).samples().elementCount());
            }
            return !cell.allMatch();
        });
        reduce(question, undecided, new int[0], piece -> (long) piece.matches(), add);
        return total[0];
    }

    @Override
    public PieceCursor pieces() {
        Question question = question(names);
        return new PieceWalk(
                new PieceWalk.Section(question, cells(question, -1, cell -> true)),
                Collections.emptyIterator(),
                () -> {});
    }

    @Override
    public Statistics statistics(String variable) {
        Question question = questionWith(variable);
        int column = attempt("", () -> question.realNumber(variable));
        DataType<?, ?> type = question.columns.get(column).type();
        Moments total = new Moments(type);
        Iterator<Cell> cells = cells(question, column, cell -> {
            boolean known = cell.allMatch() && cell.holes().get(column);
            total.addHoles(known ? question.sampling(cell.box()).samples().elementCount() : 0);
            return !known;
        });
        Function<Piece, Moments> summarize = piece -> {
            Moments moments = new Moments(type);
            if (piece.isHole(column)) {
                moments.addHoles(piece.matches());
            } else if (Numbers.isFloating(type)) {
                moments.add(piece.matchingDoubles(column), piece.matches(), piece.lanes());
            } else {
                moments.add(piece.matchingKeys(column), piece.matches(), piece.lanes());
            }
            return moments;
        };
        reduce(question, cells, new int[] {column}, summarize, total::add);
        return total.result();
    }

    @Override
    public long[] histogram(String variable, double... edges) {
        Question question = questionWith(variable);
        int column = attempt("", () -> question.realNumber(variable));
        Bins bins = attempt("", () -> new Bins(edges));
        Function<Piece, Bins> add = piece -> {
            bins.add(piece.matchingDoubles(column), piece.matches());
            return bins;
        };
        reduce(
                question,
                cells(question, column, cell -> !cell.holes().get(column)),
                new int[] {column},
                add,
                same -> {});
        return bins.counts();
    }

    @Override
    public List<QueryPart> split(long bytesPerPart) {
        Question question = question(names);
        Iterator<Cell> cells = cells(question, -1, cell -> true);
        return attempt("", () -> SentPart.split(question, cells, bytesPerPart, bytesPerPart));
    }

    /**
     * Plans some rows of one step, in place of the selection.
     *
     * @param shaped a variable that has the rows, for a query that may name none itself
     */
    public PlannedCells plan(long step, String shaped, RowRange rows) {
        return attempt(" at step " + step, () -> {
            Question question = new Question(source, names, condition, Selection.all(), List.of(shaped));
            return new PlannedCells(this, question, step, new CellPlanner(question, rows, step).plan());
        });
    }

    /** Maps each piece that has matches on the workers, and passes on the results in order, so that sums are reproducible. */
    private <T> void reduce(
            Question question, Iterator<Cell> cells, int[] columns, Function<Piece, T> map, Consumer<T> join) {
        Iterator<Cell> pieces = new PieceCutter(question, cells);
        Queue<Piece> idle = new ConcurrentLinkedQueue<>();
        while (pieces.hasNext()) {
            List<Cell> round = new ArrayList<>();
            while (round.size() < ROUND && pieces.hasNext()) {
                round.add(pieces.next());
            }
            AtomicReferenceArray<T> results = new AtomicReferenceArray<>(round.size());
            // Threads that read neighbouring bytes at the same time hinder each other in the page cache.
            int stretches = source.workers().threads();
            int length = (round.size() + stretches - 1) / stretches;
            source.workers().forEach(round.size() == 1 ? 1 : (long) stretches * length, task -> {
                int i = (int) (task % stretches * length + task / stretches);
                if (i >= round.size()) {
                    return;
                }
                Piece piece = Objects.requireNonNullElseGet(idle.poll(), () -> new Piece(question, columns.length > 0));
                piece.read(round.get(i), columns);
                if (piece.matches() > 0) {
                    results.set(i, map.apply(piece));
                }
                idle.add(piece);
            });
            for (int i = 0; i < round.size(); i++) {
                T result = results.get(i);
                if (result != null) {
                    join.accept(result);
                }
            }
        }
        idle.forEach(Piece::release);
    }

    private Question questionWith(String variable) {
        List<String> all = new ArrayList<>(List.of(variable));
        all.addAll(names);
        return question(all);
    }

    private Question question(List<String> delivered) {
        return attempt("", () -> new Question(source, delivered, condition, selection, List.of()));
    }

    /** Returns the wanted cells of all steps, each of which is planned when it is reached. */
    private Iterator<Cell> cells(Question question, int summarized, Predicate<Cell> wanted) {
        Iterator<Long> steps = attempt("", () -> steps(question.columns)).iterator();
        return new Iterator<>() {
            private Iterator<Cell> ofStep = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!ofStep.hasNext() && steps.hasNext()) {
                    long step = steps.next();
                    ofStep =
                            attempt(
                                            " at step " + step,
                                            () -> new CellPlanner(question, selection, step, summarized).plan())
                                    .stream()
                                    .filter(wanted)
                                    .toList()
                                    .iterator();
                }
                return ofStep.hasNext();
            }

            @Override
            public Cell next() {
                return hasNext()
                        ? ofStep.next()
                        : Collections.<Cell>emptyIterator().next();
            }
        };
    }

    private LongStream steps(List<Variable<?>> columns) {
        ReadEngine reader = source.reader();
        boolean written = Selection.Internal.isOverWrittenSteps(selection);
        boolean last = Selection.Internal.isAtLastStep(selection);
        if (selection.firstStep().isPresent()) {
            long first = selection.firstStep().getAsLong();
            if (first + selection.stepCount() > reader.stepCount()) {
                throw new UsageException("there is no step %s: the valid steps are 0 to %s"
                        .formatted(first + selection.stepCount() - 1, reader.stepCount() - 1));
            }
            if (!written) {
                return LongStream.range(first, first + selection.stepCount());
            }
        } else if (reader instanceof StreamEngine stream && !written && !last) {
            return LongStream.of(stream.currentStep());
        }
        long[] common = Selection.Internal.writtenSteps(selection, reader.steps(columns.get(0)));
        for (Variable<?> column : columns.subList(1, columns.size())) {
            long[] own = reader.steps(column);
            common = LongStream.of(common)
                    .filter(step -> Arrays.binarySearch(own, step) >= 0)
                    .toArray();
        }
        if (common.length == 0) {
            throw new NotFoundException("no selected step has all of "
                    + columns.stream().map(Variable::name).toList());
        }
        return last ? LongStream.of(common[common.length - 1]) : LongStream.of(common);
    }

    /** Puts the dataset in front of a failure's message, unless a call of the reader has done so. */
    <T> T attempt(String where, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw String.valueOf(e.getMessage()).startsWith("Cannot ")
                    ? e
                    : Failures.within("Cannot query " + source.reader().info().path() + where, e);
        }
    }
}
