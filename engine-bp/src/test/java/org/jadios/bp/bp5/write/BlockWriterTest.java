package org.jadios.bp.bp5.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.function.Consumer;
import org.jadios.DataType;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.Operation;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.WholeArray;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.Workers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A compressed block is stored as its payload and that payload's checksums, wherever the encoder divides it. */
class BlockWriterTest {
    private static final int PIECE = BufferPool.PIECE;

    /** Stores the bytes unchanged, in parts of random sizes. */
    private record Dividing(Random random) implements Encoder {
        @Override
        public Operation describe() {
            throw new AssertionError("nothing describes the block");
        }

        @Override
        public boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
            for (long at = 0; at < plain.size(); ) {
                int most = random.nextBoolean() ? 100 : 2 * PIECE;
                ByteBuffer part = ByteBuffer.allocate((int) Math.min(plain.size() - at, random.nextInt(most)));
                plain.read(at, part);
                at += part.position();
                out.accept(part.flip());
            }
            return true;
        }
    }

    private record Space(ByteBuffer stored) implements ReservableSpace {
        @Override
        public long reserve(long size, long alignment) {
            return stored.position(stored.position() + (int) size).position() - size;
        }

        @Override
        public void write(long position, ByteBuffer bytes) {
            stored.put((int) position, bytes, bytes.position(), bytes.remaining());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, PageChecksums.PAGE, PIECE - 1, PIECE, PIECE + 1, 3 * PIECE, 5 * PIECE + 9000})
    void thePayloadAndItsChecksumsAreWholeAtTheSeamsOfPieces(int size) {
        Random random = new Random(size);
        byte[] payload = new byte[size];
        random.nextBytes(payload);
        PageChecksums checksums = PageChecksums.of(1, 2, 3);
        ByteBuffer expected =
                ByteBuffer.allocate(size + (int) PageChecksums.sizeFor(size)).order(ByteOrder.LITTLE_ENDIAN);
        checksums.append(expected.put(payload).flip());

        for (boolean checked : new boolean[] {true, false}) {
            Space space = new Space(ByteBuffer.allocate(expected.capacity()));
            long stored = new BlockWriter(checked ? checksums : null, Workers.NONE)
                    .compress(
                            new BlockScan(new WholeArray(DataType.INT8, payload, size, false)),
                            new BlockDescription(DataType.INT8, 1, new long[] {size}, ByteOrder.LITTLE_ENDIAN, -1),
                            new Dividing(random),
                            space);
            assertThat(stored).isEqualTo(size);
            assertThat(space.stored.flip().mismatch(expected.clear().limit(checked ? expected.capacity() : size)))
                    .isEqualTo(-1);
        }
    }
}
