package org.jadios.codec.zfp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Payload;
import org.jadios.codec.registry.Operators;
import org.jadios.storage.BlockSource;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** zfp keeps the promises of the manual for every element of every block that it accepts, and reads only what it must. */
class ZfpTest {
    private static final int ROUNDS = Boolean.getBoolean("thorough") ? 200_000 : 3000;

    @SuppressWarnings("ArrayRecordComponent")
    private record Block(boolean single, double[] values, long... count) implements BlockSource {
        BlockDescription description() {
            DataType<?, ?> type = single ? DataType.FLOAT32 : DataType.FLOAT64;
            return new BlockDescription(type, type.size(), count, ByteOrder.LITTLE_ENDIAN, -1);
        }

        int width() {
            return single ? Float.BYTES : Double.BYTES;
        }

        @Override
        public long size() {
            return (long) values.length * width();
        }

        @Override
        public boolean concurrent() {
            return true;
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            for (int i = (int) (offset / width()); into.hasRemaining(); i++) {
                into = single ? into.putFloat((float) values[i]) : into.putDouble(values[i]);
            }
        }

        byte @Nullable [] encode(String key, Object value, int threads) {
            ByteBuilder payload = new ByteBuilder();
            return new ZfpEncoder(key, value.toString())
                            .encode(this, description(), Workers.of(threads, 1), payload::put)
                    ? payload.toArray()
                    : null;
        }

        ZfpReader open(byte[] payload) {
            return (ZfpReader) Operators.open(Payload.of("zfp", payload).stored(), payload.length, description());
        }

        double[] decode(StoredBytes from, int first, int length) {
            ByteBuffer bytes = ByteBuffer.allocate(length * width()).order(ByteOrder.LITTLE_ENDIAN);
            from.read((long) first * width(), bytes);
            return IntStream.range(0, length)
                    .mapToDouble(i -> single ? bytes.getFloat(4 * i) : bytes.getDouble(8 * i))
                    .toArray();
        }
    }

    /** Smooth, noisy, extreme in sign, or spread over many magnitudes, anywhere in the range of the type. */
    private static Block randomBlock(Random random) {
        boolean single = random.nextBoolean();
        long[] count = random.longs(1 + random.nextInt(4), 1, 8).toArray();
        count[random.nextInt(count.length)]++;
        int most = single ? 128 : 1024;
        int least = single ? -149 : -1074;
        int exponent = switch (random.nextInt(6)) {
            case 0 -> most - random.nextInt(3);
            case 1 -> least + random.nextInt(80);
            default -> random.nextInt(-30, 30);
        };
        int kind = random.nextInt(4);
        double[] values = new double[(int) BlockDescription.bytes(count, 1)];
        for (int i = 0; i < values.length; i++) {
            double fraction = switch (kind) {
                case 0 -> 0.99 * Math.sin(i / 9.0);
                case 1 -> random.nextDouble(-0.99, 0.99);
                case 2 -> random.nextBoolean() ? 0.9999999 : -0.9999999;
                default -> Math.scalb(random.nextDouble(-0.99, 0.99), -random.nextInt(70));
            };
            values[i] = single ? (float) Math.scalb(fraction, exponent) : Math.scalb(fraction, exponent);
        }
        return new Block(single, values, count);
    }

    private static double largest(Block block) {
        return Arrays.stream(block.values).map(Math::abs).max().orElseThrow();
    }

    private static void assertWithin(Block block, byte[] payload, double bound, String what) {
        double[] read = block.decode(block.open(payload), 0, block.values.length);
        for (int i = 0; i < read.length; i++) {
            assertThat(Double.isFinite(read[i])).as(what).isTrue();
            if (Math.abs(read[i] - block.values[i]) >= bound) {
                assertThat(new BigDecimal(read[i])
                                .subtract(new BigDecimal(block.values[i]))
                                .abs())
                        .as("%s, element %s", what, i)
                        .isLessThanOrEqualTo(new BigDecimal(bound));
            }
        }
    }

