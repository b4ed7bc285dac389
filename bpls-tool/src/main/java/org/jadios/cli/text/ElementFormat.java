package org.jadios.cli.text;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.DataType;

/**
 * Prints the elements of one data type by a C {@code printf} format. Not thread-safe.
 *
 * <p>The text is glibc's wherever C defines it. Where the format does not fit the type, C prints garbage and this
 * prints the value: an integer under {@code %f} is converted exactly, {@code %d} shows all 64 bits, and a
 * floating-point number under {@code %d} or {@code %s} is shown as by {@code %g}. With several conversions, they
 * alternate between the real and imaginary parts of a complex number. Any other element is printed by each of them.
 */
public final class ElementFormat {
    private static final int MAX_WIDTH = 9999;
    private static final Pattern CONVERSION =
            Pattern.compile("%([-+ #0']*)(\\d{0,9})(?:\\.(\\d{0,9}))?(hh|h|ll|[lLqjzt]|)([diouxXcsfFeEgGaA%])");

    private final DataType<?, ?> type;
    private final boolean unsigned;
    private final boolean complex;
    private final PrintfConversion[] conversions;

    /** The text before each conversion, and after the last. */
    private final byte[][] literals;

    private ElementFormat(DataType<?, ?> type, String format) {
        this.type = type;
        this.unsigned = type.isUnsigned();
        this.complex = type.isComplex();
        List<PrintfConversion> found = new ArrayList<>();
        List<byte[]> between = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        Matcher matcher = CONVERSION.matcher(format);
        int position = 0;
        for (int percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', position)) {
            literal.append(format, position, percent);
            if (!matcher.region(percent, format.length()).lookingAt()) {
                throw new IllegalArgumentException("'" + format.substring(percent)
                        + "' does not start with a C conversion such as %d, %8.3f, %e, %g or %s");
            }
            position = matcher.end();
            if (matcher.group(5).equals("%")) {
                literal.append('%');
            } else {
                between.add(literal.toString().getBytes(StandardCharsets.UTF_8));
                literal.setLength(0);
                found.add(conversion(matcher));
            }
        }
        between.add(literal.append(format, position, format.length()).toString().getBytes(StandardCharsets.UTF_8));
        this.conversions = found.toArray(new PrintfConversion[0]);
        this.literals = between.toArray(new byte[0][]);
    }

    /** Returns the format that {@code bpls} uses by default: {@code %d}, {@code %g}, {@code (%g,i%g)} or {@code "%s"}. */
    public static ElementFormat of(DataType<?, ?> type) {
        String format = switch (TypeCategory.of(type)) {
            case STRING -> "\"%s\"";
            case COMPLEX -> "(%g,i%g)";
            case REAL -> "%g";
            case INTEGER, STRUCT -> "%d";
        };
        return new ElementFormat(type, format);
    }

    /**
     * Parses a format. For strings, one with a conversion other than {@code %s} is replaced by the default.
     *
     * @throws IllegalArgumentException with a message for the user, if it is not a C format for one element
     */
    public static ElementFormat of(DataType<?, ?> type, String format) {
        ElementFormat parsed = new ElementFormat(type, format);
        for (PrintfConversion conversion : parsed.conversions) {
            if (type == DataType.STRING && !conversion.isForText()) {
                return of(type);
            }
        }
        return parsed;
    }

    private static PrintfConversion conversion(Matcher parts) {
        int width = Integer.parseInt("0".concat(parts.group(2)));
        int precision =
                parts.group(3) == null ? PrintfConversion.NO_PRECISION : Integer.parseInt("0".concat(parts.group(3)));
        if (Math.max(width, precision) > MAX_WIDTH) {
            throw new IllegalArgumentException("'" + parts.group() + "' has a width or precision above " + MAX_WIDTH);
        }
        return new PrintfConversion(
                parts.group(1), width, precision, parts.group(4), parts.group(5).charAt(0));
    }

    /** Prints one element of an array of the type's {@link DataType#arrayClass()}. A complex pair counts as one. */
    public void print(BufferedOutput out, Object array, int index) {
        for (int i = 0; i < conversions.length; i++) {
            out.write(literals[i]);
            print(out, conversions[i], array, complex ? 2 * index + (i & 1) : index);
        }
        out.write(literals[conversions.length]);
    }

    /** Prints an object of the type's {@link DataType#valueClass()}, or its true value. */
    public void printValue(BufferedOutput out, Object value) {
        print(out, unsigned ? bitsOf(((Number) value).longValue()) : arrayOf(type, value), 0);
    }

    private Object bitsOf(long integer) {
        return switch (type.size()) {
            case 1 -> new byte[] {(byte) integer};
            case 2 -> new short[] {(short) integer};
            case 4 -> new int[] {(int) integer};
            default -> new long[] {integer};
        };
    }

    private static <V> Object arrayOf(DataType<?, V> type, Object value) {
        return Objects.requireNonNull(type.arrayOf(type.valueClass().cast(value)));
    }

    private void print(BufferedOutput out, PrintfConversion conversion, Object array, int index) {
        if (array instanceof double[] doubles) {
            conversion.printReal(out, doubles[index]);
        } else if (array instanceof float[] floats) {
            conversion.printReal(out, floats[index]);
        } else if (array instanceof long[] longs) {
            conversion.printInteger(out, longs[index], Long.SIZE, unsigned);
        } else if (array instanceof int[] ints) {
            printNarrow(out, conversion, ints[index], Integer.SIZE);
        } else if (array instanceof short[] shorts) {
            printNarrow(out, conversion, shorts[index], Short.SIZE);
        } else if (array instanceof byte[] bytes) {
            printNarrow(out, conversion, bytes[index], Byte.SIZE);
        } else {
            conversion.printText(out, ((String[]) array)[index]);
        }
    }

    private void printNarrow(BufferedOutput out, PrintfConversion conversion, long value, int bits) {
        conversion.printInteger(out, unsigned ? value & ((1L << bits) - 1) : value, bits, unsigned);
    }
}
