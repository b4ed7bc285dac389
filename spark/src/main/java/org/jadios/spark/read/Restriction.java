package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Box;
import org.jadios.Condition;
import org.jadios.core.query.RowRange;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link RowFilter} leaves of one step: sets of blocks and of indices, and a condition on the variables. Immutable.
 *
 * @param indices a set for each dimension
 * @param condition null for none
 */
record Restriction(
        Intervals blocks, List<Intervals> indices, @Nullable Condition condition) {
    /** Beyond this, the boxes of a step include some rows that are not wanted. */
    private static final int MOST_BOXES = 64;

    static Restriction all(int ndim) {
        return new Restriction(Intervals.ALL, Collections.nCopies(ndim, Intervals.ALL), null);
    }

    static Restriction none(int ndim) {
        return all(ndim).withBlocks(Intervals.NONE);
    }

    Restriction withBlocks(Intervals set) {
        return new Restriction(set, indices, condition);
    }

    Restriction withIndices(int dimension, Intervals set) {
        List<Intervals> changed = new ArrayList<>(indices);
        changed.set(dimension, set);
        return new Restriction(blocks, changed, condition);
    }

    Restriction withCondition(Condition only) {
        return new Restriction(blocks, indices, only);
    }

    boolean isEmpty() {
        return blocks.isEmpty() || indices.stream().anyMatch(Intervals::isEmpty);
    }

    Restriction and(Restriction other) {
        return new Restriction(
                blocks.intersection(other.blocks),
                IntStream.range(0, indices.size())
                        .mapToObj(d -> indices.get(d).intersection(other.indices.get(d)))
                        .toList(),
                condition == null
                        ? other.condition
                        : other.condition == null ? condition : condition.and(other.condition));
    }

    /** Returns one that leaves all that any of the given ones leaves. It leaves more if they differ in their sets. */
    static Restriction anyOf(List<Restriction> all, int ndim) {
        List<Restriction> choices =
                all.stream().filter(choice -> !choice.isEmpty()).toList();
        if (choices.isEmpty()) {
            return none(ndim);
        }
        Condition either = choices.get(0).condition;
        for (Restriction choice : choices.subList(1, choices.size())) {
            either = either == null || choice.condition == null ? null : either.or(choice.condition);
        }
        return new Restriction(
                Intervals.union(choices.stream().map(Restriction::blocks).toList()),
                IntStream.range(0, ndim)
                        .mapToObj(d -> Intervals.union(choices.stream()
                                .map(choice -> choice.indices.get(d))
                                .toList()))
                        .toList(),
                either);
    }

    /** Returns the blocks and indices, of which there must be some. A set that is one span stays exact. */
    RowRange rows() {
        List<Intervals> coarse = new ArrayList<>();
        int room = MOST_BOXES;
        for (Intervals set : indices) {
            coarse.add(set.coarsened(room));
            room /= coarse.get(coarse.size() - 1).spans().size();
        }
        return new RowRange() {
            @Override
            public int ndim() {
                return coarse.size();
            }

            @Override
            public boolean takesBlock(int block) {
                return blocks.contains(block);
            }

            @Override
            public List<Box> boxesIn(long[] extents) {
                List<Box> boxes = new ArrayList<>();
                addBoxes(0, new long[extents.length], new long[extents.length], extents, boxes);
                return boxes;
            }

            private void addBoxes(int dimension, long[] start, long[] count, long[] extents, List<Box> boxes) {
                if (dimension == extents.length) {
                    boxes.add(Box.of(start, count));
                    return;
                }
                for (Intervals.Span span : coarse.get(dimension).spans()) {
                    if (span.first() < extents[dimension]) {
                        start[dimension] = span.first();
                        count[dimension] = Math.min(span.last(), extents[dimension] - 1) - span.first() + 1;
                        addBoxes(dimension + 1, start, count, extents, boxes);
                    }
                }
            }
        };
    }
}
