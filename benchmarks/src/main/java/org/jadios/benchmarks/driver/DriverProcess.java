package org.jadios.benchmarks.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jadios.Communicator;
import org.jadios.mpi.Mpi;
import org.jspecify.annotations.Nullable;

/** The main class of a JVM that {@code bin/bench} measures: one rank, which runs {@link DriverCommand}s. */
public final class DriverProcess {
    private static final int FIRST_COMMAND = 6;

    private final IoDriver driver;
    private final String rawFile;
    private final File memory;
    private final Path dataset;

    private DriverProcess(String[] args, @Nullable Communicator comm, int rank) throws IOException {
        DriverPlan plan = new DriverPlan(args[2] + rank);
        this.driver = switch (args[0]) {
            case "jadios" -> new JadiosDriver(plan, comm);
            default ->
                new PlainLoopDriver(
                        plan,
                        comm,
                        Integer.parseInt(args[0].substring(args[0].indexOf(':') + 1)),
                        args[0].startsWith("full:"));
        };
        this.rawFile = args[4] + "/raw." + rank;
        this.memory = new File(args[4] + ".memory");
        this.dataset = Path.of(args[5]);
    }

    /**
     * Takes the driver ({@code jadios}, or the number of threads of the plain loop, after {@code full:} for the full loop), and then the
     * arguments of every driver, which {@link DriverCommand} lists.
     */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (args[1].equals("1")) {
            run(args, null, 0);
        } else {
            Mpi.run(comm -> run(args, comm, comm.rank()));
        }
    }

    private static void run(String[] args, @Nullable Communicator comm, int rank)
            throws IOException, InterruptedException {
        DriverProcess process = new DriverProcess(args, comm, rank);
        if (args.length > FIRST_COMMAND) {
            try (PrintStream answers = new PrintStream(new FileOutputStream(args[3] + rank), true, US_ASCII)) {
                for (int i = FIRST_COMMAND; i < args.length; i++) {
                    process.perform(args[i], answers);
                }
            }
            return;
        }
        try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(args[3]))) {
            BufferedReader commands = new BufferedReader(Channels.newReader(socket, US_ASCII));
            PrintStream answers = new PrintStream(Channels.newOutputStream(socket), true, US_ASCII);
            answers.print(rank + "\n" + ProcessHandle.current().pid() + "\n");
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                process.perform(line, answers);
            }
        }
    }

    /** Takes the command by its name, since {@code Enum.valueOf} would start up reflection before a first call. */
    private void perform(String command, PrintStream answers) throws IOException, InterruptedException {
        long answer = 0;
        switch (command) {
            case "LOAD" -> driver.load(rawFile);
            case "CLEAR" -> driver.clear();
            case "FREE_MEMORY" -> answer = memory.delete() ? 1 : 0;
            case "DIGEST" -> answer = driver.digest();
            case "LARGEST_ERROR" -> answer = Double.doubleToLongBits(driver.largestError(rawFile));
            case "WRITE" -> answer = driver.write(dataset);
            case "READ" -> answer = driver.read(dataset);
            case "SETUP_TIME" -> answer = driver.setupNanos;
            case "COMPILED" -> answer = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
            case "EMIT" -> answer = driver.emit(dataset);
            case "FOLLOW" -> {
                driver.follow(dataset, clock -> answers.print(clock + "\n"));
                return;
            }
            default -> throw new IllegalArgumentException("There is no command " + command);
        }
        answers.print(answer + "\n");
    }
}
