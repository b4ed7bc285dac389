package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT16;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.core.TaskWriting;
import org.jadios.core.write.TaskArray;
import org.jadios.core.write.TaskStep;
import org.jadios.core.write.TaskWriter;
import org.jadios.storage.StoragePath;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Steps that independent tasks write and a driver commits, as Spark does, read by us and by ADIOS2. */
class TaskStepTest {
    private static final List<Spec> COLUMNS = List.of(
            column("task/id", INT64),
            column("task/x", FLOAT64),
            column("task/v", FLOAT32, 3),
            column("task/n", UINT16),
            column("task/z", COMPLEX64));

    private final Random random = new Random(21);

    @TempDir
    Path folder;

    private Path dataset;
    private StoragePath stored;

    @BeforeEach
    void name() {
        dataset = folder.resolve("tasks.bp");
        stored = StoragePath.of(dataset);
    }

    private static Spec column(String name, DataType<?, ?> type, long... rowExtents) {
        return new Spec(name, type, Kind.JOINED_ARRAY, Shape.joinedRows(rowExtents));
    }

    private static long[] rowExtents(Spec spec) {
        long[] extents = spec.shape().extents().orElseThrow();
        return Arrays.copyOfRange(extents, 1, extents.length);
    }

    private static List<TaskArray> arrays() {
        return COLUMNS.stream()
                .map(spec -> new TaskArray(spec.name(), spec.type(), rowExtents(spec)))
                .toList();
    }

    /** Returns a step in which each task has blocks of the given numbers of rows. */
    private Step step(int[]... rowsOfTasks) {
        List<Put> puts = new ArrayList<>();
        for (int task = 0; task < rowsOfTasks.length; task++) {
            for (int rows : rowsOfTasks[task]) {
                for (Spec spec : COLUMNS) {
                    long[] count = spec.shape().extents().orElseThrow();
                    count[0] = rows;
                    Box box = Box.ofCount(count);
                    puts.add(new Put(task, spec, box, Elements.random(spec.type(), box.elementCount(), random)));
                }
            }
        }
        Attribute units = Attribute.of("task/x/units", STRING, "m" + random.nextInt(100));
        return new Step(rowsOfTasks.length, puts, Map.of(), List.of(units), 0);
    }

    private static int[] rows(int... ofBlocks) {
        return ofBlocks;
    }

    private static Plan plan(Step... steps) {
        return new Plan(COLUMNS, List.of(steps));
    }

    private static byte[] begin(TaskStep driver, Step step, String compression) {
        driver.declare(arrays(), step.attributes(), compression);
        return driver.ticket(step.ranks());
    }

    private TaskWriter start(byte[] ticket, Step step, int task) {
        TaskWriter writer = TaskWriting.attempt(stored, ticket, task);
        List<Put> mine = step.puts().stream().filter(put -> put.rank() == task).toList();
        for (int at = 0; at < mine.size(); at += COLUMNS.size()) {
            List<Put> block = mine.subList(at, at + COLUMNS.size());
            writer.put(
                    (int) block.get(0).box().count(0),
                    block.stream().map(Put::data).toList(),
                    COLUMNS.stream().map(TaskStepTest::rowExtents).toList());
        }
        return writer;
    }

    private byte[] run(byte[] ticket, Step step, int task) {
        try (TaskWriter writer = start(ticket, step, task)) {
            return writer.finish();
        }
    }

    private List<byte[]> runAll(byte[] ticket, Step step) {
        return IntStream.range(0, step.ranks())
                .mapToObj(task -> run(ticket, step, task))
                .toList();
    }

