package org.jadios.tests.bpls;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.cli.bpls.Bpls;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.Console;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Runs either bpls on a dataset. The other arguments are given as one line, split at blanks. */
final class Shell {
    private Shell() {}

    static Path script(String name) {
        return Tools.root().resolve("src/test/resources/bpls").resolve(name);
    }

    /** Runs ours, in this process. */
    static Command.Result ours(Path dataset, String line) {
        return ours(dataset, line, new ByteArrayOutputStream());
    }

    static Command.Result ours(Path dataset, String line, ByteArrayOutputStream out) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                "bpls", new BufferedOutput(out, "memory"), new PrintStream(err, true, StandardCharsets.UTF_8));
        List<String> words = words(dataset, line);
        int code = Bpls.run(console, words.toArray(String[]::new));
        return new Command.Result(
                words, code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Runs ADIOS2's. */
    static Command.Result theirs(Path dataset, String line) {
        return Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), words(dataset, line));
    }

    private static List<String> words(Path dataset, String line) {
        List<String> words = new ArrayList<>(List.of(dataset.toString()));
        if (!line.isBlank()) {
            words.addAll(List.of(line.strip().split(" +", -1)));
        }
        return words;
    }
}
