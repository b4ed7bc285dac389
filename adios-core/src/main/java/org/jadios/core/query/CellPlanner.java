package org.jadios.core.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.core.kernel.BoxIndex;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.Sampling;
import org.jadios.core.query.Criterion.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * Finds, from metadata alone, the {@link Cell}s of one step that a query must look at. It divides the selection along the
 * blocks of one leading column and along the holes of the others, and drops the parts in which nothing can match.
 */
final class CellPlanner {
    private final Question question;
    private final ReadEngine reader;
    private final List<Variable<?>> columns;
    private final Selection selection;
    private final long step;
    private final int summarized;

    /** Takes the place of the selection, unless it is null. */
    private final @Nullable RowRange rowRange;

    /** A part of the selection, with the block of the leading column that it shows, if there is just one. */
    private record Region(Box box, BitSet holes, int block) {}

    /** Prepares for a step. The column whose statistics are taken, if that is not -1, cannot have further dimensions. */
    CellPlanner(Question question, Selection selection, long step, int summarized) {
        this(question, selection, null, step, summarized);
    }

    /** Prepares for some rows of a step. */
    CellPlanner(Question question, RowRange rows, long step) {
        this(question, Selection.all(), rows, step, -1);
    }

    private CellPlanner(
            Question question, Selection selection, @Nullable RowRange rowRange, long step, int summarized) {
        this.rowRange = rowRange;
        this.summarized = summarized;
        this.question = question;
        this.selection = selection.atStep(step);
        this.step = step;
        reader = question.source.reader();
        columns = question.columns;
    }

    /** Returns the cells, by block and then by their first index. */
    List<Cell> plan() {
        boolean local = columns.stream().anyMatch(column -> column.kind() == Kind.LOCAL_ARRAY);
        return local || selection.block().isPresent() ? planBlocks() : planWhole();
    }

    /** Returns a column with the fewest dimensions, after checking that the extents of all begin with its {@link #leading} ones. */
    private int narrowest(long[][] extents, String what) {
        int narrowest = IntStream.range(0, extents.length)
                .boxed()
                .min(Comparator.comparingInt(column -> extents[column].length))
                .orElseThrow();
        long[] common = leading(extents[narrowest]);
        for (int column = 0; column < extents.length; column++) {
            boolean mayBeWider =
                    common.length > 0 && Arrays.binarySearch(question.tested, column) < 0 && column != summarized;
            if (!Arrays.equals(common, mayBeWider ? Arrays.copyOf(extents[column], common.length) : extents[column])) {
                throw new UsageException("its variables must have one shape, but %s of '%s' is %s, and that of '%s' %s"
                        .formatted(
                                what,
                                columns.get(narrowest).name(),
                                Arrays.toString(extents[narrowest]),
                                columns.get(column).name(),
                                Arrays.toString(extents[column])));
            }
        }
        return narrowest;
    }

    /** Returns those of the narrowest column's extents that the cells have. */
    private long[] leading(long[] extents) {
        if (rowRange == null) {
            return extents;
        } else if (extents.length < rowRange.ndim()) {
            throw new UsageException(
                    "a variable has %s dimensions, and the table %s".formatted(extents.length, rowRange.ndim()));
        }
        return Arrays.copyOf(extents, rowRange.ndim());
    }

    private Verdict judgeBlock(List<List<Block>> blocks, int block) {
        return judge(
                new BitSet(),
                column ->
                        Bounds.of(columns.get(column).type(), blocks.get(column).get(block)));
    }

