package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records a writer's system calls, and judges the file as it would be after a crash at each of them. */
@Tag("slow")
class ReplayTest {
    private static final String NAME = "run.h5";

    @TempDir
    Path dir;

    private Path file;
    private final List<State> states = new ArrayList<>();

    /** A file that a crash left, and the number of steps that it must have at least. */
    private record State(Path file, long promised, String after) {}

    @BeforeEach
    void name() {
        file = dir.resolve(NAME);
    }

    private List<Trace.Call> trace(int columns, String options, int steps) throws IOException {
        return Trace.of(dir, 1 << 20, Steps.class, file, columns, options, steps);
    }

    private void keep(Map<String, byte[]> files, long promised, String after) throws IOException {
        if (files.containsKey(NAME)) {
            states.add(new State(Files.write(dir.resolve(states.size() + ".h5"), files.get(NAME)), promised, after));
        }
    }

    /** Keeps the state after each call, as when the process is killed. */
    private void replay(long kept, int columns, String options, int steps) throws IOException {
        Map<String, byte[]> files = Trace.contents(file);
        long promised = kept;
        for (Trace.Call call : trace(columns, options, steps)) {
            byte[] before = files.get(NAME);
            call.apply(files);
            promised = call.name().equals("ended") ? call.number() + 1 : promised;
            if (call.name().equals("ended") || !Arrays.equals(before, files.get(NAME))) {
                keep(files, promised, call.toString());
            }
        }
        assertThat(file).as("the trace is complete").hasBinaryContent(files.get(NAME));
        assertThat(promised).isEqualTo(kept + steps);
    }

    /** Returns a line for each state that we or h5py cannot read, or that cannot be continued. */
    private List<String> faults(String options) {
        List<String> ofH5py = Hdf5.python(
                        "check_steps.py", states.stream().map(State::file).toArray())
                .lines()
                .toList();
        List<String> faults = new ArrayList<>();
        try (Log log = new Log()) {
            for (int i = 0; i < states.size(); i++) {
                State state = states.get(i);
                String where = "state " + i + " of " + states.size() + ", after " + state.after + ": ";
                try {
                    long steps = Steps.check(state.file);
                    assertThat(steps).isGreaterThanOrEqualTo(state.promised);
                    if (!ofH5py.get(i).equals(Long.toString(steps))) {
                        faults.add("h5py, " + where + ofH5py.get(i));
                    }
                    assertThat(Steps.check(new Steps(9, options).write(state.file, 1, 1)))
                            .isEqualTo(steps + 1);
                } catch (AdiosException | AssertionError e) {
                    faults.add("jadios, " + where + e + log.lines());
                }
                log.lines().clear();
            }
        }
        List<String> continued = Hdf5.python(
                        "check_steps.py", states.stream().map(State::file).toArray())
                .lines()
                .toList();
        for (int i = 0; i < states.size(); i++) {
            if (!continued.get(i).matches("\\d+")) {
                faults.add("h5py, continued state " + i + " after " + states.get(i).after + ": " + continued.get(i));
            }
        }

        return faults;
    }

    @Test
    void everyPrefixOfANewFileIsWhole() throws IOException {
        replay(0, 12, "Deflate=cells", 4);
        assertThat(states).hasSizeGreaterThan(50);
        assertThat(faults("Deflate=cells")).isEmpty();
    }

    /** Step10 sorts before Step2, so its link moves the others. */
    @Test
    void everyPrefixOfAnAppendIsWhole() throws IOException {
        Steps.SMALL.write(file, 2, 9);
        replay(9, 40_000, "", 2);
        assertThat(faults("")).isEmpty();
    }

    @Test
    void everyPrefixOfDroppingStepsIsWhole() throws IOException {
        new Steps(300, "").write(file, 2, 12);
        replay(3, 200, "AppendAfterSteps=3", 2);
        assertThat(faults("")).isEmpty();
    }

    /** The window that remains: the system can stop a write between two pages when it kills the process. */
    @Test
    void aTornListOfLinksCostsOneStep() throws IOException {
        Map<String, byte[]> files = Trace.contents(Steps.SMALL.write(file, 1, 120));
        for (Trace.Call call : trace(12, "", 1)) {
            if (call.toString().contains("SNOD")) {
                byte[] part = Arrays.copyOf(call.bytes(), 8 + 100 * 40);
                new Trace.Call(0, call.name(), NAME, call.number(), part).apply(files);
                break;
            }
            call.apply(files);
        }
        List<String> lost = new ArrayList<>();
        try (Log log = new Log();
                ReadEngine in = Adios.open(Files.write(file, files.get(NAME)))) {
            assertThat(in.stepCount()).as("%s", log.lines()).isEqualTo(120);
            for (long step = 0; step < 120; step++) {
                try {
                    assertThat(in.get(in.variables(step).get(4), Selection.all().atStep(step)))
                            .isEqualTo(new long[] {step});
                } catch (DamagedException e) {
                    lost.add(e.getMessage());
                }
            }
        }
        assertThat(lost).singleElement().asString().contains("has no group Step");
    }

    /** Of the calls since the last sync, a power cut keeps any one alone, or all but any one. */
    @Test
    void withDurabilityAPowerCutLosesNoStep() throws IOException {
        List<Trace.Call> calls = trace(12, "Durability=Step", 3);
        Map<String, byte[]> synced = new HashMap<>();
        List<Trace.Call> pending = new ArrayList<>();
        long promised = 0;
        for (Trace.Call call : calls) {
            if (call.name().equals("ended")) {
                assertThat(pending).as("unsynced at the end of a step").isEmpty();
                promised = call.number() + 1;
            } else if (!call.name().endsWith("sync")) {
                if (call.name().equals("rename")) {
                    // What the replaced file still lacks no longer matters.
                    pending.removeIf(earlier -> earlier.file().equals(NAME));
                }
                pending.add(call);
            } else {
                for (int chosen = 0; chosen < 2 * pending.size(); chosen++) {
                    Map<String, byte[]> files = new HashMap<>(synced);
                    boolean alone = chosen % 2 == 0;
                    for (int i = 0; i < pending.size(); i++) {
                        if (alone == (i == chosen / 2)) {
                            pending.get(i).apply(files);
                        }
                    }
                    keep(
                            files,
                            promised,
                            (alone ? "only " : "all but ") + pending.get(chosen / 2) + " of " + pending.size());
                }
                // A new name lasts once its folder is synced.
                boolean folder = call.file().equals(dir.getFileName().toString());
                pending.removeIf(done -> {
                    boolean lasts = folder
                            ? done.name().equals("rename")
                            : !done.name().equals("rename") && done.file().equals(call.file());
                    if (lasts) {
                        done.apply(synced);
                    }
                    return lasts;
                });
            }
        }
        assertThat(pending).isEmpty();
        // h5py may need the recovery that an append or a repair makes.
        assertThat(faults("")).allMatch(fault -> fault.startsWith("h5py, state"));
    }
}
