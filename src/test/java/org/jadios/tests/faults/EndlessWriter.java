package org.jadios.tests.faults;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jadios.AdiosIO;
import org.jadios.WriteEngine;
import org.jadios.mpi.Mpi;
import org.jadios.tests.support.Command;

/**
 * A program that appends steps until it is killed. Arguments: the dataset, the run, the columns, the steps after which
 * it idles, and options. It prints each rank's {@code pid N}, and {@code ended N} after each step.
 */
public final class EndlessWriter {
    private EndlessWriter() {}

    public static void main(String[] args) {
        Workload workload = new Workload(Integer.parseInt(args[2]), List.of()).with(args[4]);
        Mpi.run(comm -> {
            say("pid " + ProcessHandle.current().pid());
            AdiosIO io = workload.io(comm);
            try (WriteEngine out = io.openAppender(Path.of(args[0]))) {
                for (long left = Long.parseLong(args[3]); left > 0; left--) {
                    say("ended " + workload.step(io, out, comm, Long.parseLong(args[1])));
                }
                Thread.sleep(180_000);
            }
        });
    }

    /** One write per line, so that the ranks' lines do not mix. */
    private static void say(String line) {
        System.out.print(line + "\n");
        System.out.flush();
    }

    /** Returns the numbers that follow a word in the output so far. */
    public static List<Long> printed(Command writer, String word) {
        String output = writer.output();
        return output.substring(0, output.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.matches(word + " \\d+"))
                .map(line -> Long.valueOf(line.substring(word.length() + 1)))
                .toList();
    }

    /** Sends SIGKILL to every rank, and waits until the launcher has seen them go. */
    public static void kill(Command writer) {
        printed(writer, "pid").forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
        writer.await(Duration.ofSeconds(60));
    }

    /** Waits until a word has been printed some number of times. */
    public static void await(Command writer, String word, int times) throws InterruptedException {
        while (printed(writer, word).size() < times) {
            if (!writer.process().isAlive()) {
                throw new AssertionError("The writer ended: " + writer.await(Duration.ZERO));
            }
            Thread.sleep(2);
        }
    }
}
