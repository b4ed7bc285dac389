package org.jadios.tests.bpls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Our bpls and ADIOS2's give the same output, to the blank, and the same exit code. Where masks or a missing flag leave
 * something out, ADIOS2 is wrong about it, and {@link DifferencesTest} has the right answer.
 */
@Tag("slow")
class SameTextTest {
    private static final String ARRAYS = " T grid/* many skips once text temp* joined*";

    @TestFactory
    Stream<DynamicTest> everyKindInEveryFormat() {
        return generated("kinds.bp kinds4.bp kinds3.bp kinds.h5 single.bp single4.bp single3.bp single.h5", """
                -av
                -Al
                -Ad
                -e t.* [[:upper:]] .*/c(u|a)be
                -a *e ?/* [!a-s]?[lm]*
                nothing
                -d T grid/* text
                -dy -n 4 -f %8.3f T
                -d T grid/* -s -1,-2,1 -c 1,2,-2
                -dS text
                """);
    }

    @TestFactory
    Stream<DynamicTest> bp5() {
        return generated("kinds.bp single.bp long.bp", """
                -lav
                -ad
                -lD
                -ldD
                -ld
                -dDy
                -dD -n 1
                -d -n 0
                -d -n 1 -y
                -tlav
                -tA
                -tdy time label perRank ARRAYS
                -tlD time label ARRAYS
                -tdD -s 0,1 -c 1,2 ARRAYS
                -t once skips nothing
                -t nothing
                -d -s -1 -c 1
                -dD -s -1,1 -c 1,1 T grid/* local
                -dD -c 1,9,9
                -d local* -s 0,1 -c 1,5
                -dSy text
                -dDS text
                -d label -f <%10s>
                -d time T -f %+.3e
                -d perRank grid/* -f %04x
                -d T -s 0;1 -c 1x2
                -l -E BP5 -T Library=stdio -X 0,0,abs --hidden_attrs --show-derived
                --long --attrs --decompose --dump --noindex --columns 3 --start 0 --count 1 T
                -e (
                --list_operators -t
                """);
    }

    @TestFactory
    Stream<DynamicTest> olderFormats() {
        return Stream.of(
                        generated("kinds4.bp kinds3.bp single4.bp", "-ad\n-D\n-ldD time local* onceValue ARRAYS"),
                        generated("kinds4.bp", "-tlav\n-tlD\n-td\n-tdD local* ARRAYS"),
                        generated("kinds.h5", "-ta\n-D T grid/*\n-td ARRAYS\n-dD T"),
                        generated("single.h5", "-ad\n-tD"))
                .flatMap(Function.identity());
    }

    @TestFactory
    Stream<DynamicTest> everyType() {
        return Stream.of(
                        generated("types.bp", """
                                -lav
                                -ad
                                -dD
                                -lD */uint* */int?? */float* value/*
                                -dS
                                -td
                                -tdS value/*
                                -d */float* -f %.17g
                                -d */complex* -f %.2f%+.2fj
                                -d */complex* -f %g
                                -d */int?? */uint[13]? -f %lld -c 1,1 -s 0,1
                                """),
                        generated("types4.bp types3.bp", "-av\n-Al\n-d array/*\n-lD */uint* */int?? */float*"),
                        generated("types.h5", "-av\n-Al\n-d array/*"),
                        generated("magnitudes.bp", "-la\n-ldD\n-d\n-d reals -f %f\n-d reals -f %a"))
                .flatMap(Function.identity());
    }

    @TestFactory
    Stream<DynamicTest> stepsThatDiffer() {
        return Stream.of(
                        generated(
                                "changing.bp changing4.bp",
                                "-l\n-lD\n-dD\n-dDy -f %.2f\n-tl\n-td grows\n-d grows -s 2 -c 1\n-d fewer longer"),
                        generated("kinds.bp", "-ld -P SelectSteps=0:n:2\n-lD -P SelectSteps=1\n-E HDF5 -y"),
                        generated("flattened.bp", "-lav [!jp]* pi */*\n-lD [!jp]* */*\n-ldD --ignore_flatten"),
                        // Flattened steps overlap, and ADIOS2's threads would race to fill each element.
                        generated("flattened.bp", "-d T grid/* t* label once* -P Threads=1"),
                        generated("compressed.bp", "-ld\n-l --list_operators\n--list_operators plain"),
                        generated("awkward.bp", "-dD empty* holes\n-d holes emptyBlock withNaN\n-t [!n]*"))
                .flatMap(Function.identity());
    }