    @Test
    void everyElementIsWithinTheAccuracyOrItsBlockIsDeclined() {
        Random random = new Random(1);
        int declined = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Block block = randomBlock(random);
            int finer = random.nextInt(-6, block.single ? 40 : 70);
            double accuracy = Math.min(1e300, Math.max(1e-300, Math.scalb(largest(block), -finer)));
            byte[] payload = block.encode("accuracy", accuracy, 1);
            if (payload != null) {
                assertWithin(block, payload, accuracy, "round " + round);
            } else {
                declined++;
                boolean ordinary = largest(block) > 1e-30 && largest(block) < 1e30;
                assertThat(ordinary && finer < (block.single ? 20 : 48))
                        .as("round %s is declined needlessly", round)
                        .isFalse();
            }
        }
        assertThat(declined).isBetween(ROUNDS / 20, ROUNDS / 2);
    }

    @Test
    void precisionBoundsTheErrorByTheLargestMagnitude() {
        Random random = new Random(2);
        for (int round = 0; round < ROUNDS; round++) {
            Block block = randomBlock(random);
            int planes = 1 + random.nextInt(64);
            byte[] payload = block.encode("precision", planes, 1);
            if (payload == null) {
                assertThat(largest(block)).as("round %s is declined", round).isGreaterThan(block.single ? 1e37 : 1e307);
                continue;
            }
            double relative = Math.scalb(largest(block), 9 - Math.min(planes, block.single ? 30 : 59));
            double bound = Math.min(Double.MAX_VALUE, Math.max(relative, block.single ? 1e-36 : 1e-304));
            assertWithin(block, payload, bound, "round " + round);
        }
    }

    @Test
    void aRateGivesItsSizeAndFiniteValues() {
        Random random = new Random(3);
        for (int round = 0; round < ROUNDS; round++) {
            Block block = randomBlock(random);
            byte[] payload = block.encode("rate", random.nextDouble(3.2, 64), 1);
            if (payload == null) {
                assertThat(largest(block)).isGreaterThan(block.single ? 1e37 : 1e307);
            } else {
                assertThat(Arrays.stream(block.decode(block.open(payload), 0, block.values.length))
                                .allMatch(Double::isFinite))
                        .isTrue();
            }
        }
        assertThat(wave(40, 48, 56).encode("rate", 5, 1).length - 40 * 48 * 56 * 5 / 8)
                .isBetween(1, 64);
    }

    @Test
    void noModeTakesNanOrInfinity() {
        for (String key : ZfpMode.KEYS) {
            for (double odd : new double[] {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY}) {
                Block block = wave(3, 200, 201);
                block.values[block.values.length - 1] = odd;
                assertThat(block.encode(key, 8, 3)).as("%s with %s", key, odd).isNull();
            }
        }
    }

    private static Block wave(long... count) {
        double[] values = new double[(int) BlockDescription.bytes(count, 1)];
        Arrays.setAll(values, i -> Math.sin(i / 50.0) * (i % 7));
        return new Block(false, values, count);
    }

    @Test
    void piecesGiveTheSameBytesOnAnyThreadsAndAnyRangeReadsRight() {
        Random random = new Random(4);
        for (long[] count :
                new long[][] {{70_001}, {6, 20_003}, {9001, 9}, {5, 6, 4099}, {7, 130, 90}, {3, 41, 30, 23}}) {
            Block block = wave(count);
            for (String key : new String[] {"accuracy", "rate"}) {
                Object value = key.equals("rate") ? 33.3 : 0.001;
                byte[] payload = block.encode(key, value, 3);
                assertThat(Arrays.equals(payload, block.encode(key, value, 1))).isTrue();
                ZfpReader reader = block.open(payload);
                for (int i = 0; i < 20; i++) {
                    int first = random.nextInt(block.values.length - 300);
                    double[] read = block.decode(reader, first, 300);
                    assertThat(IntStream.range(0, 300)
                                    .allMatch(k -> Math.abs(read[k] - block.values[first + k]) <= 0.001))
                            .as("%s of %s at %s", key, Arrays.toString(count), first)
                            .isTrue();
                }
                assertWithin(block, payload, 0.001, key);
            }
        }
    }

    @Test
    void aBoxDecodesOnlyItsOwnZfpBlocksAtAFixedRateAndItsOwnPiecesOtherwise() {
        Block block = wave(24, 64, 128);
        ZfpReader fixed = block.open(block.encode("rate", 8, 2));
        ZfpReader varying = block.open(block.encode("accuracy", 0.01, 2));
        for (int z = 8; z < 12; z++) {
            for (int y = 6; y < 10; y++) {
                block.decode(fixed, (z * 64 + y) * 128 + 40, 9);
                block.decode(varying, (z * 64 + y) * 128 + 40, 9);
            }
        }
        assertThat(fixed.decodedZfpBlocks()).isEqualTo(1 * 2 * 3);
        assertThat(varying.decodedZfpBlocks()).isEqualTo(512);
        block.decode(fixed, 0, block.values.length);
        assertThat(fixed.decodedZfpBlocks()).isEqualTo(6 * 16 * 32);
    }

    @Test
    void aChunkOfHdf5AtARateDecodesOnlyWhatIsRead() throws DataFormatException {
        Block block = wave(8, 30, 41);
        ZfpCodec codec = new ZfpCodec();
        long[] parameters = codec.parametersFor(
                new ZfpEncoder("rate", "9.5").asHdf5Filter(DataType.FLOAT64).parameters(), block.count);
        ByteBuffer plain = ByteBuffer.allocate((int) block.size()).order(ByteOrder.LITTLE_ENDIAN);
        block.read(0, plain);
        byte[] stored = codec.encodeChunk(plain.array(), parameters);
        byte[] whole = codec.decodeChunk(stored, parameters, plain.limit());

        assertThat(codec.decodesInParts(parameters)).isTrue();
        ZfpReader parts = (ZfpReader) codec.openChunk(Payload.of("zfp", stored), parameters, block.size());
        assertThat(block.decode(parts, 41 * 77 + 2, 5))
                .isEqualTo(block.decode(Payload.of("whole", whole).stored(), 41 * 77 + 2, 5));
        assertThat(parts.decodedZfpBlocks()).isEqualTo(2);
    }

    @Test
    void threadsReadRightWhilePiecesLeaveTheCache() {
        Block block = wave(3_000_000);
        ZfpReader reader = block.open(block.encode("accuracy", 0.25, 2));
        int slice = 50_000;
        Workers.of(3, 1).forEach(2L * block.values.length / slice, task -> {
            int first = (int) (task * slice % block.values.length);
            double[] read = block.decode(reader, first, slice);
            assertThat(IntStream.range(0, slice).allMatch(i -> Math.abs(read[i] - block.values[first + i]) <= 0.25))
                    .isTrue();
        });
        assertThat(reader.decodedZfpBlocks()).isGreaterThan(block.values.length / 4);
    }

    @Test
    void aWrongIndexIsDamage() {
        Block block = wave(70_000);
        byte[] payload = block.encode("accuracy", 0.01, 1);
        ByteBuffer index = ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN);
        int first = payload.length - 8 - 3 * Integer.BYTES;
        index.putInt(first, index.getInt(first) + 64).putInt(first + 4, index.getInt(first + 4) - 64);
        assertThatThrownBy(() -> block.decode(block.open(payload), 0, 1))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("piece 0 differs from its entry in the index");
    }
}
