package org.jadios.tests.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs writers and readers with a configuration file, and checks that they obey it and report its mistakes. */
class ConfiguredRunTest {
    @TempDir
    Path dir;

    private static Path sample(String form) {
        return Tools.root().resolve("adios-core/src/test/resources/org/jadios/core/config/sample." + form);
    }

    private Path changed(String from, String to) throws IOException {
        return Files.writeString(
                dir.resolve("adios2.xml"), Files.readString(sample("xml")).replace(from, to));
    }

    @ParameterizedTest
    @ValueSource(strings = {"xml", "yaml"})
    void oneRankReadsTheFileAndAllObeyIt(String form) {
        Path dataset = dir.resolve("out.bp");
        FaultyDisk disk = new FaultyDisk();
        ThreadRanks.run(4, comm -> {
            Adios adios = Adios.create(comm, disk.wrap(sample(form)));
            adios.declareIO("viz");
            AdiosIO io = adios.declareIO("sim");
            Variable<int[]> p = io.defineVariable("p", DataType.INT32, Shape.joinedRows());
            Variable<int[]> q = io.defineVariable("q", DataType.INT32, Shape.joinedRows());
            try (WriteEngine out = io.openWriter(dataset)) {
                for (int step = 0; step < 8; step++) {
                    out.beginStep();
                    out.put(p, new int[] {10 * step + comm.rank()});
                    out.put(q, new int[1]);
                    out.endStep();
                }
            }
            comm.barrier();
            try (ReadEngine in = io.openReader(dataset)) {
                assertThat(in.stepCount()).as("SelectSteps=1:5").isEqualTo(5);
                assertThat(in.get(p, Selection.all().atStep(0))).containsExactly(10, 11, 12, 13);
                assertThat(in.operators(p, 0)).containsExactly("blosc");
                assertThat(in.operators(q, 0)).isEmpty();
            }
            assertThatThrownBy(() -> adios.io("viz").openWriter(dataset))
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll("sample." + form + ", line ", "'SSC'");
        });
        assertThat(disk.opened()).containsExactly("sample." + form);
        assertThat(dataset.resolve("data.1")).exists();
        assertThat(dataset.resolve("data.2")).doesNotExist();
    }

    @Test
    void everyRankHearsOfABadFile() throws IOException {
        Map<Path, String> faults = Map.of(dir.resolve("no.xml"), "no.xml", changed("16MiB", "lots"), "line 13");
        faults.forEach((file, message) -> ThreadRanks.run(
                3,
                comm -> assertThatThrownBy(() -> Adios.create(comm, file).declareIO("sim"))
                        .isInstanceOf(AdiosException.class)
                        .hasMessageContaining(message)));
    }

    @Test
    void oneRankWarnsForAll() throws IOException {
        Path file = changed("QueueLimit", "NumAgregators");
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger("org.jadios.config");
        log.setFilter(entry -> !warnings.add(entry.getMessage()));
        try {
            ThreadRanks.run(3, comm -> {
                Adios.create(comm, file).declareIO("sim");
                Adios.create(comm).declareIO("other").setParameter("Treads", "1");
            });
        } finally {
            log.setFilter(null);
        }
        assertThat(warnings)
                .satisfiesExactly(
                        first -> assertThat(first).contains("line 15", "'NumAggregators'?"),
                        second -> assertThat(second).contains("'Threads'?"));
    }

    @Test
    void anOperatorThatWeCannotWriteStopsOnlyWriters() throws IOException {
        Path dataset = Workload.PLAIN.write(dir.resolve("old.bp"), 1, 1, 3);
        AdiosIO io = Adios.create(changed("blosc", "sz")).declareIO("sim");
        assertThatThrownBy(() -> io.openWriter(dataset))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("adios2.xml, line 21", "sz");
        try (ReadEngine in = io.openReader(dataset)) {
            assertThat(in.get(in.value("label", DataType.STRING), 1)).isEqualTo("step 2");
        }
    }

    @Test
    void aProgramWithoutAFileLoadsNoJackson() {
        String loaded = Command.run(Tools.java(Unconfigured.class, "-verbose:class"), dir.resolve("d.bp"))
                .checkedOut();
        assertThat(loaded.lines().filter(line -> line.contains("] org.jadios.core.config.Settings ")))
                .hasSize(1);
        assertThat(loaded.lines().filter(line -> line.contains("] com.fasterxml") || line.contains("] org.yaml")))
                .isEmpty();
    }

    static final class Unconfigured {
        private Unconfigured() {}

        public static void main(String[] args) {
            Workload workload = new Workload(48, List.of("NumAggregators=1", "Compress=lz4"));
            workload.runs(workload.write(Path.of(args[0]), 1, 1, 1));
        }
    }
}
