package org.jadios.cli.jadios.convert;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.NotFoundException;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;
import org.jadios.cli.data.SeriesNames;
import org.jadios.cli.data.StreamNames;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.Terminal;

/**
 * Copies an SST stream for {@code jadios convert}, step by step until its writer ends. A stream cannot be read twice, so each
 * step is committed as it comes, and a recording that fails keeps its finished steps.
 */
record StreamRecorder(
        Terminal terminal, Path input, InputOptions source, NameOptions names, Path output, OutputOptions target) {
    /** How often a recorder that waits for a step looks for Ctrl-C. */
    private static final Duration POLL = Duration.ofMillis(200);

    /** Records one rank's share. */
    void run(Communicator comm) {
        AdiosIO reading = source.io(comm);
        try (StreamEngine in = reading.openStream(StreamNames.select(reading, input));
                StopSignal stop = new StopSignal("interrupted").withoutCleanupIf(StreamNames.isStream(output));
                ProgressBar progress = new ProgressBar(terminal, "convert")) {
            progress.hide();
            if (!awaitStep(in, stop)) {
                throw new NotFoundException("The stream " + input + " ended without a step, so nothing was written");
            }
            ConversionPlan plan = plan(in);
            if (target.isLossy()) {
                plan.surveyLosses(in, true);
            }
            CopyInstructions first = plan.instructions(comm.size());
            AdiosIO io = target.io(comm, first);
            if (comm.rank() == 0) {
                plan.lossWarnings(target.lossyArrays(first)).forEach(terminal::warn);
            }
            Set<String> variables = new HashSet<>();
            Set<String> firstArrays = first.outputNames(first.arrays());
            boolean newArrays = false;
            long steps = 0;
            try (WriteEngine out = OutputOptions.openStepwise(io, output)) {
                DatasetCopier copier =
                        new DatasetCopier(comm, in, io, out, SeriesNames.isPattern(output), progress, stop);
                try {
                    boolean warned = false;
                    do {
                        if (in.currentStep() != steps && !warned && comm.rank() == 0) {
                            warned = true;
                            terminal.warn("The writer did not send step %s, so its step %s is step %s of %s"
                                    .formatted(steps, in.currentStep(), steps, output));
                        }
                        CopyInstructions step = plan(in).instructions(comm.size());
                        copy(copier, step, comm);
                        steps++;
                        newArrays |= !firstArrays.containsAll(step.outputNames(step.arrays()));
                        variables.addAll(step.arrays());
                        variables.addAll(step.values());
                    } while (awaitStep(in, stop));
                } catch (AdiosException e) {
                    if (steps > 0 && comm.rank() == 0) {
                        terminal.warn(output + " keeps the " + DisplayText.counted(steps, "step") + " recorded so far");
                    }
                    throw e;
                }
            }
            if (comm.rank() == 0) {
                if (target.compresses() && newArrays) {
                    terminal.warn("Arrays that the first step lacked are stored plain");
                }
                terminal.println("Wrote " + output + ": " + DisplayText.counted(variables.size(), "variable") + " in "
                        + DisplayText.counted(steps, "step"));
            }
        }
    }

    /** A failure is announced before the writer closes, so that the other ranks get its cause and not just a dropped step. */
    private static void copy(DatasetCopier copier, CopyInstructions step, Communicator comm) {
        try {
            copier.run(step);
        } catch (RuntimeException e) {
            comm.abandon(e);
            throw e;
        }
    }

    private ConversionPlan plan(StreamEngine in) {
        return ConversionPlan.of(
                in, new long[] {in.currentStep()}, names.ofCurrentStep(in), names.isGiven(), target.forOpenPmd(output));
    }

    /** Moves to the next step, or returns false at the end of the stream. */
    private boolean awaitStep(StreamEngine in, StopSignal stop) {
        StepStatus status;
        while ((status = in.beginStep(POLL)) == StepStatus.NOT_READY) {
            stop.check();
        }
        if (status == StepStatus.WRITER_DIED) {
            throw new AdiosException("The writer ended without closing " + input);
        }
        return status == StepStatus.OK;
    }
}
