package org.jadios.core.read;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadBatch;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.query.Cell;
import org.jadios.core.query.QuerySource;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Serves queries from a reader, and exports what a {@link PartReader} needs.
 *
 * @param keptBlocks for each variable of which the reader has only some blocks, their true numbers, rising
 */
record ReaderSource(DecodingReader reader, Map<String, long[]> keptBlocks) implements QuerySource {
    @Override
    public Workers workers() {
        OpenDataset dataset = reader.stored.dataset;
        int requests = dataset.costs().concurrentRequests();
        return requests > 0 ? Workers.forRequests(requests) : dataset.workers();
    }

    @Override
    public Supplier<ReadBatch> batches(int variables) {
        OpenDataset dataset = reader.stored.dataset;
        // A piece may lie on the border of two chunks.
        OpenDataset serial = dataset.forOnePass(2 * variables * workers().threads());
        return () -> reader.batchOn(serial);
    }

    @Override
    public @Nullable ChunkGrid grid(Variable<?> variable, long step) {
        return reader.decoded(variable) == null
                        && reader.stored.stored(variable, step).content() instanceof StoredVariable.Chunks chunks
                ? chunks.grid()
                : null;
    }

    @Override
    public boolean isCompressed(Variable<?> variable, long step) {
        return reader.stored.stored(reader.holder(variable), step).content() instanceof StoredVariable.Chunks chunks
                && chunks.compressed();
    }

    @Override
    public int blockNumber(Variable<?> variable, int block) {
        long[] kept = keptBlocks.get(variable.name());
        return kept == null ? block : Arrays.binarySearch(kept, block);
    }

    @Override
    public void export(List<Variable<?>> variables, List<Cell> cells, RankMessage.Out message) {
        if (reader.stored instanceof StagingStream) {
            throw new UnsupportedException("only this reader can read the steps that were streamed to it");
        }
        OpenDataset dataset = reader.stored.dataset;
        Map<String, Variable<?>> holders = new LinkedHashMap<>();
        for (Variable<?> variable : variables) {
            Variable<?> holder = reader.holder(variable);
            holders.put(holder.name(), holder);
        }
        message.putString(dataset.info().format()).putList(holders.values(), holder -> {
            BlockLayout layout = dataset.lookup().layout(holder, cells.get(0).step());
            StoredVariable stored = layout.stored();
            // A value has few elements, and what is decoded may need all of its array, as the items of sequences do.
            if (stored.content() instanceof StoredVariable.Values
                    || variables.stream().noneMatch(holder::equals)) {
                message.putLongs(new long[0]).putVariable(stored);
            } else {
                int[] blocks = blocksFor(layout, cells);
                message.putLongs(IntStream.of(blocks).asLongStream().toArray());
                message.putVariable(narrowed(layout, blocks, cells));
            }
            message.putLong(
                    stored.content() instanceof StoredVariable.Chunks
                            ? dataset.chunks().version(stored)
                            : 0);
        });
    }

    private static int[] blocksFor(BlockLayout layout, List<Cell> cells) {
        // A block that shares a grid can be read only if no later one lies over it, so those must be known too.
        boolean own = layout.stored().chunks().grid() == null;
        return cells.stream()
                .flatMapToInt(cell -> cell.block() != Cell.WHOLE && own
                        ? IntStream.of(cell.block())
                        : IntStream.of(layout.find(place(layout, cell))))
                .sorted()
                .distinct()
                .toArray();
    }

    private static long[] chunksFor(ChunkGrid grid, BlockLayout layout, List<Cell> cells) {
        LongStream.Builder numbers = LongStream.builder();
        cells.forEach(cell -> grid.forEachIn(place(layout, cell), (number, chunk) -> numbers.add(number)));
        return numbers.build().sorted().distinct().toArray();
    }

    /** Returns where a cell lies in an array that has a shape. */
    private static Box place(BlockLayout layout, Cell cell) {
        if (cell.block() == Cell.WHOLE) {
            return cell.boxIn(layout.shape());
        }
        Box block = layout.box(cell.block());
        return DecodedArray.moved(cell.boxIn(block.count()), block.start());
    }

    /** Returns an array with only the given blocks, which keep their places. So a joined array becomes a global one. */
    private static StoredVariable narrowed(BlockLayout layout, int[] blocks, List<Cell> cells) {
        StoredVariable stored = layout.stored();
        int ndim = layout.ndim();
        long[] starts = new long[blocks.length * ndim];
        long[] counts = new long[starts.length];
        for (int i = 0; i < blocks.length; i++) {
            System.arraycopy(layout.starts(), blocks[i] * ndim, starts, i * ndim, ndim);
            System.arraycopy(layout.counts(), blocks[i] * ndim, counts, i * ndim, ndim);
        }
        StoredVariable.Chunks chunks = stored.chunks();
        ChunkGrid grid = chunks.grid();
        ChunkLocations locations = grid == null
                ? chunks.locations().ofBlocks(blocks)
                : chunks.locations().ofChunks(chunksFor(grid, layout, cells));
        VariableSpec<?> spec = stored.spec();
        return new StoredVariable(
                new VariableSpec<>(
                        spec.name(),
                        spec.type(),
                        spec.kind() == Kind.JOINED_ARRAY ? Kind.GLOBAL_ARRAY : spec.kind(),
                        spec.elementSize(),
                        spec.unreadable()),
                layout.shape(),
                -1,
                new BlockTable(ndim, new int[blocks.length], starts, counts, null),
                new StoredVariable.Chunks(grid, chunks.compressed(), chunks.checked(), locations));
    }
}
