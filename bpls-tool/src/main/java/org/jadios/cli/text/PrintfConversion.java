package org.jadios.cli.text;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/**
 * Prints a value by one conversion of a C {@code printf} format, such as {@code %-8.3f}. It prints as glibc does
 * wherever C defines the result. Where C does not, as for {@code %f} with an integer, it prints the true value. Not
 * thread-safe.
 */
final class PrintfConversion {
    /** The precision of a conversion that states none. */
    static final int NO_PRECISION = -1;

    private final boolean left;
    private final boolean zeros;
    private final boolean alternate;
    private final char positiveSign;
    private final int width;
    private final int precision;
    private final int narrowedBits;
    private final char letter;
    private final boolean upperCase;
    private final DecimalDigits digits = new DecimalDigits();

    /** Takes the parts of {@code %[flags][width][.precision][length]letter}. */
    PrintfConversion(String flags, int width, int precision, String length, char letter) {
        this.left = flags.indexOf('-') >= 0;
        this.zeros = flags.indexOf('0') >= 0 && !left;
        this.alternate = flags.indexOf('#') >= 0;
        this.positiveSign = flags.indexOf('+') >= 0 ? '+' : flags.indexOf(' ') >= 0 ? ' ' : '\0';
        this.width = width;
        this.precision = precision;
        this.narrowedBits = length.equals("hh") ? 8 : length.equals("h") ? 16 : 0;
        this.letter = letter == 'i' ? 'd' : Character.toLowerCase(letter);
        this.upperCase = Character.isUpperCase(letter);
    }

    /** Returns whether this is {@code %s}. */
    boolean isForText() {
        return letter == 's';
    }

    /** Prints text. As in C, width and precision count bytes. */
    void printText(BufferedOutput out, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = precision == NO_PRECISION ? bytes.length : Math.min(precision, bytes.length);
        int padding = begin(out, '\0', "", length, false);
        out.write(bytes, 0, length);
        out.repeat(' ', padding);
    }

    /** Prints an integer of the given size, which was widened to a long with or without its sign. */
    void printInteger(BufferedOutput out, long value, int bits, boolean unsigned) {
        boolean negative = value < 0 && !unsigned;
        switch (letter) {
            case 'd', 's' -> {
                long shown = narrowedBits == 0 ? value : value << (64 - narrowedBits) >> (64 - narrowedBits);
                boolean minus = narrowedBits == 0 ? negative : shown < 0;
                printMagnitude(out, minus ? '-' : positiveSign, minus ? -shown : shown, 10);
            }
            case 'u', 'o', 'x' -> {
                long mask = -1L >>> (64 - (narrowedBits == 0 ? Math.max(bits, Integer.SIZE) : narrowedBits));
                printMagnitude(out, '\0', value & mask, letter == 'u' ? 10 : letter == 'o' ? 8 : 16);
            }
            case 'c' -> {
                int padding = begin(out, '\0', "", 1, false);
                out.write((int) value);
                out.repeat(' ', padding);
            }
            case 'a' -> printReal(out, value < 0 && unsigned ? 2.0 * (value >>> 1) : (double) value);
            default -> printFinite(out, negative, negative ? -value : value, 0);
        }
    }

    /** Prints a floating-point number. */
    void printReal(BufferedOutput out, double value) {
        long bits = Double.doubleToRawLongBits(value);
        if (!Double.isFinite(value)) {
            printWord(out, bits < 0 ? '-' : positiveSign, "", Double.isNaN(value) ? "nan" : "inf", false);
            return;
        }
        int biased = (int) (bits >>> 52) & 0x7ff;
        long significand = (bits & ((1L << 52) - 1)) | (biased == 0 ? 0 : 1L << 52);
        int exponent = Math.max(biased, 1) - 1075;
        if (letter == 'a') {
            printHexadecimal(out, bits < 0, significand, value == 0 ? 0 : exponent + 52);
        } else {
            printFinite(out, bits < 0, significand, exponent);
        }
    }

