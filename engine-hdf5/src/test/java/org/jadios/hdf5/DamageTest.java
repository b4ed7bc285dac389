package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Selection;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged or truncated file gives the right values or an error, and a repair saves its whole steps. */
class DamageTest {
    private static final int FAULTS = 400;

    @TempDir
    Path dir;

    @Test
    void aFlippedBitIsAnErrorThatSaysHowToReadOn() throws IOException {
        Path file = dir.resolve("flipped.h5");
        Adios.write(file, "T", FLOAT64, new double[] {273});
        byte[] bytes = Files.readAllBytes(file);
        int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\0\0\0\0\0\20q@");
        bytes[at + 6] ^= 0x10;
        Files.write(file, bytes);

        assertThatThrownBy(() -> Adios.read(file, "T", FLOAT64))
                .isInstanceOf(DamagedException.class)
                .hasMessageContainingAll(
                        "'T'", "flipped.h5", "is damaged, or was edited by another program", "VerifyChecksums=Off");
        try (ReadEngine in = Steps.io("VerifyChecksums=Off").openReader(file)) {
            assertThat(in.get(in.variable("T", FLOAT64), Selection.all())).containsExactly(136.5);
        }
    }

    /** 34 steps make the root a symbol table, which has no checksums of its own. */
    @ParameterizedTest
    @CsvSource({"3, ''", "3, 'Deflate=field,cells,e/ids'", "34, ''"})
    void aFlipOrATruncationGivesTheRightValuesOrAnError(int steps, String options) throws IOException {
        byte[] whole = Files.readAllBytes(Steps.SMALL.with(options).write(dir.resolve("whole.h5"), 2, steps));
        // Most zeros are the unused room of nodes. In a long file, the root comes last.
        int[] places = IntStream.range(steps > 3 ? whole.length - 3000 : 0, whole.length)
                .filter(at -> whole[at] != 0 || whole[Math.max(0, at - 2)] != 0)
                .toArray();
        Random random = new Random(options.length());
        int faults = steps > 3 ? FAULTS / 5 : FAULTS;
        int refused = 0;
        for (int fault = 0; fault < faults; fault++) {
            int at = places[random.nextInt(places.length)];
            byte[] bytes = Arrays.copyOf(whole, fault % 10 == 0 ? at : whole.length);
            if (at < bytes.length) {
                bytes[at] ^= (byte) (1 << random.nextInt(8));
            }
            try {
                assertThat(Steps.check(Files.write(dir.resolve("faulty.h5"), bytes)))
                        .isEqualTo(steps);
            } catch (AdiosException e) {
                assertThat(e).hasMessageContaining("faulty.h5");
                refused++;
            } catch (AssertionError e) {
                throw new AssertionError("fault " + fault + " at offset " + at, e);
            }
        }
        assertThat(refused).isBetween(faults / 4, faults - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Deflate=field"})
    void aTruncatedFileKeepsItsWholeSteps(String options) throws IOException {
        Steps steps = new Steps(20_000, options);
        Path file = steps.write(dir.resolve("short.h5"), 2, 3);
        long three = Files.size(file);
        steps.write(file, 2, 2);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) three + 700));
        assertThatThrownBy(() -> Adios.open(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContainingAll("truncated", "3 of 5 steps", "Salvage=On");
        try (ReadEngine in = Steps.io("Salvage=On").openReader(file)) {
            assertThat(in.stepCount()).isEqualTo(3);
            Steps.check(in, 2);
        }
        Path lock = Files.createFile(dir.resolve(".short.h5.lock"));
        assertThatThrownBy(() -> steps.write(file, 2, 1)).hasMessageContainingAll("truncated", "repair");
        assertThat(lock).as("the mark of the dead writer").exists();

        Repair repair = Steps.io("").planRepair(file);
        assertThat(List.of(repair.keptSteps(), repair.droppedSteps())).containsExactly(3L, 2L);
        assertThatThrownBy(repair::apply).hasMessageContaining("2 finished step(s)");
        repair.applyDroppingSteps();
        assertThat(Steps.checkWithLibrary(file)).isEqualTo(3);
        assertThat(Steps.check(steps.write(file, 2, 1))).isEqualTo(4);
        assertThat(Steps.io("").verify(file).unchecked()).isEmpty();
        assertThat(Steps.checkWithLibrary(file)).isEqualTo(4);
    }

    @Test
    void aDamagedRootCostsOnlyTheLastStep() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("root.h5"), 2, 4);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 20] ^= 1;
        Files.write(file, bytes);
        assertThatThrownBy(() -> Adios.open(file))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("3 of 4 steps");
        Steps.io("").planRepair(file).applyDroppingSteps();
        assertThat(Steps.check(file)).isEqualTo(3);
        assertThat(Steps.checkWithLibrary(file)).isEqualTo(3);
    }

    @Test
    void aPlanIsNotAppliedToAFileThatChanged() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("run.h5"), 2, 1);
        Files.createFile(dir.resolve(".run.h5.lock"));
        Repair repair = Steps.io("").planRepair(file);
        Steps.SMALL.write(file, 2, 1);
        assertThatThrownBy(repair::apply).hasMessageContaining("changed");
        assertThat(Steps.check(file)).isEqualTo(2);
    }
}
