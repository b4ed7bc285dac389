package org.jadios.tests.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.INT8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DraftEngine;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.storage.ByteSource;
import org.jadios.storage.StoragePath;
import org.jadios.storage.StoredObject;
import org.jadios.storage.Upload;
import org.jadios.tests.support.Log;
import org.jadios.transport.ThreadNetwork;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers, their rivals and their readers in an object store. */
@Timeout(120)
class ObjectWritingTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    private final MemoryStore store = new MemoryStore();
    private final Path dataset = store.path("run.bp");
    private final AdiosIO io = Runs.io();
    private final Log log = new Log();

    @AfterEach
    void restoreLog() {
        log.close();
    }

    private static int next(StreamEngine stream) {
        assertThat(stream.beginStep(LONG)).isEqualTo(StepStatus.OK);
        return Runs.check(stream, stream.currentStep());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamFollowsTheNewestRunToItsEnd(boolean overwrites) {
        if (overwrites) {
            Runs.write(dataset, List.of(100, 101, 102));
        }
        WriteEngine out = io.openWriter(dataset);
        try (StreamEngine stream = Runs.io().openStream(dataset)) {
            try (out) {
                for (int number = 200; number < 203; number++) {
                    assertThat(stream.beginStep(Duration.ZERO)).isEqualTo(StepStatus.NOT_READY);
                    Runs.step(io, out, number);
                    assertThat(next(stream)).isEqualTo(number);
                }
            }
            assertThat(stream.beginStep(LONG)).isEqualTo(StepStatus.END_OF_STREAM);
            Runs.append(dataset, 300);
            assertThat(next(stream)).isEqualTo(300);
        }
    }

    @Test
    void aStreamCanOpenBetweenAnyTwoRequestsOfAnOverwrite() {
        Runs.write(dataset, List.of(100, 101, 102));
        AtomicBoolean isOpen = new AtomicBoolean();
        List<StreamEngine> streams = new CopyOnWriteArrayList<>();
        Path watched = store.path("run.bp", (key, request) -> {
            request.run();
            if (isOpen.get() && !key.endsWith("lock")) {
                streams.add(Runs.io().openStream(dataset));
            }
        });
        try (WriteEngine out = io.openWriter(watched)) {
            isOpen.set(true);
            Runs.step(io, out, 200);
            Runs.step(io, out, 201);
        }
        assertThat(streams).hasSizeGreaterThan(10);
        for (StreamEngine stream : streams) {
            try (stream) {
                assertThat(List.of(next(stream), next(stream))).containsExactly(200, 201);
                assertThat(stream.beginStep(LONG)).isEqualTo(StepStatus.END_OF_STREAM);
            }
        }
    }

    @Test
    void aStreamLearnsThatItsWriterHasDied() {
        AtomicBoolean down = new AtomicBoolean();
        WriteEngine out = io.openWriter(store.path("run.bp", (key, request) -> {
            if (down.get()) {
                throw new AdiosException("the network is down");
            }
            request.run();
        }));
        try (StreamEngine stream = Runs.io().openStream(dataset)) {
            Runs.step(io, out, 100);
            down.set(true);
            assertThatThrownBy(out::close).hasMessageContaining("network");
            assertThat(next(stream)).isEqualTo(100);
            assertThat(stream.beginStep(LONG)).isEqualTo(StepStatus.WRITER_DIED);
            Runs.append(dataset, 200);
            assertThat(next(stream)).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "CUT_BACK", "OVERWRITE", "PUBLISH"})
    void aReaderThatAWriterOvertakesGetsOneRunOrAnErrorAndSeesNoDamage(Runs.Change change) {
        change.prepare(dataset);
        for (int request = 0; ; request++) {
            MemoryStore copy = store.copy();
            AtomicInteger left = new AtomicInteger(request);
            Path slow = copy.path("run.bp", new MemoryStore.Network() {
                @Override
                public void change(String key, Runnable unused) {
                    throw new AssertionError("a reader changes " + key);
                }

                @Override
                public synchronized void read(String key) {
                    if (left.getAndDecrement() == 0) {
                        change.apply(Communicator.self(), copy.path("run.bp"), new AtomicInteger());
                    }
                }
            });
            try {
                assertThat(Runs.read(slow)).as("request %s", request).isIn(change.before, change.after(2));
            } catch (AdiosException e) {
                assertThat(change).as("%s", e).isNotEqualTo(Runs.Change.APPEND);
                assertThat(e)
                        .as("request %s", request)
                        .isExactlyInstanceOf(AdiosException.class)
                        .hasMessageContaining("while it was being read");
            }
            if (left.get() >= 0) {
                return;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aSecondWriterOrARepairIsRefusedAndHarmsNothing(String name) {
        Path path = store.path(name);
        Runs.write(path, List.of(100));
        try (WriteEngine out = io.openAppender(path)) {
            Runs.step(io, out, 200);
            assertThatThrownBy(() -> Runs.io().openWriter(path)).hasMessageContaining("another writer has");
            assertThatThrownBy(() -> Runs.io().planRepair(path).apply()).hasMessageContaining("writer has");
            Runs.step(io, out, 201);
        }
        assertThat(Runs.read(path)).containsExactly(100, 200, 201);
    }

    @Test
    void aWriterWhoseLockWasDeletedHarmsNothingOfItsRival() {
        Runs.write(dataset, List.of(100));
        WriteEngine first = io.openAppender(dataset);
        Runs.step(io, first, 200);
        StoragePath.of(dataset).resolve("jadios.lock").delete();
        AdiosIO rival = Runs.io();
        try (WriteEngine second = rival.openAppender(dataset)) {
            Runs.step(rival, second, 300);
            assertThatThrownBy(() -> Runs.step(io, first, 201)).hasMessageContaining("another");
            assertThatThrownBy(first::close).hasMessageContaining("another");
            Runs.step(rival, second, 301);
        }
        assertThat(Runs.read(dataset)).containsExactly(100, 200, 300, 301);
    }

    @Test
    @Tag("slow")
    void aWriterOnAnotherHostThatHasLongBeenSilentIsReplaced() {
        Runs.write(dataset, List.of(100));
        store.put("run.bp/jadios.lock", "0123456789abcdef\n00000001700000000000\n7\nfar\nother\n1\n".getBytes(UTF_8));
        Runs.append(dataset, 200);
        assertThat(Runs.read(dataset)).containsExactly(100, 200);
        assertThat(store.keys()).doesNotContain("run.bp/jadios.lock");
    }

    @Test
    void manyOverwritesLeaveJustWhatOneWriteDoes() {
        for (int run = 1; run <= 8; run++) {
            Runs.write(
                    dataset,
                    IntStream.range(100 * run, 100 * run + 1 + run % 3).boxed().toList());
        }
        MemoryStore fresh = new MemoryStore();
        Runs.write(fresh.path("run.bp"), List.of(800, 801, 802));
        assertThat(store.keys()).hasSameSizeAs(fresh.keys());
        for (String file : List.of("run.bp/md.idx", "run.bp/md.0", "run.bp/mmd.0")) {
            assertThat(store.bytes(file)).as(file).hasSameSizeAs(fresh.bytes(file));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aDraftThatIsNotPublishedAndAWriterWithoutStepsChangeNothing(String name, @TempDir Path scratch) {
        Path path = store.path(name);
        io.setParameter("SpillDirectory", scratch.toString());
        for (List<Integer> old : List.of(List.<Integer>of(), List.of(100))) {
            if (!old.isEmpty()) {
                Runs.write(path, old);
                io.openWriter(path).close();
            }
            List<String> keys = store.keys();
            try (DraftEngine out = io.openDraft(path)) {
                Runs.step(io, out, 200);
                assertThat(Runs.read(path)).isEqualTo(old);
            }
            assertThat(store.keys()).isEqualTo(keys);
            assertThat(Runs.read(path)).isEqualTo(old);
        }
        assertThat(scratch).isEmptyDirectory();
    }

    @Test
    void aDamagedDatasetCanBeOverwrittenButOneThatHasLostItsIndexIsLeft() {
        Runs.write(dataset, List.of(100, 101));
        store.put("run.bp/md.0", new byte[10]);
        store.put("run.bp/mmd.0", Arrays.copyOf(store.bytes("run.bp/mmd.0"), 50));
        store.put("run.bp/notes.txt", new byte[1]);
        assertThatThrownBy(() -> Runs.append(dataset, 200)).isInstanceOf(DamagedException.class);
        Runs.write(dataset, List.of(300));
        assertThat(Runs.read(dataset)).containsExactly(300);
        assertThat(store.keys()).hasSize(5).contains("run.bp/notes.txt");

        StoragePath.of(dataset).resolve("notes.txt").delete();
        StoragePath.of(dataset).resolve("md.idx").delete();
        store.put("run.bp/jadios.lock", "0123456789abcdef\n00000000000000000001\n7\nfar\nother\n1\n".getBytes(UTF_8));
        assertThatThrownBy(() -> Runs.append(dataset, 400)).hasMessageContaining("is not a dataset");
        Runs.io().planRepair(dataset).apply();
        assertThat(store.keys()).hasSize(3);
    }

    @Test
    void whatCannotBeReplacedInOneStepIsRefused() {
        Runs.write(dataset, List.of(100));
        for (int[] change : new int[][] {{36, 1}, {37, 4}}) {
            MemoryStore copy = store.copy();
            byte[] index = copy.bytes("run.bp/md.idx").clone();
            index[change[0]] = (byte) change[1];
            copy.put("run.bp/md.idx", index);
            // BP4 has this header in md.0 too.
            copy.put("run.bp/md.0", index);
            assertThatThrownBy(() -> io.openWriter(copy.path("run.bp"))).hasMessageContaining("BP4 or big-endian");
            assertThat(copy.keys()).isEqualTo(store.keys());
            assertThat(copy.bytes("run.bp/md.idx")).isEqualTo(index);
        }
        List<String> keys = store.keys();
        assertThatThrownBy(() -> io.openDraft(store.path("state_%T.bp"))).isInstanceOf(UnsupportedException.class);
        assertThat(store.keys()).isEqualTo(keys);
    }

    @Test
    void aCutBackStillKnowsTheVariablesOfEarlySteps() {
        try (WriteEngine out = io.openWriter(dataset)) {
            for (int number = 100; number < 800; number += 100) {
                io.defineArrayAttribute("long", INT8, noise(1 << 20, new Random(number)));
                Runs.step(io, out, number);
            }
        }
        AdiosIO again = Runs.io();
        again.setParameter("AppendAfterSteps", "-2");
        try (WriteEngine out = again.openAppender(dataset)) {
            Runs.step(again, out, 301);
        }
        assertThat(Runs.read(dataset)).containsExactly(100, 200, 300, 400, 500, 600, 301);
    }

    @Test
    void aStoreThatIgnoresConditionsIsRefused() {
        MemoryStore careless = new MemoryStore(true);
        for (String name : List.of("run.bp", "run.h5", "state_%T.bp")) {
            assertThatThrownBy(() -> io.openWriter(careless.path(name)))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining("ignores the conditions");
            assertThat(careless.keys()).isEmpty();
        }
    }

    @Test
    void aDatasetThatWasCopiedFromAFileSystemGoesOn(@TempDir Path dir) throws IOException {
        Runs.write(dir.resolve("run.bp"), List.of(100, 101, 102));
        try (Stream<Path> files = Files.list(dir.resolve("run.bp"))) {
            for (Path file : files.toList()) {
                store.put("run.bp/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        try (StreamEngine stream = Runs.io().openStream(dataset)) {
            Runs.append(dataset, 103);
            assertThat(List.of(next(stream), next(stream), next(stream), next(stream)))
                    .containsExactly(100, 101, 102, 103);
        }
        Runs.Change.CUT_BACK.apply(Communicator.self(), dataset, new AtomicInteger());
        assertThat(Runs.read(dataset)).containsExactly(100, 200, 201);
    }

    @Test
    void objectsAreChangedInPartsThatTheStoreAccepts() {
        Random random = new Random(1);
        StoredObject object = StoredObject.find(StoragePath.of(store.path("object")));
        byte[] expected = {};
        for (int round = 0; round < 25; round++) {
            ByteArrayOutputStream next = new ByteArrayOutputStream();
            List<ByteSource> pieces = new ArrayList<>();
            while (next.size() < 12 << 20 && random.nextInt(5) > 0) {
                int length = random.nextBoolean()
                        ? random.nextInt(100)
                        : Upload.SMALLEST_PART * (1 + random.nextInt(2)) + random.nextInt(3) - 1;
                byte[] from = random.nextBoolean() ? expected : noise(length, random);
                length = Math.min(length, from.length);
                int start = random.nextInt(from.length - length + 1);
                next.write(from, start, length);
                pieces.add(
                        from == expected ? object.range(start, start + length) : ByteSource.of(ByteBuffer.wrap(from)));
            }
            object.replace(object.identity(), pieces.toArray(ByteSource[]::new));
            expected = next.toByteArray();
            assertThat(Arrays.mismatch(store.bytes("object"), expected))
                    .as("round %s", round)
                    .isEqualTo(-1);
        }
    }

    private static byte[] noise(int length, Random random) {
        byte[] bytes = new byte[length];
        new SplittableRandom(random.nextLong()).nextBytes(bytes);
        return bytes;
    }

    @Test
    void hdf5IsUploadedAtTheClose(@TempDir Path scratch) {
        Path file = store.path("run.h5");
        io.setParameter("SpillDirectory", scratch.toString());
        for (Runs.Change change : Runs.Change.values()) {
            StoragePath.of(file).delete();
            change.prepare(file);
            ThreadRanks.run(3, comm -> change.apply(comm, file, new AtomicInteger()));
            assertThat(Runs.read(file)).isEqualTo(change.after(2));
        }
        try (WriteEngine out = io.openAppender(file)) {
            Runs.step(io, out, 300);
            assertThat(Runs.read(file)).containsExactly(200, 201);
        }
        assertThat(Runs.read(file)).containsExactly(200, 201, 300);
        assertThat(store.keys()).containsExactly("run.h5");
        assertThat(scratch).isEmptyDirectory();
    }

    /** Once rank 0 has the staged file open, it loses its name, as if the other ranks could not see its disk. */
    @Test
    void onSeveralNodesOnlyRankZeroTouchesTheStagedFile(@TempDir Path scratch) throws InterruptedException {
        Path file = store.path("run.h5");
        Path disk = scratch.resolve("disk");
        StoragePath.of(disk).createFolder();
        var failures = new ThreadNetwork(4, rank -> rank / 2)
                .run(endpoint -> Communicator.Internal.run(endpoint, comm -> {
                    AdiosIO mine = Adios.create(comm).declareIO("run");
                    mine.setParameter("SpillDirectory", disk.toString());
                    mine.addOperation("large", "blosc", Map.of("compressor", "zlib"));
                    Variable<byte[]> large = mine.defineVariable("large", INT8, Shape.global(4 << 20));
                    try (WriteEngine out = mine.openWriter(file)) {
                        if (comm.rank() == 0) {
                            Files.move(disk, scratch.resolve("hidden"));
                        }
                        Runs.step(comm, mine, out, 100);
                        out.beginStep();
                        out.put(large, Box.of(comm.rank() << 20, 1 << 20), noise(1 << 20, new Random(comm.rank())));
                        out.endStep();
                        if (comm.rank() == 0) {
                            Files.move(scratch.resolve("hidden"), disk);
                        }
                    }
                }));
        assertThat(failures).isEmpty();
        try (ReadEngine in = Adios.open(file)) {
            assertThat(Runs.check(in, 0)).isEqualTo(100);
            byte[] last = in.get(in.variable("large", INT8), Selection.box(Box.of(3 << 20, 1 << 20)));
            assertThat(Arrays.mismatch(last, noise(1 << 20, new Random(3)))).isEqualTo(-1);
        }
    }

    @Test
    void anHdf5FileThatCannotBeUploadedIsKeptAndNamed(@TempDir Path scratch) throws IOException {
        Path file = store.path("run.h5");
        io.setParameter("SpillDirectory", scratch.toString());
        WriteEngine out = io.openWriter(file);
        Runs.step(io, out, 100);
        store.put("run.h5", new byte[] {7});
        Throwable failure = catchThrowable(out::close);
        try (Stream<Path> files = Files.walk(scratch)) {
            Path kept = files.filter(Files::isRegularFile).findFirst().orElseThrow();
            assertThat(failure).hasMessageContainingAll("another program", kept.toString());
            assertThat(Runs.read(kept)).containsExactly(100);
        }
        assertThat(store.bytes("run.h5")).containsExactly(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void aRepairDiscardsUnfinishedUploads(String name, @TempDir Path scratch) {
        Runs.write(store.path(name), List.of(100));
        io.setParameter("SpillDirectory", scratch.toString());
        AtomicBoolean down = new AtomicBoolean();
        Path failing = store.path(name, new MemoryStore.Network() {
            @Override
            public void change(String key, Runnable request) {
                down.compareAndSet(false, !key.endsWith("lock") && store.unfinishedUploads() > 0);
                read(key);
                request.run();
            }

            @Override
            public void read(String key) {
                if (down.get()) {
                    throw new AdiosException("the network is down");
                }
            }
        });
        assertThatThrownBy(() -> {
                    try (WriteEngine out = io.openAppender(failing)) {
                        out.beginStep();
                        out.put(io.defineVariable("large", INT8, Shape.global(17 << 20)), new byte[17 << 20]);
                        out.endStep();
                    }
                })
                .hasMessageContaining("network");
        Repair repair = io.planRepair(store.path(name));
        assertThat(repair.actions()).contains("discard 1 unfinished upload(s)");
        repair.apply();
        assertThat(store.unfinishedUploads()).isZero();
        assertThat(store.keys()).noneMatch(key -> key.contains("lock"));
        assertThat(Runs.read(store.path(name))).containsExactly(100);
    }
}
