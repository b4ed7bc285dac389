package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.Communicator;
import org.jadios.Repair;
import org.jadios.ThreadRanks;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.layout.StampedSuperblock;
import org.jadios.storage.StoragePath;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.faults.FaultyDisk.Action;
import org.jadios.tests.faults.Reboot;
import org.jadios.tests.steps.Series;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Judges every state that a kill, a full disk or a power cut can leave, with jadios and with the HDF5 library. The runs start
 * from a new file, pass the 32 steps at which the root becomes a tree, pass splits of its nodes, and pass 2,048 steps.
 */
@Tag("slow")
class CrashStatesTest {
    private static final String NAME = "run.h5";
    private static final int SECTOR = 512;
    private static final int SUPERBLOCK_BYTES = 96;

    @TempDir
    Path dir;

    /** A write, a truncation or a sync, and the number of steps whose endStep had returned before it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Call(Action action, int position, byte[] bytes, long ended) {
        byte[] applyTo(byte[] file) {
            int length = action == Action.TRUNCATE
                    ? Math.min(file.length, position)
                    : Math.max(file.length, position + bytes.length);
            byte[] changed = Arrays.copyOf(file, length);
            System.arraycopy(bytes, 0, changed, Math.min(position, length), bytes.length);
            return changed;
        }

        boolean isCommit() {
            return action == Action.WRITE && position == 0;
        }
    }

    /** The steps of a test, in the layout that the options name. */
    private record Run(int columns, String options) {
        void append(Communicator comm, Path file, long steps, LongConsumer ended) {
            if (options.contains("Layout=")) {
                new Series(columns, options).append(comm, file, steps, ended);
            } else {
                new Steps(columns, options).append(comm, file, steps, ended);
            }
        }

        /** Appends steps outside the part of the test that is judged. */
        void extend(Path file, int steps, String durability) {
            String plain =
                    options.replaceAll("AppendAfterSteps=\\d+|Durability=\\w+", "") + " Durability=" + durability;
            new Run(options.contains("Layout=") ? columns : 4, plain)
                    .append(Communicator.self(), file, steps, step -> {});
        }

        long check(Path file) {
            return options.contains("Layout=") ? new Series(columns, options).check(file) : Steps.checkLast(file, 15);
        }

        long checkWithLibrary(Path file) {
            return options.contains("Layout=")
                    ? new Series(columns, options).checkWithLibrary(file)
                    : Steps.checkWithLibrary(file);
        }
    }

    /** Returns the bytes of a closed file with some steps, or none. */
    private byte[] prepare(int steps, Run workload) throws IOException {
        if (steps == 0) {
            return new byte[0];
        }
        workload.extend(dir.resolve(NAME), steps, "Close");
        return Files.readAllBytes(dir.resolve(NAME));
    }

    /** Appends on two ranks through the given disk, and counts the steps that end. */
    private void append(FaultyDisk disk, Run workload, int steps, AtomicLong ended) {
        Path file = disk.wrap(dir.resolve(NAME));
        ThreadRanks.run(
                2, comm -> workload.append(comm, file, steps, step -> ended.accumulateAndGet(step + 1, Math::max)));
    }

    private List<Call> recordAppend(Run workload, long kept, int steps) {
        List<Call> calls = new ArrayList<>();
        AtomicLong ended = new AtomicLong(kept);
        append(
                new FaultyDisk().listen(event -> {
                    if (event.name().equals(NAME)
                            && Set.of(Action.WRITE, Action.TRUNCATE, Action.SYNC)
                                    .contains(event.action())) {
                        byte[] bytes = new byte[event.bytes().remaining()];
                        event.bytes().duplicate().get(bytes);
                        calls.add(new Call(event.action(), (int) event.position(), bytes, ended.get()));
                    }
                }),
                workload,
                steps,
                ended);
        return calls;
    }

    private Path store(byte[] state) throws IOException {
        return Files.write(dir.resolve("state.h5"), state);
    }