    private List<Cell> planBlocks() {
        List<List<Block>> blocks =
                columns.stream().map(column -> reader.blocks(column, step)).toList();
        int first = selection.block().orElse(0);
        int end = selection.block().isPresent() ? first + 1 : blocks.get(0).size();
        for (int column = 0; column < columns.size(); column++) {
            Variable<?> variable = columns.get(column);
            if (selection.block().isPresent()) {
                Box unused = reader.resolve(variable, Selection.block(first).atStep(step));
            } else if (variable.kind() != Kind.LOCAL_ARRAY || blocks.get(column).size() != end) {
                throw new UsageException(
                        "a local array goes only with local arrays of as many blocks, unlike '%s' and '%s'"
                                .formatted(
                                        columns.get(0).name(),
                                        columns.get(column == 0 ? firstLocal() : column)
                                                .name()));
            }
        }
        List<Cell> cells = new ArrayList<>();
        Box share = null;
        long rows = 0;
        for (int block = first; block < end; block++) {
            if (rowRange != null && !rowRange.takesBlock(block)) {
                continue;
            }
            int number = block;
            long[][] extents =
                    blocks.stream().map(of -> of.get(number).box().count()).toArray(long[][]::new);
            int narrowest = narrowest(extents, "block " + block);
            if (rowRange != null) {
                for (Box box : rowRange.boxesIn(leading(extents[narrowest]))) {
                    Verdict verdict = box.elementCount() == 0 ? Verdict.NONE : judgeBlock(blocks, block);
                    if (verdict != Verdict.NONE) {
                        cells.add(new Cell(step, block, box, new BitSet(), verdict == Verdict.ALL, new long[0]));
                    }
                }
                continue;
            }
            Box box = Box.ofCount(extents[narrowest]);
            if (selection.box().isPresent()) {
                // This fails, in the words of a get, for a box outside the block or without one.
                Box unused = reader.resolve(columns.get(narrowest), selection);
                box = selection.box().get();
            }
            Sampling sampling = question.sampling(box);
            if (Selection.Internal.share(selection).isPresent()) {
                // The strides count from the first row of the share, which lies in one of the blocks laid end to end.
                share = share != null ? share : reader.resolve(columns.get(narrowest), selection);
                Box shared = movedRows(box, rows).intersection(share).orElse(null);
                long before = rows;
                rows += box.count(0);
                Box samples = shared == null
                        ? Box.ofCount(0)
                        : question.sampling(share).samplesIn(shared);
                if (samples.elementCount() == 0) {
                    continue;
                }
                box = movedRows(question.sampling(share).around(samples), -before);
                sampling = question.sampling(box);
            }
            if (box.elementCount() > 0) {
                Verdict verdict = judgeBlock(blocks, block);
                if (verdict != Verdict.NONE) {
                    Box taken = sampling.around(sampling.samples());
                    cells.add(new Cell(step, block, taken, new BitSet(), verdict == Verdict.ALL, new long[0]));
                }
            }
        }
        return cells;
    }

