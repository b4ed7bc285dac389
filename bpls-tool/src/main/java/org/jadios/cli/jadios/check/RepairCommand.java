package org.jadios.cli.jadios.check;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jadios.Communicator;
import org.jadios.Repair;
import org.jadios.UsageException;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios repair}: shows the {@link Repair} that a crashed writer's dataset needs, and applies it if asked. */
@Command(
        name = "repair",
        header = "Close a crashed writer's dataset and drop its incomplete last step.",
        description = "Afterwards ADIOS2 reads it and appends to it again. Without --yes it only shows what it would"
                + " do, and exits with 1 if there is anything.",
        footer = {
            "  jadios repair sim.bp",
            "  jadios repair sim.bp --yes",
            "  jadios repair sim.bp --yes --drop-finished-steps"
        })
public final class RepairCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "DATASET", description = "A dataset whose writer has ended.")
    private Path dataset = Path.of("");

    @Option(
            names = {"-y", "--yes"},
            description = "Make the changes.")
    private boolean yes;

    @Option(
            names = "--drop-finished-steps",
            description = "Let the repair drop finished steps whose bytes are missing or damaged.")
    private boolean drop;

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public RepairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Repair repair = source.io(Communicator.self()).planRepair(dataset);
        String kept = DisplayText.counted(repair.keptSteps(), "step");
        if (repair.actions().isEmpty()) {
            terminal.println(dataset + " needs no repair (" + kept + "). jadios verify checks its data.");
            return JadiosExitCode.OK;
        }
        boolean drops = repair.droppedSteps() > 0;
        String outcome = kept + " kept, " + DisplayText.counted(repair.droppedSteps(), "finished step") + " dropped";
        terminal.println("Repair of " + dataset + ": " + outcome);
        repair.actions().forEach(action -> terminal.println("  " + DisplayText.printable(action)));
        if (!yes) {
            terminal.println("Nothing was changed. To do this, add --yes" + (drops ? " --drop-finished-steps" : ""));
            return JadiosExitCode.PROBLEM_FOUND;
        }
        if (drops && !drop) {
            throw new UsageException("Nothing was changed: the repair of " + dataset + " would drop "
                    + DisplayText.counted(repair.droppedSteps(), "finished step")
                    + ", which needs --drop-finished-steps");
        }
        if (drops) {
            repair.applyDroppingSteps();
        } else {
            repair.apply();
        }
        terminal.println("Repaired.");
        return JadiosExitCode.OK;
    }
}
