package org.jadios.parameter;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.Adios;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;

/**
 * One setting as the user typed it, in a program or a configuration file. Its methods parse the value as a switch,
 * number, size and so on, and fail with a message that says where the setting was given.
 *
 * @param origin where they were given, such as a file and line; every message begins with it
 */
public record ConfigEntry(String key, String value, String origin) {
    private static final int MOST_THREADS = 1024;

    /** The most digits of a number that is sure to fit a long. */
    private static final int SAFE_DIGITS = 18;

    /** Loaded with the first number that is more than plain digits, not with the first open. */
    private static final class Numbers {
        /** The lengths are bounded so that no value takes long to convert. */
        static final Pattern QUANTITY =
                Pattern.compile("([+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:e[+-]?\\d{1,2})?) *([a-z]*)");

        static final Pattern BYTE_UNIT = Pattern.compile("|b|bytes?|[kmgt](?:i?b)?");
        static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
        static final BigDecimal CENTURY_IN_SECONDS = BigDecimal.valueOf(100L * 365 * 24 * 3600);
    }

    /** Returns the value {@linkplain Spelling#normalize normalized}, for comparing it with a word. */
    public String normalizedValue() {
        return Spelling.normalize(value);
    }

    /** Returns the value of a switch, such as {@code On} or {@code false}. */
    public boolean flag() {
        return switch (normalizedValue()) {
            case "on", "true", "yes", "1" -> true;
            case "off", "false", "no", "0" -> false;
            default -> throw invalid("On or Off");
        };
    }

    /** Returns what the value stands for among the given words. If it is none of them, the error lists them in order. */
    public <T> T choice(List<Map.Entry<String, T>> choices) {
        List<String> words = new ArrayList<>();
        for (Map.Entry<String, T> choice : choices) {
            if (Spelling.normalize(choice.getKey()).equals(normalizedValue())) {
                return choice.getValue();
            }
            words.add(choice.getKey());
        }
        throw invalid("one of " + String.join(", ", words));
    }

    /** Returns a whole number. One beyond 64 bits, which C programs use for "no limit", gives the nearest long. */
    public long integer(String expected) {
        if (isPlainDigits()) {
            return Long.parseLong(value);
        }
        Matcher parts = quantity(expected);
        BigDecimal number = new BigDecimal(parts.group(1));
        if (!parts.group(2).isEmpty() || number.stripTrailingZeros().scale() > 0) {
            throw invalid(expected);
        }
        return number.min(Numbers.LARGEST).max(Numbers.LARGEST.negate()).longValueExact();
    }

    /** Returns a whole number between two bounds, both included. */
    public int integer(int least, int most) {
        String expected = "a whole number from " + least + " to " + most;
        long number = integer(expected);
        if (number < least || number > most) {
            throw invalid(expected);
        }
        return (int) number;
    }

    /** Returns a decimal number between two bounds, both included. */
    public double number(double least, double most) {
        String expected = "a number from " + least + " to " + most;
        try {
            double number = new BigDecimal(value.strip()).doubleValue();
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            throw invalid(expected);
        }
        throw invalid(expected);
    }

    /** Returns a number of threads, where 0 leaves the choice to the library. */
    public int threads() {
        return integer(0, MOST_THREADS);
    }

    /** Returns a count of 0 or more. One that does not fit an int gives the largest int. */
    public int count() {
        String expected = "a whole number, 0 or more";
        long number = integer(expected);
        if (number < 0) {
            throw invalid(expected);
        }
        return (int) Math.min(number, Integer.MAX_VALUE);
    }

    /** Returns a size. As in ADIOS2, {@code Kb} and {@code KB} are 1024 bytes. */
    public long bytes(long most) {
        String expected = "a size such as 4096, 16MiB or 0.5GB";
        Matcher parts = quantity(expected);
        String unit = parts.group(2);
        int power = unit.isEmpty() ? 0 : "kmgt".indexOf(unit.charAt(0)) + 1;
        BigDecimal size = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
        boolean partOfAByte = power == 0 && size.stripTrailingZeros().scale() > 0;
        if (!Numbers.BYTE_UNIT.matcher(unit).matches() || size.signum() < 0 || partOfAByte) {
            throw invalid(expected);
        }
        long bytes = size.min(Numbers.LARGEST).setScale(0, RoundingMode.DOWN).longValueExact();
        if (bytes > most) {
            throw invalid("at most " + most + " bytes");
        }
        return bytes;
    }

    /** Returns a time of at most a century, which may be negative. */
    public Duration seconds() {
        String expected = "a number of seconds such as 60 or 0.5";
        Matcher parts = quantity(expected);
        if (!parts.group(2).isEmpty() && !parts.group(2).equals("s")) {
            throw invalid(expected);
        }
        BigDecimal seconds =
                new BigDecimal(parts.group(1)).min(Numbers.CENTURY_IN_SECONDS).max(Numbers.CENTURY_IN_SECONDS.negate());
        return Duration.ofNanos(
                seconds.movePointRight(9).setScale(0, RoundingMode.UP).longValueExact());
    }

    /** Returns the value as a path. */
    public Path path() {
        try {
            return Path.of(value.strip());
        } catch (InvalidPathException e) {
            throw invalid("a path");
        }
    }

    /** Returns the value as a path or a URL. */
    public Path location() {
        return value.contains("://") ? Adios.path(value.strip()) : path();
    }

    private boolean isPlainDigits() {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) < '0' || value.charAt(i) > '9') {
                return false;
            }
        }
        return !value.isEmpty() && value.length() <= SAFE_DIGITS;
    }

    private Matcher quantity(String expected) {
        Matcher parts = Numbers.QUANTITY.matcher(normalizedValue());
        if (!parts.matches()) {
            throw invalid(expected);
        }
        return parts;
    }

    /** Returns the text as a message that begins with this entry's origin. */
    public String message(String text) {
        return origin.isEmpty() ? text : origin + ": " + text;
    }

    /** Returns the error for a bad value, given what it must be, such as {@code "a path"}. */
    public UsageException invalid(String expected) {
        return new UsageException(message(key + " is " + Spelling.quote(value) + ", but must be " + expected));
    }

    /** Returns the error for a setting that jadios cannot honour. It leaves out the value, which can be a secret. */
    public UnsupportedException unsupported(String reason) {
        return new UnsupportedException(message(key + " is not supported: " + reason));
    }
}
