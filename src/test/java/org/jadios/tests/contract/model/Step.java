package org.jadios.tests.contract.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;

/**
 * One step of the model: what is put, and by the rules of the API what must be read.
 *
 * @param ranks the number of writers
 * @param puts the puts as they are made, so that joined and local blocks start at 0
 * @param shapes the extents of the global arrays
 * @param attributes the attributes that are defined or changed
 * @param flushes the number of flushes inside the step
 */
public record Step(int ranks, List<Put> puts, Map<Spec, Box> shapes, List<Attribute> attributes, int flushes) {
    /** Returns a variable's blocks as a reader lists them, each in its final place. */
    public List<Put> blocks(Spec spec) {
        List<Put> ordered = puts.stream()
                .filter(put -> put.spec().equals(spec))
                .sorted(Comparator.comparingInt(Put::rank))
                .toList();
        return switch (spec.kind()) {
            case GLOBAL_VALUE -> ordered.stream().limit(1).toList();
            case JOINED_ARRAY -> endToEnd(ordered, spec.rowDimension());
            default -> ordered;
        };
    }

    private static List<Put> endToEnd(List<Put> blocks, int dimension) {
        List<Put> placed = new ArrayList<>();
        long rows = 0;
        for (Put put : blocks) {
            long[] start = put.box().start();
            start[dimension] = rows;
            rows += put.box().count(dimension);
            placed.add(new Put(put.rank(), put.spec(), Box.of(start, put.box().count()), put.data()));
        }
        return placed;
    }

    /** Returns whether any rank puts the variable. */
    public boolean has(Spec spec) {
        return puts.stream().anyMatch(put -> put.spec().equals(spec));
    }

    /** Returns the whole of any variable but a local array. */
    public Box whole(Spec spec) {
        if (spec.kind() != Kind.JOINED_ARRAY) {
            return switch (spec.kind()) {
                case GLOBAL_VALUE -> Box.ofCount();
                case LOCAL_VALUE -> Box.ofCount(ranks);
                default -> shapes.get(spec);
            };
        }
        long[] extents = spec.shape().extents().orElseThrow();
        int dimension = spec.rowDimension();
        blocks(spec).forEach(put -> extents[dimension] += put.box().count(dimension));
        return Box.ofCount(extents);
    }

    /** Returns a box of any variable but a local array: zeros, overwritten by each block in turn. */
    public <A> A read(Spec spec, DataType<A, ?> type, Box box) {
        A result = Elements.zeros(type, box.elementCount());
        blocks(spec).forEach(put -> Elements.paste(type, put.data(), put.box(), result, box));
        return result;
    }

    /** Returns whether a later block covers any of the given one. */
    public boolean overwritten(Spec spec, int block) {
        List<Put> blocks = blocks(spec);
        Box box = blocks.get(block).box();
        return spec.kind() == Kind.GLOBAL_ARRAY
                && blocks.stream()
                        .skip(block + 1L)
                        .anyMatch(later -> later.box().intersection(box).isPresent());
    }
}
