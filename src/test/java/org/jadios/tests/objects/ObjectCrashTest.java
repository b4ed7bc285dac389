package org.jadios.tests.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.objects.BrokenNetwork.Fault;
import org.jadios.tests.objects.Runs.Change;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails each request of a writer to an object store in turn. What is left must be whole, and the next program must cope. */
@Tag("slow")
@Timeout(170)
class ObjectCrashTest {
    private static final String NAME = "run.bp";

    private final Log log = new Log();

    @AfterEach
    void restoreLog() {
        log.close();
    }

    /** What a program has left, and which steps it may have. */
    record Wreck(MemoryStore store, BrokenNetwork network, List<List<Integer>> outcomes) {}

    /** Runs the change once for each of its requests. */
    static void failEachRequest(Change change, Fault fault, int ranks, Consumer<Wreck> check) {
        MemoryStore original = new MemoryStore();
        // The first writer to a store also tests its conditions.
        Runs.write(original.copy().path(NAME), List.of());
        change.prepare(original.path(NAME));
        for (int request = 0; ; request++) {
            MemoryStore store = original.copy();
            BrokenNetwork network = new BrokenNetwork(fault, request);
            AtomicInteger finished = new AtomicInteger();
            Throwable failure = catchThrowable(() ->
                    ThreadRanks.run(ranks, comm -> change.apply(comm, store.path(NAME, network), finished)));
            if (!network.hasFailed()) {
                assertThat(failure).isNull();
                assertThat(request).isGreaterThan(8);
                assertThat(Runs.read(store.path(NAME))).isEqualTo(change.after(2));
                assertTidy(store, change.after(2).size() + 2 * (ranks - 1));
                return;
            }
            try {
                // A heartbeat may fail unnoticed.
                assertThat(failure == null || failure instanceof AdiosException)
                        .as("%s", failure)
                        .isTrue();
                check.accept(new Wreck(store, network, change.outcomes(finished.get())));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("%s at request %s leaves %s".formatted(fault, request, store.keys()), e);
            }
        }
    }

