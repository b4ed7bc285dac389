package org.jadios.tests.bpls;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jadios.DataType;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our C formats beside the C library's. */
@Tag("slow")
class PrintfTest {
    private static final double[] EDGES = {
        0,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Double.MAX_VALUE,
        0.5,
        1.5,
        2.5,
        1234565,
        0x1p63,
        0x1.52d02c7e14af6p76
    };

    private final SplittableRandom random = new SplittableRandom(7);
    private final List<String> cases = new ArrayList<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final BufferedOutput out = new BufferedOutput(printed, "memory");

    @Test
    void randomFormatsOfRandomNumbersAreThoseOfGlibc(@TempDir Path dir) throws IOException {
        for (int i = 0; i < 150_000; i++) {
            double real = random.nextBoolean() ? real() : -real();
            String letter = pick("e", "f", "g", "g", "E", "G", "F", "a");
            // glibc drops the zeros of %#g when rounding carries into a new exponent, against the standard.
            String flags = letter.equalsIgnoreCase("g") ? flags().replace("#", "") : flags();
            add(DataType.FLOAT64, i % 4 == 0 ? "%g" : flags + letter, real, "double", Double.doubleToRawLongBits(real));
        }
        for (int i = 0; i < 10_000; i++) {
            long integer = random.nextLong() >> random.nextInt(64);
            String letter = pick("d", "i", "u", "x", "X", "o");
            add(DataType.INT64, flags() + "ll" + letter, integer, "long", integer);
            int narrow = (int) integer;
            add(DataType.INT32, flags() + pick("", "h", "hh") + letter, narrow, "int", narrow);
            add(DataType.INT8, flags() + letter, (byte) integer, "int", (byte) integer);
            add(DataType.UINT16, flags() + letter, (short) integer, "int", integer & 0xffff);
            add(DataType.UINT64, flags() + "llu", integer, "long", integer);
            float single = Math.scalb((float) integer, -random.nextInt(100));
            add(DataType.FLOAT32, "%#.9g", single, "double", Double.doubleToRawLongBits(single));
        }
        out.flush();
        Path file = Files.write(dir.resolve("cases"), cases);

        List<String> theirs = Command.run(Tools.adios2(Tools.ADIOS2, "python"), Shell.script("printf.py"), file)
                .checkedOut()
                .lines()
                .toList();

        List<String> ours = printed.toString(StandardCharsets.UTF_8).lines().toList();
        assertThat(ours).hasSameSizeAs(cases).hasSameSizeAs(theirs);
        for (int i = 0; i < ours.size(); i++) {
            assertThat(ours.get(i)).as("%s", cases.get(i)).isEqualTo(theirs.get(i));
        }
    }

    private void add(DataType<?, ?> type, String format, Object value, String cType, long bits) {
        cases.add(cType + "\t<" + format + ">\t" + bits);
        ElementFormat.of(type, "<" + format + ">").printValue(out, value);
        out.println();
    }

    /** Favours what is hard to round: ties, and the neighbours of ties and of powers of ten. */
    private double real() {
        double value = switch (random.nextInt(6)) {
            case 0 -> EDGES[random.nextInt(EDGES.length)];
            case 1 -> Double.longBitsToDouble(random.nextLong());
            case 2 -> Math.scalb((double) random.nextInt(10_000_000), -random.nextInt(12));
            case 3 -> Double.parseDouble(random.nextInt(1_000_000) + "5e" + random.nextInt(-25, 25));
            case 4 -> Double.parseDouble(pick("1", "9.5", "9.999995") + "e" + random.nextInt(-320, 308));
            default -> random.nextDouble() * Math.pow(10, random.nextInt(-8, 20));
        };
        return random.nextInt(4) > 0 ? value : random.nextBoolean() ? Math.nextUp(value) : Math.nextDown(value);
    }

    private String flags() {
        String width = random.nextBoolean() ? "" : Integer.toString(random.nextInt(1, 30));
        String precision = random.nextInt(4) == 0 ? pick("", ".") : "." + random.nextInt(22);
        return "%" + pick("", "", "", "-", "+", " ", "0", "#", "+0", "-0#") + width + precision;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