    private void printMagnitude(BufferedOutput out, char sign, long magnitude, int radix) {
        if (radix == 10 && precision == NO_PRECISION && magnitude >= 0) {
            int padding = begin(out, sign, "", DecimalDigits.length(magnitude), zeros);
            out.print(magnitude).repeat(' ', padding);
            return;
        }
        String text = magnitude == 0 && precision == 0 ? "" : Long.toUnsignedString(magnitude, radix);
        text = "0".repeat(Math.max(0, precision - text.length())) + text;
        if (alternate && radix == 8 && !text.startsWith("0")) {
            text = "0" + text;
        }
        String prefix = alternate && radix == 16 && magnitude != 0 ? "0x" : "";
        printWord(out, sign, prefix, text, zeros && precision == NO_PRECISION);
    }

    private void printFinite(BufferedOutput out, boolean negative, long significand, int exponent) {
        boolean forReals = letter == 'e' || letter == 'f' || letter == 'g';
        int wanted = precision == NO_PRECISION || !forReals ? 6 : precision;
        int decimals = wanted;
        boolean scientific = letter == 'e';
        if (letter == 'f') {
            digits.roundToDecimals(significand, exponent, decimals);
        } else if (letter == 'e') {
            digits.roundToDigits(significand, exponent, decimals + 1);
        } else {
            wanted = Math.max(wanted, 1);
            digits.roundToDigits(significand, exponent, wanted);
            int leading = digits.leadingPower();
            scientific = leading < -4 || leading >= wanted;
            int lastPower = alternate ? leading - wanted + 1 : digits.trailingPower();
            decimals = Math.max(0, (scientific ? leading : 0) - lastPower);
        }
        printDigits(out, negative ? '-' : positiveSign, decimals, scientific);
    }

    private void printDigits(BufferedOutput out, char sign, int decimals, boolean scientific) {
        int unit = scientific ? digits.leadingPower() : 0;
        int first = Math.max(digits.leadingPower(), unit);
        boolean point = decimals > 0 || alternate;
        int exponentLength = scientific ? 2 + Math.max(2, DecimalDigits.length(Math.abs(unit))) : 0;
        int padding = begin(out, sign, "", first - unit + 1 + (point ? 1 : 0) + decimals + exponentLength, zeros);
        for (int power = first; power >= unit - decimals; power--) {
            out.write(digits.at(power));
            if (power == unit && point) {
                out.write('.');
            }
        }
        if (scientific) {
            out.print(upperCase ? 'E' : 'e').print(unit < 0 ? '-' : '+');
            out.repeat('0', Math.abs(unit) < 10 ? 1 : 0).print(Math.abs(unit));
        }
        out.repeat(' ', padding);
    }

    private void printHexadecimal(BufferedOutput out, boolean negative, long significand, int exponent) {
        int places = precision == NO_PRECISION
                ? Math.max(0, 13 - Long.numberOfTrailingZeros(significand) / 4)
                : Math.min(precision, 13);
        long kept = (long) Math.rint(Math.scalb((double) significand, 4 * places - 52));
        String hex = Long.toHexString(kept);
        hex = "0".repeat(places + 1 - hex.length()) + hex + "0".repeat(Math.max(0, precision - places));
        String text = hex.charAt(0) + (places > 0 || alternate ? "." : "") + hex.substring(1);
        printWord(out, negative ? '-' : positiveSign, "0x", text + (exponent < 0 ? "p" : "p+") + exponent, zeros);
    }

    private void printWord(BufferedOutput out, char sign, String prefix, String word, boolean zeroPadded) {
        int padding = begin(out, sign, cased(prefix), word.length(), zeroPadded);
        out.print(cased(word)).repeat(' ', padding);
    }

    private String cased(String text) {
        return upperCase ? text.toUpperCase(Locale.ROOT) : text;
    }

    /** Prints what comes before a body of the given length, and returns how many blanks must follow the body. */
    private int begin(BufferedOutput out, char sign, String prefix, int bodyLength, boolean zeroPadded) {
        int padding = width - bodyLength - prefix.length() - (sign == '\0' ? 0 : 1);
        if (!left && !zeroPadded) {
            out.repeat(' ', padding);
        }
        if (sign != '\0') {
            out.write(sign);
        }
        if (!prefix.isEmpty()) {
            out.print(prefix);
        }
        if (zeroPadded) {
            out.repeat('0', padding);
        }
        return left ? padding : 0;
    }
}
