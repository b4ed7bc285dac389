package org.jadios.tests.bpls;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where ADIOS2's bpls is wrong. Each expected value follows from what generate.py puts, or is what ADIOS2 prints by a
 * way that it gets right: for the same data in another format, or as a dump of the elements.
 */
@Tag("slow")
class DifferencesTest {
    @Test
    void rangesLeaveOutEmptyBlocksAndNaNAndShapesAreEachStepsOwn() {
        assertThat(ours("awkward.bp", "-l"))
                .containsExactly(
                        "double emptyBlock 2*{3} = 5 / 7",
                        "double emptyLocal 2*[2]*{__, 2} = 5 / 8",
                        "double emptyRows 2*{11, 2} = 5 / 26",
                        "int32_t holes 2*{4} = 1 / 2",
                        "double nothing 2*{0} = N/A / N/A",
                        "double particles 2*{__, 2} = 0 / 13",
                        "double withNaN 2*{6} = -inf / 2");
        assertThat(ours("awkward.bp", "-lD emptyBlock"))
                .containsSequence("block 0: [null] = N/A / N/A", "block 1: [0:2] = 5 / 7");
    }

    @Test
    void aShapeThatChangesIsDumpedStepByStep() {
        assertThat(ours("awkward.bp", "-d particles"))
                .containsExactly(
                        "double particles 2*{__, 2}",
                        "slice (0:0, 0:1, 0:1)",
                        "(0,0,0) 0 1 10 11",
                        "slice (1:1, 0:3, 0:1)",
                        "(1,0,0) 0 1 2 3 10 11",
                        "(1,3,0) 12 13");
    }

    /** Step s has the rows (s, s + 1) from rank 0, and (s + 1, s + 2) and (s + 3, s + 4) from rank 1. */
    @Test
    void aFlattenedJoinedArrayHasTheRowsOfAllSteps() {
        assertThat(ours("flattened.bp", "-ld joined"))
                .containsExactly(
                        "double joined {9, 2} = 0 / 6", "(0,0) 0 1 1 2 3 4", "(3,0) 1 2 2 3 4 5", "(6,0) 2 3 3 4 5 6");
    }

    @Test
    void aFlattenedDatasetHasEachStepsOwnBlocks() {
        assertThat(ours("flattened.bp", "-d perRank")).containsExactly("int32_t perRank {6}", "(0) 0 1 10 11 20 21");
        assertThat(ours("flattened.bp", "-d local1")).endsWith("block 5: [0: 4]", "(0) 2 3 4 5 6");
        assertThat(ours("flattened.bp", "-d local")).endsWith("(0,0) 3 4 5 6 7 8", "(2,0) 9 10 11");
        assertThat(ours("flattened.bp", "-d many -c 6")).endsWith("(0) 2 3 3 4 4 5");
    }

    @Test
    void aSignedFormatShowsAnUnsignedValue() {
        assertThat(ours("types.bp", "-dy value/uint64 -f %lld")).contains("18446744073709551615 18446744073709551614");
    }

    @Test
    void anExtentThatIsAlwaysZeroIsShown() {
        assertThat(ours("awkward.bp", "-t nothing")).containsSequence("Step 0:", "double nothing {0}");
    }

    /** The second dataset holds the same data as the first, in a form that ADIOS2 lists correctly. */
    @ParameterizedTest
    @CsvSource({
        "kinds.h5, -l T grid/* label once* skips time, kinds.bp, -l T grid/* label once* skips time",
        "kinds.h5, -d label once* skips time, kinds.bp, -d label once* skips time",
        "types.h5, -ld */uint?? */int?? */float* */complex* */string, types.bp, -ld */uint?? */int?? */float* */complex* */string",
        "types4.bp, -l array/* */complex* */string, types.bp, -l array/* */complex* */string",
        "kinds4.bp, -l, kinds.bp, -l [!j]* */*",
        "kinds3.bp, -l, kinds.bp, -l [!j]* */*",
        "kinds4.bp, -dD perRank, kinds.bp, -dD perRank",
        "kinds3.bp, -td, kinds4.bp, -td",
        "kinds.bp, -tlD local* perRank, kinds4.bp, -tlD local* perRank",
        "kinds.bp, -td local*, kinds4.bp, -td local*",
        "nostats.bp, -lD, kinds.bp, -lD -P SelectSteps=0:1"
    })
    void listsAsADIOS2ListsTheSameDataElsewhere(String dataset, String line, String twin, String twinLine) {
        assertThat(ours(dataset, line)).isEqualTo(words(Shell.theirs(Generated.dataset(twin), twinLine)));
    }

