package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;
import org.jadios.Verification;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flips bits of, and cuts, every file of our datasets. No answer may be wrong, and {@code verify} must agree. */
@SuppressWarnings("ByteBufferBackingArray") // Folders.content wraps whole arrays.
class DamageTest {
    private static final int STEPS = 4;
    private static final int FLIPS = 120;
    private static final int CUTS = 40;

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "1,48,''",
        "3,48,NumAggregators=2 StripeSize=8",
        "2,48,Compress=zstd StripeSize=8",
        "3,1500,AggregationType=TwoLevelShm",
        "2,1500,Compress=lz4 NumAggregators=2"
    })
    @Tag("slow")
    void flipsAndCutsNeverGiveAWrongAnswer(int ranks, int columns, String options) {
        Workload workload = new Workload(columns, List.of()).with(options);
        Path dataset = workload.write(dir.resolve("d.bp"), ranks, 1, STEPS);
        SortedMap<String, ByteBuffer> content = Folders.content(dataset);
        assertThat(content).containsKeys("md.idx", "md.0", "mmd.0", "data.0");
        Random random = new Random(ranks * 31L + columns);
        try (Cases cases = new Cases()) {
            content.forEach((name, buffer) -> {
                byte[] whole = buffer.array();
                Path file = dataset.resolve(name);
                // One dataset has every byte of its index flipped, and cut.
                boolean everywhere = ranks == 1 && name.equals("md.idx");
                for (int at : places(random, whole.length, everywhere ? whole.length : FLIPS)) {
                    byte[] flipped = whole.clone();
                    int bit = random.nextInt(8);
                    flipped[at] ^= (byte) (1 << bit);
                    Folders.replace(file, flipped);
                    cases.run("bit %s of byte %s of %s".formatted(bit, at, name), () -> {
                        Reading reading = judge(workload, dataset);
                        if (name.equals("md.0") || name.startsWith("data.")) {
                            assertThat(reading.steps()).as("%s", reading).isEqualTo(STEPS);
                        }
                        if (name.startsWith("data.")) {
                            assertThat(reading.failedSteps()).hasSizeLessThanOrEqualTo(1);
                        }
                    });
                }
                for (int at : places(random, whole.length, everywhere ? whole.length : CUTS)) {
                    Folders.replace(file, Arrays.copyOf(whole, at));
                    cases.run(name + " cut to " + at, () -> judge(workload, dataset));
                }
                Folders.delete(file);
                cases.run(
                        name + " missing",
                        () -> assertThat(judge(workload, dataset).errors()).isNotEmpty());
                Folders.replace(file, whole);
            });
            assertThat(cases.count()).isGreaterThan(600);
        }
    }

    /** A sample of the slow test above, for a plain {@code mvn verify}. */
    @Test
    void damageToOneRanksDatasetNeverGivesAWrongAnswer() {
        flipsAndCutsNeverGiveAWrongAnswer(1, 48, "");
    }

    private static int[] places(Random random, int length, int count) {
        return count == length
                ? IntStream.range(0, length).toArray()
                : random.ints(count, 0, length).toArray();
    }

    private static Reading judge(Workload workload, Path dataset) {
        Reading reading = Reading.of(workload, dataset, step -> 1);
        assertThat(reading.steps()).isLessThanOrEqualTo(STEPS);
        assertThat(reading.errors()).allSatisfy(e -> assertThat(e).hasMessageContaining(dataset.toString()));
        boolean shortened = reading.steps() >= 0 && reading.steps() < STEPS;
        assertThat(shortened).as("it opens with fewer steps").isFalse();
        Verification verification;
        try {
            verification = workload.io().verify(dataset);
        } catch (AdiosException e) {
            assertThat(reading.steps()).as("steps, though verify said %s", e).isNegative();
            return reading;
        }
        if (verification.isIntact()) {
            assertThat(reading.errors()).as("errors that verify missed").isEmpty();
            assertThat(verification.unchecked()).as("damage passed as foreign").isEmpty();
        }
        return reading;
    }

    @Test
    void damagedDataIsNamedAndCanBeSalvaged() {
        Workload workload = new Workload(20_000, List.of());
        Path dataset = workload.write(dir.resolve("d.bp"), 1, 1, STEPS);
        byte[] data = Folders.content(dataset).get("data.0").array();
        // The steps' values overlap, but only step 3 ends with this one.
        int last = Workload.ROWS * 20_000 - 1;
        double value = 1_003_000 + last;
        int at = find(
                data,
                ByteBuffer.allocate(16)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putDouble(value - 1)
                        .putDouble(value)
                        .array());
        data[at + 15] ^= (byte) 0x80;
        Folders.replace(dataset.resolve("data.0"), data);

        assertThat(Reading.of(workload, dataset, step -> 1).failedSteps()).containsExactly(3L);
        assertThat(workload.io().verify(dataset).damage())
                .singleElement()
                .asString()
                .contains("'T'", "step 3", "data.0", "offset");
        try (ReadEngine in = workload.io().openReader(dataset)) {
            Variable<double[]> t = in.variable("T", DataType.FLOAT64);
            assertThatThrownBy(() -> in.get(t, Selection.all().atStep(3)))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll("'T'", "step 3", "data.0");
            assertThat(in.get(t, Selection.box(Box.ofCount(1, 2)).atStep(3))).containsExactly(1_003_000, 1_003_001);
        }
        try (ReadEngine in = workload.with("VerifyChecksums=Off").io().openReader(dataset)) {
            double[] salvaged =
                    in.get(in.variable("T", DataType.FLOAT64), Selection.all().atStep(3));
            assertThat(Arrays.copyOfRange(salvaged, last - 1, last + 1)).containsExactly(value - 1, -value);
        }
    }

    @ParameterizedTest
    @CsvSource({"0", "1", "2", "3"})
    void damagedMetadataSparesOtherStepsAndCanBeSalvaged(int damaged) {
        Path dataset = Workload.PLAIN.write(dir.resolve("d.bp"), 2, 1, STEPS);
        byte[] metadata = Folders.content(dataset).get("md.0").array();
        metadata[find(metadata, ("step " + damaged).getBytes(StandardCharsets.UTF_8))] = 'S';
        Folders.replace(dataset.resolve("md.0"), metadata);

        try (ReadEngine in = Workload.PLAIN.io().openReader(dataset)) {
            for (int step = 0; step < STEPS; step++) {
                for (Workload.Probe probe : Workload.PLAIN.probes(in, 1, step)) {
                    // A step's attributes include those of all earlier steps.
                    if (step == damaged || (step > damaged && probe.name().startsWith("attributes"))) {
                        assertThatThrownBy(probe::check).as(probe.name()).isInstanceOf(DamagedException.class);
                    } else {
                        probe.check();
                    }
                }
            }
        }
        assertThat(Workload.PLAIN.io().verify(dataset).damage())
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).contains("step " + damaged, "md.0"));
        try (ReadEngine in = Workload.PLAIN.with("VerifyChecksums=Off").io().openReader(dataset)) {
            assertThat(in.get(in.value("label", DataType.STRING), damaged)).isEqualTo("Step " + damaged);
        }
    }

    /** As a copy that was broken off leaves it. The cuts are inside a record, between two, and inside the header. */
    @ParameterizedTest
    @CsvSource({"5,3", "41,3", "82,2", "250,0"})
    void aCutIndexOfAClosedDatasetIsDamageAndNoDeadWriter(int lost, int left) {
        Path dataset = Workload.PLAIN.write(dir.resolve("d.bp"), 1, 1, STEPS);
        byte[] index = Folders.content(dataset).get("md.idx").array();
        Folders.replace(dataset.resolve("md.idx"), Arrays.copyOf(index, index.length - lost));
        SortedMap<String, ByteBuffer> before = Folders.content(dataset);
        AdiosIO io = Workload.PLAIN.io();
        assertThat(io.verify(dataset).damage()).singleElement().asString().contains("md.idx ends too early");
        assertThat(io.planRepair(dataset).droppedSteps()).isEqualTo(STEPS - left);
        assertThatThrownBy(() -> io.openAppender(dataset)).isInstanceOf(DamagedException.class);
        assertThat(Folders.content(dataset)).isEqualTo(before);
        assertThatThrownBy(() -> io.openReader(dataset))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("Salvage=On");
        try (StreamEngine in = Workload.PLAIN.with("Salvage=On").io().openStream(dataset)) {
            for (int step = 0; step < left; step++) {
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                Workload.PLAIN.check(in, step);
            }
            assertThatThrownBy(() -> in.beginStep(Duration.ZERO)).isInstanceOf(DamagedException.class);
        }
        io.planRepair(dataset).applyDroppingSteps();
        Workload.PLAIN.append(dataset, 2, 1);
        assertThat(Workload.PLAIN.runs(dataset)).hasSize(left + 1);
    }

    @Test
    void aVariableWhoseFormatIsCutOffIsNotCalledAbsent() {
        Path dataset = Workload.PLAIN.write(dir.resolve("d.bp"), 1, 1, STEPS);
        Path oneStep = Workload.PLAIN.write(dir.resolve("short.bp"), 1, 1, 1);
        Folders.replace(
                dataset.resolve("mmd.0"), Folders.content(oneStep).get("mmd.0").array());
        try (ReadEngine in = Workload.PLAIN.io().openReader(dataset)) {
            assertThatThrownBy(() -> in.findVariable("cells")).isInstanceOf(DamagedException.class);
            Workload.PLAIN.check(in, 0);
        }
    }

    @Test
    void salvagingPassesOverTheAttributesOfALostStep() {
        Path dataset = Workload.PLAIN.write(dir.resolve("d.bp"), 1, 1, 3);
        ByteBuffer metadata = Folders.content(dataset).get("md.0").order(ByteOrder.LITTLE_ENDIAN);
        int second = 8 + (int) metadata.getLong(0);
        Arrays.fill(metadata.array(), second, second + 100, (byte) 0);
        Folders.replace(dataset.resolve("md.0"), metadata.array());
        try (ReadEngine in = Workload.PLAIN.with("VerifyChecksums=Off").io().openReader(dataset)) {
            assertThat(in.attributes(2)).containsOnlyKeys("grid", "note0", "note2");
        }
    }

    /** Whole pages, or a whole file, of another run have valid sums of their own. */
    @ParameterizedTest
    @CsvSource({"data.0", "data.1"})
    void aSubfileOfAnotherRunIsNoticed(String name) {
        Workload workload = Workload.PLAIN.with("NumAggregators=2");
        Path dataset = workload.write(dir.resolve("d.bp"), 2, 1, STEPS);
        Path other = workload.write(dir.resolve("other.bp"), 2, 2, STEPS);
        Folders.replace(dataset.resolve(name), Folders.content(other).get(name).array());
        assertThat(Reading.of(workload, dataset, step -> 1).failedSteps()).hasSize(STEPS);
    }

    @Test
    void anIntactDatasetIsCheckedInFull() {
        Verification verification = Workload.PLAIN.io().verify(Workload.PLAIN.write(dir.resolve("d.bp"), 3, 1, 2));
        assertThat(verification.stepCount()).isEqualTo(2);
        assertThat(verification.checkedBytes()).isEqualTo(2 * 12 * 48 * 8 + (10 + 11) * 4 + 9 * 8);
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.unchecked()).isEmpty();
        assertThat(verification.notices()).isEmpty();
    }

    @Test
    void dataWithoutChecksumsIsReportedAsUnchecked() {
        Path dataset = Workload.PLAIN.with("Checksums=Off").write(dir.resolve("d.bp"), 2, 1, 2);
        Verification verification = Workload.PLAIN.io().verify(dataset);
        assertThat(verification.checkedBytes()).isZero();
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.unchecked()).isNotEmpty();
    }

    static int find(byte[] bytes, byte[] wanted) {
        int at = new String(bytes, StandardCharsets.ISO_8859_1)
                .lastIndexOf(new String(wanted, StandardCharsets.ISO_8859_1));
        assertThat(at).as("where the bytes to damage are").isNotNegative();
        return at;
    }
}
