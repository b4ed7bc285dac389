package org.jadios.cli.jadios.query;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jadios.MinMax;
import org.jadios.Statistics;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.JsonLines;
import org.jspecify.annotations.Nullable;

/** Prints the statistics of one variable for {@code jadios stats}, as a table or as lines of JSON. */
final class StatsPrinter {
    private static final String ROW = "%6s %12s %14s %14s %14s %14s %9s %9s %9s";
    private static final int BAR = 40;
    private static final int DIGITS = 7;

    /** These tell any two doubles apart. */
    private static final int MOST_DIGITS = 17;

    private final BufferedOutput out;
    private final String name;
    private final boolean json;
    private boolean begun;

    StatsPrinter(BufferedOutput out, String name, boolean json) {
        this.out = out;
        this.name = name;
        this.json = json;
    }

    void print(long step, Statistics found, boolean withHistogram, double[] edges, long[] counts) {
        if (json) {
            JsonLines.print(out, line -> {
                writeFields(line, step, found);
                if (withHistogram) {
                    line.writeFieldName("edges");
                    line.writeArray(edges, 0, edges.length);
                    line.writeFieldName("counts");
                    line.writeArray(counts, 0, counts.length);
                }
            });
        } else {
            printRow(step, found, withHistogram);
            printHistogram(edges, counts);
        }
        out.flush();
    }

    private void writeFields(JsonGenerator line, long step, Statistics found) throws IOException {
        MinMax range = found.minMax().orElse(null);
        line.writeStringField("variable", name);
        line.writeNumberField("step", step);
        line.writeNumberField("finite", found.finite());
        writeNumber(line, "min", range == null ? null : range.min());
        writeNumber(line, "max", range == null ? null : range.max());
        writeNumber(line, "mean", range == null ? null : found.mean());
        writeNumber(line, "deviation", range == null ? null : found.deviation());
        line.writeNumberField("nan", found.nans());
        line.writeNumberField("inf", found.infinities());
        line.writeNumberField("holes", found.holes());
    }

    private static void writeNumber(JsonGenerator line, String key, @Nullable Number number) throws IOException {
        line.writeFieldName(key);
        if (number == null) {
            line.writeNull();
        } else {
            line.writeNumber(number.toString());
        }
    }

    private void printRow(long step, Statistics found, boolean repeatsHeading) {
        if (!begun) {
            out.println(DisplayText.printable(name));
        }
        if (!begun || repeatsHeading) {
            out.println(ROW.formatted("step", "finite", "min", "max", "mean", "deviation", "nan", "inf", "holes"));
        }
        begun = true;
        MinMax range = found.minMax().orElse(null);
        int digits = range == null
                ? DIGITS
                : digitsToTell(range.min().doubleValue(), range.max().doubleValue());
        out.println(ROW.formatted(
                step,
                found.finite(),
                range == null ? "-" : text(range.min(), digits),
                range == null ? "-" : text(range.max(), digits),
                range == null ? "-" : text(found.mean(), digits),
                range == null ? "-" : text(found.deviation(), DIGITS),
                found.nans(),
                found.infinities(),
                found.holes()));
    }

    private void printHistogram(double[] edges, long[] counts) {
        long most = Arrays.stream(counts).max().orElse(0);
        int digits = IntStream.range(0, counts.length)
                .map(bin -> digitsToTell(edges[bin], edges[bin + 1]))
                .max()
                .orElse(DIGITS);
        for (int bin = 0; bin < counts.length; bin++) {
            out.print("%6s %12s %14s %14s"
                    .formatted("", counts[bin], text(edges[bin], digits), text(edges[bin + 1], digits)));
            if (counts[bin] > 0) {
                out.print("  ").repeat('#', (int) Math.ceil((double) BAR * (double) counts[bin] / (double) most));
            }
            out.println();
        }
    }

    /** Returns the usual number of digits, or as many as show the first two of the distance between two numbers. */
    private static int digitsToTell(double low, double high) {
        double shared = low < high ? Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low)) : 0;
        return (int) Math.max(DIGITS, Math.min(MOST_DIGITS, Math.ceil(shared) + 2));
    }

    /** Returns an integer whole, and any other number rounded. */
    private static String text(Number number, int digits) {
        if (!(number instanceof Double || number instanceof Float)) {
            return number.toString();
        }
        BigDecimal rounded = new BigDecimal(number.doubleValue())
                .round(new MathContext(digits, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= 0 && exponent < digits
                ? rounded.toPlainString()
                : rounded.toString().replace('E', 'e');
    }
}
