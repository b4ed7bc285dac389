package org.jadios.benchmarks.comparison;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jadios.benchmarks.driver.DriverCommand;

/**
 * The running processes of one benchmark contestant, one per rank. Sends them {@link DriverCommand}s and reads their
 * answers.
 */
final class RankProcesses implements AutoCloseable {
    private final String label;
    private final Process process;
    private final List<Rank> ranks = new ArrayList<>();

    private record Rank(long number, long pid, SocketChannel socket, BufferedReader answers) {}

    /** Something that the kernel counts for a process. */
    interface Counter {
        double of(long pid) throws IOException;
    }

    /** Starts the processes, giving them the path of a socket, and waits until all ranks have connected to it. */
    RankProcesses(String label, int size, Function<Path, ProcessBuilder> command)
            throws IOException, InterruptedException {
        this.label = label;
        Path folder = Files.createTempDirectory("jadios-bench");
        Path address = folder.resolve("socket");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(address)).configureBlocking(false);
            process = ChildProcesses.start(command.apply(address));
            while (ranks.size() < size) {
                SocketChannel socket = server.accept();
                if (socket != null) {
                    BufferedReader answers = new BufferedReader(Channels.newReader(socket, US_ASCII));
                    ranks.add(new Rank(next(answers), next(answers), socket, answers));
                } else if (process.isAlive()) {
                    Thread.sleep(10);
                } else {
                    throw new IOException(label + " ended at its start, with status " + process.exitValue());
                }
            }
        } finally {
            Files.deleteIfExists(address);
            Files.delete(folder);
        }
    }

    /** Sends all ranks a command, and returns their answers by rank. */
    long[] ask(DriverCommand command) throws IOException {
        send(command);
        return answers();
    }

    void send(DriverCommand command) throws IOException {
        for (Rank rank : ranks) {
            rank.socket().write(US_ASCII.encode(command + "\n"));
        }
    }

    long[] answers() throws IOException {
        long[] answers = new long[ranks.size()];
        for (Rank rank : ranks) {
            answers[(int) rank.number()] = next(rank.answers());
        }
        return answers;
    }

    double sum(Counter counter) throws IOException {
        double sum = 0;
        for (Rank rank : ranks) {
            sum += counter.of(rank.pid());
        }
        return sum;
    }

    @Override
    public void close() throws IOException {
        for (Rank rank : ranks) {
            rank.socket().close();
        }
        try {
            ChildProcesses.awaitOrKill(process, 60);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(label);
        }
    }

    private long next(BufferedReader answers) throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new IOException(label + " ended without an answer");
        }
        return Long.parseLong(line);
    }
}