    private int firstLocal() {
        return IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).kind() == Kind.LOCAL_ARRAY)
                .findFirst()
                .orElseThrow();
    }

    private static Box movedRows(Box box, long rows) {
        long[] start = box.start();
        start[0] += rows;
        return Box.of(start, box.count());
    }

    private Verdict judge(BitSet holes, IntFunction<Bounds> bounds) {
        return question.criterion == null ? Verdict.ALL : question.criterion.judge(holes, bounds);
    }

    private List<Cell> planWhole() {
        long[][] shapes =
                columns.stream().map(column -> reader.shape(column, step)).toArray(long[][]::new);
        int narrowest = narrowest(shapes, "the shape");
        List<Box> boxes = new ArrayList<>(
                rowRange == null
                        ? List.of(reader.resolve(columns.get(narrowest), selection))
                        : rowRange.boxesIn(leading(shapes[narrowest])));
        boxes.removeIf(box -> box.elementCount() == 0);
        if (boxes.isEmpty()) {
            return List.of();
        }
        if (boxes.get(0).ndim() == 0) {
            Verdict verdict = judge(new BitSet(), column -> Bounds.ANYTHING);
            return verdict == Verdict.NONE
                    ? List.of()
                    : List.of(new Cell(
                            step, Cell.WHOLE, boxes.get(0), new BitSet(), verdict == Verdict.ALL, new long[0]));
        }
        Coverage[] coverages = new Coverage[columns.size()];
        Arrays.setAll(
                coverages, column -> new Coverage(reader.blocks(columns.get(column), step), shapes[column].length));
        int leader = IntStream.of(question.tested)
                .boxed()
                .max(Comparator.comparingInt(column -> coverages[column].size()))
                .orElse(narrowest);
        List<Cell> cells = new ArrayList<>();
        for (Box box : boxes) {
            cells.addAll(planBox(box, shapes, coverages, leader));
        }
        return cells;
    }

    private List<Cell> planBox(Box box, long[][] shapes, Coverage[] coverages, int leader) {
        Sampling sampling = question.sampling(box);
        List<Region> regions = new ArrayList<>();
        BitSet none = new BitSet();
        // Several blocks of a column with further dimensions can share a row, so those do not divide the box.
        boolean leads = shapes[leader].length == box.ndim();
        if (leads) {
            for (Coverage.Part part : coverages[leader].parts(box)) {
                regions.add(new Region(
                        part.box(), part.block() == Coverage.HOLE ? with(none, leader) : none, part.block()));
            }
        } else {
            regions.add(new Region(box, none, Coverage.HOLE));
        }
        for (int column = 0; column < columns.size(); column++) {
            if (column != leader || !leads) {
                regions = divide(regions, column, coverages[column].holes(Cell.extended(box, shapes[column])));
            }
        }
        ChunkGrid grid = question.source.grid(columns.get(leader), step);
        long[] chunkShape = grid == null ? new long[0] : Arrays.copyOf(grid.chunkShape(), box.ndim());
        List<Cell> cells = new ArrayList<>();
        long undecided = 0;
        boolean anyHole = false;
        boolean strided = selection.strides().isPresent();
        for (Region region : regions) {
            anyHole |= !region.holes.isEmpty();
            if (strided && sampling.samplesIn(region.box).elementCount() == 0) {
                continue;
            }
            if (!region.holes.isEmpty() && Selection.Internal.failsOnHoles(selection)) {
                throw new UsageException("the selection has a hole: no block of '%s' covers %s"
                        .formatted(columns.get(region.holes.nextSetBit(0)).name(), region.box));
            }
            Verdict verdict = judge(
                    region.holes,
                    column -> column == leader
                            ? coverages[column].bounds(columns.get(column).type(), region.block)
                            : coverages[column].bounds(columns.get(column).type(), region.box));
            undecided += verdict == Verdict.SOME ? region.box.elementCount() : 0;
            if (verdict != Verdict.NONE) {
                cells.add(new Cell(step, Cell.WHOLE, region.box, region.holes, verdict == Verdict.ALL, chunkShape));
            }
        }
        // Blocks that were assembled into one array share pages and chunks, which would be read once for each of them.
        if (grid != null && !anyHole && (question.criterion == null || undecided > box.elementCount() / 2)) {
            cells = List.of(new Cell(step, Cell.WHOLE, box, new BitSet(), question.criterion == null, chunkShape));
        }
        return merged(cells, grid != null).stream()
                .map(cell -> cell.with(sampling.around(sampling.samplesIn(cell.box()))))
                .toList();
    }

    private static BitSet with(BitSet holes, int column) {
        BitSet more = (BitSet) holes.clone();
        more.set(column);
        return more;
    }

    /** Divides regions along the holes of a column. An index counts as a hole if any element of its further dimensions is. */
    private static List<Region> divide(List<Region> regions, int column, List<Box> holes) {
        if (holes.isEmpty()) {
            return regions;
        }
        int ndim = regions.get(0).box.ndim();
        long[] starts = new long[holes.size() * ndim];
        long[] counts = new long[starts.length];
        List<Box> leading = new ArrayList<>();
        for (Box hole : holes) {
            System.arraycopy(hole.start(), 0, starts, leading.size() * ndim, ndim);
            System.arraycopy(hole.count(), 0, counts, leading.size() * ndim, ndim);
            leading.add(Box.of(Arrays.copyOf(hole.start(), ndim), Arrays.copyOf(hole.count(), ndim)));
        }
        BoxIndex index = new BoxIndex(holes.size(), ndim, starts, counts);
        List<Region> divided = new ArrayList<>();
        for (Region region : regions) {
            List<Box> inside =
                    IntStream.of(index.find(region.box)).mapToObj(leading::get).toList();
            for (Coverage.Part part : Coverage.lay(inside, region.box)) {
                boolean written = part.block() == Coverage.HOLE;
                divided.add(new Region(part.box(), written ? region.holes : with(region.holes, column), region.block));
            }
        }
        return divided;
    }

    /** Sorts cells, and joins neighbours that are alike: if they are stored together, or else up to the size of a piece. */
    private static List<Cell> merged(List<Cell> cells, boolean storedTogether) {
        List<Cell> sorted = new ArrayList<>(cells);
        sorted.sort(CellPlanner::byFirstIndex);
        List<Cell> merged = new ArrayList<>();
        for (Cell cell : sorted) {
            Cell next = cell;
            while (!merged.isEmpty()) {
                Cell last = merged.get(merged.size() - 1);
                int along = continuation(last.box(), next.box());
                if (along < 0
                        || last.allMatch() != next.allMatch()
                        || !last.holes().equals(next.holes())
                        || (!storedTogether
                                && last.box().elementCount() + next.box().elementCount() > PieceCutter.ELEMENTS)) {
                    break;
                }
                long[] count = last.box().count();
                count[along] += next.box().count(along);
                next = last.with(Box.of(last.box().start(), count));
                merged.remove(merged.size() - 1);
            }
            merged.add(next);
        }
        return merged;
    }

    private static int byFirstIndex(Cell one, Cell other) {
        int order = 0;
        for (int d = 0; order == 0 && d < one.box().ndim(); d++) {
            order = Long.compare(one.box().start(d), other.box().start(d));
        }
        return order;
    }

    /** Returns the dimension along which the second box continues the first so that they form a box, or -1. */
    private static int continuation(Box first, Box second) {
        int along = -1;
        for (int d = 0; d < first.ndim(); d++) {
            if (first.start(d) != second.start(d) || first.count(d) != second.count(d)) {
                if (along >= 0 || first.end(d) != second.start(d)) {
                    return -1;
                }
                along = d;
            }
        }
        return along;
    }
}
