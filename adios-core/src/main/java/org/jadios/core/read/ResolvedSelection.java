package org.jadios.core.read;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.Partition;
import org.jadios.Selection;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.BoxIndex;

/**
 * A user's selection applied to one step: the box that it covers, and the blocks that hold parts of it, in block order.
 *
 * @param box in the array's coordinates; for a local array, in the block's or in those of the blocks laid end to end
 * @param starts where each block of the layout begins in those coordinates
 * @param blocks the numbers of the blocks that meet the box
 * @param mayOverlap false if those blocks are known not to overlap
 */
@SuppressWarnings("ArrayRecordComponent")
record ResolvedSelection(BlockLayout layout, Box box, long[] starts, int[] blocks, boolean mayOverlap) {

    static ResolvedSelection of(BlockLayout layout, Selection selection) {
        String unreadable = layout.stored().spec().unreadable();
        if (unreadable != null && layout.size() == 0) {
            throw new UnsupportedException(unreadable);
        }
        if (selection.block().isPresent()) {
            return ofBlock(layout, selection.block().getAsInt(), selection);
        }
        Kind kind = layout.stored().spec().kind();
        Selection.Internal.Share share = Selection.Internal.share(selection).orElse(null);
        Box given = selection.box().orElse(null);
        if (kind == Kind.LOCAL_ARRAY) {
            if (share == null) {
                throw new UsageException(("it is a local array, which has no shape. Use Selection.block, with a number"
                                + " from 0 to %s, or Selection.share; Selection.all and Selection.box fit global and"
                                + " joined arrays")
                        .formatted(layout.size() - 1));
            }
            return ofLocalShare(layout, share);
        }
        if (kind == Kind.GLOBAL_VALUE) {
            if (share != null || (given != null && given.ndim() > 0)) {
                throw new UsageException(
                        "it is a global value, which has no parts. Use Selection.all; boxes and shares fit arrays");
            }
            return ofBlock(layout, 0, Selection.all());
        }
        long[] shape = layout.shape();
        Box box = share != null
                ? shareOf(shape, Math.max(0, layout.stored().joinedDimension()), share)
                : inside(given != null ? given : Box.ofCount(shape), shape, "shape");
        int[] blocks = layout.find(box);
        return new ResolvedSelection(layout, box, layout.starts(), blocks, blocks.length > 1 && !layout.isOrdered());
    }

    private static ResolvedSelection ofBlock(BlockLayout layout, int block, Selection selection) {
        if (block >= layout.size()) {
            throw new UsageException(
                    "there is no block %s: the valid blocks are 0 to %s".formatted(block, layout.size() - 1));
        }
        Box place = layout.box(block);
        Box box = place;
        if (selection.box().isPresent()) {
            Box within = inside(selection.box().get(), place.count(), "the block's count");
            long[] start = within.start();
            for (int d = 0; d < start.length; d++) {
                start[d] += place.start(d);
            }
            box = Box.of(start, within.count());
        }
        if (layout.stored().content() instanceof StoredVariable.Chunks chunks && chunks.grid() != null) {
            int[] sharing = layout.find(box);
            if (sharing.length > 0 && sharing[sharing.length - 1] > block) {
                throw new UnsupportedException(("block %s was overwritten by the overlapping block %s, and this format"
                                + " keeps only the later elements. Select a box instead")
                        .formatted(block, sharing[sharing.length - 1]));
            }
        }
        return new ResolvedSelection(
                layout, box, layout.starts(), box.elementCount() == 0 ? new int[0] : new int[] {block}, false);
    }

    private static ResolvedSelection ofLocalShare(BlockLayout layout, Selection.Internal.Share share) {
        int ndim = layout.ndim();
        long[] counts = layout.counts();
        long[] starts = new long[counts.length];
        int model = 0;
        long rows = 0;
        for (int block = 0, at = 0; block < layout.size(); block++, at += ndim) {
            starts[at] = rows;
            if (rows == 0) {
                model = block;
            } else if (counts[at] > 0
                    && !Arrays.equals(counts, at + 1, at + ndim, counts, model * ndim + 1, (model + 1) * ndim)) {
                throw new UsageException("its blocks cannot be shared out by rows, because counts %s and %s differ"
                                .formatted(
                                        Arrays.toString(layout.box(model).count()),
                                        Arrays.toString(layout.box(block).count()))
                        + " beyond the first dimension. Use Selection.block");
            }
            rows += counts[at];
            if (rows < 0) {
                throw new UsageException("the number of rows of its blocks does not fit in 64 bits");
            }
        }
        long[] shape = layout.box(model).count();
        shape[0] = rows;
        Box box = shareOf(shape, 0, share);
        return new ResolvedSelection(layout, box, starts, BoxIndex.scan(layout.size(), starts, counts, box), false);
    }

    private static Box shareOf(long[] shape, int dimension, Selection.Internal.Share share) {
        Partition rows = Partition.even(share.index(), share.parts(), shape[dimension]);
        long[] start = new long[shape.length];
        long[] count = shape.clone();
        start[dimension] = rows.offset();
        count[dimension] = rows.count();
        return Box.of(start, count);
    }

    private static Box inside(Box box, long[] extents, String what) {
        if (box.ndim() != extents.length) {
            throw new UsageException("%s has %s dimensions, but %s %s has %s"
                    .formatted(box, box.ndim(), what, Arrays.toString(extents), extents.length));
        }
        for (int d = 0; d < extents.length; d++) {
            if (box.end(d) > extents[d]) {
                throw new UsageException("%s exceeds %s %s: along dimension %s %s"
                        .formatted(
                                box,
                                what,
                                Arrays.toString(extents),
                                d,
                                extents[d] == 0
                                        ? "there are no elements"
                                        : "the valid indices are 0 to " + (extents[d] - 1)));
            }
        }
        return box;
    }
}
