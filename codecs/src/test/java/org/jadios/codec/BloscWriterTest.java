package org.jadios.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.AdiosException;
import org.jadios.DataType;
import org.jadios.codec.blosc.BloscEncoder;
import org.jadios.codec.blosc.BloscEncoder.Compressor;
import org.jadios.codec.blosc.BloscEncoder.Filter;
import org.jadios.codec.blosc.BloscEncoder.Shuffle;
import org.jadios.storage.BlockSource;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;
import org.junit.jupiter.api.Test;

class BloscWriterTest {
    private static final BloscEncoder ZSTD =
            new BloscEncoder(Compressor.ZSTD, 1, Shuffle.BYTE, 0, 128, 0, Filter.DEFLATE);
    private static final Workers THREE = Workers.of(3, 1);

    /** Holds the writer to the contract of {@link BlockSource}. */
    private static class Source implements BlockSource {
        final AtomicLong given = new AtomicLong();
        private final Thread owner = Thread.currentThread();
        private final byte[] bytes;
        private final int elementSize;
        private final boolean concurrent;

        Source(byte[] bytes, int elementSize, boolean concurrent) {
            this.bytes = bytes;
            this.elementSize = elementSize;
            this.concurrent = concurrent;
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public boolean concurrent() {
            return concurrent;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            assertThat(into.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
            assertThat(offset % elementSize + into.remaining() % elementSize).isZero();
            if (!concurrent) {
                assertThat(Thread.currentThread()).isSameAs(owner);
                assertThat(offset).isEqualTo(given.get());
            }
            given.addAndGet(into.remaining());
            into.put(bytes, (int) offset, into.remaining());
        }
    }

    private static byte[] field(int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.remaining() >= 8) {
            bytes.putDouble(300 + Math.sin(bytes.position() / 9000.0));
        }
        return bytes.array();
    }

    private static BlockDescription describe(Source source) {
        long[] count = {source.size() / source.elementSize};
        return new BlockDescription(DataType.STRUCT, source.elementSize, count, ByteOrder.LITTLE_ENDIAN, -1);
    }

    private static byte[] write(Source source, BloscEncoder how, Workers workers) {
        ByteBuilder payload = new ByteBuilder();
        how.encode(source, describe(source), workers, payload::put);
        assertThat(source.given).hasValue(source.size());
        return payload.toArray();
    }

    @Test
    void anyRangeOfAnyBlockReadsBack() {
        Random random = new Random(3);
        byte[] field = field(1 << 19);
        for (int round = 0; round < 300; round++) {
            int size = new int[] {1, 2, 4, 8, 16, 12, 300}[random.nextInt(7)];
            byte[] plain = Arrays.copyOf(field, random.nextInt(1 << random.nextInt(20)) / size * size);
            if (round % 5 == 0) {
                random.nextBytes(plain);
            }
            BloscEncoder how = new BloscEncoder(
                    List.of(Compressor.values()).get(random.nextInt(4)),
                    random.nextInt(4),
                    List.of(Shuffle.values()).get(random.nextInt(3)),
                    random.nextBoolean() ? 0 : random.nextInt(1 << random.nextInt(31)),
                    0,
                    0,
                    Filter.DEFLATE);
            StoredBytes back = new Stored(write(new Source(plain, size, random.nextBoolean()), how, THREE))
                    .open(DataType.INT8, plain.length);
            int from = random.nextInt(plain.length + 1);
            int to = from + random.nextInt(plain.length - from + 1);
            assertThat(Arrays.mismatch(Stored.read(back, 0, plain.length), plain))
                    .as("%s", how)
                    .isEqualTo(-1);
            assertThat(Arrays.mismatch(Stored.read(back, from, to - from), Arrays.copyOfRange(plain, from, to)))
                    .isEqualTo(-1);
        }
    }

    @Test
    void theBytesDoNotDependOnThreadsOrSource() {
        byte[] plain = field((9 << 20) + 8);
        byte[] serial = write(new Source(plain, 8, true), ZSTD, Workers.NONE);
        assertThat(serial.length).isLessThan(plain.length * 8 / 10);
        for (boolean concurrent : new boolean[] {true, false}) {
            assertThat(Arrays.mismatch(write(new Source(plain, 8, concurrent), ZSTD, THREE), serial))
                    .isEqualTo(-1);
        }
        StoredBytes back = new Stored(serial).open(DataType.INT8, plain.length);
        assertThat(Arrays.mismatch(Stored.read(back, 0, plain.length), plain)).isEqualTo(-1);
    }

    @Test
    void aSmallRangeReadsOneSubBlockAndNoOtherChunksHeader() {
        byte[] plain = field(20 << 20);
        Stored stored = new Stored(write(new Source(plain, 8, true), ZSTD, THREE));
        StoredBytes back = stored.open(DataType.FLOAT64, plain.length / 8);
        assertThat(back.readAlignment()).isEqualTo(65_536);
        assertThat(Stored.read(back, 19 << 20, 80)).isEqualTo(Arrays.copyOfRange(plain, 19 << 20, (19 << 20) + 80));
        assertThat(stored.reads).isLessThanOrEqualTo(6);
        assertThat(stored.bytesRead).isLessThan(65_536);
    }

    @Test
    void noiseDoesNotHideWhatFollowsIt() {
        byte[] noise = new byte[65_536];
        new Random(1).nextBytes(noise);
        assertThat(write(new Source(Arrays.copyOf(noise, 1 << 20), 8, true), ZSTD, THREE).length)
                .isLessThan(70_000);
    }

    @Test
    void aFailureOnEitherSideEndsAllThreads() {
        byte[] plain = new byte[12 << 20];
        AdiosException failure = new AdiosException("failed");
        AtomicInteger calls = new AtomicInteger();
        assertThatThrownBy(() -> ZSTD.encode(
                        new Source(plain, 8, true), Stored.block(DataType.FLOAT64, plain.length / 8), THREE, bytes -> {
                            if (calls.incrementAndGet() == 3) {
                                throw failure;
                            }
                        }))
                .isSameAs(failure);
        assertThat(calls).hasValue(3);
        Source broken = new Source(plain, 8, true) {
            @Override
            public void read(long offset, ByteBuffer into) {
                if (offset == 1 << 20) {
                    throw failure;
                }
                super.read(offset, into);
            }
        };
        assertThatThrownBy(() -> write(broken, ZSTD, THREE)).isSameAs(failure);
    }
}
