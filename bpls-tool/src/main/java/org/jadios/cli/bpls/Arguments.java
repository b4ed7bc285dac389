package org.jadios.cli.bpls;

import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.cli.data.Masks;
import org.jadios.cli.data.Slice;
import org.jadios.cli.text.CommandException;
import org.jadios.cli.text.ElementFormat;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The checked command line. Its model is built by hand, as annotations would cost a third of the start-up time. */
final class Arguments {
    private final Map<Option, String> given = new EnumMap<>(Option.class);
    private final Optional<String> dataset;
    private final Masks masks;
    private final Slice slice;
    private final long columns;
    private final Duration timeout;

    Arguments(String... words) {
        ParseResult parsed;
        try {
            parsed = commandLine().parseArgs(words);
        } catch (ParameterException e) {
            throw new CommandException(ExitCode.FAILURE, e.getMessage() + ". See bpls --help", e);
        }
        for (Option option : Option.values()) {
            OptionSpec matched = parsed.matchedOption(option.longName());
            if (matched != null) {
                given.put(option, String.valueOf(matched.<Object>getValue()));
            }
        }
        dataset = parsed.hasMatchedPositional(0)
                ? Optional.of(parsed.matchedPositionalValue(0, Path.of("")).toString())
                : Optional.empty();
        List<String> patterns = List.of(parsed.matchedPositionalValue(1, new String[0]));
        masks = has(Option.REGEXP) ? regularExpressions(patterns) : Masks.ofShellPatterns(patterns);
        slice = new Slice(numbers(Option.START), numbers(Option.COUNT));
        columns = number(Option.COLUMNS, given.getOrDefault(Option.COLUMNS, "6"));
        timeout = seconds(given.getOrDefault(Option.TIMEOUT, "3600"));
        if (has(Option.FORMAT)) {
            dumpFormat(DataType.FLOAT64);
        }
        if (has(Option.FOLLOW) && has(Option.OPERATORS)) {
            throw new CommandException(ExitCode.FAILURE, "--list_operators cannot be combined with --follow");
        }
    }

    private static Masks regularExpressions(List<String> patterns) {
        try {
            return Masks.ofRegularExpressions(patterns);
        } catch (UsageException e) {
            throw new CommandException(ExitCode.BAD_REGULAR_EXPRESSION, String.valueOf(e.getMessage()), e);
        }
    }

    static CommandLine commandLine() {
        CommandSpec spec = CommandSpec.create().name("bpls");
        for (Option option : Option.values()) {
            spec.addOption(option.spec());
        }
        spec.addPositional(PositionalParamSpec.builder()
                .index("0")
                .arity("0..1")
                .type(Path.class)
                .paramLabel("DATASET")
                .description("A BP5, BP4, BP3 or HDF5 dataset.")
                .build());
        spec.addPositional(PositionalParamSpec.builder()
                .index("1..*")
                .arity("0..*")
                .type(String[].class)
                .paramLabel("MASK")
                .description("Names to show, as shell patterns in which * stops at a slash. Default: all.")
                .build());
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true);
        spec.usageMessage()
                .customSynopsis("bpls [OPTION...] DATASET [MASK...]")
                .description("Lists and prints the variables and attributes of a dataset, in the text of ADIOS2's bpls.")
                .sortOptions(false)
                .width(100)
                .footer(
                        "",
                        "Examples:",
                        "  bpls -lav heat.bp                         everything in it, with ranges and attributes",
                        "  bpls -D heat.bp T                         who wrote which part of T",
                        "  bpls -d heat.bp T -s -1,10,0 -c 1,1,-1    row 10 of the last step",
                        "  bpls -dy -n 1 -f %%.17g heat.bp time       one exact number per line",
                        "  bpls -la --json heat.bp                   the listing for a script",
                        "  bpls -l --follow heat.bp                  each step as a simulation writes it",
                        "  source <(bpls --completion)               completion in this shell",
                        "",
                        "Exit codes: 0 done, 1 failed, 2 bad regular expression, 4 no such dataset or no match,",
                        "30 cannot create the output file.");
        return new CommandLine(spec);
    }

    boolean has(Option option) {
        return given.containsKey(option);
    }

    Optional<String> value(Option option) {
        return Optional.ofNullable(given.get(option));
    }

    Path dataset() {
        return Path.of(dataset.filter(name -> !name.isEmpty())
                .orElseThrow(() -> new CommandException(ExitCode.FAILURE, "Name a dataset. See bpls --help")));
    }

    Masks masks() {
        return masks;
    }

    Slice slice() {
        return slice;
    }

    /** Returns the elements per line. With less than 1, a line never ends. */
    long columns() {
        return columns;
    }

    Duration timeout() {
        return timeout;
    }

    /** Returns whether each step is listed by itself. The operators belong to the dataset as a whole. */
    boolean byStep() {
        return has(Option.FOLLOW) || (has(Option.BY_STEP) && !has(Option.OPERATORS));
    }

    /** Returns the format of dumped elements. */
    ElementFormat dumpFormat(DataType<?, ?> type) {
        String format = given.getOrDefault(Option.FORMAT, type == DataType.CHAR ? "%c" : "");
        try {
            return format.isEmpty() ? ElementFormat.of(type) : ElementFormat.of(type, format);
        } catch (IllegalArgumentException e) {
            throw new CommandException(ExitCode.FAILURE, "Bad --format: " + e.getMessage(), e);
        }
    }

    /** Returns the reader's parameters. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        if (has(Option.IGNORE_FLATTEN)) {
            parameters.put("IgnoreFlattenSteps", "true");
        }
        if (has(Option.FOLLOW)) {
            parameters.put("OpenTimeoutSecs", Double.toString(timeout.toMillis() / 1000.0));
        }
        for (String entry : given.getOrDefault(Option.PARAMETERS, "").split(",", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                parameters.put(
                        entry.substring(0, equals).strip(),
                        entry.substring(equals + 1).strip());
            } else if (!entry.isBlank()) {
                throw new CommandException(ExitCode.FAILURE, "--engine-params takes KEY=VALUE, not '" + entry + "'");
            }
        }
        return parameters;
    }

    private long[] numbers(Option option) {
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

    private static long number(Option option, String word) {
        try {
            return Long.parseLong(word.strip());
        } catch (NumberFormatException e) {
            throw new CommandException(
                    ExitCode.FAILURE, "Bad " + option.longName() + ": '" + word + "' is not a whole number", e);
        }
    }

    private static Duration seconds(String word) {
        try {
            double seconds = Double.parseDouble(word);
            if (seconds >= 0) {
                return Duration.ofMillis((long) (Math.min(seconds, 1e9) * 1000));
            }
        } catch (NumberFormatException e) {
            // Refused below, like a negative number.
        }
        throw new CommandException(ExitCode.FAILURE, "Bad --timeout: '" + word + "' is not a number of seconds");
    }
}
