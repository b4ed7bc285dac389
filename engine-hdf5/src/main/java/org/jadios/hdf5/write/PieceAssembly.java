package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jadios.Communicator;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.hdf5.layout.Hdf5Checksums;
import org.jadios.storage.BlockSource;
import org.jadios.storage.Workers;

/**
 * Assembles whole pieces of an array's dataset from the ranks' blocks. This is one rank's part of that.
 *
 * <p>Each piece that a block touches has one owner, who lays the blocks into it in their order, over zeros. So the later
 * block wins, short rows cost no system calls, and a checksum or a chunk is made in one place. Where ranks share a
 * piece, the others send their parts to the owner. All ranks take the shared pieces in the same order, which rules out
 * a deadlock.
 */
final class PieceAssembly {
    private static final int TAG = 0;

    /** Owners store their pieces after each batch of this many, all at the same time rather than in turn. */
    private static final int BATCH = 16;

    private final ArrayPlan plan;
    private final Communicator comm;
    private final List<BlockSource> sources;
    private final int firstBlock;
    private final List<Piece> shared = new ArrayList<>();
    private final List<Piece> alone = new ArrayList<>();
    private final long[] owned;

    /** Takes a finished piece, with the numbers of the blocks that were laid into it, from any thread. */
    @FunctionalInterface
    interface Store {
        void accept(long piece, List<Integer> blocks, ByteBuffer bytes);
    }

    private record Piece(long number, int owner, List<Integer> blocks) {}

    /**
     * Finds the pieces in which this rank has a part.
     *
     * @param sources this rank's blocks
     * @param owners for each rank, the one that owns pieces in its place
     * @param turn varies the owner among those who share a piece
     */
    PieceAssembly(ArrayPlan plan, Communicator comm, List<BlockSource> sources, int[] owners, int turn) {
        this.plan = plan;
        this.comm = comm;
        this.sources = sources;
        int rank = comm.rank();
        int below = 0;
        while (below < plan.blockCount() && plan.writer(below) < rank) {
            below++;
        }
        firstBlock = below;
        NavigableMap<Long, List<Integer>> pieces = blocksByPiece(owners);
        long[] mine = new long[pieces.size()];
        int count = 0;
        for (Map.Entry<Long, List<Integer>> piece : pieces.entrySet()) {
            long number = piece.getKey();
            List<Integer> blocks = piece.getValue();
            int owner = owners[plan.writer(blocks.get((int) ((number + turn) % blocks.size())))];
            int own = 0;
            for (int block : blocks) {
                own += plan.writer(block) == rank ? 1 : 0;
            }
            if (owner == rank) {
                mine[count++] = number;
            }
            if (owner == rank || own > 0) {
                (owner == rank && own == blocks.size() ? alone : shared).add(new Piece(number, owner, blocks));
            }
        }
        owned = Arrays.copyOf(mine, count);
    }

    /** Returns the pieces that this rank or one whose pieces it owns touches, each with all writers' blocks in it. */
    private NavigableMap<Long, List<Integer>> blocksByPiece(int[] owners) {
        NavigableMap<Long, List<Integer>> pieces = new TreeMap<>();
        for (int block = 0; block < plan.blockCount(); block++) {
            int writer = plan.writer(block);
            boolean chosen = !plan.isEmpty(block) && (writer == comm.rank() || owners[writer] == comm.rank());
            for (long element = 0; chosen && element < plan.walk(block).total(); ) {
                long piece = plan.pieceOf(block, element);
                pieces.putIfAbsent(piece, new ArrayList<>(1));
                element = plan.to(block, piece);
            }
        }
        for (int block = 0; block < plan.blockCount(); block++) {
            if (plan.isEmpty(block)) {
                continue;
            }
            long last = plan.pieceOf(block, plan.walk(block).total() - 1);
            Map.Entry<Long, List<Integer>> piece = pieces.ceilingEntry(plan.pieceOf(block, 0));
            for (; piece != null && piece.getKey() <= last; piece = pieces.higherEntry(piece.getKey())) {
                if (plan.from(block, piece.getKey()) < plan.to(block, piece.getKey())) {
                    piece.getValue().add(block);
                }
            }
        }
        return pieces;
    }

