package org.jadios.tests.tools;

import java.nio.file.Path;
import java.util.List;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.testing.Cli;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Runs the {@code jadios} command and these tests' Python scripts as separate processes. */
final class Processes {
    private Processes() {}

    /** Returns the command line that runs jadios in a new JVM. */
    static List<String> jadios(String... jvmOptions) {
        return Tools.java(Jadios.class, jvmOptions);
    }

    /** Runs one of these tests' Python scripts beside ADIOS2, h5py and numpy, and returns its output. */
    static String python(String script, Object... args) {
        Path file = Tools.root().resolve("src/test/resources/tools").resolve(script);
        return Command.run(Tools.adios2(Tools.ADIOS2, "python"), file, List.of(args))
                .checkedOut();
    }

    /** Returns the one error line of a process that must have failed. */
    static String errorOf(Command.Result result) {
        return Cli.errorOf(new Cli.Result(result.command(), result.exitCode(), result.out(), result.err()));
    }
}
