package org.jadios.benchmarks.driver;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * One end of a measured stream, through jadios's SST or a plain socket. {@code sst_driver.cpp} is the same for ADIOS2. The
 * reader prints the nanoseconds of each round.
 *
 * <p>Element i of the array is i, except that the last is the step's number. The reader checks that one in every step, and
 * all of them in the last step.
 *
 * <p>Arguments: {@code sst|tcp NAME ELEMENTS STEPS ROUNDS KEY=VALUE... write|read}
 */
public final class StreamDriver {
    private final Path name;
    private final int elements;
    private final int steps;
    private final int rounds;

    private interface StepSource {
        /** Receives the next step, and returns its last element. */
        double next() throws IOException;
    }

    private StreamDriver(String[] words) {
        name = Path.of(words[1]);
        elements = Integer.parseInt(words[2]);
        steps = Integer.parseInt(words[3]);
        rounds = Integer.parseInt(words[4]);
    }

    /** Runs one end. */
    public static void main(String[] words) throws IOException, InterruptedException {
        StreamDriver driver = new StreamDriver(words);
        boolean writes = words[words.length - 1].equals("write");
        if (words[0].equals("tcp")) {
            if (writes) {
                driver.sendPlain();
            } else {
                driver.receivePlain();
            }
            return;
        }
        AdiosIO io = Adios.create().declareIO("stream");
        io.setEngine("SST");
        for (int i = 5; i < words.length - 1; i++) {
            String[] pair = words[i].split("=", 2);
            io.setParameter(pair[0], pair[1]);
        }
        if (writes) {
            driver.send(io);
        } else {
            driver.receive(io);
        }
    }

    private double[] values() {
        double[] values = new double[elements];
        Arrays.setAll(values, i -> i);
        return values;
    }

    private void send(AdiosIO io) {
        double[] values = values();
        Variable<double[]> variable = io.defineVariable("v", DataType.FLOAT64, Shape.global(elements));
        try (WriteEngine out = io.openWriter(name)) {
            for (int step = 0; step < steps * rounds; step++) {
                values[elements - 1] = step;
                out.beginStep();
                out.putDeferred(variable, values);
                out.endStep();
            }
        }
    }

    private void receive(AdiosIO io) throws IOException {
        double[] values = new double[elements];
        Duration patience = Duration.ofMinutes(1);
        try (StreamEngine in = io.openStream(name)) {
            measure(() -> {
                in.beginStep(patience);
                in.get(in.variable("v", DataType.FLOAT64), Selection.all(), values);
                return values[elements - 1];
            });
        }
        if (!Arrays.equals(values, 0, elements - 1, values(), 0, elements - 1)) {
            throw new IOException("the last step has wrong values");
        }
    }

    private void measure(StepSource source) throws IOException {
        long[] nanos = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            nanos[round] -= System.nanoTime();
            for (int step = round * steps; step < (round + 1) * steps; step++) {
                if (source.next() != step) {
                    throw new IOException("step " + step + " has a wrong value");
                }
            }
            nanos[round] += System.nanoTime();
        }
        LongStream.of(nanos).forEach(System.out::println);
    }

    private void sendPlain() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(Double.BYTES * elements);
        try (ServerSocketChannel server = ServerSocketChannel.open()) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Path draft = Files.writeString(
                    Path.of(name + ".tmp"), Integer.toString(server.socket().getLocalPort()));
            Files.move(draft, name, StandardCopyOption.ATOMIC_MOVE);
            try (SocketChannel reader = server.accept()) {
                reader.setOption(StandardSocketOptions.TCP_NODELAY, true);
                for (int step = 0; step < steps * rounds; step++) {
                    bytes.clear().putDouble(Double.BYTES * (elements - 1), step);
                    while (bytes.hasRemaining()) {
                        reader.write(bytes);
                    }
                }
            }
        }
    }

    private void receivePlain() throws IOException, InterruptedException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(Double.BYTES * elements);
        for (int tries = 0; tries < 6000 && !Files.exists(name); tries++) {
            Thread.sleep(10);
        }
        int port = Integer.parseInt(Files.readString(name));
        try (SocketChannel writer = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))) {
            measure(() -> {
                for (bytes.clear(); bytes.hasRemaining(); ) {
                    if (writer.read(bytes) < 0) {
                        throw new EOFException("the stream ended early");
                    }
                }
                return bytes.getDouble(Double.BYTES * (elements - 1));
            });
        }
    }
}
