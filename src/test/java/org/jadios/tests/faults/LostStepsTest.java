package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage to the list of steps must fail the open, or cost no step. Salvage then gives right values or errors. */
@Tag("slow")
@SuppressWarnings("ByteBufferBackingArray") // Folders.content wraps whole arrays.
class LostStepsTest {
    private static final int STEPS = 4;
    private static final int RECORD = 41;
    private static final Workload SMALL = new Workload(8, List.of());
    private static final Workload SALVAGE = SMALL.with("Salvage=On");

    @TempDir
    Path dir;

    private static byte[] index(Path dataset) {
        return Folders.content(dataset).get("md.idx").array();
    }

    /** Returns a copy of a dataset as its writer would leave it if it died between two steps, with all of them on disk. */
    private Path neverClosed(int steps) {
        Path live = dir.resolve("live.bp");
        AdiosIO io = SMALL.with("Durability=Step").io();
        try (WriteEngine out = io.openWriter(live)) {
            for (int step = 0; step < steps; step++) {
                SMALL.step(io, out, Communicator.self(), 1);
            }
            return Folders.restore(dir.resolve("dead.bp"), Folders.content(live));
        }
    }

    /** Checks all values, with and without salvage, and returns the number of steps without it, or -1 for an error. */
    private static long stepsShown(Path dataset) {
        Reading reading = Reading.of(SMALL, dataset, step -> 1);
        if (reading.steps() < 0) {
            if (salvage(dataset) >= 0) {
                assertThat(reading.errors().get(0))
                        .isInstanceOf(DamagedException.class)
                        .hasMessageContainingAll(dataset.toString(), "Salvage=On", "--salvage");

                assertThat(SMALL.io().verify(dataset).damage()).isNotEmpty();
            }
        }
        return reading.steps();
    }

