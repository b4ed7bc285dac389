package org.jadios.cli.jadios.check;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jadios.Communicator;
import org.jadios.Verification;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios verify}: checks a dataset with {@link org.jadios.AdiosIO#verify} and prints the result. */
@Command(
        name = "verify",
        header = "Check a dataset's structure and checksums.",
        description = "Reads all of it, names each piece of damage, and says what has no checksums."
                + " Exits with 0 if it found no damage, 1 if it did, and 2 if it could not check.",
        footer = {"  jadios verify sim.bp", "  jadios verify --strict copy.bp && echo safe to delete the original"})
public final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Option(names = "--strict", description = "Exit with 1 also if anything is unchecked, or there is a notice.")
    private boolean strict;

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Verification found;
        try (ProgressBar progress = new ProgressBar(terminal, "verify")) {
            found = source.io(Communicator.self()).verify(dataset, (done, total) -> progress.begin(done, total, 1));
        }
        print("damaged: ", found.damage());
        print("unchecked: ", found.unchecked());
        print("notice: ", found.notices());
        String verdict = found.unchecked().isEmpty() ? "intact" : "no damage found, but not all could be checked";
        if (!found.isIntact()) {
            verdict = "DAMAGED in " + DisplayText.counted(found.damage().size(), "place");
        }
        terminal.println(dataset + ": " + verdict + " (" + DisplayText.counted(found.stepCount(), "step") + ", "
                + DisplayText.counted(found.checkedBytes(), "byte") + " of arrays checked)");
        boolean doubts = !found.unchecked().isEmpty() || !found.notices().isEmpty();
        return !found.isIntact() || (strict && doubts) ? JadiosExitCode.PROBLEM_FOUND : JadiosExitCode.OK;
    }

    private void print(String label, List<String> lines) {
        lines.forEach(line -> terminal.println(label + DisplayText.printable(line)));
    }
}
