package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT64;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.ReadEngine;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Value;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer that ends its run between any two requests of a reader costs that reader no step, and shows it no damage. */
@Timeout(120)
class OvertakenReadersTest {
    private final Log log = new Log();

    @AfterEach
    void restoreLog() {
        log.close();
    }

    /** Returns a reader's network, which does something before each request. */
    private static MemoryStore.Network reading(Consumer<String> before) {
        return new MemoryStore.Network() {
            @Override
            public void change(String key, Runnable unused) {
                throw new AssertionError("a reader changes " + key);
            }

            @Override
            public synchronized void read(String key) {
                before.accept(key);
            }
        };
    }

    /**
     * Runs a reader again and again, each time overtaken one request later by a writer that was within its second step.
     *
     * @param reader is given the dataset, and a way to have the writer end now if it has not
     */
    private static void overtakeAtEachRequest(String name, BiConsumer<Path, Runnable> reader) {
        for (int request = 0; ; request++) {
            MemoryStore store = new MemoryStore();
            AdiosIO io = Runs.io();
            AtomicInteger left = new AtomicInteger(request);
            try (WriteEngine out = io.openWriter(store.path(name))) {
                Value<Long> step = io.defineValue("step", INT64);
                out.put(step, out.beginStep());
                out.endStep();
                out.put(step, out.beginStep());
                AtomicBoolean ended = new AtomicBoolean();
                Runnable end = () -> {
                    if (!ended.getAndSet(true)) {
                        out.endStep();
                        out.put(step, out.beginStep());
                        out.endStep();
                        out.close();
                    }
                };
                MemoryStore.Network network = reading(key -> {
                    if (!ended.get() && left.getAndDecrement() == 0) {
                        end.run();
                    }
                });
                try {
                    reader.accept(store.path(name, network), end);
                } finally {
                    end.run();
                }
            }
            if (left.get() >= 0) {
                return;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "d_%T.bp", "d_%T.h5"})
    void aStreamGetsAllSteps(String name) {
        overtakeAtEachRequest(name, (dataset, end) -> {
            List<Long> steps = new ArrayList<>();
            try (StreamEngine in = Runs.io().openStream(dataset)) {
                StepStatus status;
                for (int idle = 0; (status = in.beginStep(Duration.ZERO)) != StepStatus.END_OF_STREAM; ) {
                    assertThat(status).isIn(StepStatus.OK, StepStatus.NOT_READY);
                    if (status == StepStatus.OK) {
                        steps.add(in.get(in.value("step", INT64)));
                    } else if (++idle == 2) {
                        end.run();
                    }
                }
            }
            assertThat(steps).containsExactly(0L, 1L, 2L);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "d_%T.bp", "d_%T.h5"})
    void verifyFindsNoDamage(String name) {
        overtakeAtEachRequest(
                name,
                (dataset, end) -> assertThat(Runs.io().verify(dataset).damage()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"d_%T.bp", "d_%T.h5"})
    void aReaderOfASeriesFindsNoDamage(String name) {
        overtakeAtEachRequest(name, (dataset, end) -> {
            try (ReadEngine all = Adios.open(dataset);
                    ReadEngine newest = Runs.io().openNewest(dataset).orElseThrow()) {
                assertThat(all.get(all.value("step", INT64), all.stepCount() - 1))
                        .isEqualTo(all.stepCount() - 1);
                assertThat(newest.get(newest.value("step", INT64), 0)).isBetween(0L, 2L);
            }
        });
        assertThat(log.lines()).noneMatch(line -> line.contains("not a dataset") || line.contains("damaged"));
    }

    @Test
    void verifyTakesNoOverwriteForDamage() {
        MemoryStore original = new MemoryStore();
        Runs.write(original.path("run.bp"), List.of(100, 101));
        for (int request = 0; ; request++) {
            MemoryStore store = original.copy();
            AtomicInteger left = new AtomicInteger(request);
            Path dataset = store.path("run.bp", reading(key -> {
                if (left.getAndDecrement() == 0) {
                    Runs.write(store.path("run.bp"), List.of(200, 201));
                }
            }));
            try {
                assertThat(Runs.io().verify(dataset).damage())
                        .as("request %s", request)
                        .isEmpty();
            } catch (AdiosException e) {
                assertThat(e).isExactlyInstanceOf(AdiosException.class).hasMessageContaining("overwritten");
            }
            if (left.get() >= 0) {
                return;
            }
        }
    }

    /** The stream has the lock's old content, learns of a new heartbeat, and finds the lock gone when it asks for that. */
    @Test
    void aLockMayGoWhileAStreamReadsItsNewHeartbeat() throws InterruptedException {
        MemoryStore store = new MemoryStore();
        AdiosIO io = Runs.io();
        Semaphore heartbeats = new Semaphore(0);
        AtomicInteger left = new AtomicInteger(-1);
        try (WriteEngine out = io.openWriter(store.path("run.bp", (key, request) -> {
            request.run();
            heartbeats.release();
        }))) {
            Runs.step(io, out, 100);
            MemoryStore.Network network = reading(key -> {
                if (key.endsWith("lock") && left.decrementAndGet() == 0) {
                    Runs.step(io, out, 101);
                    out.close();
                }
            });
            try (StreamEngine in = Runs.io().openStream(store.path("run.bp", network))) {
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                heartbeats.drainPermits();
                heartbeats.acquire();
                left.set(2);
                assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.OK);
                assertThat(Runs.check(in, 1)).isEqualTo(101);
                assertThat(in.beginStep(Duration.ofSeconds(60))).isEqualTo(StepStatus.END_OF_STREAM);
            }
        }
    }
}
