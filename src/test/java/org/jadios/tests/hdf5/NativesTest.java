package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jadios.Adios;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Which libraries are loaded when.
 */
@Tag("slow")
class NativesTest {
    @TempDir
    Path dir;

    @Test
    void writingAppendingAndRepairingNeedNoOtherHdf5Library() throws IOException {
        String jars = ".*(bytedeco|jhdf|slf4j).*";
        assertThat(Tools.java(Once.class).toString())
                .as("there is something to leave out")
                .matches(jars);
        Path file = dir.resolve("run.h5");
        assertThat(Command.run(Hdf5.without(jars, StepsProgram.class), file, 12, "Deflate=field", 2)
                        .checkedOut())
                .endsWith("ended 1\n");
        assertThat(Command.run(Hdf5.without(jars, StepsProgram.class), file, 12, "Deflate=field", 2)
                        .checkedOut())
                .endsWith("ended 3\n");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 1));
        Command.run(Hdf5.without(jars, Once.class), "repair", file).checkedOut();
        assertThat(Steps.check(file)).isEqualTo(3);
        assertThat(Steps.checkWithLibrary(file)).isEqualTo(3);
    }

    private List<String> classesLoadedBy(String action, String name) throws IOException {
        Path log = dir.resolve(action + "-" + name + ".log");
        Command.Result result = Command.run(
                Tools.java(Once.class, "-Xlog:class+load:file=" + log + ":none"), action, dir.resolve(name));
        assertThat(result.checkedOut() + result.err()).isEmpty();
        return Files.readAllLines(log);
    }

    @Test
    void neitherWritingNorReadingLoadsAnotherLibrary() throws IOException {
        for (String action : List.of("write", "read")) {
            assertThat(classesLoadedBy(action, "a.h5"))
                    .anyMatch(line -> line.startsWith("org.jadios.hdf5.layout.Lookup3"))
                    .allMatch(line -> line.matches("(java|jdk|sun|org.jadios)\\..*"));
        }
    }

    @Test
    void aBpDatasetLoadsNothingOfTheEngineButItsEntry() throws IOException {
        for (String action : List.of("write", "read")) {
            assertThat(classesLoadedBy(action, "a.bp"))
                    .filteredOn(line -> line.matches("(io.jhdf|hdf.hdf5lib|org.bytedeco|org.slf4j|org.jadios.hdf5).*"))
                    .allMatch(line -> line.startsWith("org.jadios.hdf5.Hdf5Format "));
        }
    }

    /** Writes or reads one array, or repairs a file. */
    static final class Once {
        private Once() {}

        public static void main(String[] args) {
            if (args[0].equals("write")) {
                Adios.write(Path.of(args[1]), "/x", FLOAT64, new double[] {1, 2});
            } else if (args[0].equals("repair")) {
                Steps.io("").planRepair(Path.of(args[1])).applyDroppingSteps();
            } else if (Adios.read(Path.of(args[1]), "/x", FLOAT64)[1] != 2) {
                throw new AssertionError("wrong value");
            }
        }
    }
}
