package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.NotFoundException;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.MemoryBudget;

/**
 * One step of a {@link DecodedVariable}. It reads the stored elements piece by piece, takes the variable's field out of each,
 * and copies that to the user's memory. A field that is an array adds its dimensions to those of the stored array.
 */
final class DecodedArray {
    private static final int PIECE_BYTES = 4 << 20;
    private static final int WHOLE = EncodedElements.WHOLE;

    private final Kind kind;
    private final List<StoredType.Member> path = new ArrayList<>();
    private EncodedElements source;

    /** What the last member of the path holds, and the dimensions that the path adds. */
    private StoredType scalar;

    private long[] inner;

    /** Receives the elements of a piece, each with all its inner dimensions. */
    private interface PieceReceiver {
        void accept(Box piece, ByteBuffer elements);
    }

    private record DecodedBlock(int number, int writer, Box box) implements Block {
        @Override
        public Optional<MinMax> minMax() {
            return Optional.empty();
        }
    }

    DecodedArray(CoreReader reader, DecodedVariable<?> variable, long step) {
        kind = variable.kind();
        source = new StoredElements(reader, variable.stored, step);
        scalar = source.type().scalar();
        inner = source.type().extents();
        for (String name : variable.path) {
            enter(scalar.members().stream()
                    .filter(member -> member.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new NotFoundException("at that step it has no field '" + name + "'")));
        }
        DataType<?, ?> asked = variable.type() == DataType.STRING_BYTES ? DataType.STRING : variable.type();
        if (scalar.type() != asked || (asked == DataType.STRUCT && scalar.size() != variable.elementSize())) {
            throw new UsageException(
                    "at that step it is of another type, " + scalar.type() + " of " + scalar.size() + " bytes");
        }
    }

    private void enter(StoredType.Member member) {
        if (scalar.isItems(member)) {
            Box all = Box.ofCount(source.shape());
            long bytes = Math.multiplyExact(extended(all, inner).elementCount(), scalar.size());
            ByteBuffer sequences = ByteBuffer.wrap(MemoryBudget.newBytes(bytes, "The list of its sequences"));
            forEachPiece(WHOLE, all, false, (piece, elements) -> sequences.put(elements));
            source = new SequenceItems(scalar, member.type(), sequences.flip(), source.heap());
            path.clear();
            inner = member.type().extents();
        } else {
            path.add(member);
            inner = concat(inner, member.type().extents());
        }
        scalar = member.type().scalar();
    }

    /** Returns a box with more dimensions, of which it covers all. */
    static Box extended(Box box, long[] extents) {
        if (box.ndim() + extents.length > Box.MAX_DIMENSIONS) {
            throw new UnsupportedException("it has more than " + Box.MAX_DIMENSIONS + " dimensions");
        }
        return Box.of(Arrays.copyOf(box.start(), box.ndim() + extents.length), concat(box.count(), extents));
    }

    private static long[] concat(long[] first, long[] second) {
        long[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    long[] shape() {
        return extended(Box.ofCount(source.shape()), inner).count();
    }

    Shape definition() {
        if (kind != Kind.JOINED_ARRAY) {
            return kind == Kind.LOCAL_ARRAY ? Shape.local() : Shape.global(shape());
        }
        long[] shape = shape();
        int joined = source.joinedDimension();
        return Shape.joinedAlong(
                joined, concat(Arrays.copyOf(shape, joined), Arrays.copyOfRange(shape, joined + 1, shape.length)));
    }

    List<Block> blocks() {
        List<Box> boxes = source.blocks();
        int[] writers = source.writers();
        return IntStream.range(0, boxes.size())
                .<Block>mapToObj(i -> new DecodedBlock(i, writers[i], extended(boxes.get(i), inner)))
                .toList();
    }

    Box resolve(Selection selection) {
        Box box = selection.box().orElse(null);
        if (box == null) {
            return extended(source.resolve(selection), inner);
        }
        int block = selection.block().orElse(WHOLE);
        Box whole = extended(source.resolve(block == WHOLE ? Selection.all() : Selection.block(block)), inner);
        long[] extents = whole.count();
        if (!box.fitsIn(extents)) {
            throw new UsageException("%s %s %s %s"
                    .formatted(
                            box,
                            box.ndim() == extents.length ? "exceeds" : "has other dimensions than",
                            block == WHOLE ? "shape" : "block " + block + " of count",
                            Arrays.toString(extents)));
        }
        return moved(box, whole.start());
    }

    /** Returns a box moved by the given offsets. */
    static Box moved(Box box, long[] offsets) {
        long[] start = box.start();
        Arrays.setAll(start, d -> start[d] + offsets[d]);
        return Box.of(start, box.count());
    }

    /** Reads the box that a selection resolves to, which is not empty. */
    void read(Selection selection, Box box, DecodedTarget target) {
        int block = selection.block().orElse(WHOLE);
        Object fill = Selection.Internal.fillValue(selection).orElse(null);
        if (block == WHOLE && kind == Kind.LOCAL_ARRAY) {
            readShareOfBlocks(box, target);
        } else if (block == WHOLE && fill != null) {
            target.fill(fill);
            for (Box written : source.blocks()) {
                extended(written, inner).intersection(box).ifPresent(part -> read(WHOLE, part, 0, false, target));
            }
        } else {
            read(block, box, 0, Selection.Internal.failsOnHoles(selection), target);
        }
    }

    /** The blocks of a local array count as laid end to end along the first dimension. */
    private void readShareOfBlocks(Box share, DecodedTarget target) {
        List<Box> blocks = source.blocks();
        long firstRow = 0;
        for (int block = 0; block < blocks.size(); block++) {
            Box own = extended(blocks.get(block), inner);
            Box part = own.elementCount() == 0
                    ? null
                    : shifted(own, firstRow).intersection(share).orElse(null);
            if (part != null) {
                read(block, shifted(part, -firstRow), firstRow, false, target);
            }
            firstRow += own.elementCount() == 0 ? 0 : own.count(0);
        }
    }

    private static Box shifted(Box box, long rows) {
        long[] start = box.start();
        start[0] += rows;
        return Box.of(start, box.count());
    }

    /** Reads a box that, moved on by some rows, is a part of the selected one. */
    private void read(int block, Box box, long rows, boolean failOnHoles, DecodedTarget target) {
        int outer = box.ndim() - inner.length;
        Box stored = Box.of(Arrays.copyOf(box.start(), outer), Arrays.copyOf(box.count(), outer));
        ElementHeap heap = source.heap();
        forEachPiece(block, stored, failOnHoles, (piece, elements) -> {
            Box held = extended(piece, inner);
            target.copy(
                    scalar,
                    heap,
                    elements,
                    shifted(held, rows),
                    shifted(held.intersection(box).orElseThrow(), rows));
        });
    }

    private void forEachPiece(int block, Box box, boolean failOnHoles, PieceReceiver receiver) {
        if (box.elementCount() == 0) {
            return;
        }
        Box all = Box.ofCount(box.count());
        ChunkGrid.contiguous(
                        box.count(), Math.max(1, PIECE_BYTES / source.type().size()))
                .forEachIn(all, (number, place) -> {
                    Box piece = moved(place.intersection(all).orElseThrow(), box.start());
                    ByteBuffer elements = source.read(block, piece, failOnHoles);
                    StoredType type = source.type().scalar();
                    for (StoredType.Member member : path) {
                        elements = type.select(member, elements, ElementHeap.NONE);
                        type = member.type().scalar();
                    }
                    receiver.accept(piece, elements);
                });
    }
}
