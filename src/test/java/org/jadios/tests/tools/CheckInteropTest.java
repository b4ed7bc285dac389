package org.jadios.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.cli.testing.Cli.finding;
import static org.jadios.cli.testing.Cli.ok;

import java.io.IOException;
import java.nio.file.Path;
import org.jadios.cli.testing.Samples;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios verify} and {@code jadios repair} beside ADIOS2. */
@Tag("slow")
class CheckInteropTest {
    @TempDir
    Path dir;

    @Test
    void verifySaysWhatHasNoChecksums() {
        Path foreign = Tools.publicData().resolve("adios2-output-archive/Common.2.10.bp5");
        assertThat(ok("verify", foreign)).contains("unchecked: ", "not all could be checked");
        finding("verify", foreign, "--strict");
    }

    @Test
    void adios2ReadsARepairedDataset() throws IOException {
        Path dead = Samples.crashedWriter(dir);
        ok("repair", dead, "--yes");
        assertThat(Command.run(Tools.adios2(Tools.ADIOS2, "bpls"), dead).checkedOut())
                .contains("2*{10000}");
    }
}
