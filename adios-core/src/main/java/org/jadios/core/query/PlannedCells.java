package org.jadios.core.query;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jspecify.annotations.Nullable;

/** The cells of one step of a query, for a caller that weighs the work before dividing it, or answers from metadata. */
public final class PlannedCells {
    private final CoreQuery query;
    private final Question question;
    private final long step;
    private final List<Cell> cells;

    /**
     * What the statistics tell of a variable's written elements in the cells.
     *
     * @param min the least that is not NaN, as a true value, or null if there is none
     * @param max the greatest of those
     * @param mayHaveNaN if there is no minimum, this means that there is nothing but NaN
     */
    public record Extremes(@Nullable Number min, @Nullable Number max, boolean mayHaveNaN) {}

    PlannedCells(CoreQuery query, Question question, long step, List<Cell> cells) {
        this.query = query;
        this.question = question;
        this.step = step;
        this.cells = cells;
    }

    public long step() {
        return step;
    }

    public List<Cell> cells() {
        return cells;
    }

    /** Returns whether a variable of the query is a hole in a cell. */
    public boolean isHole(String variable, Cell cell) {
        return cell.holes().get(question.number(variable));
    }

    /** Returns the sum of {@link QueryPart#bytes} over all parts. */
    public long bytes() {
        long bytes = 0;
        for (Cell cell : cells) {
            bytes += cell.box().elementCount() * PieceCutter.bytesPerIndex(question, cell);
        }
        return bytes;
    }

    /**
     * Divides the cells into parts of about the given size. Two parts that share a compressed block may each have to decode all of
     * it, so such a block is cut only if it exceeds the second size.
     */
    public List<QueryPart> split(long bytesPerPart, long bytesPerCompressedPart) {
        return query.attempt(" at step " + step, () -> {
            boolean compressed =
                    question.columns.stream().anyMatch(column -> question.source.isCompressed(column, step));
            return SentPart.split(
                    question, cells.iterator(), bytesPerPart, compressed ? bytesPerCompressedPart : bytesPerPart);
        });
    }

    /**
     * Returns the extremes of a real variable without further dimensions, whatever the condition says of its elements. They are
     * known only if each block that shows in the cells shows completely, and has exact statistics.
     */
    public Optional<Extremes> extremes(String variable) {
        int column = question.realNumber(variable);
        Variable<?> array = question.columns.get(column);
        ReadEngine reader = question.source.reader();
        List<Block> blocks = reader.blocks(array, step);
        Map<Integer, Long> shown = new HashMap<>();
        Coverage coverage = null;
        for (Cell cell : cells) {
            Box box = cell.box();
            if (cell.block() != Cell.WHOLE || box.ndim() == 0) {
                shown.merge(Math.max(0, cell.block()), box.elementCount(), Long::sum);
            } else if (!cell.holes().get(column)) {
                coverage = coverage != null ? coverage : new Coverage(blocks, box.ndim());
                for (Coverage.Part part : coverage.parts(box)) {
                    shown.merge(part.block(), part.box().elementCount(), Long::sum);
                }
            }
        }
        Bounds all = Bounds.NOTHING;
        boolean anyNumber = false;
        for (Map.Entry<Integer, Long> entry : shown.entrySet()) {
            Block block = blocks.get(entry.getKey());
            if (entry.getValue() != block.box().elementCount() || !block.isMinMaxExact()) {
                return Optional.empty();
            }
            boolean hasNumber = block.minMax().isPresent();
            if (!hasNumber && !block.mayHaveNaN()) {
                return Optional.empty();
            }
            anyNumber |= hasNumber;
            all = all.union(Bounds.of(array.type(), block));
        }
        if (!anyNumber) {
            return Optional.of(new Extremes(null, null, all.mayHaveNaN()));
        }
        return Optional.of(
                Numbers.isFloating(array.type())
                        ? new Extremes(all.min(), all.max(), all.mayHaveNaN())
                        : new Extremes(
                                Numbers.integer(array.type(), all.low()),
                                Numbers.integer(array.type(), all.high()),
                                false));
    }
}
