package org.jadios.cli.jadios.common;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import picocli.CommandLine.Option;

/** The {@code --param} and {@code --salvage} options, which set engine parameters for reading. Opens a command's input with them. */
public final class InputOptions {
    @Option(
            names = {"-P", "--param"},
            paramLabel = "KEY=VALUE",
            description = "An engine parameter for reading, such as VerifyChecksums=Off. Repeatable.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--salvage",
            description =
                    "Read what is left of a damaged dataset, and warn of what is left out. Checksums are still verified.")
    private boolean salvage;

    /** Returns a new IO on the given ranks, with the parameters set. */
    public AdiosIO io(Communicator comm) {
        AdiosIO io = Adios.create(comm).declareIO("input");
        parameters.forEach(io::setParameter);
        if (salvage) {
            io.setParameter("Salvage", "On");
        }
        return io;
    }

    /** Returns whether a parameter gives the steps other numbers than they are stored under. */
    public boolean renumbersSteps() {
        return parameters.keySet().stream()
                .anyMatch(key -> key.replaceAll("[^A-Za-z]", "").equalsIgnoreCase("SelectSteps"));
    }

    /** Opens a dataset on this rank alone. */
    public ReadEngine open(Path dataset) {
        return io(Communicator.self()).openReader(dataset);
    }
}
