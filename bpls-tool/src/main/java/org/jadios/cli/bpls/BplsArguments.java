package org.jadios.cli.bpls;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.Adios;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.cli.data.NamePatterns;
import org.jadios.cli.data.StartAndCount;
import org.jadios.cli.text.CommandException;
import org.jadios.cli.text.ElementFormat;

/** The options, dataset path and name patterns that {@code bpls} was given, validated and converted to typed values. */
final class BplsArguments {
    private final Map<BplsOption, String> given;
    private final String dataset;
    private final NamePatterns masks;
    private final StartAndCount slice;
    private final long columns;
    private final Duration timeout;

    BplsArguments(String... line) {
        ParsedCommandLine words = ParsedCommandLine.of(line);
        given = words.options();
        List<String> operands = words.operands();
        dataset = operands.isEmpty() ? "" : operands.get(0);
        List<String> patterns = operands.subList(Math.min(1, operands.size()), operands.size());
        masks = has(BplsOption.REGEXP) ? regularExpressions(patterns) : NamePatterns.ofShellPatterns(patterns);
        slice = new StartAndCount(numbers(BplsOption.START), numbers(BplsOption.COUNT));
        columns = number(BplsOption.COLUMNS, given.getOrDefault(BplsOption.COLUMNS, "6"));
        timeout = seconds(given.getOrDefault(BplsOption.TIMEOUT, "3600"));
        if (has(BplsOption.FORMAT)) {
            dumpFormat(DataType.FLOAT64);
        }
        if (has(BplsOption.FOLLOW) && has(BplsOption.OPERATORS)) {
            throw new CommandException(BplsExitCode.FAILURE, "--list_operators cannot be combined with --follow");
        }
    }

    private static NamePatterns regularExpressions(List<String> patterns) {
        try {
            return NamePatterns.ofRegularExpressions(patterns);
        } catch (UsageException e) {
            throw new CommandException(BplsExitCode.BAD_REGULAR_EXPRESSION, String.valueOf(e.getMessage()), e);
        }
    }

    boolean has(BplsOption option) {
        return given.containsKey(option);
    }

    Optional<String> value(BplsOption option) {
        return Optional.ofNullable(given.get(option));
    }

    Path dataset() {
        if (dataset.isEmpty()) {
            throw new CommandException(BplsExitCode.FAILURE, "Name a dataset. See bpls --help");
        }
        return Adios.path(dataset);
    }

    NamePatterns masks() {
        return masks;
    }

    StartAndCount slice() {
        return slice;
    }

    /** Returns the number of elements per line. A number below 1 means no limit. */
    long columns() {
        return columns;
    }

    Duration timeout() {
        return timeout;
    }

    /** Returns whether each step is listed separately. {@code --list_operators} turns that off. */
    boolean byStep() {
        return has(BplsOption.FOLLOW) || (has(BplsOption.BY_STEP) && !has(BplsOption.OPERATORS));
    }

    /** Returns the format of dumped elements. */
    ElementFormat dumpFormat(DataType<?, ?> type) {
        String format = given.getOrDefault(BplsOption.FORMAT, type == DataType.CHAR ? "%c" : "");
        try {
            return format.isEmpty() ? ElementFormat.of(type) : ElementFormat.of(type, format);
        } catch (IllegalArgumentException e) {
            throw new CommandException(BplsExitCode.FAILURE, "Bad --format: " + e.getMessage(), e);
        }
    }

    /** Returns the reader's parameters. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (has(BplsOption.SALVAGE)) {
            parameters.put("Salvage", "On");
        }
        if (has(BplsOption.IGNORE_FLATTEN)) {
            parameters.put("IgnoreFlattenSteps", "true");
        }
        if (has(BplsOption.FOLLOW)) {
            parameters.put("OpenTimeoutSecs", Double.toString(timeout.toMillis() / 1000.0));
        }
        for (String entry : given.getOrDefault(BplsOption.PARAMETERS, "").split(",", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                parameters.put(
                        entry.substring(0, equals).strip(),
                        entry.substring(equals + 1).strip());
            } else if (!entry.isBlank()) {
                throw new CommandException(
                        BplsExitCode.FAILURE, "--engine-params takes KEY=VALUE, not '" + entry + "'");
            }
        }
        return parameters;
    }

    private long[] numbers(BplsOption option) {
        String text = given.getOrDefault(option, "").strip();
        if (text.isEmpty()) {
            return new long[0];
        }
        String[] words = text.split("\\s*[,;x]\\s*|\\s+", 0);
        long[] numbers = new long[words.length];
        for (int i = 0; i < words.length; i++) {
            numbers[i] = number(option, words[i]);
        }
        return numbers;
    }

    private static long number(BplsOption option, String word) {
        try {
            return Long.parseLong(word.strip());
        } catch (NumberFormatException e) {
            throw new CommandException(
                    BplsExitCode.FAILURE, "Bad " + option.longName() + ": '" + word + "' is not a whole number", e);
        }
    }

    private static Duration seconds(String word) {
        try {
            double seconds = Double.parseDouble(word);
            if (seconds >= 0) {
                return Duration.ofMillis((long) (Math.min(seconds, 1e9) * 1000));
            }
        } catch (NumberFormatException e) {
            // Reported below, with the same error as a negative number.
        }
        throw new CommandException(BplsExitCode.FAILURE, "Bad --timeout: '" + word + "' is not a number of seconds");
    }
}
