package org.jadios.cli.jadios.diff;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios diff}: compares two datasets of any formats, and prints where they differ. */
@Command(
        name = "diff",
        header = "Compare two datasets of any formats.",
        description = "Compares steps, variables and attributes, and shows the first and the largest difference of"
                + " each. NaN equals NaN. How a global array is split into blocks does not count."
                + " Exits with 0 if they are the same, 1 if they differ, and 2 on an error.",
        footer = {
            "  jadios diff sim.bp sim.h5",
            "  jadios diff run1.bp run2.bp --rel 1e-12 --abs 1e-15 -x walltime",
            "  jadios diff double.bp float.bp -v T --ignore-types --rel 1e-7"
        })
public final class DiffCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "FIRST", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path first = Path.of("");

    @Parameters(index = "1", paramLabel = "SECOND", description = "Another one.")
    private Path second = Path.of("");

    @Option(
            names = {"-a", "--abs"},
            paramLabel = "TOL",
            description = "Accept |a - b| <= TOL.")
    private double absolute;

    @Option(
            names = {"-r", "--rel"},
            paramLabel = "TOL",
            description = "Accept |a - b| <= TOL * max(|a|, |b|). One of the two tolerances is enough.")
    private double relative;

    @Option(names = "--ignore-types", description = "Compare just the values where types or kinds differ.")
    private boolean ignoreTypes;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print nothing, and stop after the first step that differs.")
    private boolean quiet;

    @Mixin
    private NameOptions names = new NameOptions();

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public DiffCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Tolerance tolerance = new Tolerance(absolute, relative);
        DatasetComparison comparison;
        try (ReadEngine a = source.open(first);
                ReadEngine b = source.open(second);
                ProgressBar progress = new ProgressBar(terminal, "diff")) {
            long[] chosen = steps.of(a.stepCount() >= b.stepCount() ? a : b);
            DatasetComparison.Rules rules = new DatasetComparison.Rules(names.of(chosen, a, b), tolerance, ignoreTypes);
            comparison = new DatasetComparison(a, b, rules, progress);

            comparison.compareStepCounts(chosen);
            for (int i = 0; i < chosen.length && !(quiet && comparison.differs()); i++) {
                comparison.compareStep(chosen[i], i, chosen.length);
            }
        }
        if (!quiet) {
            comparison.report().forEach(line -> terminal.println(DisplayText.printable(line)));
        }
        comparison.unreadable().ifPresent(reason -> {
            throw new UnsupportedException(reason + ". --exclude leaves it out");
        });
        return comparison.differs() ? JadiosExitCode.PROBLEM_FOUND : JadiosExitCode.OK;
    }
}
