package org.jadios.tests.interop;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.LONG_DOUBLE;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Datasets of big-endian and 32-bit producers. They are simulated, and ADIOS2 vouches for all that it can read. */
@Tag("slow")
class OtherMachinesTest {
    /** Long doubles are left out, since each kind of machine has a format of its own for them. */
    private static final Plan PLAN = withoutLongDoubles(Plans.matrix(9, 3, 3, 3));

    @TempDir
    Path folder;

    private static Plan withoutLongDoubles(Plan plan) {
        List<Step> steps = plan.steps().stream()
                .map(step -> new Step(
                        step.ranks(),
                        step.puts(),
                        step.shapes(),
                        step.attributes().stream()
                                .filter(a -> a.type() != LONG_DOUBLE)
                                .toList(),
                        0))
                .toList();
        return new Plan(
                plan.specs().stream().filter(spec -> spec.type() != LONG_DOUBLE).toList(), steps);
    }

    private Path produce(ByteOrder order, int word) throws IOException {
        return new Producer(new Machine(order, word), PLAN).write(folder.resolve(order + "-" + word + ".bp"));
    }

    @Test
    void adios2ReadsWhatTheSimulationWrites() throws IOException {
        Path usual = produce(LITTLE_ENDIAN, 8);
        new Adios2Script().checkStepByStep(usual, PLAN).run(Tools.ADIOS2, 1, folder);

        // Of a big-endian dataset ADIOS2 gets the elements right, but not the min/max.
        assertThat(elements(produce(BIG_ENDIAN, 8))).isEqualTo(elements(usual)).contains("GLOBAL_ARRAY/double");
    }

    private static String elements(Path dataset) {
        // Without this variable, ADIOS2 leaves the extents of a big-endian array in their stored order.
        List<String> converting = List.of("env", "FFS_CONVERSION_GENERATION=1");
        return Command.run(
                        converting,
                        Tools.adios2(Tools.ADIOS2, "bpls"),
                        "-d",
                        dataset,
                        "GLOBAL_ARRAY/*",
                        "GLOBAL_VALUE/*")
                .checkedOut();
    }

    @ParameterizedTest(name = "{0}-endian, {1} bytes a word")
    @CsvSource({"big, 8", "big, 4", "little, 4"})
    void everyKindAndTypeReadsBack(String order, int word) throws IOException {
        Path dataset = produce(order.equals("big") ? BIG_ENDIAN : LITTLE_ENDIAN, word);
        ThreadRanks.run(2, comm -> {
            try (ReadEngine in = Jadios.io(comm).openReader(dataset)) {
                new Checker(PLAN, in, comm.rank()).aggregated(1).check();
            }
        });
        assertThatThrownBy(() -> Jadios.write(dataset, PLAN, 1, 2)).isInstanceOf(UnsupportedException.class);
        Jadios.check(dataset, PLAN);
    }
}
