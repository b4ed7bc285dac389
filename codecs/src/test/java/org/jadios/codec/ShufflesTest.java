package org.jadios.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.jadios.codec.shuffle.Shuffles;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels against the filters' definitions, taken one byte or bit at a time. */
class ShufflesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 8, 12, 16, 24})
    void kernelsMatchTheDefinitions(int size) {
        Random random = new Random(size);
        for (int length = 0;
                length < 20_000 * size;
                length += 1 + random.nextInt(length < 200 * size ? size + 2 : length)) {
            byte[] plain = new byte[length];
            random.nextBytes(plain);
            byte[] filtered = new byte[length];
            byte[] back = new byte[length];
            Shuffles.shuffle(plain, filtered, length, size);
            assertThat(filtered).isEqualTo(byBytes(plain, size));
            Shuffles.unshuffle(filtered, back, length, size);
            assertThat(back).isEqualTo(plain);

            Shuffles.shuffleBits(plain, new byte[length], filtered, length, size);
            assertThat(filtered).isEqualTo(byBits(plain, size));
            Arrays.fill(back, (byte) 0);
            Shuffles.unshuffleBits(filtered, new byte[length], back, length, size);
            assertThat(back).isEqualTo(plain);
        }
    }

    private static byte[] byBytes(byte[] plain, int size) {
        byte[] result = plain.clone();
        int n = plain.length / size;
        for (int at = 0; at < n * size; at++) {
            result[at % size * n + at / size] = plain[at];
        }
        return result;
    }

    private static byte[] byBits(byte[] plain, int size) {
        byte[] result = plain.clone();
        int n = plain.length / size / 8 * 8;
        Arrays.fill(result, 0, n * size, (byte) 0);
        for (int bit = 0; bit < 8 * n * size; bit++) {
            int to = bit % (8 * size) * n + bit / (8 * size);
            result[to / 8] |= (byte) ((plain[bit / 8] >> bit % 8 & 1) << to % 8);
        }
        return result;
    }
}
