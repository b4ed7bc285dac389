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
 * Which libraries are loaded when, and that only some reads of other programs' files need the native one.
 */
@Tag("slow")
class NativesTest {
    private static final String LIBRARY_PROPERTY = "hdf.hdf5lib.H5.hdf5lib";

    @TempDir
    Path dir;

    @Test
    void writingAppendingAndRepairingNeedNoNativeLibrary() throws IOException {
        String jars = ".*bytedeco.*";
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

    private Path virtualDataset() {
        Path file = dir.resolve("virtual.h5");
        Hdf5.tool("python", "-c", """
        import h5py, sys
        with h5py.File(sys.argv[1], "w") as h5:
            h5["source"] = [1.0, 2.0]
            layout = h5py.VirtualLayout((2,), "f8")
            layout[:] = h5py.VirtualSource(".", "source", (2,))
            h5.create_virtual_dataset("x", layout)
        """, file);
        return file;
    }

    @Test
    void aLibraryThatTheUserNamesIsUsed() {
        Path file = virtualDataset();
        assertThat(Command.run(Hdf5.withoutNatives(Once.class), "read", file).err())
                .contains("UnsupportedException", "native HDF5 library", "-D" + LIBRARY_PROPERTY);

        // Reading unpacks the bundled library, which then stands in for the system's.
        Once.main(new String[] {"read", file.toString()});
        Path library = Path.of(System.getProperty(LIBRARY_PROPERTY));
        List<String> search = List.of("env", "LD_LIBRARY_PATH=" + library.getParent());
        Command.Result named = Command.run(
                search, Hdf5.withoutNatives(Once.class, "-D" + LIBRARY_PROPERTY + "=" + library), "read", file);
        assertThat(named.checkedOut() + named.err()).isEmpty();
    }

    @Test
    void aWrongLibraryIsNamed() {
        String named = "-D" + LIBRARY_PROPERTY + "=nowhere/libhdf5_java.so";
        assertThat(Command.run(Hdf5.withoutNatives(Once.class, named), "read", virtualDataset())
                        .err())
                .contains("UnsupportedException", "nowhere/libhdf5_java.so");
    }

    private List<String> classesLoadedBy(String action, String name) throws IOException {
        Path log = dir.resolve(action + "-" + name + ".log");
        Command.Result result = Command.run(
                Tools.java(Once.class, "-Xlog:class+load:file=" + log + ":none"), action, dir.resolve(name));
        assertThat(result.checkedOut() + result.err()).isEmpty();
        return Files.readAllLines(log);
    }

    @Test
    void eachLibraryIsLoadedOnlyWhereItIsNeededAndInSilence() throws IOException {
        assertThat(classesLoadedBy("write", "a.h5"))
                .anyMatch(line -> line.startsWith("io.jhdf.checksum"))
                .noneMatch(
                        line -> line.matches("(hdf.hdf5lib|org.bytedeco|org.slf4j|io.jhdf.(?!checksum|exceptions)).*"));
        assertThat(classesLoadedBy("read", "a.h5"))
                .anyMatch(line -> line.startsWith("io.jhdf"))
                .noneMatch(line -> line.matches("(hdf.hdf5lib|org.bytedeco).*"));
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
