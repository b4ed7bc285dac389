package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.Console;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Runs the {@code jadios} command. */
final class Cli {
    private Cli() {}

    /** Runs it in this process. */
    static Command.Result run(Object... args) {
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                "jadios", new BufferedOutput(out, "test"), new PrintStream(err, true, StandardCharsets.UTF_8));
        int code = Jadios.run(console, words);
        return new Command.Result(
                List.of(words), code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Returns the output of a run that must succeed. */
    static String ok(Object... args) {
        return run(args).checkedOut();
    }

    /** Returns the output of a run that must exit with 1. */
    static String finding(Object... args) {
        Command.Result result = run(args);
        assertThat(result.exitCode()).as("%s", result).isOne();
        return result.out();
    }

    /** Returns the one line of a run that must fail. */
    static String error(Object... args) {
        return errorOf(run(args));
    }

    static String errorOf(Command.Result result) {
        assertThat(result.exitCode()).as("%s", result).isEqualTo(2);
        assertThat(result.err()).startsWith("jadios: ").hasLineCount(1).doesNotContain("Unexpected failure");
        return result.err();
    }

    /** Returns the words that run it in a new JVM. */
    static List<String> process(String... jvmOptions) {
        return Tools.java(Jadios.class, jvmOptions);
    }

    /** Runs one of these tests' Python scripts beside ADIOS2, h5py and numpy, and returns its output. */
    static String python(String script, Object... args) {
        Path file = Tools.root().resolve("src/test/resources/tools").resolve(script);
        return Command.run(Tools.adios2(Tools.ADIOS2, "python"), file, List.of(args))
                .checkedOut();
    }

    /** Returns the names in a folder. */
    static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
