package org.jadios.examples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.RankTask;
import org.jadios.ThreadRanks;
import org.jadios.mpi.Mpi;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The entry point of {@code bin/example}. It parses the command line, starts the ranks and runs one example. */
@Command(
        name = "example",
        description = "Runs an example on thread ranks, or under mpiexec on MPI's ranks.",
        scope = ScopeType.INHERIT,
        showDefaultValues = true,
        sortOptions = false,
        subcommands = {
            Example.HeatCommand.class,
            Example.WatchCommand.class,
            Example.CheckpointCommand.class,
            Example.RestartCommand.class,
            Example.OpenPmdCommand.class
        })
public final class Example {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Example() {}

    /** Runs the named example. The status is 1 if it fails, and 2 if the command line is wrong. */
    public static void main(String[] args) {
        CommandLine line = new CommandLine(new Example()).setExpandAtFiles(false);
        line.registerConverter(Path.class, text -> {
            try {
                return Adios.path(text);
            } catch (AdiosException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        });
        line.setExecutionExceptionHandler((failure, command, parsed) -> {
            if (!(failure instanceof AdiosException)) {
                throw failure;
            }
            command.getErr().println("example: " + failure.getMessage());
            return 1;
        });
        CommandLine.IParameterExceptionHandler usual = line.getParameterExceptionHandler();
        line.setParameterExceptionHandler((failure, given) -> {
            // The parser quotes its arguments, and a URL may have a password or a token.
            String message = String.valueOf(failure.getMessage());
            String safe = message.replaceAll("://(?:[^/\\s]*@)?([^?\\s']*)[^\\s']*", "://$1");
            return usual.handleParseException(
                    safe.equals(message) ? failure : new CommandLine.ParameterException(failure.getCommandLine(), safe),
                    given);
        });
        System.exit(line.execute(args));
    }

    /** The base of all examples' commands: starts the ranks, and gives each an IO. */
    abstract static class OnRanks implements Callable<Integer> {
        @Option(
                names = "--ranks",
                paramLabel = "N",
                converter = Positive.class,
                description = "Thread ranks. Under mpiexec the ranks are MPI's instead.")
        int ranks = 4;

        @Option(
                names = "--set",
                paramLabel = "KEY=VALUE",
                showDefaultValue = CommandLine.Help.Visibility.NEVER,
                description = "An engine parameter, such as NumAggregators=2.")
        Map<String, String> parameters = new LinkedHashMap<>();

        @Option(
                names = "--config",
                paramLabel = "FILE",
                showDefaultValue = CommandLine.Help.Visibility.NEVER,
                description = "An ADIOS2 configuration file, XML or YAML. The IO is named 'example'.")
        @Nullable
        Path config;

        @Option(
                names = "--engine",
                paramLabel = "NAME",
                showDefaultValue = CommandLine.Help.Visibility.NEVER,
                description = "BP5, HDF5, SST to stream without files, or Null. By default the path's ending chooses.")
        @Nullable
        String engine;

        abstract void run(Communicator comm, AdiosIO io) throws InterruptedException;

        @Override
        public Integer call() {
            RankTask task = comm -> {
                AdiosIO io = (config == null ? Adios.create(comm) : Adios.create(comm, config)).declareIO("example");
                if (engine != null) {
                    io.setEngine(engine);
                }
                parameters.forEach(io::setParameter);
                run(comm, io);
            };
            try {
                if (Mpi.launched()) {
                    Mpi.run(task);
                } else {
                    ThreadRanks.run(ranks, task);
                }
            } catch (OutOfMemoryError e) {
                throw new AdiosException("Out of memory: choose smaller sizes, or give more with JAVA_OPTS=-Xmx8g", e);
            }
            return 0;
        }
    }

    @Command(name = "heat", description = "Simulates 2-D heat flow, writes its steps, reads them back and checks them.")
    static final class HeatCommand extends OnRanks {
        @Option(
                names = "--out",
                paramLabel = "PATH",
                description = "The dataset. A name ending in .h5 gives HDF5, and in .nc netCDF-4.")
        Path out = Path.of("heat.bp");

        @Option(names = "--rows", paramLabel = "N", converter = Positive.class, description = "Rows of the plate.")
        int rows = 1024;

        @Option(
                names = "--columns",
                paramLabel = "N",
                converter = Positive.class,
                description = "Columns of the plate.")
        int columns = 1024;

        @Option(names = "--steps", paramLabel = "N", converter = Positive.class, description = "Steps to write.")
        int steps = 10;

        @Option(
                names = "--pause",
                paramLabel = "MS",
                converter = NotNegative.class,
                description = "Milliseconds between steps, to leave time for watching.")
        int pause;

        @Override
        void run(Communicator comm, AdiosIO io) throws InterruptedException {
            Heat.run(comm, io, out, new Plate(comm, rows, columns), steps, Duration.ofMillis(pause));
        }
    }

    @Command(name = "watch", description = "Follows the dataset of a running heat example, and analyses each step.")
    static final class WatchCommand extends OnRanks {
        @Option(names = "--from", paramLabel = "PATH", description = "The dataset, which need not exist yet.")
        Path from = Path.of("heat.bp");

        @Option(
                names = "--timeout",
                paramLabel = "SECONDS",
                converter = NotNegative.class,
                description = "How long to wait for the dataset, and for each step.")
        int timeout = 60;

        @Override
        void run(Communicator comm, AdiosIO io) {
            Watch.run(comm, io, from, Duration.ofSeconds(timeout));
        }
    }

    @Command(name = "checkpoint", description = "Moves particles between ranks, and writes checkpoints of them.")
    static final class CheckpointCommand extends OnRanks {
        @Option(names = "--out", paramLabel = "PATH", description = "The dataset. A name ending in .h5 gives HDF5.")
        Path out = Path.of("ckpt.bp");

        @Option(names = "--particles", paramLabel = "N", converter = Positive.class, description = "Particles in all.")
        int particles = 100_000;

        @Option(names = "--steps", paramLabel = "N", converter = Positive.class, description = "Checkpoints to write.")
        int steps = 3;

        @Override
        void run(Communicator comm, AdiosIO io) {
            Checkpoint.write(comm, io, out, particles, steps);
        }
    }

    @Command(
            name = "restart",
            description =
                    "Continues from the last checkpoint, on any number of ranks, and compares the end with an uninterrupted run.")
    static final class RestartCommand extends OnRanks {
        @Option(names = "--from", paramLabel = "PATH", description = "The dataset that checkpoint wrote.")
        Path from = Path.of("ckpt.bp");

        @Option(
                names = "--iterations",
                paramLabel = "N",
                converter = NotNegative.class,
                description = "Further iterations.")
        int iterations = 20;

        @Override
        void run(Communicator comm, AdiosIO io) {
            Checkpoint.restart(comm, io, from, iterations);
        }
    }

    @Command(
            name = "openpmd",
            description = "Writes an openPMD series, and prints its field and particles in SI units.")
    static final class OpenPmdCommand extends OnRanks {
        @Option(names = "--out", paramLabel = "PATTERN", description = "The series. A name ending in .h5 gives HDF5.")
        Path out = Path.of("plasma_%06T.bp");

        @Option(
                names = "--from",
                paramLabel = "PATTERN",
                showDefaultValue = CommandLine.Help.Visibility.NEVER,
                description = "Only read this series, which has a mesh E and a species e.")
        @Nullable
        Path from;

        @Override
        void run(Communicator comm, AdiosIO io) {
            if (from == null) {
                OpenPmdWriting.write(comm, io, out);
            }
            OpenPmdReading.summarize(comm, io, from == null ? out : from);
        }
    }

    static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return atLeast(1, text);
        }
    }

    static final class NotNegative implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return atLeast(0, text);
        }
    }

    private static int atLeast(int least, String text) {
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least) {
            throw new TypeConversionException("'" + text + "' is not a whole number from " + least + " to 999999999");
        }
        return Integer.parseInt(text);
    }
}
