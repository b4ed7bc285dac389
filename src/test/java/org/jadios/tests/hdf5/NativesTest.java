package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jadios.Adios;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is loaded when, what is said where the native library is missing, and that nothing else is said. */
@Tag("slow")
class NativesTest {
    private static final String LIBRARY_PROPERTY = "hdf.hdf5lib.H5.hdf5lib";

    @TempDir
    Path dir;

    /** Returns the words that start a JVM as on a platform for which no natives are bundled. */
    static List<String> withoutNatives(Class<?> main, String... options) {
        List<String> words = new ArrayList<>(Tools.java(main, options));
        int path = words.indexOf("-cp") + 1;
        words.set(
                path,
                Arrays.stream(words.get(path).split(File.pathSeparator, -1))
                        .filter(jar -> !jar.matches(".*hdf5-.*-x86_64.jar"))
                        .collect(Collectors.joining(File.pathSeparator)));
        return words;
    }

    @Test
    void withoutNativesAWriterSaysWhatToDoAndTouchesNothing() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("old.h5"), 2, 1);
        byte[] before = Files.readAllBytes(file);
        Command.Result result = Command.run(withoutNatives(Steps.class), file, 12, "AppendAfterSteps=0", 1);
        assertThat(result.exitCode()).isOne();
        assertThat(result.err().lines().findFirst().orElseThrow())
                .contains("UnsupportedException", "old.h5", "native HDF5 library", "-D" + LIBRARY_PROPERTY, "BP5");
        assertThat(file).hasBinaryContent(before);
        assertThat(dir.toFile().list()).containsExactly("old.h5");
    }

    @Test
    void aLibraryThatTheUserNamesIsUsed() {
        // Writing unpacks the bundled library, which then stands in for the system's.
        Steps.SMALL.write(dir.resolve("bundled.h5"), 1, 1);
        Path library = Path.of(System.getProperty(LIBRARY_PROPERTY));
        String named = "-D" + LIBRARY_PROPERTY + "=" + library;
        List<String> search = List.of("env", "LD_LIBRARY_PATH=" + library.getParent());
        Path file = dir.resolve("named.h5");
        Command.Result plain = Command.run(search, withoutNatives(Steps.class, named), file, 12, "", 2);
        assertThat(plain.checkedOut() + plain.err()).isEqualTo("ended 0\nended 1\n");
        assertThat(Steps.check(file)).isEqualTo(2);

        Path packed = dir.resolve("packed.h5");
        assertThat(Command.run(search, withoutNatives(Steps.class, named), packed, 12, "Deflate=field", 1)
                        .err())
                .contains("Cannot compress 'field'");
    }

    @Test
    void aWrongLibraryIsNamed() {
        String named = "-D" + LIBRARY_PROPERTY + "=nowhere/libhdf5_java.so";
        assertThat(Command.run(withoutNatives(Steps.class, named), dir.resolve("a.h5"), 12, "", 1)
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
                .anyMatch(line -> line.startsWith("hdf.hdf5lib.H5 "))
                .noneMatch(line -> line.startsWith("io.jhdf"));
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

    /** Writes or reads one array. */
    static final class Once {
        private Once() {}

        public static void main(String[] args) {
            if (args[0].equals("write")) {
                Adios.write(Path.of(args[1]), "x", FLOAT64, new double[] {1, 2});
            } else if (Adios.read(Path.of(args[1]), "x", FLOAT64)[1] != 2) {
                throw new AssertionError("wrong value");
            }
        }
    }
}
