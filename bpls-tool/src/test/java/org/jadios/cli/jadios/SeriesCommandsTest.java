package org.jadios.cli.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.bpls;
import static org.jadios.cli.testing.Cli.error;
import static org.jadios.cli.testing.Cli.finding;
import static org.jadios.cli.testing.Cli.names;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.data.SeriesNames;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands take a series for a dataset, and groups for names. */
class SeriesCommandsTest {
    private static final List<String> ARRAYS = List.of("/T", "/e/id", "/e/p/x", "/ion/p/x");

    @TempDir
    Path dir;

    private Path series;

    @BeforeEach
    void writeSeries() {
        series = dir.resolve("d_%T.h5");
        AdiosIO io = Adios.create().declareIO("series");
        io.setParameter("Layout", "Plain");
        ARRAYS.forEach(name -> io.defineVariable(name, DataType.INT32, Shape.global(2)));
        io.defineAttribute("first", "only there");
        try (WriteEngine out = io.openWriter(series)) {
            for (int number : new int[] {5, 40, 300}) {
                out.beginStep(number);
                ARRAYS.forEach(name -> out.put(io.variable(name, DataType.INT32), new int[] {number, -number}));
                out.endStep();
                io.removeAttribute("first");
            }
        }
    }

    @Test
    void everyCommandReadsASeries() throws IOException {
        assertThat(bpls(series, "-l T").checkedOut()).contains("3*{2} = -300 / 300");
        assertThat(bpls(series, "--follow T").checkedOut()).contains("Step 2");
        assertThat(ok("dump", series, "-v", "T", "--steps", "1")).contains("-40");
        ok("export", series, "T", "-t", "0:", "-o", dir.resolve("T.csv"));
        assertThat(dir.resolve("T.csv")).content().containsSubsequence("-5", "-40", "-300");
        assertThat(ok("plot", series, "T")).contains("300");
        assertThat(ok("verify", series)).contains("3 steps");
        ok("repair", series);
        Files.writeString(dir.resolve("d_41.h5"), "not HDF5");
        assertThat(finding("verify", series)).contains("d_41.h5");
    }

    @Test
    void convertJoinsSplitsAndReplacesASeries() throws IOException {
        Path joined = dir.resolve("all.h5");
        ok("convert", series, joined, "-x", "first");
        assertThat(ok("diff", series, joined, "-x", "first")).isEmpty();

        Path copies = Files.createDirectory(dir.resolve("copies"));
        Path copy = copies.resolve("c_%03T.bp");
        ok("convert", series, copy);
        assertThat(ok("diff", series, copy)).isEmpty();
        assertThat(error("convert", series, copy)).contains("--force");
        ok("convert", joined, copy, "--steps", "1:", "--force");
        assertThat(names(copies)).filteredOn(name -> name.startsWith("c")).containsOnly("c_001.bp", "c_002.bp");
    }

    @Test
    void aConvertThatFailsLeavesNoFileAndRemovesNone() throws IOException {
        Path copies = Files.createDirectory(dir.resolve("copies"));
        Path copy = copies.resolve("c_%T.bp");
        Path damaged = dir.resolve("damaged_%T.bp");
        ok("convert", series, damaged);
        Files.write(dir.resolve("damaged_300.bp/data.0"), new byte[4096]);

        assertThat(error("convert", damaged, copy)).contains("damaged_300.bp");
        assertThat(copies).isEmptyDirectory();
        // The lock of a convert that was killed is no reason to ask for --force.
        Files.createFile(copies.resolve(".c_%T.bp.lock"));
        ok("convert", series, copy);
        assertThat(error("convert", damaged, copy, "--force")).contains("damaged_300.bp");
        assertThat(ok("diff", series, copy)).isEmpty();
    }

    @Test
    void filesThatAnInterruptedConvertHasHiddenStillNeedForce() throws IOException {
        Path copy = dir.resolve("c_%T.h5");
        Files.move(
                dir.resolve("d_5.h5"),
                Files.createDirectory(dir.resolve(".c_%T.h5.retired")).resolve("c_5.h5"));
        assertThat(error("convert", series, copy)).contains("--force");
        assertThat(finding("repair", copy)).contains("1 step kept", "move the old files");
        ok("repair", copy, "--yes");
        assertThat(ok("dump", copy, "-v", "T")).contains("-5");
    }

    @Test
    void xdmfGivesEachFileItsOwnLayoutAndNumber() {
        ok("convert", dir.resolve("d_40.h5"), dir.resolve("d_41.h5"), "-W", "Layout=Steps");
        ok("xdmf", series, "-v", "T");
        assertThat(dir.resolve("d.xdmf"))
                .content()
                .containsSubsequence(
                        "\"40.0\"", "d_40.h5:/T", "\"41.0\"", "d_41.h5:/Step0/T", "\"300.0\"", "d_300.h5:/T");
    }

    @Test
    void theToolAndTheLibraryAgreeOnWhatIsAPattern() {
        for (String name : List.of("%T", "a%0T", "b%06T", "c%006T", "d%0006T", "e%6T", "f%Tungsten", "g%T_", "i%t")) {
            Path output = dir.resolve(name + ".bp");
            boolean pattern = SeriesNames.isPattern(output);
            ok("convert", dir.resolve("d_5.h5"), output);
            assertThat(Files.exists(output)).as(name).isNotEqualTo(pattern);
        }
    }

    @Test
    void noOutputChangesTheSeriesThatIsRead() {
        for (String output : List.of("d_%T.h5", "d_40.h5", "d_41.h5", "d_4%T.h5")) {
            assertThat(error("convert", series, dir.resolve(output), "--force")).contains("change the input");
        }
        assertThat(error("convert", dir.resolve("d_5.h5"), series, "--force")).contains("change the input");
    }

    private List<String> chosenBy(String... options) {
        Path copy = dir.resolve("copy.bp");
        ok("convert", series, copy, "--force", options[0], options[1]);
        try (ReadEngine in = Adios.open(copy)) {
            return in.variables().stream().map(Variable::name).toList();
        }
    }

    @Test
    void twoStarsCrossSlashesAndAGroupStandsForAllInIt() {
        assertThat(chosenBy("-v", "**/x")).containsExactly("/e/p/x", "/ion/p/x");
        assertThat(chosenBy("-v", "e/**/id")).containsExactly("/e/id");
        assertThat(chosenBy("-v", "e")).containsExactly("/e/id", "/e/p/x");
        assertThat(chosenBy("-v", "e/*")).containsExactly("/e/id");
        assertThat(chosenBy("-x", "*/p")).containsExactly("/T", "/e/id");
        assertThat(bpls(series, "e/").checkedOut()).contains("/e/id", "/e/p/x").hasLineCount(2);
    }
}
