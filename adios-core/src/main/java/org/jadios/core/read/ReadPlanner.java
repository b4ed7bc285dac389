package org.jadios.core.read;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.core.read.ResolvedSelection.Hit;

/**
 * Plans one step of one get. It fills the parts of the selection that no block covers, and queues the rest on a {@link
 * ChunkFetcher}, chunk by chunk.
 */
final class ReadPlanner {
    private final ChunkSource chunks;
    private final ChunkFetcher fetcher;
    private final ResolvedSelection resolved;
    private final StoredVariable stored;
    private final long step;
    private final MemoryPlacement target;
    private final UnaryOperator<RuntimeException> context;

    ReadPlanner(
            ChunkSource chunks,
            ChunkFetcher fetcher,
            ResolvedSelection resolved,
            long step,
            MemoryPlacement target,
            UnaryOperator<RuntimeException> context) {
        this.chunks = chunks;
        this.fetcher = fetcher;
        this.resolved = resolved;
        this.stored = resolved.layout().stored();
        this.step = step;
        this.target = target;
        this.context = context;
    }

    /** Fills the holes, and queues the rest on the fetcher. */
    void plan(Selection selection) {
        Box box = resolved.box();
        Object fill = fillOf(stored.spec(), selection);
        if (box.elementCount() == 0) {
            return;
        }
        List<Hit> hits = resolved.hits();
        SelectionCoverage coverage = new SelectionCoverage(box, hits);
        boolean exact = coverage.isExact();
        if (!exact) {
            Box hole = Selection.Internal.failsOnHoles(selection) ? coverage.findHole() : null;
            if (hole != null) {
                throw new UsageException("the selection has a hole: no block covers " + hole);
            }
            fill(fill);
        }
        if (stored.content() instanceof StoredVariable.Values values) {
            hits.forEach(hit -> copyValue(values.elements().get(hit.block()), hit.part()));
            return;
        }
        ChunkGrid grid = stored.chunks().grid();
        if (grid != null && exact) {
            fetchFromGrid(grid, box);
            return;
        }
        for (Hit hit : hits) {
            if (grid != null) {
                fetchFromGrid(grid, hit.part());
            } else {
                fetch(hit.block(), hit.place(), hit.part());
            }
            if (coverage.overlaps()) {
                // Where blocks overlap the later one wins, so this block must be complete before the next is fetched.
                fetcher.finish();
            }
        }
    }

    /** Returns the element that fills holes: a string, or little-endian bytes. */
    private static Object fillOf(VariableSpec<?> spec, Selection selection) {
        Object value = Selection.Internal.fillValue(selection).orElse(null);
        if (value == null) {
            return spec.type() == DataType.STRING ? "" : new byte[spec.elementSize()];
        }
        if (spec.type() == DataType.STRUCT || !spec.type().valueClass().isInstance(value)) {
            throw new UsageException("the fill value %s is a %s, which does not fit type %s: give a %s"
                    .formatted(
                            value,
                            value.getClass().getSimpleName(),
                            spec.type(),
                            spec.type().valueClass().getSimpleName()));
        }
        return spec.type() == DataType.STRING ? value : encode(spec.type(), value);
    }

    private static <V> byte[] encode(DataType<?, V> type, Object value) {
        return ElementArray.encode(type, type.arrayOf(type.valueClass().cast(value)));
    }

    private void fill(Object element) {
        long[] extents = resolved.box().count();
        BoxWalk walk = new BoxWalk(extents, 0, BoxWalk.strides(extents), target.base(), target.strides());
        ElementArray elements = target.elements();
        if (elements.memory() instanceof String[] strings) {
            walk.forEach(
                    0,
                    walk.total(),
                    (unused, at, length) -> Arrays.fill(strings, (int) at, (int) at + length, (String) element));
        } else {
            ByteBuffer bytes = ElementArray.littleEndian((byte[]) element);
            walk.forEach(0, walk.total(), (unused, at, length) -> elements.fill((int) at, length, bytes));
        }
    }

    private void copyValue(byte[] element, Box part) {
        int index = (int) target.indexOf(part, resolved.box());
        if (target.elements().memory() instanceof String[] strings) {
            strings[index] = new String(element, StandardCharsets.UTF_8);
        } else {
            target.elements().copyIn(ElementArray.littleEndian(element), 0, index, 1);
        }
    }

    private void fetchFromGrid(ChunkGrid grid, Box box) {
        grid.forEachIn(
                box,
                (number, place) -> fetch(number, place, place.intersection(box).orElseThrow()));
    }

    private void fetch(long chunk, Box place, Box part) {
        long[] strides = BoxWalk.strides(place.count());
        long first = 0;
        for (int d = 0; d < strides.length; d++) {
            first += (part.start(d) - place.start(d)) * strides[d];
        }
        fetcher.add(new ChunkFetcher.Transfer(
                chunks.open(stored, step, chunk),
                place.elementCount() * stored.spec().elementSize(),
                new BoxWalk(part.count(), first, strides, target.indexOf(part, resolved.box()), target.strides()),
                target.elements(),
                context));
    }
}
