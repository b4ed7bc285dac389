package org.jadios.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.jadios.cli.bpls.Bpls;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.Console;

/** Runs {@code bpls} and {@code jadios} inside the test's process, and captures their output. */
public final class Cli {
    private Cli() {}

    /** How a command ended. */
    public record Result(List<String> command, int exitCode, String out, String err) {
        /** Returns the standard output of a command that must have succeeded. */
        public String checkedOut() {
            assertThat(exitCode)
                    .as("exit code of %s%n%s%n%s", command, out, err)
                    .isZero();
            return out;
        }
    }

    /** Runs {@code bpls} on a dataset. The other arguments are given as one line, which is split at blanks. */
    public static Result bpls(Path dataset, String line) {
        return bpls(dataset, line, new ByteArrayOutputStream());
    }

    /** Runs {@code bpls} with an output that another thread can watch. */
    public static Result bpls(Path dataset, String line, ByteArrayOutputStream out) {
        return capture("bpls", Bpls::run, bplsArguments(dataset, line), out);
    }

    /** Returns the dataset's path, followed by the words of a line. */
    public static List<String> bplsArguments(Path dataset, String line) {
        List<String> words = new ArrayList<>(List.of(dataset.toString()));
        if (!line.isBlank()) {
            words.addAll(List.of(line.strip().split(" +", -1)));
        }
        return words;
    }

    /** Runs {@code jadios}, as do {@link #ok}, {@link #finding} and {@link #error}. */
    public static Result run(Object... args) {
        return capture(
                "jadios", Jadios::run, Arrays.stream(args).map(Object::toString).toList(), new ByteArrayOutputStream());
    }

    private static Result capture(
            String name, ToIntBiFunction<Console, String[]> command, List<String> words, ByteArrayOutputStream out) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                name, new BufferedOutput(out, "memory"), new PrintStream(err, true, StandardCharsets.UTF_8));
        int code = command.applyAsInt(console, words.toArray(String[]::new));
        return new Result(words, code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Returns the output of a run that must succeed. */
    public static String ok(Object... args) {
        return run(args).checkedOut();
    }

    /** Returns the output of a run that must exit with 1. */
    public static String finding(Object... args) {
        Result result = run(args);
        assertThat(result.exitCode()).as("%s", result).isOne();
        return result.out();
    }

    /** Returns the one error line of a run that must fail. */
    public static String error(Object... args) {
        return errorOf(run(args));
    }

    /** Checks that a run of {@code jadios} failed with one error line, and returns that line. */
    public static String errorOf(Result result) {
        assertThat(result.exitCode()).as("%s", result).isEqualTo(2);
        assertThat(result.err()).startsWith("jadios: ").hasLineCount(1).doesNotContain("Unexpected failure");
        return result.err();
    }

    /** Returns the names in a folder. */
    public static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
