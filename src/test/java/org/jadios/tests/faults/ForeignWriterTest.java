package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Verification;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ADIOS2 changes our datasets and knows nothing of the checksums. Its steps are unchecked, and never damaged. */
@Tag("slow")
class ForeignWriterTest {
    private static final long OURS = 1;
    private static final long THEIRS = 2;
    private static final long OURS_AGAIN = 3;

    @TempDir
    Path dir;

    private final Map<Path, List<Long>> expected = new LinkedHashMap<>();

    private Path ours(String name, int ranks, String options, Long... runsAfterwards) {
        Path dataset = Workload.PLAIN.with(options).write(dir.resolve(name + ".bp"), ranks, OURS, 3);
        expected.put(dataset, new ArrayList<>(List.of(runsAfterwards)));
        return dataset;
    }

    @ParameterizedTest
    @ValueSource(strings = {Tools.ADIOS2, Tools.ADIOS2_BLOSC})
    void itsStepsAreUncheckedAndOursStayChecked(String release) {
        Peer peer = new Peer(release);
        for (int ranks : new int[] {1, 3}) {
            String options = "NumAggregators=" + Math.min(2, ranks);
            peer.append(ours("append" + ranks, ranks, options, OURS, OURS, OURS, THEIRS, THEIRS), THEIRS, 3, 5)
                    .append(ours("cut" + ranks, ranks, options, OURS, THEIRS), THEIRS, 1, 2, "AppendAfterSteps=1")
                    .append(
                            ours("last" + ranks, ranks, options, OURS, OURS, THEIRS),
                            THEIRS,
                            2,
                            3,
                            "AppendAfterSteps=-2")
                    .append(ours("none" + ranks, ranks, options, THEIRS), THEIRS, 0, 1, "AppendAfterSteps=0")
                    .write(ours("over" + ranks, ranks, options, THEIRS, THEIRS), THEIRS, 2);
        }
        peer.run();

        Peer reader = new Peer(release);
        try (Cases cases = new Cases()) {
            expected.forEach((dataset, runs) -> cases.run(dataset.getFileName().toString(), () -> {
                assertHolds(dataset, runs);
                Workload.PLAIN.append(dataset, OURS_AGAIN, 2);
                runs.addAll(List.of(OURS_AGAIN, OURS_AGAIN));
                assertHolds(dataset, runs);
                reader.read(dataset);
            }));
        }
        assertThat(reader.run())
                .isEqualTo(expected.values().stream().map(List::toString).toList());
    }

    /** An append lays its records out like the last step's, so it must not trust a format that ADIOS2 left unchecked. */
    @Test
    void anAppendRefusesADamagedFormatOfTheirs() {
        Path dataset = dir.resolve("theirs.bp");
        new Peer(Tools.ADIOS2).write(dataset, THEIRS, 1).run();
        byte[] formats = Folders.content(dataset).get("mmd.0").array();
        formats[DamageTest.find(formats, "BPg_run".getBytes(StandardCharsets.UTF_8)) + 4] = 'R';
        Folders.replace(dataset.resolve("mmd.0"), formats);
        var before = Folders.content(dataset);
        assertThatThrownBy(() -> Workload.PLAIN.append(dataset, OURS, 1))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("mmd.0");
        assertThat(Folders.content(dataset)).isEqualTo(before);
    }

    private static void assertHolds(Path dataset, List<Long> runs) {
        assertThat(Workload.PLAIN.runs(dataset)).isEqualTo(runs);
        long ourBytes = 0;
        for (int step = 0; step < runs.size(); step++) {
            ourBytes += runs.get(step) == THEIRS ? 0 : 12 * 48 * 8 + (10 + step % 5) * 4 + step % 2 * 9 * 8;
        }
        Verification verification = Workload.PLAIN.io().verify(dataset);
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.unchecked()).isNotEmpty();
        assertThat(verification.checkedBytes()).isEqualTo(ourBytes);
        try (ReadEngine in = Workload.PLAIN.io().openReader(dataset)) {
            assertThat(in.info().unclosed()).isFalse();
        }
    }
}
