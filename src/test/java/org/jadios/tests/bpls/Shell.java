package org.jadios.tests.bpls;

import java.nio.file.Path;
import org.jadios.cli.testing.Cli;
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
        Cli.Result result = Cli.bpls(dataset, line);
        return new Command.Result(result.command(), result.exitCode(), result.out(), result.err());
    }

    /** Runs ADIOS2's. */
    static Command.Result theirs(Path dataset, String line) {
        return Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), Cli.bplsArguments(dataset, line));
    }
}
