package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.STRING_BYTES;
import static org.jadios.cli.testing.Cli.ok;

import java.nio.file.Path;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tools keep text that is not UTF-8, and unpack numbers as netCDF's attributes say. */
class StoredTextAndPackingTest {
    @TempDir
    Path dir;

    private Path withUnit(String name, int firstByte) {
        byte[] unit = {(byte) firstByte, 'm'};
        return Samples.write(dir.resolve(name), (io, out) -> {
            io.defineAttribute("unit", STRING_BYTES, unit);
            out.put(io.defineValue("value", STRING_BYTES), unit);
            out.put(io.defineVariable("array", STRING_BYTES, Shape.global(2)), new byte[][] {{}, unit});
        });
    }

    @Test
    void diffTellsBytesApartThatDecodeAlikeAlsoInCopies() {
        Path micrometres = withUnit("micrometres.bp", 0xb5);
        Path angstroms = withUnit("angstroms.bp", 0xc5);
        Path copy = dir.resolve("copy.h5");
        ok("convert", micrometres, copy);
        ok("diff", micrometres, copy);
        assertThat(Cli.finding("diff", copy, angstroms)
                        .lines()
                        .filter(line -> line.endsWith("\"\\265m\" vs \"\\305m\"")))
                .hasSize(3);
    }

    @Test
    void plotAndExportUnpackEachStepWithItsOwnAttributes() {
        Path dataset = dir.resolve("packed.bp");
        AdiosIO io = Adios.create().declareIO("packed");
        Variable<short[]> t = io.defineVariable("T", INT16, Shape.global(3));
        io.defineAttribute("T/_FillValue", INT16, (short) -32767);
        io.defineAttribute("T/scale_factor", FLOAT64, 0.25);
        try (WriteEngine out = io.openWriter(dataset)) {
            for (double offset : new double[] {100, 200}) {
                io.defineAttribute("T/add_offset", FLOAT64, offset);
                out.beginStep();
                out.put(t, new short[] {1, -32767, 8});
                out.endStep();
            }
        }
        assertThat(ok("plot", dataset, "T")).contains("min 200.25, max 202; 1 NaN");
        assertThat(ok("export", dataset, "T", "--bare")).isEqualTo("1\n-32767\n8\n");
        assertThat(ok("export", dataset, "T", "--bare", "--unpack", "-t", 0)).isEqualTo("100.25\nnan\n102.0\n");
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.getUnpacked(t, Selection.box(Box.of(2, 1)).overSteps(0, 2)))
                    .containsExactly(102, 202);
            assertThat(in.getUnpacked(t, Selection.box(Box.of(2, 1)).atLastStep()))
                    .containsExactly(202);
        }
    }
}