    private void write(TaskStep opened, Step step) {
        try (TaskStep driver = opened) {
            driver.commit(runAll(begin(driver, step, "none"), step));
        }
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(dataset)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private static AdiosIO io() {
        return Jadios.io(Communicator.self());
    }

    @Test
    void onlyTheChosenAttemptsStay() throws IOException {
        Step step = step(rows(), rows(70_000, 3), rows(), rows(1));
        Step other = step(rows(5), rows(5), rows(5), rows(5));
        TaskWriter late;
        try (TaskStep driver = TaskWriting.create(stored).orElseThrow()) {
            byte[] ticket = begin(driver, step, "none");
            start(ticket, other, 0).close();
            var speculated = run(ticket, other, 1);
            List<byte[]> results = runAll(ticket, step);
            assertThat(run(ticket, other, 3)).isNotEqualTo(speculated);
            late = start(ticket, other, 2);
            assertThat(dataset.resolve("md.idx")).doesNotExist();
            driver.commit(results);
        }
        assertThatThrownBy(late::finish).isInstanceOf(AdiosException.class).hasMessageContaining("task 2");
        late.close();

        Jadios.check(dataset, plan(step));
        assertThat(io().verify(dataset).unchecked()).isEmpty();
        assertThat(files()).containsExactlyInAnyOrder("md.idx", "md.0", "mmd.0", "data.0", "data.1");
    }

    @Test
    void tasksAndRanksAppendToEachOther() {
        Plan plan = mixed();
        Jadios.write(dataset, plan, 0, 2);
        write(TaskWriting.append(stored), plan.steps().get(2));
        write(TaskWriting.append(stored), plan.steps().get(3));
        Jadios.write(dataset, plan, 4, 5);
        Jadios.check(dataset, plan);

        io().openAppender(dataset, 3).close();
        Jadios.check(dataset, plan.first(3));
    }

    /** Two steps of a simulation, two of tasks, and one more of the simulation. */
    private Plan mixed() {
        Plan simulation = Plans.matrix(7, 3, 3, 3);
        List<Step> steps = new ArrayList<>(simulation.steps());
        steps.addAll(2, List.of(step(rows(4, 2), rows(), rows(9), rows(1), rows(2000)), step(rows(), rows(3))));
        return new Plan(
                Stream.concat(simulation.specs().stream(), COLUMNS.stream()).toList(), steps);
    }

    @Tag("slow")
    @EachRelease
    void adios2ReadsThemAndEachAppendsToTheOther(String release) throws IOException {
        Step first = step(rows(), rows(3000, 3), rows(), rows(1));
        Step second = step(rows(7), rows(2));
        write(TaskWriting.replace(stored), first);
        write(TaskWriting.append(stored), second);
        Path ours = dataset;
        assertThat(Command.run(Tools.adios2(release, "bpls"), "-la", ours).checkedOut())
                .contains("task/v", "task/x/units");

        dataset = folder.resolve("mixed.bp");
        stored = StoragePath.of(dataset);
        Plan plan = mixed();
        new Adios2Script()
                .checkStepByStep(ours, plan(first, second))
                .checkRandomAccess(ours, plan(first, second))
                .write(dataset, plan, 0, 2)
                .run(release, 3, folder);
        write(TaskWriting.append(stored), plan.steps().get(2));
        write(TaskWriting.append(stored), plan.steps().get(3));
        new Adios2Script()
                .write(dataset, plan, 4, 5)
                .checkRandomAccess(dataset, plan)
                .run(release, 3, folder);
        Jadios.check(dataset, plan);
    }

    @Test
    void aStepWithoutRowsKeepsItsArrays() {
        Step none = step(rows(), rows());
        Step expected = step(rows(0), rows());
        try (TaskStep driver = TaskWriting.append(stored)) {
            driver.declare(arrays(), expected.attributes(), "none");
            driver.commit(runAll(driver.ticket(2), none));
        }
        Jadios.check(dataset, plan(expected));
    }

    @Test
    void blocksAreCompressedWithoutLoss() {
        Step step = step(rows(5000, 1), rows(), rows(2));
        try (TaskStep driver = TaskWriting.replace(stored)) {
            assertThatThrownBy(() -> driver.declare(arrays(), List.of(), "zfp")).isInstanceOf(UsageException.class);
            driver.commit(runAll(begin(driver, step, "zstd"), step));
        }
        Jadios.check(dataset, plan(step));
        try (var reader = io().openReader(dataset)) {
            assertThat(reader.operators(reader.variable("task/x", FLOAT64), 0)).isNotEmpty();
        }
    }

    @Test
    void aJobThatFailsLeavesWhatWasThere() throws IOException {
        Step old = step(rows(4), rows(6));
        Step next = step(rows(1), rows(2), rows(3));
        try (TaskStep driver = TaskWriting.append(stored)) {
            var unused = runAll(begin(driver, next, "none"), next);
        }
        assertThat(dataset).doesNotExist();

        write(TaskWriting.replace(stored), old);
        List<String> before = files();
        for (boolean append : new boolean[] {false, true}) {
            try (TaskStep driver = append ? TaskWriting.append(stored) : TaskWriting.replace(stored)) {
                List<byte[]> results = runAll(begin(driver, next, "none"), next);
                try (var reader = io().openReader(dataset)) {
                    assertThat(reader.shape(reader.variable("task/x", FLOAT64), 0))
                            .containsExactly(10);
                }
                try (Stream<Path> all = Files.walk(dataset)) {
                    Files.write(
                            all.filter(file -> file.getFileName().toString().startsWith("task-2"))
                                    .findFirst()
                                    .orElseThrow(),
                            new byte[1]);
                }
                assertThatThrownBy(() -> driver.commit(results)).hasMessageContainingAll("task 2", "driver finds 1");
            }
            assertThat(files()).containsExactlyInAnyOrderElementsOf(before);
            Jadios.check(dataset, plan(old));
        }

        assertThat(TaskWriting.create(stored)).isEmpty();
        write(TaskWriting.replace(stored), next);
        Jadios.check(dataset, plan(next));
    }

    @Test
    void theNextWriterClearsUpAfterADeadDriver() throws IOException {
        Step old = step(rows(4));
        Step next = step(rows(1), rows(2));
        Path live = dataset;
        write(TaskWriting.replace(stored), old);
        List<Path> crashes = new ArrayList<>();
        for (String mode : List.of("append", "replace", "create")) {
            dataset = mode.equals("create") ? folder.resolve("new.bp") : live;
            stored = StoragePath.of(dataset);
            try (TaskStep driver = mode.equals("replace") ? TaskWriting.replace(stored) : TaskWriting.append(stored)) {
                var unused = runAll(begin(driver, next, "none"), next);
                // A copy has no live writer.
                crashes.add(folder.resolve(mode + ".bp"));
                copyFolder(dataset, folder.resolve(mode + ".bp"));
            }
        }
        for (Path crash : crashes) {
            dataset = crash;
            stored = StoragePath.of(crash);
            boolean first = crash.endsWith("create.bp");
            write(first ? TaskWriting.create(stored).orElseThrow() : TaskWriting.append(stored), next);
            Jadios.check(crash, first ? plan(next) : plan(old, next));
            assertThat(files()).hasSize(first ? 5 : 6).noneMatch(name -> name.startsWith("jadios."));
        }
    }

    private static void copyFolder(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    @Test
    void theDriverShutsOutOtherWriters() {
        Step step = step(rows(1));
        try (TaskStep driver = TaskWriting.replace(stored)) {
            assertThatThrownBy(() -> io().openWriter(dataset)).hasMessageContaining("another writer");
            assertThatThrownBy(() -> TaskWriting.append(stored)).hasMessageContaining("another writer");
            assertThatThrownBy(() -> TaskWriting.create(stored)).hasMessageContaining("another writer");
            driver.commit(runAll(begin(driver, step, "none"), step));
        }
        Jadios.check(dataset, plan(step));
    }

    @Test
    void contradictionsAreRefused() {
        Step old = step(rows(2));
        write(TaskWriting.replace(stored), old);
        try (TaskStep driver = TaskWriting.append(stored)) {
            assertThatThrownBy(() -> driver.declare(List.of(new TaskArray("task/x", FLOAT32)), List.of(), "none"))
                    .isInstanceOf(UsageException.class)
                    .hasMessageContainingAll("step 1", "'task/x'", "float", "double");
        }
        try (TaskStep driver = TaskWriting.append(stored)) {
            driver.declare(List.of(new TaskArray("w", FLOAT64, 0)), List.of(), "none");
            byte[] ticket = driver.ticket(2);
            List<byte[]> results = new ArrayList<>();
            for (int task = 0; task < 2; task++) {
                try (TaskWriter writer = TaskWriting.attempt(stored, ticket, task)) {
                    writer.put(1, List.of(new double[3]), List.of(new long[] {2 + task}));
                    results.add(writer.finish());
                }
            }
            assertThatThrownBy(() -> driver.commit(results)).hasMessageContainingAll("'w'", "[3] in task 1", "[2]");
        }
        try (TaskStep driver = TaskWriting.append(stored)) {
            Step step = step(rows(1), rows(1));
            byte[] twice = run(begin(driver, step, "none"), step, 0);
            assertThatThrownBy(() -> driver.commit(List.of(twice, twice))).hasMessageContaining("result 1");
        }
        Jadios.check(dataset, plan(old));

        for (String name : List.of("tasks.h5", "tasks_%T.bp")) {
            assertThatThrownBy(() -> TaskWriting.replace(StoragePath.of(folder.resolve(name))))
                    .isInstanceOf(UnsupportedException.class);
            assertThat(folder.resolve(name)).doesNotExist();
        }
    }
}
