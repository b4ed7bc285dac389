package org.jadios.benchmarks.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.Communicator;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.ValueDigest;
import org.jadios.mpi.Mpi;

/**
 * The main class of a JVM that {@code bin/bench} measures: one rank, which runs the {@link DriverCommand}s from its
 * socket until that closes.
 */
public final class DriverProcess {
    private DriverProcess() {}

    /**
     * Takes the driver ({@code jadios}, {@code jhdf}, or the number of threads for bare calls), the file with the job,
     * the socket, the folder of raw files, and the dataset.
     */
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        BenchmarkJob job;
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(Path.of(args[1])))) {
            job = (BenchmarkJob) in.readObject();
        }
        if (job.ranks() == 1) {
            runCommands(job, Communicator.self(), args);
        } else {
            Mpi.run(comm -> runCommands(job, comm, args));
        }
    }

    private static void runCommands(BenchmarkJob job, Communicator comm, String[] args) throws IOException {
        IoDriver driver = switch (args[0]) {
            case "jadios" -> new JadiosDriver(job, comm);
            case "jhdf" -> new JhdfDriver(job);
            default -> new BareCallsDriver(job, comm, Integer.parseInt(args[0]));
        };
        Path rawFile = DatasetSpec.rawFile(Path.of(args[3]), comm.rank());
        Path dataset = Path.of(args[4]);
        try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(args[2]))) {
            BufferedReader commands = new BufferedReader(Channels.newReader(socket, US_ASCII));
            PrintWriter answers = new PrintWriter(Channels.newWriter(socket, US_ASCII), true);
            answers.println(comm.rank());
            answers.println(ProcessHandle.current().pid());
            for (String line = commands.readLine(); line != null; line = commands.readLine()) {
                switch (DriverCommand.valueOf(line)) {
                    case LOAD -> {
                        driver.load(rawFile);
                        answers.println(0);
                    }
                    case CLEAR -> {
                        driver.clear();
                        answers.println(0);
                    }
                    case DIGEST -> {
                        ValueDigest digest = new ValueDigest();
                        driver.values(digest);
                        answers.println(digest.value());
                    }
                    case WRITE -> answers.println(driver.write(dataset));
                    case READ -> answers.println(driver.read(dataset));
                    case COMPILED ->
                        answers.println(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
                    case EMIT -> answers.println(driver.emit(dataset));
                    case FOLLOW -> driver.follow(dataset, answers::println);
                }
            }
        }
    }
}
