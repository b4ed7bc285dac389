package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.jadios.Adios;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Live and dead writers, truncated files and full disks. */
@Tag("slow")
class RepairTest {
    @TempDir
    Path dir;

    private final Log log = new Log();

    @AfterEach
    void closeLog() {
        log.close();
    }

    @Test
    void aLiveWriterKeepsOtherWritersAndRepairsOffButNoReader() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("live.h5"), 2, 2);
        Path link = Files.createSymbolicLink(dir.resolve("link.h5"), file);
        try (WriteEngine out = Steps.io("").openAppender(file)) {
            out.beginStep();
            assertThatThrownBy(() -> Steps.io("").openWriter(link)).hasMessageContaining("another writer");
            assertThatThrownBy(() -> Steps.io("").planRepair(file)).hasMessageContaining("a writer has it open");
            assertThat(Command.run(Tools.java(StepsProgram.class), file, 12, "", 1)
                            .err())
                    .contains("another writer");
            assertThat(Steps.check(file)).isEqualTo(2);
            assertThat(Hdf5.python("check_steps.py", file)).isEqualToIgnoringNewLines("2");
            out.endStep();
        }
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("live.h5", "link.h5");
    }

    @Test
    void aDeadWritersLeavingsAreRemoved() throws IOException {
        Path file = Steps.SMALL.write(dir.resolve("dead.h5"), 2, 3);
        assertThat(Steps.io("").planRepair(file).actions()).isEmpty();
        long size = Files.size(file);
        Files.write(file, new byte[5000], StandardOpenOption.APPEND);
        Files.createFile(dir.resolve(".dead.h5.lock"));
        try (ReadEngine in = Adios.open(file)) {
            assertThat(in.info().unclosed()).isTrue();
        }
        Repair repair = Steps.io("").planRepair(file);
        assertThat(String.join("\n", repair.actions())).contains("last 5000 bytes", "lock");
        assertThat(file).hasSize(size + 5000);
        repair.apply();

        assertThat(file).as("with the record of the repair").hasSize(size + 64);
        assertThat(dir.toFile().list()).containsExactly("dead.h5");
        assertThat(Steps.check(file)).isEqualTo(3);
        assertThat(Steps.io("").planRepair(file).actions()).isEmpty();
    }

    /** Release 1.0.0 linked a step's group before it counted it. */
    @Test
    void aGroupBeyondTheCountIsRemoved() {
        Path file = Steps.SMALL.write(dir.resolve("dead.h5"), 2, 3);
        Hdf5.python("edit.py", file, "h5.attrs.modify('NumSteps', 2)");
        try (ReadEngine in = Adios.open(file)) {
            assertThat(String.join("\n", in.info().notices())).contains("Step2");
        }
        Repair repair = Steps.io("").planRepair(file);
        assertThat(repair.actions()).containsExactly("remove the unfinished group Step2");
        repair.apply();
        assertThat(Steps.check(file)).isEqualTo(2);
        assertThat(Hdf5.python("edit.py", file, "print(*h5)")).isEqualToIgnoringNewLines("Step0 Step1");
    }

    /** ADIOS2 writes the count only as it closes. */
    @Test
    void aFileWithoutACountGetsOne() {
        Path file = dir.resolve("theirs.h5");
        Hdf5.python("write_steps.py", file);
        Hdf5.python("edit.py", file, "del h5.attrs['NumSteps']");
        Repair repair = Steps.io("").planRepair(file);
        assertThat(repair.actions()).containsExactly("set NumSteps to 30");
        repair.apply();
        assertThat(Hdf5.tool("h5dump", "-a", "NumSteps", file)).contains("(0): 30");
    }

    @Test
    void aTruncatedFileOfTheFirstReleaseKeepsItsWholeSteps() throws IOException {
        byte[] whole = Files.readAllBytes(Tools.root().resolve("src/test/resources/releases/1.0.0/fixture.h5"));
        Path file = Files.write(dir.resolve("old.h5"), Arrays.copyOf(whole, whole.length - 20_000));
        Repair repair = Steps.io("").planRepair(file);
        assertThat(repair.droppedSteps()).isOne();
        repair.applyDroppingSteps();
        assertThat(Steps.io("").verify(file).damage()).isEmpty();
        assertThat(Hdf5.tool("h5dump", file))
                .contains("Step" + (repair.keptSteps() - 1))
                .doesNotContain("Step" + repair.keptSteps());
    }

    /** A limit on the size of files stands in for a full disk. It strikes in arrays, in chunks or in the structure. */
    @ParameterizedTest
    @ValueSource(strings = {"30000 Threads=1", "30000 Deflate=field", "3 Threads=1"})
    void aFullDiskIsAnErrorAndLosesNoStep(String run) {
        Steps steps = new Steps(Integer.parseInt(run.split(" ", -1)[0]), run.split(" ", -1)[1]);
        Path file = steps.write(dir.resolve("full.h5"), 2, 1);
        long kibibytes = file.toFile().length() / 1024 + (steps.columns() > 3 ? 700 : 30);
        Command.Result result = Command.run(
                List.of("bash", "-c", "ulimit -f " + kibibytes + " && exec \"$@\"", "bash"),
                Tools.java(StepsProgram.class),
                List.of(file, steps.columns(), steps.options(), 10_000));
        assertThat(result.exitCode()).as(result.err()).isOne();
        assertThat(result.err()).contains("AdiosException", "full.h5");
        long ended = 1 + result.out().lines().count();
        assertThat(ended).isGreaterThan(1);
        assertThat(Steps.check(file)).isEqualTo(ended);
        assertThat(Hdf5.python("check_steps.py", file)).isEqualToIgnoringNewLines(Long.toString(ended));
        assertThat(Steps.check(steps.write(file, 2, 1))).isEqualTo(ended + 1);
    }
}