    /** Returns how many steps salvage gives whole, or -1. All it returns must be right, but attributes may be left out. */
    private static long salvage(Path dataset) {
        ReadEngine opened;
        try {
            opened = SALVAGE.io().openReader(dataset);
        } catch (AdiosException e) {
            return -1;
        }
        try (ReadEngine in = opened) {
            assertThat(in.info().notices()).isNotEmpty();
            long whole = 0;
            for (long step = 0; step < in.stepCount(); step++) {
                try {
                    SMALL.probes(in, 1, step).stream()
                            .filter(probe -> !probe.name().startsWith("attributes"))
                            .forEach(Workload.Probe::check);
                    whole++;
                } catch (DamagedException e) {
                    // An error is no wrong answer.
                }
            }
            return whole;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noFlippedBitOfTheIndexCostsAStepSilently(boolean closed) {
        Path dataset = closed ? SMALL.write(dir.resolve("d.bp"), 1, 1, STEPS) : neverClosed(STEPS);
        byte[] whole = index(dataset);
        try (Cases cases = new Cases()) {
            for (int bit = 0; bit < 8 * whole.length; bit++) {
                byte[] flipped = whole.clone();
                flipped[bit / 8] ^= (byte) (1 << bit % 8);
                Folders.replace(dataset.resolve("md.idx"), flipped);
                cases.run("bit " + bit, () -> assertThat(stepsShown(dataset)).isIn(-1L, (long) STEPS));
            }
            assertThat(cases.count()).isGreaterThan(2000);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, STEPS})
    void everyTruncationOfAClosedIndexFailsTheOpen(int steps) {
        Path dataset = SMALL.write(dir.resolve("d.bp"), 1, 1, steps);
        byte[] whole = index(dataset);
        try (Cases cases = new Cases()) {
            for (int length = 0; length < whole.length; length++) {
                Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(whole, length));
                long left = Math.max(0, steps - (whole.length - length + RECORD - 1) / RECORD);
                cases.run("length " + length, () -> {
                    assertThat(stepsShown(dataset)).isEqualTo(-1);
                    assertThat(SALVAGE.runs(dataset)).hasSize((int) left);
                    assertThat(SMALL.io().planRepair(dataset).droppedSteps()).isEqualTo(steps - left);
                });
            }
        }
    }

    /** Without its last record, the dataset is exactly what a writer leaves that dies before it commits that step. */
    @Test
    void aDeadWritersIndexCanLackOneRecordAndNoMore() {
        Path dataset = neverClosed(STEPS);
        byte[] whole = index(dataset);
        try (Cases cases = new Cases()) {
            for (int length = 0; length < whole.length; length++) {
                Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(whole, length));
                long expected = length >= whole.length - RECORD ? STEPS - 1 : -1;
                cases.run(
                        "length " + length,
                        () -> assertThat(stepsShown(dataset)).isEqualTo(expected));
            }
        }
        Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(whole, whole.length - 2 * RECORD));
        assertThatThrownBy(() -> SMALL.append(dataset, 2, 1))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("md.idx ends too early");
        SMALL.io().planRepair(dataset).applyDroppingSteps();
        SMALL.append(dataset, 2, 1);
        assertThat(SMALL.runs(dataset)).containsExactly(1L, 1L, 2L);
    }

    @Test
    void aCopyThatWasBrokenOffInBothMetadataFilesFailsTheOpen() {
        Path dataset = SMALL.write(dir.resolve("d.bp"), 1, 1, STEPS);
        byte[] index = index(dataset);
        byte[] metadata = Folders.content(dataset).get("md.0").array();
        Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(index, index.length - RECORD));
        Folders.replace(dataset.resolve("md.0"), Arrays.copyOf(metadata, metadata.length - 10));

        assertThat(stepsShown(dataset)).isEqualTo(-1);
    }

    @Test
    void everyRankLearnsOfTheDamage() {
        Path dataset = SMALL.write(dir.resolve("d.bp"), 1, 1, STEPS);
        Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(index(dataset), 64));

        ThreadRanks.run(
                3,
                comm -> assertThatThrownBy(() -> SMALL.io(comm).openReader(dataset))
                        .hasMessageContaining("Salvage=On"));
    }

    @Test
    void aTruncatedHdf5FileFailsTheOpen() throws IOException {
        Path file = SMALL.write(dir.resolve("d.h5"), 1, 1, STEPS);
        byte[] whole = Files.readAllBytes(file);
        try (Cases cases = new Cases()) {
            for (int length = whole.length - 1; length >= 0; length -= 397) {
                Folders.replace(file, Arrays.copyOf(whole, length));
                cases.run("length " + length, () -> assertThat(stepsShown(file)).isEqualTo(-1));
            }
        }
        Folders.replace(file, Arrays.copyOf(whole, whole.length - 1));
        assertThat(salvage(file)).isGreaterThanOrEqualTo(STEPS - 1);
    }

    @Test
    void noFlippedBitOfHdf5sCountOfStepsCostsAStepSilently() throws IOException {
        Path file = SMALL.write(dir.resolve("d.h5"), 1, 1, 7);
        byte[] whole = Files.readAllBytes(file);
        int name = DamageTest.find(whole, "NumSteps".getBytes(StandardCharsets.US_ASCII));
        try (Cases cases = new Cases()) {
            for (int bit = 8 * name; bit < 8 * Math.min(whole.length, name + 56); bit++) {
                byte[] flipped = whole.clone();
                flipped[bit / 8] ^= (byte) (1 << bit % 8);
                Folders.replace(file, flipped);
                cases.run("bit " + bit, () -> assertThat(stepsShown(file)).isIn(-1L, 7L));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.bp", "d.h5"})
    void salvageLeavesOutDamagedAttributesAndStillVerifiesValues(String name) throws IOException {
        Path dataset = dir.resolve(name);
        AdiosIO io = SMALL.io();
        try (WriteEngine out = io.openWriter(dataset)) {
            io.defineAttribute("title", "the title");
            for (int step = 0; step < STEPS; step++) {
                SMALL.step(io, out, Communicator.self(), 1);
            }
        }
        boolean folder = Files.isDirectory(dataset);
        damage(folder ? dataset.resolve("md.0") : dataset, "the title".getBytes(StandardCharsets.US_ASCII));
        damage(
                folder ? dataset.resolve("data.0") : dataset,
                ByteBuffer.allocate(8)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putDouble(1_003_050)
                        .array());

        assertThatThrownBy(() -> {
                    try (ReadEngine in = SMALL.io().openReader(dataset)) {
                        in.attributes(2);
                    }
                })
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("Salvage=On");
        try (ReadEngine in = SALVAGE.io().openReader(dataset)) {
            assertThat(in.attributes(2).keySet()).isEqualTo(folder ? Set.of("note1", "note2") : Set.of());
            Variable<double[]> t = in.variable("T", DataType.FLOAT64);
            assertThat(in.steps(t)).endsWith(1, 2, 3);
            assertThat(in.get(t, Selection.all().atStep(2))).startsWith(1_002_000, 1_002_001);
            assertThatThrownBy(() -> in.get(t, Selection.all().atStep(3)))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("checksum");
        }
    }

    private static void damage(Path file, byte[] wanted) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[DamageTest.find(bytes, wanted)] ^= 1;
        Folders.replace(file, bytes);
    }
}
