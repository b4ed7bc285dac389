package org.jadios.sst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.WriteEngine;

/** One stream between single ranks in this process. Step n has an array {@code v} whose elements are n, n + 1 and so on. */
final class TestStream {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Path name;
    /** Too long to travel with the metadata. */
    private int length = 2000;

    private AdiosIO writing;
    private WriteEngine out;

    TestStream(Path folder) {
        name = folder.resolve("run");
    }

    /** Returns an IO of the SST engine. Parameters are {@code KEY=VALUE}. */
    static AdiosIO io(String... parameters) {
        AdiosIO io = Adios.create().declareIO("test");
        io.setEngine("SST");
        for (String parameter : parameters) {
            io.setParameter(parameter.split("=", 2)[0], parameter.split("=", 2)[1]);
        }
        return io;
    }

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Fails if some work ends within a moment. */
    static void assertWaits(Future<?> work) {
        assertThatThrownBy(() -> work.get(100, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    Path name() {
        return name;
    }

    Path contactFile() {
        return Path.of(name + ".sst");
    }

    TestStream withLength(int elements) {
        length = elements;
        return this;
    }

    /** Opens the writer, which waits for no reader unless the parameters say so. */
    TestStream open(String... parameters) {
        writing = io(Stream.concat(Stream.of("RendezvousReaderCount=0"), Stream.of(parameters))
                .toArray(String[]::new));
        writing.defineVariable("v", DataType.INT32, Shape.global(length));
        out = writing.openWriter(name);
        return this;
    }

    /** Writes some more steps, each with its number in the attribute {@code last}. */
    TestStream write(int steps) {
        for (int i = 0; i < steps; i++) {
            int step = (int) out.beginStep();
            writing.defineAttribute("last", DataType.INT32, step);
            writing.defineAttribute("unit", "K");
            out.put(
                    writing.variable("v", DataType.INT32),
                    IntStream.range(step, step + length).toArray());
            out.endStep();
        }
        return this;
    }

    /** Closes the writer in the background, since that waits for the readers. */
    CompletableFuture<Boolean> close() {
        return inBackground(() -> {
            out.close();
            return true;
        });
    }

    StreamEngine reader(String... parameters) {
        return io(parameters).openStream(name);
    }

    /** Begins the next step, checks all of it, and returns its number. */
    long next(StreamEngine in) {
        assertThat(in.beginStep(PATIENCE)).isEqualTo(StepStatus.OK);
        return check(in);
    }

    private long check(StreamEngine in) {
        int step = (int) in.currentStep();
        assertThat(Arrays.equals(
                        in.get(in.variable("v", DataType.INT32), Selection.all()),
                        IntStream.range(step, step + length).toArray()))
                .isTrue();
        assertThat(in.attributes()).containsOnlyKeys("last", "unit");
        assertThat(in.attribute("last")).isEqualTo(Attribute.of("last", DataType.INT32, step));
        return step;
    }

    /** Checks all steps that are left, closes the reader, and returns their numbers. */
    List<Long> rest(StreamEngine in) {
        try (in) {
            List<Long> steps = new ArrayList<>();
            StepStatus status;
            while ((status = in.beginStep(PATIENCE)) == StepStatus.OK) {
                steps.add(check(in));
            }
            assertThat(status).isEqualTo(StepStatus.END_OF_STREAM);
            return steps;
        }
    }

    /** Closes the writer, and returns the steps that are left for its only reader. */
    List<Long> finish(StreamEngine in) {
        CompletableFuture<Boolean> closed = close();
        List<Long> steps = rest(in);
        closed.join();
        return steps;
    }
}