    @Test
    void stepByStepShowsEachWritersValue() {
        assertThat(ours("kinds.bp", "-tdD time label perRank"))
                .containsSequence(
                        "Step 1:",
                        "string label scalar",
                        "(0) \"step 1\" \"step 1\"",
                        "int32_t perRank {2}",
                        "block 0: [0:0]",
                        "(0) 10",
                        "block 1: [1:1]",
                        "(0) 11",
                        "double time scalar",
                        "(0) 0.5 0.5");
    }

    @Test
    void blocksOfTypesWithoutAnOrderHaveNoRange() {
        assertThat(ours("types.bp", "-lD array/complex* array/int8"))
                .isEqualTo(words(Shell.theirs(Generated.dataset("types.bp"), "-D array/complex* array/int8")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-s 3", "-s -4", "-c 4", "-s 0,4", "-c 1,5", "-s 0,0,6 -c 1,1,2", "-c 1,-6"})
    void aSliceOutsideTheArrayFailsAndNamesTheRange(String slice) {
        Command.Result result = Shell.ours(Generated.dataset("kinds.bp"), "-d T " + slice);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("'T'", "indices are 0 to ");
        assertThat(result.out().strip()).hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Common.s390x.bp5", "Common.i386.bp5"})
    void otherMachinesDatasetsListAsTheSameRunOnThisOne(String name) {
        Path folder = Tools.publicData().resolve("adios2-output-archive");
        assertThat(Shell.ours(folder.resolve(name), "-lad").checkedOut())
                .isEqualTo(
                        Shell.theirs(folder.resolve("Common.2.10.bp5"), "-lad").checkedOut());
    }

    @ParameterizedTest
    @CsvSource({"adios2-python/types_np.h5, varR64", "gkeyll/twostream-f-p2_0.bp, CartGridField"})
    void rangesThatADIOS2ShowsAsZeroAreThoseOfTheElements(String dataset, String name) {
        DoubleSummaryStatistics elements = Shell.theirs(
                        Tools.publicData().resolve(dataset), "-dy -n 1 -f %.17g " + name)
                .checkedOut()
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith(";"))
                .mapToDouble(Double::parseDouble)
                .summaryStatistics();
        assertThat(elements.getMax()).isPositive();
        assertThat(Shell.ours(Tools.publicData().resolve(dataset), "-l --json " + name)
                        .checkedOut())
                .contains("\"min\":" + elements.getMin() + ",\"max\":" + elements.getMax());
    }

    @Test
    void stepByStepDoesNotWaitForADeadWriter() {
        Path dataset = Tools.publicData().resolve("ls1-mardyn/co2_merkers_checkpoint.bp");
        assertThat(Shell.ours(dataset, "-t").checkedOut())
                .isEqualTo("Step 0:\n" + Shell.theirs(dataset, "").checkedOut());
    }

    private static List<String> ours(String dataset, String line) {
        return words(Shell.ours(Generated.dataset(dataset), line));
    }

    /** Returns the lines without their padding, which depends on the other names in a dataset. */
    private static List<String> words(Command.Result result) {
        return Stream.of(result.checkedOut().split("\n", -1))
                .map(line -> line.strip().replaceAll(" +", " "))
                .filter(line -> !line.isEmpty())
                .toList();
    }
}