    private static void assertContinues(Path file, Run workload, long steps) {
        workload.extend(file, 1, "None");
        assertThat(workload.check(file)).isEqualTo(steps + 1);
        assertThat(workload.checkWithLibrary(file)).isEqualTo(steps + 1);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, 3, 12, Deflate=cells",
        "1, 1, 2, 40000, ''",
        "30, 30, 10, 12, ''",
        "2046, 2046, 4, 12, ''",
        "0, 0, 2, 20000, Layout=NetCDF",
        "63, 63, 3, 3, Layout=NetCDF",
        "4, 2, 1, 3, Layout=NetCDF AppendAfterSteps=2",
        "31, 31, 3, 3, Layout=Plain",
        "40, 3, 2, 40000, AppendAfterSteps=3 Deflate=field"
    })
    void afterAKillAtAnyWriteExactlyTheCommittedStepsRead(int before, int kept, int steps, int columns, String options)
            throws IOException {
        Run workload = new Run(columns, options);
        byte[] state = prepare(before, workload);
        long committed = before;
        Set<Long> counts = new TreeSet<>();
        for (Call call : recordAppend(workload, kept, steps)) {
            if (call.action == Action.SYNC) {
                continue;
            }
            // A kill can also stop a long write part of the way.
            List<byte[]> states = new ArrayList<>();
            if (!call.isCommit() && call.bytes.length > SECTOR) {
                states.add(new Call(call.action, call.position, Arrays.copyOf(call.bytes, SECTOR), 0).applyTo(state));
            }
            state = call.applyTo(state);
            states.add(state);
            committed = call.isCommit()
                    ? ByteBuffer.wrap(call.bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(76)
                    : committed;
            assertThat(committed).isGreaterThanOrEqualTo(call.ended);
            counts.add(committed);
            for (byte[] bytes : states) {
                Path file = store(bytes);
                assertThat(workload.check(file)).isEqualTo(committed);
                assertThat(workload.checkWithLibrary(file)).isEqualTo(committed);
                assertContinues(file, workload, committed);
            }
        }
        assertThat(dir.resolve(NAME)).as("the record is complete").hasBinaryContent(state);
        assertThat(counts)
                .containsAll(LongStream.rangeClosed(kept, kept + steps).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "1, 2, 40000, ''",
        "1, 2, 40000, Deflate=field",
        "31, 5, 12, ''",
        "2047, 3, 12, ''",
        "1, 2, 20000, Layout=NetCDF Deflate=field",
        "1, 2, 20000, Layout=Plain"
    })
    void aDiskThatFillsAtAnyWriteFailsTheStepAndKeepsTheOthers(int before, int steps, int columns, String options)
            throws IOException {
        Run workload = new Run(columns, options);
        byte[] start = prepare(before, workload);
        long writes = recordAppend(workload, before, steps).stream()
                .filter(call -> call.action == Action.WRITE && !call.isCommit())
                .count();
        assertThat(writes).isGreaterThan(steps);
        for (long nth = 0; nth < writes; nth++) {
            Path file = Files.write(dir.resolve(NAME), start);
            AtomicLong left = new AtomicLong(nth);
            AtomicLong ended = new AtomicLong(before);
            FaultyDisk disk = new FaultyDisk().listen(event -> {
                // The superblock has its room already.
                if (event.action() == Action.WRITE
                        && event.name().equals(NAME)
                        && event.position() > 0
                        && left.getAndDecrement() <= 0) {
                    throw new FaultyDisk.TornWrite(
                            left.get() == -1 ? event.bytes().remaining() / 2 : 0);
                }
            });
            assertThatThrownBy(() -> append(disk, workload, steps, ended))
                    .hasStackTraceContaining(FaultyDisk.FAILURE)
                    .hasMessageContaining(NAME);
            assertThat(workload.check(file)).isEqualTo(ended.get());
            assertThat(workload.checkWithLibrary(file)).isEqualTo(ended.get());
            assertContinues(file, workload, ended.get());
        }
    }

    /** Of what was written since the last sync, a power cut keeps any sectors, any of the superblocks and any length. */
    @ParameterizedTest
    @CsvSource({
        "0, 0, 3, 12, ''",
        "1, 1, 4, 40000, ''",
        "1, 1, 4, 40000, Deflate=field",
        "30, 30, 12, 12, ''",
        "2046, 2046, 6, 12, ''",
        "40, 3, 3, 12, AppendAfterSteps=3",
        "31, 31, 3, 40000, Durability=Step",
        "1, 1, 4, 20000, Layout=NetCDF",
        "1, 1, 4, 20000, Layout=Plain"
    })
    void afterAPowerCutTheStepsOnDiskReadAndARepairShowsThemToOthers(
            int before, int kept, int steps, int columns, String options) throws IOException {
        Run workload = new Run(columns, options);
        byte[] synced = prepare(before, workload);
        List<Call> calls = recordAppend(workload, kept, steps);
        List<Call> pending = new ArrayList<>();
        Random random = new Random(before);
        long durable = kept;
        int fallbacks = 0;
        boolean everyStep = options.contains("Durability=Step");
        try (Log log = new Log()) {
            for (Call call : calls) {
                if (call.action != Action.SYNC) {
                    pending.add(call);
                    continue;
                }
                // A new file has no name on disk before its first sync.
                for (int cut = 0; cut < Tools.repeats(6, 40) && synced.length > 0 && !pending.isEmpty(); cut++) {
                    Path file = store(afterPowerCut(
                            synced,
                            pending.subList(0, cut < 3 ? pending.size() : 1 + random.nextInt(pending.size())),
                            random));
                    long found = workload.check(file);
                    assertThat(found).as("%s", log.lines()).isGreaterThanOrEqualTo(durable);
                    if (everyStep) {
                        assertThat(workload.checkWithLibrary(file)).isEqualTo(found);
                    }
                    Repair repair = Steps.io("").planRepair(file);
                    fallbacks += repair.actions().toString().contains("reached the disk") ? 1 : 0;
                    if (cut % 2 == 0) {
                        repair.apply();
                        assertThat(workload.checkWithLibrary(file)).isEqualTo(found);
                    }
                    assertContinues(file, workload, found);
                }
                for (Call done : pending) {
                    synced = done.applyTo(synced);
                }
                pending.clear();
                durable = Math.max(durable, call.ended);
            }
        }
        assertThat(pending).as("unsynced after the close").allMatch(call -> call.action == Action.TRUNCATE);
        assertThat(workload.checkWithLibrary(store(synced))).isEqualTo(kept + steps);
        assertThat(fallbacks > 0).as("some cuts need the fallback").isEqualTo(!everyStep);
    }

    private static byte[] afterPowerCut(byte[] synced, List<Call> pending, Random random) {
        byte[] whole = synced;
        List<byte[]> superblocks = new ArrayList<>(List.of(synced));
        for (Call call : pending) {
            whole = call.applyTo(whole);
            if (call.isCommit()) {
                superblocks.add(call.bytes);
            }
        }
        byte[] old = Arrays.copyOf(synced, whole.length);
        byte[] state = whole.clone();
        int unit = random.nextBoolean() ? SECTOR : 4096;
        int lossFrom = synced.length + random.nextInt(Math.max(1, whole.length - synced.length));
        for (int at = lossFrom / unit * unit; at < state.length; at += unit) {
            if (at <= lossFrom || random.nextInt(8) == 0) {
                System.arraycopy(old, at, state, at, Math.min(unit, state.length - at));
            }
        }
        byte[] superblock =
                superblocks.get(random.nextInt(3) > 0 ? superblocks.size() - 1 : random.nextInt(superblocks.size()));
        System.arraycopy(superblock, 0, state, 0, SUPERBLOCK_BYTES);
        Reboot.ofHdf5(state);
        return random.nextInt(4) == 0 ? Arrays.copyOf(state, lossFrom) : state;
    }

    /** Without a power cut nothing was lost on the way to the disk, so a bad byte must not pass for a step that never got there. */
    @Test
    void afterAKillAFaultInAnUnsyncedStepIsDamage() throws IOException {
        assumeTrue(CommitRecord.bootOf(StoragePath.of(dir)) != 0, "the host has no boot id");
        Run workload = new Run(40000, "");
        byte[] state = prepare(1, workload);
        byte[] opening = null;
        for (Call call : recordAppend(workload, 1, 5)) {
            state = call.action == Action.SYNC ? state : call.applyTo(state);
            opening = opening == null && call.isCommit() ? call.bytes : opening;
        }
        // The superblock of a writer that was killed after five steps, before any of them was synced.
        ByteBuffer file = ByteBuffer.wrap(state).order(ByteOrder.LITTLE_ENDIAN);
        StampedSuperblock first =
                StampedSuperblock.decode(ByteBuffer.wrap(opening).order(ByteOrder.LITTLE_ENDIAN));
        StampedSuperblock last = StampedSuperblock.decode(file);
        file.put(
                0,
                new StampedSuperblock(
                                last.widths(),
                                last.end(),
                                last.root(),
                                last.stepCount(),
                                first.syncedRecord(),
                                first.state(),
                                false)
                        .encode(),
                0,
                SUPERBLOCK_BYTES);
        state[(int) (first.end() + last.end()) / 2] ^= 1;

        Path killed = store(state);
        assertThat(Steps.io("").verify(killed).damage())
                .singleElement()
                .asString()
                .contains("step 3");
        workload.extend(killed, 1, "Close");
        assertThat(Steps.checkLast(killed, 3)).isEqualTo(7);

        Reboot.ofHdf5(state);
        assertThat(Steps.check(store(state))).isEqualTo(3);
    }

    /** Nothing is promised of scratch data, but what an earlier close made durable can be saved. */
    @Test
    void aPowerCutUnderAnUnsyncedAppendSparesTheStepsBeforeIt() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve(NAME), 2, 40);
        long durable = Files.size(file);
        Steps.SMALL.with("Durability=None").write(file, 2, 5);
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(durable);
            bytes.write(new byte[(int) (bytes.length() - durable)]);
        }
        assertThatThrownBy(() -> Adios.open(file)).hasMessageContaining("40 of 45 steps");
        Steps.io("").planRepair(file).applyDroppingSteps();
        assertThat(Steps.check(file)).isEqualTo(40);
        assertThat(Steps.checkWithLibrary(file)).isEqualTo(40);
    }
}
