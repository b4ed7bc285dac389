package org.jadios.cli.jadios.export;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.RegionOptions;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.TemporaryOutput;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.cli.text.BufferedOutput;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios export}: writes a selection of one variable as a NumPy {@code .npy} file or as CSV. */
@Command(
        name = "export",
        header = "Write a selection as .npy or CSV.",
        description = "Without --steps it takes the last step of an array, and all steps of a global value."
                + " In a .npy file, a list or range of steps becomes the first axis, and the blocks of a local array"
                + " are laid end to end.",
        footer = {
            "  jadios export sim.bp T -o T.npy",
            "  jadios export sim.bp T --steps 0:-1 -s 100,0 -c 1,-1 -o row.npy",
            "  jadios export sim.bp time > time.csv",
            "  jadios export sim.bp cells --block 2 --bare -o cells.csv"
        })
public final class ExportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Parameters(index = "1", paramLabel = "VARIABLE", description = "The variable's full name.")
    private String name = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .npy or .csv file to write or replace. Default: CSV on standard output.")
    private @Nullable Path output;

    @Option(names = "--bare", description = "In CSV, leave out the header and the columns of steps and indices.")
    private boolean bare;

    @Option(
            names = "--unpack",
            description = "Apply netCDF's scale_factor, add_offset and _FillValue, which gives doubles and NaN.")
    private boolean unpack;

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private RegionOptions region = new RegionOptions();

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public ExportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try (ReadEngine in = source.open(dataset)) {
            List<VariablePart> parts = region.parts(in, name, steps);
            if (output == null) {
                try (ProgressBar progress = progress(parts)) {
                    progress.hideIfOutputIsTerminal();
                    csv(parts).write(terminal.out(), progress);
                }
            } else {
                String shape = write(parts, output);
                terminal.println("Wrote " + output + ": " + DisplayText.printable(name) + " " + stepsOf(parts) + shape);
            }
        }
        return JadiosExitCode.OK;
    }

    private String write(List<VariablePart> parts, Path file) throws IOException {
        String lowered = file.toString().toLowerCase(Locale.ROOT);
        if (!lowered.endsWith(".npy") && !lowered.endsWith(".csv")) {
            throw new UsageException("Cannot tell the format of " + file + ": its name must end in .npy or .csv");
        }
        try (TemporaryOutput temporary = TemporaryOutput.of(file, dataset)) {
            String shape = "";
            try (BufferedOutput out = new BufferedOutput(Files.newOutputStream(temporary.path()), file.toString());
                    ProgressBar progress = progress(parts)) {
                if (lowered.endsWith(".npy")) {
                    boolean value = parts.get(0).variable().kind() == Kind.GLOBAL_VALUE;
                    NpyWriter npy = steps.isSeries() || (value && !steps.isGiven())
                            ? NpyWriter.stacked(parts)
                            : NpyWriter.of(parts);
                    npy.write(out, progress, unpack);
                    shape = ", shape " + npy.shape();
                } else {
                    csv(parts).write(out, progress);
                }
            }
            temporary.publish();
            return shape;
        }
    }

    private ProgressBar progress(List<VariablePart> parts) {
        ProgressBar progress = new ProgressBar(terminal, "export");
        progress.begin(0, 1, VariablePart.elementCount(parts));
        return progress;
    }

    private CsvWriter csv(List<VariablePart> parts) {
        return new CsvWriter(parts, bare ? CsvWriter.Style.BARE : CsvWriter.Style.LABELLED, unpack);
    }

    private static String stepsOf(List<VariablePart> parts) {
        long first = parts.get(0).step();
        long last = parts.get(parts.size() - 1).step();
        long count = parts.stream().mapToLong(VariablePart::step).distinct().count();
        return count == 1 ? "at step " + first : "at " + count + " steps from " + first + " to " + last;
    }
}
