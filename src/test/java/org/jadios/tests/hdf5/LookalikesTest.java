package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jadios.Adios;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another program's file that resembles ADIOS2's, a damaged one or an earlier one is taken for what it is. */
@Tag("slow")
class LookalikesTest {
    @TempDir
    static Path dir;

    @BeforeAll
    static void generate() {
        Hdf5.pythonOfHdf5Two("write_lookalikes.py", dir);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gaps", "dumps counted", "iterations counted", "linked", "soft"})
    void groupsThatAreOnlyNamedLikeStepsAreAllReadAndNeverRemoved(String name) {
        Path file = dir.resolve(name + ".h5");
        assertThat(Adios.read(file, "/Step0/T", INT32)).containsExactly(1, 2);
        assertThat(Adios.read(file, "/Step5000/T", INT32)).containsExactly(3, 4);
        assertThat(Steps.io("").planRepair(file).actions()).isEmpty();
        assertThatThrownBy(() -> Steps.io("").openAppender(file)).hasMessageContaining("no steps to append to");
    }

    @Test
    void datasetsThatAreNamedLikeStepsAreVariables() {
        assertThat(Adios.read(dir.resolve("datasets.h5"), "/Step1", INT32)).containsExactly(3, 4);
    }

    @Test
    void datasetsThatStateOneNameDoNotHideEachOther() {
        assertThat(Adios.read(dir.resolve("thinned.h5"), "/Step0/e/x", INT32)).containsExactly(1);
        assertThat(Adios.read(dir.resolve("thinned.h5"), "/Step2/e/x", INT32)).containsExactly(2);
    }

    @Test
    void stringsOfOneByteAreCharsOnlyInNetcdf() {
        Path file = dir.resolve("letters.h5");
        assertThat(Adios.read(file, "/grades", STRING)).containsExactly("a", "", "c");
        assertThat(Adios.read(file, "/of h5netcdf", CHAR)).containsExactly('a', 0, 'c');
    }

    @Test
    void datasetsBesideTheStepsBelongToTheFirst() {
        try (ReadEngine in = Adios.open(dir.resolve("mesh.h5"))) {
            assertThat(in.variables()).extracting(Variable::name).containsExactlyInAnyOrder("T", "/mesh/x");
            assertThat(in.get(in.variable("T", INT32), Selection.all().atStep(1)))
                    .containsExactly(3, 4);
            assertThat(in.get(in.variable("/mesh/x", INT32), Selection.all())).containsExactly(5, 6);
            assertThat(in.attribute("/mesh/x/unit").value(STRING)).isEqualTo("m");
        }
        Path ours = Steps.SMALL.write(dir.resolve("ours.h5"), 2, 3);
        Hdf5.python("edit.py", ours, "h5['mask'] = np.array([1, 0], 'i4')");
        Steps.SMALL.write(ours, 2, 1);
        assertThat(Adios.read(ours, "/mask", INT32)).containsExactly(1, 0);
        assertThat(Steps.io("").verify(ours).damage()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mesh.h5", "gaps.h5"})
    void aDamagedHeaderIsDamageToVerify(String name, @TempDir Path copies) throws IOException {
        String header = Hdf5.python(
                "edit.py", dir.resolve(name), "import h5py; print(h5py.h5o.get_info(h5['Step0/T'].id).addr)");
        byte[] bytes = Files.readAllBytes(dir.resolve(name));
        bytes[Integer.parseInt(header.strip())] ^= 8;
        assertThat(Steps.io("").verify(Files.write(copies.resolve(name), bytes)).damage())
                .singleElement()
                .asString()
                .contains("/Step0/T");
    }

    @Test
    void aLinkToNothingInEveryStepIsNamedOnce() {
        try (Log log = new Log();
                ReadEngine in = Adios.open(dir.resolve("dangling.h5"))) {
            assertThat(in.variables()).extracting(Variable::name).containsExactly("T");
            assertThat(log.lines()).filteredOn(line -> line.contains("/lost")).hasSize(1);
        }
    }

    @Test
    void namesThatAreNotUtf8StayApart() {
        Path file = dir.resolve("latin.h5");
        assertThat(Adios.read(file, "/caf\\xE8", INT32)).containsExactly(1);
        assertThat(Adios.read(file, "/caf\\xE9", INT32)).containsExactly(2);
        assertThat(Adios.read(file, "/café", INT32)).containsExactly(3);
    }

    @Test
    void anArrayOfTooManyBytesIsNotCalledDamaged() {
        try (ReadEngine in = Adios.open(dir.resolve("vast.h5"))) {
            assertThat(in.findVariable("/v").orElseThrow().unreadableReason().orElseThrow())
                    .contains("limit")
                    .doesNotContain("damaged");
        }
    }

    /** h5py overwrites a file in place, so that it stays the same file to the operating system. */
    @ParameterizedTest
    @ValueSource(strings = {"gaps.h5", "linked.h5"})
    void aFileThatIsOverwrittenInPlaceGivesNoOtherDatasetsBytes(String name, @TempDir Path copies) throws IOException {
        Path source = Files.copy(dir.resolve("gaps.h5"), copies.resolve("gaps.h5"));
        Files.copy(dir.resolve("linked.h5"), copies.resolve("linked.h5"));
        try (ReadEngine in = Adios.open(copies.resolve(name))) {
            Variable<int[]> t = in.variable("/Step5000/T", INT32);
            assertThat(in.get(t, Selection.all())).containsExactly(3, 4);
            Hdf5.python("edit.py", source, "h5['Step5000/T'].attrs['note'] = 'good'; h5['more'] = [7]");
            assertThat(in.get(t, Selection.all())).containsExactly(3, 4);
            Hdf5.tool("python", "-c", """
                    import h5py, sys
                    with h5py.File(sys.argv[1], "w") as h5:
                        h5["Step0/T"] = h5["Step5000/T"] = [0.5] * 1000
                    """, source);
            assertThatThrownBy(() -> in.get(t, Selection.all())).hasMessageContainingAll("gaps.h5", "overwritten");
        }
    }
}
