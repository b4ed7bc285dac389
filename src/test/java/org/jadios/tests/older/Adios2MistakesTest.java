package org.jadios.tests.older;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Selection;
import org.jadios.Verification;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Datasets of ADIOS2, which have no checksums, with a writer's mistake or a damaged list of steps. */
@Tag("slow")
class Adios2MistakesTest {
    private static final long STEPS = 4;

    @TempDir
    static Path folder;

    @TempDir
    Path copies;

    @BeforeAll
    static void write() {
        Python.run(Tools.ADIOS2, 4, "older/write_mistakes.py", folder);
    }

    private static Path dataset(String name, String format) {
        return folder.resolve(name + " " + format + ".bp");
    }

    private static AdiosIO io(String salvage) {
        AdiosIO io = Adios.create().declareIO("read");
        io.setParameter("Salvage", salvage);
        return io;
    }

    private static double[] values(ReadEngine in, long step) {
        return in.get(in.variable("v", DataType.FLOAT64), Selection.all().atStep(step));
    }

    private static double[] expected(long step, int length) {
        return IntStream.rangeClosed(1, length).mapToDouble(i -> 100 * step + i).toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP5", "BP4", "BP3"})
    void aBlockOutsideTheShapeEnlargesIt(String format) {
        try (ReadEngine in = Adios.open(dataset("enlarged", format))) {
            assertThat(values(in, 0)).containsExactly(expected(0, 11));
        }
        Verification found = io("Off").verify(dataset("enlarged", format));
        assertThat(found.damage()).isEmpty();
        assertThat(found.notices()).singleElement().asString().contains("'v'", "[8]", "[11]");
    }

    @ParameterizedTest
    @CsvSource({"BP5,ranks", "BP4,blocks", "BP3,blocks"})
    void verifyNamesAForgottenOffset(String format, String writers) {
        Verification found = io("Off").verify(dataset("no offset", format));
        assertThat(found.damage()).isEmpty();
        assertThat(found.notices())
                .singleElement()
                .asString()
                .contains("step 0 to 1", "'v'", writers + " 0 and 3", "offset");
        assertThat(io("Off").verify(dataset("sound", format)).notices()).isEmpty();
    }

    /** Returns the file that lists the steps, in a copy of the sound dataset. */
    private Path copyOfIndex(String format) throws IOException {
        if (!format.equals("BP3")) {
            return Datasets.copy(dataset("sound", format), copies).resolve("md.idx");
        }
        Datasets.copy(folder.resolve("sound BP3.bp.dir"), copies);
        return Files.copy(dataset("sound", format), copies.resolve("sound BP3.bp"));
    }

    private static void replace(Path file, byte[] bytes) throws IOException {
        Files.delete(file);
        Files.write(file, bytes);
    }

    /** Returns the number of steps, or -1 if the open fails. Each step must have the array, or be reported as damaged. */
    private long stepsShown(String format, String salvage, boolean checkValues) {
        ReadEngine opened;
        try {
            opened = io(salvage).openReader(copies.resolve("sound " + format + ".bp"));
        } catch (AdiosException e) {
            return -1;
        }
        try (ReadEngine in = opened) {
            for (long step = 0; checkValues && step < in.stepCount(); step++) {
                try {
                    assertThat(values(in, step)).containsExactly(expected(step, 8));
                } catch (AdiosException e) {
                    assertThat(e).isInstanceOf(DamagedException.class);
                }
            }
            return in.stepCount();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP5", "BP4", "BP3"})
    void everyTruncationFailsTheOpen(String format) throws IOException {
        Path index = copyOfIndex(format);
        byte[] whole = Files.readAllBytes(index);
        for (int length = 0; length < whole.length; length++) {
            replace(index, Arrays.copyOf(whole, length));
            assertThat(stepsShown(format, "Off", true)).as("length %s", length).isEqualTo(-1);
        }
        if (!format.equals("BP3")) {
            assertThat(stepsShown(format, "On", true)).isEqualTo(STEPS - 1);
        }
    }

    /** BP3's index is all of its metadata, in which a flip can change a shape. So only BP4's values must be right. */
    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void noFlippedBitCostsAStepSilently(String format) throws IOException {
        Path index = copyOfIndex(format);
        byte[] whole = Files.readAllBytes(index);
        for (int bit = 0; bit < 8 * whole.length; bit++) {
            byte[] flipped = whole.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            replace(index, flipped);
            long shown = stepsShown(format, "Off", format.equals("BP4"));
            assertThat(shown == -1 || shown >= STEPS)
                    .as("%s steps after a flip of bit %s", shown, bit)
                    .isTrue();
        }
    }

    @Test
    void bp4TruncatedBetweenStepsIsVerifiedAndRepaired() throws IOException {
        Path index = copyOfIndex("BP4");
        Path dataset = index.getParent();
        replace(index, Arrays.copyOf(Files.readAllBytes(index), 3 * 64));

        assertThatThrownBy(() -> io("Off").openStream(dataset))
                .isInstanceOf(DamagedException.class)
                .hasMessageContainingAll("md.idx ends too early", "Salvage=On");
        assertThat(io("Off").verify(dataset).damage()).hasSize(1);
        Repair repair = io("Off").planRepair(dataset);
        assertThatThrownBy(repair::apply).hasMessageContaining("would drop");
        repair.applyDroppingSteps();
        assertThat(stepsShown("BP4", "Off", true)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP3"})
    void salvagePassesOverDamagedAttributes(String format) throws IOException {
        Path index = copyOfIndex(format);
        // The length of the attribute's name becomes larger than its entry.
        Datasets.edit(
                format.equals("BP4") ? index.resolveSibling("md.0") : index,
                text -> text.replace("\5\0title", "\5\7title"));
        Path dataset = copies.resolve("sound " + format + ".bp");

        try (ReadEngine in = io("Off").openReader(dataset)) {
            assertThatThrownBy(in::attributes)
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContaining("Salvage=On");
        }
        try (ReadEngine in = io("On").openReader(dataset)) {
            assertThat(in.attributes().keySet()).isEqualTo(format.equals("BP4") ? Set.of("late") : Set.of());
            assertThat(values(in, 1)).containsExactly(expected(1, 8));
        }
    }
}
