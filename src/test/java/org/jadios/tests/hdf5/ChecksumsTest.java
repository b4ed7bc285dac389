package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;

import java.nio.file.Path;
import org.jadios.Adios;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reads and verification make of files that h5py or h5repack has changed. */
@Tag("slow")
class ChecksumsTest {
    private static final int COLUMNS = 40_000;

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"", "Deflate=field"})
    void anEditIsRefusedByDefaultAndReadOnRequest(String options) {
        Path file = new Steps(COLUMNS, options).write(dir.resolve("edited.h5"), 2, 3);
        Verification before = Steps.io("").verify(file);
        assertThat(before.damage()).isEmpty();
        assertThat(before.unchecked()).isEmpty();
        assertThat(before.checkedBytes()).isGreaterThan(3L * 2 * COLUMNS * Double.BYTES);

        Hdf5.python("edit.py", file, "h5['Step1/field'][1, -1] = -5");
        Selection edited = Selection.box(Box.of(new long[] {1, COLUMNS - 1}, new long[] {1, 1}))
                .atStep(1);
        try (ReadEngine in = Steps.io("VerifyChecksums=Off").openReader(file)) {
            assertThat(in.get(in.variable("field", FLOAT64), edited)).containsExactly(-5);
        }
        try (ReadEngine in = Adios.open(file)) {
            Variable<double[]> field = in.variable("field", FLOAT64);
            assertThatThrownBy(() -> in.get(field, edited))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(
                            "'field'",
                            "step 1",
                            "edited.h5",
                            "offset",
                            "edited by another program",
                            "VerifyChecksums=Off");
            // The stored min/max would rule the new value out.
            assertThatThrownBy(() -> in.query().where("field == -5").count()).isInstanceOf(DamagedException.class);
            assertThat(in.get(field, Selection.block(0).atStep(1))).startsWith(1e7);
            Steps.check(in, 2);
        }
        assertThat(Steps.io("").verify(file).damage())
                .singleElement()
                .asString()
                .contains("step 1", "'field'", "offset");
    }

    @Test
    void anEditStaysSuspectAfterAppends() {
        Path file = Steps.SMALL.write(dir.resolve("edited.h5"), 2, 2);
        Hdf5.python("edit.py", file, "h5['Step1/field'][1, -1] = -5");
        for (int run = 0; run < 2; run++) {
            try (WriteEngine out = Steps.io("").openAppender(file)) {
                out.beginStep();
                out.endStep();
            }
            try (ReadEngine in = Adios.open(file)) {
                assertThatThrownBy(() -> in.query()
                                .within(Selection.all().atStep(1))
                                .where("field == -5")
                                .count())
                        .isInstanceOf(DamagedException.class);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[1.0, 2.0]", "[[1.0, 2.0]]"})
    void anArrayReplacedByOneOfAnotherShapeIsReadOnRequest(String elements) {
        Path file = Steps.SMALL.write(dir.resolve("replaced.h5"), 2, 1);
        Hdf5.python("edit.py", file, "del h5['Step0/field']; h5['Step0/field'] = " + elements);
        assertThatThrownBy(() -> Adios.read(file, "field", FLOAT64)).isInstanceOf(DamagedException.class);
        try (ReadEngine in = Steps.io("VerifyChecksums=Off").openReader(file)) {
            assertThat(in.get(in.variable("field", FLOAT64), Selection.all())).containsExactly(1, 2);
        }
    }

    @Test
    void editedValuesAndAttributesAreFoundToo() {
        Path file = Steps.SMALL.write(dir.resolve("edited.h5"), 2, 3);
        Hdf5.python("edit.py", file, "h5['Step2/number'][()] = 9; h5['Step1'].attrs['phase'] = 7");
        assertThat(Steps.io("").verify(file).damage())
                .satisfiesExactly(
                        line -> assertThat(line).contains("step 1", "attributes"),
                        line -> assertThat(line).contains("step 2", "values"));
    }

    @Test
    void whatAnotherProgramAddsIsNoDamage() {
        Path file = Steps.SMALL.write(dir.resolve("added.h5"), 2, 2);
        Hdf5.python(
                "edit.py",
                file,
                "h5.attrs['note'] = 'good'; h5['Step1/mean'] = 2.5; h5['Step1/mask'] = [1, 0];"
                        + " h5['Step1/field'].attrs['seen'] = 1");
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
        assertThat(Adios.read(file, "mask", DataType.INT64)).containsExactly(1, 0);
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.attributes(1)).containsOnlyKeys("note", "field/seen", "field/unit", "phase");
            assertThat(in.get(in.value("mean", FLOAT64), 1)).isEqualTo(2.5);
            assertThat(in.variables(1)).hasSize(7);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "g.create_dataset('z/ids', data=g['e/ids'][()], track_order=True)",
                "g['z/ids'] = g['e/ids']",
                "g['z'] = h5py.SoftLink('e')",
                "g.copy('e', 'z')"
            })
    void aLinkOrCopyIsAVariableOfItsOwn(String edit) {
        Path file = Steps.SMALL.write(dir.resolve("added.h5"), 2, 2);
        Hdf5.python("edit.py", file, "import h5py; g = h5['Step1']; " + edit);
        assertThat(Adios.read(file, "z/ids", DataType.INT32)).containsExactly(100, 110, 111);
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.variables(1)).hasSize(6);
            assertThat(in.blocks(in.variable("e/ids", DataType.INT32), 1)).hasSize(2);
        }

        Hdf5.python("edit.py", file, "h5['Step1/number'][()] = 9");
        assertThat(Steps.io("").verify(file).damage())
                .singleElement()
                .asString()
                .contains("step 1");
    }

    @Test
    void whatHasNoChecksumsIsReportedAsUnchecked() {
        Path file = Steps.SMALL.with("Checksums=Off").write(dir.resolve("bare.h5"), 2, 1);
        Path repacked = dir.resolve("repacked.h5");
        Hdf5.tool(
                "h5repack",
                "-f",
                "/Step0/field:GZIP=1",
                new Steps(1000, "").write(dir.resolve("a.h5"), 2, 1),
                repacked);
        for (Path each : new Path[] {file, repacked}) {
            Verification verification = Steps.io("").verify(each);
            assertThat(verification.damage()).isEmpty();
            assertThat(verification.unchecked()).anyMatch(line -> line.contains("'field' has no checksums"));
        }
    }
}