    @TestFactory
    Stream<DynamicTest> publicDatasets() {
        Function<String, Path> place = name -> Tools.publicData().resolve(name);
        String all = "-av\n-Al\n-ad\n-D\n";
        String real = " [ir][0-9]* u[0-9]* scalar* time";
        return Stream.of(
                        matrix(place, """
                                adios2-output-archive/Common.2.10.bp5 adios2-output-archive/Attribute.2.10.bp5
                                adios2-output-archive/Attribute.2.5.bp4 gkeyll/twostream-f-p1.bp adios2-python/heat.bp
                                adios2-2.5.0-compat/BP4AttributesArrayTypes.bp adios2-matlab/heat.bp
                                adios2-2.5.0-compat/BP4AttributesOfVariableSingleTypes.bp
                                """, all + "-lav\n-dD"),
                        matrix(place, """
                                adios2-output-archive/Common.2.10.bp4 adios2-2.5.0-compat/BP4Multiblock2D4x2.bp
                                adios2-2.5.0-compat/BP3Multiblock2D4x2.bp
                                """, all + "-lD" + real),
                        matrix(place, """
                                adios2-output-archive/Common.s390x.bp5 ls1-mardyn/co2_merkers_checkpoint.bp
                                gkeyll/twostream-f-p2_0.bp adios2-2.7.1-compat/notcompressed_271.bp
                                """, all),
                        matrix(place, "adios2-python/types_np.h5", "-av\n-d varR64 tag gvarI8\n-td"),
                        matrix(place, "adios2-output-archive/Common.2.10.bp5 adios2-python/heat.bp", "-tlav\n-td"),
                        matrix(place, "gkeyll/twostream-f-p2_0.bp", "-la __adios__/* */version"))
                .flatMap(Function.identity());
    }

    @Test
    void anOutputFileGetsAllButTheHeadings(@TempDir Path dir) throws IOException {
        Path dataset = Generated.dataset("kinds.bp");
        for (String flags : List.of("-tdv T time", "-lav --list_operators")) {
            String theirs = Shell.theirs(dataset, flags + " -o " + dir.resolve("theirs"))
                    .checkedOut();
            String ours =
                    Shell.ours(dataset, flags + " -o " + dir.resolve("ours")).checkedOut();
            assertThat(ours).isEqualTo(theirs);
            assertThat(Files.readString(dir.resolve("ours"))).isEqualTo(Files.readString(dir.resolve("theirs")));
        }
    }

    private static Stream<DynamicTest> generated(String datasets, String lines) {
        return matrix(Generated::dataset, datasets, lines.replace(" ARRAYS", ARRAYS));
    }

    private static Stream<DynamicTest> matrix(Function<String, Path> place, String datasets, String lines) {
        return Stream.of(datasets.strip().split("\\s+", -1))
                .flatMap(name -> lines.lines()
                        .map(line -> dynamicTest(name + " " + line, () -> compare(place.apply(name), line))));
    }

    private static void compare(Path dataset, String line) {
        assertThat(dataset).exists();
        Command.Result theirs = Shell.theirs(dataset, line);
        Command.Result ours = Shell.ours(dataset, line);
        assertThat(ours.exitCode()).as("%s: %s", ours.command(), ours.err()).isEqualTo(theirs.exitCode());
        if (theirs.out().startsWith("Failed to open")) {
            assertThat(ours.out()).isEmpty();
            return;
        }
        List<String> expected = List.of(theirs.out().split("\n", -1));
        List<String> actual = List.of(ours.out().split("\n", -1));
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            assertThat(actual.get(i)).as("%s, line %d", ours.command(), i + 1).isEqualTo(expected.get(i));
        }
        assertThat(actual.size()).as("lines of %s", ours.command()).isEqualTo(expected.size());
    }
}
