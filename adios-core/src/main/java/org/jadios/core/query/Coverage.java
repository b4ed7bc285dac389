package org.jadios.core.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.core.kernel.BoxIndex;
import org.jadios.core.kernel.VisibleParts;
import org.jspecify.annotations.Nullable;

/** Tells which blocks of one array and step show in a box, which parts are holes, and what bounds the blocks have. */
public final class Coverage {
    /** The block of a part that no block covers. */
    static final int HOLE = -1;

    private final List<Block> blocks;
    private final int ndim;
    private final long[] starts;
    private final long[] counts;
    private final @Nullable Bounds[] bounds;
    private boolean searched;
    private @Nullable BoxIndex index;

    /** A box that shows one block, or a {@link #HOLE}. */
    record Part(Box box, int block) {}

    /** Takes the blocks of an array that has a shape. */
    public Coverage(List<Block> blocks, int ndim) {
        this.blocks = blocks;
        this.ndim = ndim;
        starts = new long[blocks.size() * ndim];
        counts = new long[starts.length];
        bounds = new Bounds[blocks.size()];
        for (int block = 0; block < bounds.length; block++) {
            put(blocks.get(block).box(), starts, counts, block);
        }
    }

    private static void put(Box box, long[] starts, long[] counts, int i) {
        for (int d = 0; d < box.ndim(); d++) {
            starts[i * box.ndim() + d] = box.start(d);
            counts[i * box.ndim() + d] = box.count(d);
        }
    }

    int size() {
        return bounds.length;
    }

    private int[] find(Box box) {
        if (index == null && searched) {
            index = new BoxIndex(size(), ndim, starts, counts);
        }
        searched = true;
        return index != null ? index.find(box) : BoxIndex.scan(size(), starts, counts, box);
    }

    /** Divides a box that is not empty into the parts that show one block each, and holes. */
    List<Part> parts(Box box) {
        VisibleParts visible = VisibleParts.of(find(box), starts, counts, box);
        List<Part> parts = partsOf(visible, ndim, 0);
        if (!covers(visible, box)) {
            lay(parts.stream().map(Part::box).toList(), box).stream()
                    .filter(part -> part.block == HOLE)
                    .forEach(parts::add);
        }
        return parts;
    }

    private boolean covers(VisibleParts visible, Box box) {
        long covered = 0;
        for (int part = 0; part < visible.size(); part++) {
            long elements = 1;
            for (int d = 0; d < ndim; d++) {
                elements *= visible.counts()[part * ndim + d];
            }
            covered += elements;
        }
        return covered == box.elementCount();
    }

    /** Returns boxes that do not overlap, and hold just those elements of a box that no block covers. */
    public List<Box> holes(Box box) {
        return box.elementCount() == 0 || ndim == 0 || covers(VisibleParts.of(find(box), starts, counts, box), box)
                ? List.of()
                : parts(box).stream()
                        .filter(part -> part.block == HOLE)
                        .map(Part::box)
                        .toList();
    }

    /** Lays boxes that meet a background over it. A part of the result has the number of the box that it shows. */
    static List<Part> lay(List<Box> boxes, Box background) {
        int ndim = background.ndim();
        long[] starts = new long[(boxes.size() + 1) * ndim];
        long[] counts = new long[starts.length];
        put(background, starts, counts, 0);
        for (int i = 0; i < boxes.size(); i++) {
            put(boxes.get(i), starts, counts, i + 1);
        }
        int[] all = IntStream.rangeClosed(0, boxes.size()).toArray();
        return partsOf(VisibleParts.of(all, starts, counts, background), ndim, HOLE);
    }

    private static List<Part> partsOf(VisibleParts visible, int ndim, int firstNumber) {
        List<Part> parts = new ArrayList<>(visible.size());
        for (int i = 0, at = 0; i < visible.size(); i++, at += ndim) {
            Box box = Box.of(
                    Arrays.copyOfRange(visible.starts(), at, at + ndim),
                    Arrays.copyOfRange(visible.counts(), at, at + ndim));
            parts.add(new Part(box, firstNumber + visible.block(i)));
        }
        return parts;
    }

    /** Returns the bounds of one block. */
    Bounds bounds(DataType<?, ?> type, int block) {
        Bounds known = bounds[block];
        if (known == null) {
            known = Bounds.of(type, blocks.get(block));
            bounds[block] = known;
        }
        return known;
    }

    /** Returns bounds that hold for all written elements of a box. */
    Bounds bounds(DataType<?, ?> type, Box box) {
        Bounds all = Bounds.NOTHING;
        for (int block : find(box)) {
            all = all.union(bounds(type, block));
        }
        return all;
    }
}
