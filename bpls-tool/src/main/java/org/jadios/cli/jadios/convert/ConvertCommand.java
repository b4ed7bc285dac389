package org.jadios.cli.jadios.convert;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.RankFailedException;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.WriteEngine;
import org.jadios.cli.jadios.common.Draft;
import org.jadios.cli.jadios.common.Exit;
import org.jadios.cli.jadios.common.Meter;
import org.jadios.cli.jadios.common.Names;
import org.jadios.cli.jadios.common.Quoting;
import org.jadios.cli.jadios.common.Source;
import org.jadios.cli.jadios.common.Steps;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.mpi.Mpi;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Copies a dataset into another format or layout. */
@Command(
        name = "convert",
        header = "Copy a dataset to BP5 or HDF5.",
        description = "Keeps kinds, types, shapes, blocks and attributes. It copies everything that was chosen, or"
                + " fails and leaves no output. Chosen steps are numbered from 0 again. Runs under mpiexec too.",
        footer = {
            "  jadios convert sim.bp sim.h5",
            "  jadios convert old.bp new.bp --compress zstd",
            "  jadios convert sim.bp last.bp --steps -1 -v T -v 'e/*'",
            "  jadios convert damaged.bp saved.bp -P VerifyChecksums=Off",
            "  mpiexec -n 16 jadios convert big.bp packed.bp --subfiles 4"
        })
public final class ConvertCommand implements Callable<Integer> {
    private static final int MAX_THREAD_RANKS = 1024;

    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "INPUT", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path input = Path.of("");

    @Parameters(index = "1", paramLabel = "OUTPUT", description = "HDF5 if it ends in .h5 or .hdf5, otherwise BP5.")
    private Path output = Path.of("");

    @Mixin
    private Names names = new Names();

    @Mixin
    private Steps steps = new Steps();

    @Mixin
    private Target target = new Target();

    @Option(
            names = "--ranks",
            paramLabel = "N",
            description = "Without mpiexec, copy with N ranks as threads. Default: as few as the output needs.")
    private int ranks;

    @Mixin
    private Source source = new Source();

    /** Creates the command. */
    public ConvertCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (Mpi.launched()) {
            return underMpi();
        }
        Plan plan = plan();
        int threads = ranks != 0 ? ranks : Math.max(target.subfiles(), plan.leastRanks());
        if (threads < 1 || threads > MAX_THREAD_RANKS) {
            throw new UsageException(
                    "Cannot convert with " + threads + " ranks: without mpiexec there can be 1 to " + MAX_THREAD_RANKS);
        }
        Orders orders = plan.orders(threads);
        try (Draft draft = begin(threads)) {
            if (threads == 1) {
                copy(Communicator.self(), orders, draft);
            } else {
                ThreadRanks.run(threads, comm -> copy(comm, orders, draft));
            }
            finish(plan, orders, draft);
        }
        return Exit.OK;
    }

    /** Rank 0 checks the request before the others begin, and a failure is told only by the rank where it began. */
    private int underMpi() {
        AtomicBoolean toldElsewhere = new AtomicBoolean();
        try {
            Mpi.run(comm -> {
                try {
                    if (comm.rank() == 0) {
                        lead(comm);
                    } else {
                        follow(comm);
                    }
                } catch (RankFailedException e) {
                    toldElsewhere.set(e.rank() != comm.rank());
                    throw e;
                }
            });
        } catch (AdiosException e) {
            if (!toldElsewhere.get()) {
                throw e;
            }
            return Exit.TROUBLE;
        }
        return Exit.OK;
    }

    private void lead(Communicator comm) throws IOException {
        if (ranks != 0) {
            throw new UsageException("--ranks does not apply under mpiexec, which gives the ranks");
        }
        Plan plan = plan();
        Orders orders = plan.orders(comm.size());
        try (Draft draft = begin(comm.size())) {
            comm.broadcast(DataType.STRING, new String[] {draft.path().toString()}, 0);
            copy(comm, orders.send(comm), draft);
            comm.barrier();
            finish(plan, orders, draft);
        }
    }

    private void follow(Communicator comm) {
        try (Draft draft = Draft.join(Path.of(comm.broadcast(DataType.STRING, null, 0)[0]))) {
            copy(comm, Orders.receive(comm), draft);
            draft.keep();
            comm.barrier();
        }
    }

    private Plan plan() {
        try (ReadEngine in = source.open(input)) {
            long[] chosen = steps.of(in);
            return Plan.of(in, chosen, names.of(chosen, in));
        }
    }

    private Draft begin(int size) throws IOException {
        target.check(output, size);
        return Draft.of(output, input);
    }

    private void copy(Communicator comm, Orders orders, Draft draft) {
        AdiosIO io = target.io(comm, orders.arrays());
        try (Meter meter = new Meter(terminal, "convert");
                ReadEngine in = source.io(comm).openReader(input);
                WriteEngine out = io.openWriter(draft.path())) {
            if (comm.rank() != 0) {
                meter.hide();
            }
            try {
                new Copier(comm, orders, in, io, out, meter).run();
            } catch (RuntimeException e) {
                // Before the writer closes, so that the others hear the cause and not just that a step was dropped.
                comm.abandon(e);
                throw e;
            }
        }
    }

    private void finish(Plan plan, Orders orders, Draft draft) throws IOException {
        target.publish(draft, output);
        plan.warnings(orders).forEach(terminal::warn);
        int variables = orders.arrays().size() + orders.values().size();
        terminal.println("Wrote " + output + ": " + Quoting.counted(variables, "variable") + " in "
                + Quoting.counted(orders.steps().size(), "step"));
    }
}
