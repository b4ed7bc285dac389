package org.jadios.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jadios.ThreadRanks;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Writers on several ranks: they fail together, and they write steps far larger than their memory. */
@Tag("slow")
class ParallelWritersTest {
    static final List<String> MPIS = Tools.MPIS;

    @Test
    void threadRanksFailTogetherWhenOneWriterDoes(@TempDir Path folder) {
        ThreadRanks.run(WriterFailures.RANKS, comm -> WriterFailures.run(comm, folder));
    }

    @ParameterizedTest
    @FieldSource("MPIS")
    void mpiRanksFailTogetherWhenOneWriterDoes(String mpi, @TempDir Path folder) {
        assertThat(Command.run(Tools.mpiexec(mpi, WriterFailures.RANKS), Tools.java(WriterFailures.class), folder)
                        .checkedOut())
                .isEqualTo("32 cases\n");
    }

    @ParameterizedTest
    @CsvSource({"mpich, TwoLevelShm", "openmpi, EveryoneWrites"})
    void writesOverFourGibibytesInLittleMemory(String mpi, String strategy, @TempDir Path folder) {
        List<String> java = Tools.java(HugeStep.class, Tools.OPTIMISING, "-Xmx128m", "-XX:MaxDirectMemorySize=128m");
        assertThat(Command.run(Tools.mpiexec(mpi, 2), java, folder, strategy).checkedOut())
                .isEqualTo("right\nright\n");
    }
}
