package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongDoubleTest {
    private static ByteBuffer slot(long significand, int signAndExponent) {
        // The six bytes of padding hold junk, as they do in what a C program writes.
        return ElementArray.littleEndian(new byte[16]).putLong(0, significand).putLong(8, signAndExponent | -1L << 16);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 3fff, 8000000000000000",
        "-2.5, c000, a000000000000000",
        "-0.0, 8000, 0000000000000000",
        "0.1, 3ffb, ccccccccccccd000",
        "4.9e-324, 3bcd, 8000000000000000",
        "1.7976931348623157e308, 43fe, fffffffffffff800",
        "-Infinity, ffff, 8000000000000000",
        "NaN, 7fff, c000000000000000"
    })
    void doublesHaveTheBitsThatX86GivesThem(Double value, String top, String significand) {
        ByteBuffer bytes = slot(HexFormat.fromHexDigitsToLong(significand), HexFormat.fromHexDigits(top));
        assertThat(Double.valueOf(LongDouble.read(bytes, 0))).isEqualTo(value);

        ByteBuffer written = slot(-1, -1);
        LongDouble.write(written, 0, value);
        assertThat(written.getLong(0)).isEqualTo(bytes.getLong(0));
        assertThat(written.getLong(8)).isEqualTo(HexFormat.fromHexDigits(top));
    }

    @Test
    void readingRoundsAsTheJdkRoundsTheSameNumberInText() {
        Random random = new Random(1);
        int[] edges = {-1077, -1060, -1025, 0, 1020};
        for (int round = 0; round < 20_000; round++) {
            long significand = random.nextLong() | Long.MIN_VALUE;
            // Cut low bits off to make ties, or set them to make carries.
            long low = (1L << random.nextInt(64)) - 1;
            significand = random.nextBoolean() ? significand & ~low : significand | low;
            int exponent = edges[round % edges.length] + random.nextInt(7);
            String text = "0x" + Long.toHexString(significand) + "p" + (exponent - 63);
            assertThat(LongDouble.read(slot(significand, exponent + 16383), 0))
                    .as(text)
                    .isEqualTo(Double.parseDouble(text));
        }
    }

    @Test
    void everyDoubleComesBack() {
        Random random = new Random(2);
        ByteBuffer bytes = slot(0, 0);
        for (int round = 0; round < 20_000; round++) {
            double value = Double.longBitsToDouble(random.nextLong() >>> (round % 2 == 0 ? 0 : random.nextInt(64)));
            LongDouble.write(bytes, 0, value);
            assertThat(Double.valueOf(LongDouble.read(bytes, 0))).isEqualTo(Double.valueOf(value));
        }
    }
}