    private static void assertTidy(MemoryStore store, int subfiles) {
        assertThat(store.keys().stream().filter(key -> !key.startsWith(NAME + "/data.")))
                .containsExactly(NAME + "/md.0", NAME + "/md.idx", NAME + "/mmd.0");
        assertThat(store.keys()).hasSize(3 + subfiles);
        assertThat(store.unfinishedUploads()).isZero();
        try (ReadEngine in = Adios.open(store.path(NAME))) {
            assertThat(in.info().unclosed()).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theNextWriterOrARepairClearsUp(Change change) {
        for (Fault fault : Fault.values()) {
            failEachRequest(change, fault, 1, wreck -> {
                List<Integer> found = Runs.read(wreck.store.path(NAME));
                assertThat(found).isIn(wreck.outcomes);

                MemoryStore appended = wreck.store.copy();
                Runs.append(appended.path(NAME), 300);
                assertThat(Runs.read(appended.path(NAME))).isEqualTo(Runs.join(found, List.of(300)));
                assertTidy(appended, found.size() + 1);

                MemoryStore overwritten = wreck.store.copy();
                Runs.write(overwritten.path(NAME), List.of(300));
                assertThat(Runs.read(overwritten.path(NAME))).containsExactly(300);
                assertTidy(overwritten, 1);

                repair(wreck.store, found);
            });
        }
    }

    private static void repair(MemoryStore store, List<Integer> found) {
        boolean published = store.keys().contains(NAME + "/md.idx");
        if (!store.keys().isEmpty()) {
            Runs.io().planRepair(store.path(NAME)).apply();
        }
        if (published) {
            assertThat(Runs.read(store.path(NAME))).isEqualTo(found);
            assertTidy(store, found.size());
            assertThat(Runs.io().planRepair(store.path(NAME)).actions()).isEmpty();
        } else {
            assertThat(store.keys()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void ranksFailTogether(Change change) {
        failEachRequest(change, Fault.REFUSED, 3, wreck -> {
            List<Integer> found = Runs.read(wreck.store.path(NAME));
            assertThat(found).isIn(wreck.outcomes);
            Runs.append(wreck.store.path(NAME), 300);
            assertThat(Runs.read(wreck.store.path(NAME))).isEqualTo(Runs.join(found, List.of(300)));
            assertTidy(
                    wreck.store,
                    found.stream().mapToInt(number -> number < 200 ? 1 : 3).sum() + 1);
        });
    }

    /** The successor may fail, but no step is lost that either was told is stored. */
    @ParameterizedTest
    @EnumSource
    void aDeadWritersLastRequestMayArriveWhileItsSuccessorRuns(Change change) {
        for (int moment = 2; moment < 16; moment += Tools.repeats(4, 1)) {
            for (boolean appends : List.of(true, false)) {
                int changesBefore = moment;
                failEachRequest(change, Fault.CRASH, 1, wreck -> succeed(wreck, appends, changesBefore));
            }
        }
    }

    private static void succeed(Wreck wreck, boolean appends, int changesBefore) {
        if (wreck.network.failedKey().endsWith(NAME + "/md.idx")
                && wreck.store.keys().contains(NAME + "/md.0")
                && !wreck.store.keys().contains(NAME + "/md.idx")) {
            // Nothing can stop the creation of a first index. No step of that draft was ever reported as stored.
            return;
        }
        AtomicInteger left = new AtomicInteger(changesBefore);
        Path dataset = wreck.store.path(NAME, (key, request) -> {
            if (left.getAndDecrement() == 0) {
                wreck.network.deliver();
            }
            request.run();
        });
        Throwable failure = catchThrowable(() -> {
            if (appends) {
                Runs.append(dataset, 300);
            } else {
                Runs.write(dataset, List.of(300));
            }
        });
        if (left.get() >= 0) {
            wreck.network.deliver();
        }
        List<List<Integer>> allowed = new ArrayList<>();
        if (failure != null) {
            assertThat(failure).isInstanceOf(AdiosException.class).isNotInstanceOf(DamagedException.class);
            allowed.addAll(wreck.outcomes);
        }
        wreck.outcomes.forEach(kept -> allowed.add(Runs.join(appends ? kept : List.of(), List.of(300))));
        assertThat(Runs.read(wreck.store.path(NAME)))
                .as("after %s changes, append %s", changesBefore, appends)
                .isIn(allowed);
    }

    @Test
    void aSeriesAlwaysHasANewestFileThatIsWhole() {
        String pattern = "state_%T.bp";
        MemoryStore original = new MemoryStore();
        Runs.write(original.path(pattern), List.of(100, 101));
        for (int request = 0; ; request++) {
            MemoryStore store = original.copy();
            BrokenNetwork network = new BrokenNetwork(Fault.CRASH, request);
            AtomicInteger newest = new AtomicInteger(101);
            Throwable failure = catchThrowable(() -> addFiles(store.path(pattern, network), newest, 200, 201));
            try (ReadEngine in = Runs.io().openNewest(store.path(pattern)).orElseThrow()) {
                assertThat(Runs.check(in, 0)).as("request %s", request).isGreaterThanOrEqualTo(newest.get());
            }
            addFiles(store.path(pattern), newest, 300, 301);
            assertThat(Runs.read(store.path(pattern))).as("request %s", request).containsExactly(300, 301);
            assertThat(store.keys()).as("request %s", request).hasSize(2 * 4 + 1);
            if (!network.hasFailed()) {
                assertThat(failure).isNull();
                return;
            }
        }
    }

    private static void addFiles(Path pattern, AtomicInteger newest, int... numbers) {
        AdiosIO io = Runs.io();
        io.setParameter("KeepNewest", "2");
        try (WriteEngine out = io.openAppender(pattern)) {
            for (int number : numbers) {
                Runs.step(io, out, number);
                newest.set(number);
            }
        }
    }
}
