package org.jadios.tests.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.Workload;

/**
 * A program that writes one step to each of some datasets, and keeps them open. If its first argument is {@code crash}, it
 * then dies. Otherwise it waits for a file of that name, tries to write on, and prints how that went.
 */
public final class PausingWriter {
    private PausingWriter() {}

    private record Open(AdiosIO io, WriteEngine out) {
        void step() {
            Workload.PLAIN.step(io, out, Communicator.self(), 1);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        List<Open> writers = new ArrayList<>();
        for (String dataset : List.of(args).subList(1, args.length)) {
            AdiosIO io = Workload.PLAIN.with("Durability=Step").io();
            writers.add(new Open(io, io.openWriter(Path.of(dataset))));
        }
        writers.forEach(Open::step);
        if (args[0].equals("crash")) {
            Runtime.getRuntime().halt(0);
        }
        System.out.println("paused");
        while (!Files.exists(Path.of(args[0]))) {
            Thread.sleep(100);
        }
        for (Open writer : writers) {
            try (WriteEngine unused = writer.out) {
                writer.step();
                System.out.println("wrote on");
            } catch (AdiosException e) {
                System.out.println("failed: " + e.getMessage());
            }
        }
    }
}
