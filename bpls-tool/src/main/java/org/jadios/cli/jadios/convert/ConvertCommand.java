package org.jadios.cli.jadios.convert;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DraftEngine;
import org.jadios.RankFailedException;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.WriteEngine;
import org.jadios.cli.data.InputProtection;
import org.jadios.cli.data.SeriesNames;
import org.jadios.cli.data.StreamNames;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.cli.openpmd.OpenPmdCopy;
import org.jadios.mpi.Mpi;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios convert}: copies a dataset to BP5 or HDF5, optionally compressed or in part, on one or more ranks. */
@Command(
        name = "convert",
        header = "Copy a dataset to BP5 or HDF5.",
        description = "Keeps kinds, types, shapes, blocks and attributes. It copies everything that was chosen, or"
                + " fails and leaves no output. Chosen steps are numbered from 0 again. Runs under mpiexec too.",
        footer = {
            "  jadios convert sim.bp sim.h5",
            "  jadios convert old.bp new.bp --compress zstd",
            "  jadios convert d_%%T.bp packed/d_%%06T.h5 --compress zlib",
            "  jadios convert heat.sst heat.bp",
            "  jadios convert sim.bp last.bp --steps -1 -v T -v 'e/*'",
            "  jadios convert damaged.bp saved.bp --salvage --steps 1:",
            "  mpiexec -n 16 jadios convert big.bp packed.bp --subfiles 4"
        })
public final class ConvertCommand implements Callable<Integer> {
    private static final int MAX_THREAD_RANKS = 1024;

    private final Terminal terminal;

    @Parameters(
            index = "0",
            paramLabel = "INPUT",
            description = "A BP5, BP4, BP3 or HDF5 dataset, or NAME.sst to record the SST stream NAME.")
    private Path input = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "OUTPUT",
            description = "HDF5 if it ends in .h5, .hdf5, .hdf or .vtkhdf, netCDF-4 if in .nc or .nc4, otherwise BP5."
                    + " A name with %%T gets a file for each step. NAME.sst replays the input as the SST stream NAME.")
    private Path output = Path.of("");

    @Mixin
    private NameOptions names = new NameOptions();

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private OutputOptions target = new OutputOptions();

    @Option(
            names = "--ranks",
            paramLabel = "N",
            description = "Without mpiexec, copy with N ranks as threads. Default: as few as the output needs.")
    private int ranks;

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public ConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (Mpi.launched()) {
            return underMpi();
        }
        if (StreamNames.isStream(input)) {
            ThreadRanks.run(threadRanks(1), this::record);
            return JadiosExitCode.OK;
        }
        ConversionPlan plan = plan();
        int threads = threadRanks(plan.minimumRanks());
        CopyInstructions instructions = plan.instructions(threads);
        checkOutput(threads);
        if (threads == 1) {
            copy(Communicator.self(), instructions);
        } else {
            ThreadRanks.run(threads, comm -> copy(comm, instructions));
        }
        report(plan, instructions);
        return JadiosExitCode.OK;
    }

    private int threadRanks(int minimum) {
        int threads = ranks != 0 ? ranks : Math.max(target.subfiles(), minimum);
        if (threads < 1 || threads > MAX_THREAD_RANKS) {
            throw new UsageException(
                    "Cannot convert with " + threads + " ranks: without mpiexec there can be 1 to " + MAX_THREAD_RANKS);
        }
        return threads;
    }

    private void record(Communicator comm) {
        if (steps.isGiven()) {
            throw new UsageException("--steps does not apply to a stream");
        }
        if (comm.rank() == 0) {
            target.check(output, comm.size());
        }
        comm.barrier();
        new StreamRecorder(terminal, input, source, names, output, target).run(comm);
    }

    /** Rank 0 checks the request before the others begin. Only the rank where a failure began prints it. */
    private int underMpi() {
        AtomicBoolean reportedByAnotherRank = new AtomicBoolean();
        try {
            Mpi.run(comm -> {
                try {
                    if (StreamNames.isStream(input)) {
                        record(comm);
                    } else if (comm.rank() == 0) {
                        runFirstRank(comm);
                    } else {
                        copy(comm, CopyInstructions.receive(comm));
                    }
                } catch (RankFailedException e) {
                    reportedByAnotherRank.set(e.rank() != comm.rank());
                    throw e;
                }
            });
        } catch (AdiosException e) {
            if (!reportedByAnotherRank.get()) {
                throw e;
            }
            return JadiosExitCode.ERROR;
        }
        return JadiosExitCode.OK;
    }

    private void runFirstRank(Communicator comm) throws IOException {
        if (ranks != 0) {
            throw new UsageException("--ranks does not apply under mpiexec, which gives the ranks");
        }
        ConversionPlan plan = plan();
        CopyInstructions instructions = plan.instructions(comm.size());
        checkOutput(comm.size());
        copy(comm, instructions.send(comm));
        report(plan, instructions);
    }

    private ConversionPlan plan() {
        try (ReadEngine in = source.open(input)) {
            long[] chosen = steps.of(in);
            ConversionPlan plan =
                    ConversionPlan.of(in, chosen, names.of(chosen, in), names.isGiven(), target.forOpenPmd(output));
            if (target.isLossy()) {
                plan.surveyLosses(in, false);
            }
            return plan;
        }
    }

    private void checkOutput(int size) throws IOException {
        target.check(output, size);
        InputProtection.protect(input, output);
    }

    private void copy(Communicator comm, CopyInstructions instructions) {
        AdiosIO io = target.io(comm, instructions);
        boolean replays = StreamNames.isStream(output);
        boolean series = SeriesNames.isPattern(output);
        try (StopSignal stop = new StopSignal(replays ? "interrupted" : "interrupted, so nothing was written")
                        .withoutCleanupIf(replays);
                ProgressBar progress = new ProgressBar(terminal, "convert");
                ReadEngine in = source.io(comm).openReader(input);
                WriteEngine out = replays ? OutputOptions.openStepwise(io, output) : io.openDraft(output)) {
            if (comm.rank() != 0) {
                progress.hide();
            }
            try {
                new DatasetCopier(comm, in, io, out, series, progress, stop).run(instructions);
                if (!replays) {
                    ((DraftEngine) out).publish();
                }
            } catch (RuntimeException e) {
                // Announce the failure before the writer closes, so that the other ranks get its cause and not just a
                // dropped step.
                comm.abandon(e);
                throw e;
            }
        }
    }

    private void report(ConversionPlan plan, CopyInstructions instructions) {
        plan.warnings(instructions).forEach(terminal::warn);
        OpenPmdCopy openPmd = instructions.openPmd();
        if (openPmd != null) {
            openPmd.warnings(target.compresses() && !target.isLossy()).forEach(terminal::warn);
        }
        plan.lossWarnings(target.lossyArrays(instructions)).forEach(terminal::warn);
        int variables = instructions.arrays().size() + instructions.values().size();
        terminal.println("Wrote " + output + ": " + DisplayText.counted(variables, "variable") + " in "
                + DisplayText.counted(instructions.steps().size(), "step"));
    }
}