    /** Returns the pieces that this rank stores, in rising order. */
    long[] owned() {
        return owned.clone();
    }

    /** Sends, receives and stores the pieces that ranks share. Collective among those ranks. */
    void exchange(Workers workers, Store store) {
        if (shared.isEmpty()) {
            return;
        }
        List<Piece> batch = new ArrayList<>();
        List<ScratchBuffer> made = new ArrayList<>();
        try {
            for (int i = 0; i < shared.size(); i++) {
                Piece piece = shared.get(i);
                if (piece.owner == comm.rank()) {
                    batch.add(piece);
                    made.add(ScratchBuffer.of(plan.storedBytes(piece.number)));
                    assemble(piece, made.get(made.size() - 1).bytes());
                } else {
                    send(piece);
                }
                if (i + 1 == shared.size() || shared.get(i + 1).number / BATCH != piece.number / BATCH) {
                    workers.forEach(
                            made.size(),
                            n -> store.accept(
                                    batch.get((int) n).number,
                                    batch.get((int) n).blocks,
                                    made.get((int) n).bytes()));
                    made.forEach(ScratchBuffer::close);
                    made.clear();
                    batch.clear();
                }
            }
        } finally {
            made.forEach(ScratchBuffer::close);
        }
    }

    /** Stores the pieces that are this rank's alone, each in one pass from the caller's memory. Local. */
    void finish(Workers workers, Store store) {
        workers.forEach(alone.size(), new LongConsumer() {
            @Override
            public void accept(long i) {
                Piece piece = alone.get((int) i);
                try (ScratchBuffer scratch = ScratchBuffer.of(plan.storedBytes(piece.number))) {
                    assemble(piece, scratch.bytes());
                    store.accept(piece.number, piece.blocks, scratch.bytes());
                }
            }
        });
    }

    private void send(Piece piece) {
        for (int block : piece.blocks) {
            if (plan.writer(block) == comm.rank()) {
                long from = plan.from(block, piece.number);
                try (ScratchBuffer part = ScratchBuffer.of((int) (plan.to(block, piece.number) - from) * plan.size)) {
                    fetch(block, from, part.bytes());
                    comm.sendBytes(part.bytes().flip(), piece.owner, TAG);
                }
            }
        }
    }

    private void assemble(Piece piece, ByteBuffer bytes) {
        int size = plan.size;
        long start = plan.start(piece.number);
        boolean first = true;
        for (int block : piece.blocks) {
            BoxWalk walk = plan.walk(block);
            long from = plan.from(block, piece.number);
            long to = plan.to(block, piece.number);
            int length = (int) (to - from) * size;
            if (first && length < bytes.limit()) {
                Hdf5Checksums.zero(bytes);
            }
            first = false;
            if (walk.sourceOf(to - 1) - walk.sourceOf(from) == to - 1 - from) {
                fetch(block, from, bytes.slice((int) (walk.sourceOf(from) - start) * size, length));
                continue;
            }
            try (ScratchBuffer part = ScratchBuffer.of(length)) {
                fetch(block, from, part.bytes());
                walk.forEach(
                        from,
                        to,
                        (inDataset, inBlock, run) -> bytes.put(
                                (int) (inDataset - start) * size,
                                part.bytes(),
                                (int) (inBlock - from) * size,
                                run * size));
            }
        }
    }

    private void fetch(int block, long from, ByteBuffer into) {
        if (plan.writer(block) == comm.rank()) {
            sources.get(block - firstBlock).read(from * plan.size, into.order(ByteOrder.LITTLE_ENDIAN));
        } else {
            comm.receiveBytes(into, plan.writer(block), TAG);
        }
    }
}
