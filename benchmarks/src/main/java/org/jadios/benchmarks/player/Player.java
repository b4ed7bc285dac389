package org.jadios.benchmarks.player;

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
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Digest;
import org.jadios.benchmarks.workload.Job;
import org.jadios.mpi.Mpi;

/** One rank of a JVM contestant. It obeys {@link Order}s until its socket closes. */
public final class Player {
    private Player() {}

    /**
     * Takes the contestant ({@code jadios}, {@code jhdf}, or the number of threads for bare calls), the file with the
     * job, the socket, the folder of raw files, and the dataset.
     */
    public static void main(String[] args) throws IOException, ClassNotFoundException {
        Job job;
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(Path.of(args[1])))) {
            job = (Job) in.readObject();
        }
        if (job.ranks() == 1) {
            play(job, Communicator.self(), args);
        } else {
            Mpi.run(comm -> play(job, comm, args));
        }
    }

    private static void play(Job job, Communicator comm, String[] args) throws IOException {
        Contestant contestant = switch (args[0]) {
            case "jadios" -> new JadiosContestant(job, comm);
            case "jhdf" -> new JhdfContestant(job);
            default -> new BareContestant(job, comm, Integer.parseInt(args[0]));
        };
        Path rawFile = Dataset.rawFile(Path.of(args[3]), comm.rank());
        Path dataset = Path.of(args[4]);
        try (SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(args[2]))) {
            BufferedReader orders = new BufferedReader(Channels.newReader(socket, US_ASCII));
            PrintWriter answers = new PrintWriter(Channels.newWriter(socket, US_ASCII), true);
            answers.println(comm.rank());
            answers.println(ProcessHandle.current().pid());
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                switch (Order.valueOf(line)) {
                    case LOAD -> {
                        contestant.load(rawFile);
                        answers.println(0);
                    }
                    case CLEAR -> {
                        contestant.clear();
                        answers.println(0);
                    }
                    case DIGEST -> {
                        Digest digest = new Digest();
                        contestant.values(digest);
                        answers.println(digest.value());
                    }
                    case WRITE -> answers.println(contestant.write(dataset));
                    case READ -> answers.println(contestant.read(dataset));
                    case COMPILED ->
                        answers.println(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
                    case EMIT -> answers.println(contestant.emit(dataset));
                    case FOLLOW -> contestant.follow(dataset, answers::println);
                }
            }
        }
    }
}
