package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.UINT64;
import static org.jadios.DataType.UINT8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.DataType;
import org.jadios.MinMax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExtremesTest {
    private static final double[] SPECIAL = {
        Double.NaN, Double.NaN, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1e-40
    };

    static Stream<DataType<?, ?>> orderedTypes() {
        return DataType.all().stream().filter(DataType::isReal);
    }

    @ParameterizedTest
    @MethodSource("orderedTypes")
    <A> void arraysBytesAndPairsAgreeWithSorting(DataType<A, ?> type) {
        Random random = new Random(type.name().hashCode());
        for (int round = 0; round < 200; round++) {
            // Mostly short, so that a NaN comes first, last or alone; once longer than the scratch array.
            int length = round == 0 ? 10_000 : random.nextInt(1 + round % 40);
            A array = random(type, length, random);
            int from = round == 0 ? 3 : random.nextInt(length + 1);
            int cut = from + random.nextInt(length - from + 1);
            Optional<MinMax> expected = bySorting(type, array, from, length);

            MinMaxScanner scanned = new MinMaxScanner(type);
            scanned.scan(array, from, cut);
            scanned.scan(array, cut, length);
            assertThat(scanned.result()).as("round %s", round).isEqualTo(expected);

            MinMaxScanner stored = new MinMaxScanner(type);
            stored.scanStored(
                    ElementArray.littleEndian(ElementArray.encode(type, array)), from * type.size(), length - from);
            assertThat(stored.result()).as("round %s", round).isEqualTo(expected);

            MinMaxScanner merged = new MinMaxScanner(type);
            assertThat(merged.addPair(pairOf(type, array, from, cut), 0)).isTrue();
            assertThat(merged.addPair(pairOf(type, array, cut, length), 0)).isTrue();
            assertThat(merged.result()).as("round %s", round).isEqualTo(expected);
        }
    }

    @Test
    void aLongRunOfFloatingPointFindsItsExtremesAnywhereAndIgnoresItsNeighbours() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            int from = 1 + random.nextInt(9);
            int to = from + 512 + (round % 2 == 0 ? 4096 * random.nextInt(4) : random.nextInt(20_000));
            double[] doubles = random.doubles(to + 1).toArray();
            doubles[from - 1] = -9;
            doubles[to] = 9;
            doubles[round % 3 == 0 ? from : from + 2 * random.nextInt((to - from) / 2 - 1)] = -2;
            doubles[round % 3 == 1 ? to - 1 : from + 2 * random.nextInt((to - from) / 2 - 1) + 1] = 2;
            int gap = from + random.nextInt(to - from);
            if (round % 5 == 0 && Math.abs(doubles[gap]) < 2) {
                doubles[gap] = Double.NaN;
            }
            float[] floats = new float[doubles.length];
            for (int i = 0; i < floats.length; i++) {
                floats[i] = (float) doubles[i];
            }
            MinMaxScanner ofDoubles = new MinMaxScanner(FLOAT64);
            MinMaxScanner ofFloats = new MinMaxScanner(FLOAT32);
            ofDoubles.scan(doubles, from, to);
            ofFloats.scan(floats, from, to);
            assertThat(ofDoubles.sawNaN()).isEqualTo(ofFloats.sawNaN()).isEqualTo(Double.isNaN(doubles[gap]));
            assertThat(ElementArray.decode(FLOAT64, pairOf(FLOAT64, doubles, from, to)))
                    .containsExactly(-2, 2);
            assertThat(ElementArray.decode(FLOAT32, pairOf(FLOAT32, floats, from, to)))
                    .containsExactly(-2, 2);
        }
    }

    @Test
    void theFirstOfTwoZerosIsTheExtremeHoweverLongTheRange() {
        for (int length : new int[] {40, 40_000}) {
            for (double first : new double[] {0.0, -0.0}) {
                for (double other : new double[] {1, -1}) {
                    double[] doubles = new double[length];
                    Arrays.fill(doubles, other);
                    doubles[5] = first;
                    doubles[length / 2] = -first;
                    float[] floats = new float[length];
                    for (int i = 0; i < length; i++) {
                        floats[i] = (float) doubles[i];
                    }
                    int side = other > 0 ? 0 : 1;
                    assertThat(Double.valueOf(storedPair(FLOAT64, doubles)[side]))
                            .isEqualTo(Double.valueOf(first));
                    assertThat(Float.valueOf(storedPair(FLOAT32, floats)[side]))
                            .isEqualTo(Float.valueOf((float) first));
                }
            }
        }
    }

    @Test
    void aLateOutlierIsFoundAmongCloseIntegersAnywhereInTheirRange() {
        long[] marks = {0, -1, 50, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 62};
        Random random = new Random(1);
        for (long base : marks) {
            for (long distance : marks) {
                long[] longs = random.longs(1500, 0, 50)
                        .map(offset -> base - 25 + offset)
                        .toArray();
                longs[600 + random.nextInt(900)] = base - 25 + distance;
                int[] ints = Arrays.stream(longs).mapToInt(each -> (int) each).toArray();
                assertSorted(DataType.INT64, longs);
                assertSorted(UINT64, longs);
                assertSorted(DataType.INT32, ints);
                assertSorted(DataType.UINT32, ints);
            }
        }
    }

    private static <A> void assertSorted(DataType<A, ?> type, A array) {
        MinMaxScanner extremes = new MinMaxScanner(type);
        extremes.scan(array, 0, 1500);
        assertThat(extremes.result()).isEqualTo(bySorting(type, array, 0, 1500));
    }

    @Test
    void anEmptyBlockIsStoredAsAdios2StoresIt() {
        assertThat(storedPair(FLOAT64, new double[] {Double.NaN})).containsExactly(Double.MAX_VALUE, -Double.MAX_VALUE);
        assertThat(storedPair(FLOAT32, new float[0])).containsExactly(Float.MAX_VALUE, -Float.MAX_VALUE);
        assertThat(storedPair(INT16, new short[0])).containsExactly(Short.MAX_VALUE, Short.MIN_VALUE);
        assertThat(storedPair(UINT8, new byte[0])).containsExactly(0xff, 0);
        assertThat(storedPair(UINT64, new long[0])).containsExactly(-1, 0);
    }

    @Test
    void theEndsOfATypeAreNotTakenForAnEmptyBlock() {
        assertThat(storedPair(UINT64, new long[] {-1})).containsExactly(-1, -1);
        assertThat(storedPair(UINT64, new long[] {0})).containsExactly(0, 0);
        assertThat(storedPair(FLOAT64, new double[] {Double.NEGATIVE_INFINITY}))
                .containsExactly(Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY);
    }

    @Test
    void aStoredPairWithNanIsNotTrusted() {
        MinMaxScanner extremes = new MinMaxScanner(FLOAT64);
        ByteBuffer pair = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(extremes.addPair(pair.putDouble(0, 1).putDouble(8, Double.NaN), 0))
                .isFalse();
        assertThat(extremes.result()).isEmpty();
    }

    private static <A> A storedPair(DataType<A, ?> type, A array) {
        int length = ElementArray.ofArray(type, type.size(), array).length();
        return ElementArray.decode(type, pairOf(type, array, 0, length));
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private static ByteBuffer pairOf(DataType<?, ?> type, Object array, int from, int to) {
        MinMaxScanner extremes = new MinMaxScanner(type);
        extremes.scan(array, from, to);
        ByteBuffer pair = ElementArray.littleEndian(new byte[2 * type.size()]);
        extremes.store(pair, 0);
        long[] words = new long[Math.max(1, type.size() / 4)];
        extremes.store(words, 0);
        assertThat(ElementArray.encode(DataType.INT64, words)).startsWith(pair.array());
        return pair;
    }

    private static <A> A random(DataType<A, ?> type, int length, Random random) {
        byte[] bytes = new byte[length * type.size()];
        random.nextBytes(bytes);
        A array = ElementArray.decode(type, ElementArray.littleEndian(bytes));
        for (int i = 0; i < length; i++) {
            double value = random.nextInt(3) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : random.nextGaussian();
            if (array instanceof double[] doubles) {
                doubles[i] = value;
            } else if (array instanceof float[] floats) {
                floats[i] = (float) value;
            }
        }
        return array;
    }

    private static <A> Optional<MinMax> bySorting(DataType<A, ?> type, A array, int from, int to) {
        Comparator<Number> order = array instanceof double[] || array instanceof float[]
                ? Comparator.comparingDouble(Number::doubleValue)
                : Comparator.comparing(number -> integer(type, number));
        List<Number> sorted = IntStream.range(from, to)
                .mapToObj(i -> (Number) type.element(array, i))
                .filter(number -> !Double.isNaN(number.doubleValue()))
                .sorted(order)
                .toList();
        return sorted.stream()
                .findFirst()
                .map(least -> new MinMax(type.trueValue(least), type.trueValue(sorted.get(sorted.size() - 1))));
    }

    private static BigInteger integer(DataType<?, ?> type, Number number) {
        BigInteger signed = BigInteger.valueOf(number.longValue());
        return type.isUnsigned() ? signed.mod(BigInteger.ONE.shiftLeft(8 * type.size())) : signed;
    }
}
