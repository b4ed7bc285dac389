package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.STRUCT;
import static org.jadios.DataType.UINT32;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Our reader on the less usual things that ADIOS2 writes. */
@Tag("slow")
class Adios2VariantsTest {
    private static final int RANKS = 4;

    @TempDir
    Path folder;

    @EachRelease
    void everyAggregationTypeAndOption(String release) throws IOException {
        Plan plan = flushing(Plans.matrix(7, RANKS, RANKS, RANKS), 2);
        List<String> types = List.of("TwoLevelShm", "EveryoneWrites", "EveryoneWritesSerial", "DataSizeBased");
        Adios2Script script = new Adios2Script();
        for (String type : types) {
            script.write(folder.resolve(type), plan, 0, 3, "AggregationType=" + type, "NumSubFiles=2");
        }
        script.write(folder.resolve("unstated"), plan, 0, 3, "StatsLevel=0")
                .columnMajor()
                .write(folder.resolve("columns"), plan, 0, 3)
                .run(release, RANKS, folder);
        types.forEach(type -> Jadios.check(folder.resolve(type), plan));
        Jadios.check(folder.resolve("unstated"), plan, Checker::withoutMinMax);
        Jadios.check(folder.resolve("columns"), plan);
        try (ReadEngine in = Adios.open(folder.resolve("columns"))) {
            assertThat(in.info().columnMajor()).isTrue();
            assertThat(in.info().producer()).contains(release);
        }
    }

    private static Plan flushing(Plan plan, int flushes) {
        return new Plan(
                plan.specs(),
                plan.steps().stream()
                        .map(s -> new Step(s.ranks(), s.puts(), s.shapes(), s.attributes(), flushes))
                        .toList());
    }

    @EachRelease
    void appendingKeepsWhatADatasetAlreadyIs(String release) throws IOException {
        Plan plan = Plans.matrix(8, 1, 2);
        Path unstated = folder.resolve("unstated.bp");
        Path columns = folder.resolve("columns.bp");
        new Adios2Script()
                .write(unstated, plan, 0, 1, "StatsLevel=0")
                .columnMajor()
                .write(columns, plan, 0, 1)
                .run(release, 1, folder);
        assertThatThrownBy(() -> Jadios.write(columns, plan, 1, 2))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining("column-major");
        Jadios.check(columns, plan.first(1));
        // ADIOS2 crashes in random access on a variable that has min/max in some steps only.
        Jadios.write(unstated, plan, 1, 2);
        Spec spec = plan.specs().stream()
                .filter(s -> s.kind() == Kind.GLOBAL_ARRAY && plan.stepsOf(s).length == 2)
                .findFirst()
                .orElseThrow();

        assertThat(Command.run(Tools.adios2(release, "bpls"), "-lD", unstated).checkedOut())
                .contains(spec.name());
    }

    @EachRelease
    void legacyAttributes(String release) throws IOException {
        // A record of numbers alone has a shorter header than any other.
        List<Attribute> numbers = List.of(Attribute.of("a_1", INT16, (short) -3), Attribute.of("b", FLOAT64, 0.5));
        // ADIOS2 crashes when it writes an array of strings in this form.
        List<Attribute> others = List.of(
                Attribute.of("text", STRING, "Grüße"),
                Attribute.of("z", COMPLEX64, new Complex(1, -2)),
                Attribute.ofArray("T/u_8", UINT32, new int[] {1, -1}),
                Attribute.ofArray("one", FLOAT32, new float[] {2}));
        Plan plan = new Plan(
                List.of(),
                Stream.of(numbers, List.<Attribute>of(), others)
                        .map(attributes -> new Step(2, List.of(), Map.of(), attributes, 0))
                        .toList());
        Path dataset = folder.resolve("legacy.bp");
        new Adios2Script()
                .write(dataset, plan, 0, 3, "UseOneTimeAttributes=false")
                .run(release, 2, folder);
        assertThat(Files.readString(dataset.resolve("mmd.0"), StandardCharsets.ISO_8859_1))
                .doesNotContain("GenericAttributes");
        Jadios.check(dataset, plan);
    }

    @EachRelease
    void flattenedStepsShowAsOne(String release) throws IOException {
        Spec spec = new Spec("v", INT32, Kind.GLOBAL_ARRAY, Shape.global(12));
        List<Step> steps = IntStream.range(0, 3)
                .mapToObj(step -> IntStream.range(0, 2)
                        .mapToObj(rank -> {
                            int start = 6 * rank + 2 * step;
                            return new Put(rank, spec, Box.of(start, 2), new int[] {start, start + 1});
                        })
                        .toList())
                .map(puts -> new Step(2, puts, Map.of(spec, Box.ofCount(12)), List.of(), 0))
                .toList();
        Plan plan = new Plan(List.of(spec), steps);
        Path dataset = folder.resolve("flat.bp");
        new Adios2Script().write(dataset, plan, 0, 3, "FlattenSteps=on").run(release, 2, folder);
        try (ReadEngine in = Adios.open(dataset)) {
            Variable<int[]> v = in.variable("v", INT32);
            assertThat(in.info().flattened()).isTrue();
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.get(v, Selection.all()))
                    .isEqualTo(IntStream.range(0, 12).toArray());
            assertThat(in.blocks(v, 0))
                    .extracting(block -> block.box().start(0))
                    .containsExactly(0L, 6L, 2L, 8L, 4L, 10L);
        }
        try (ReadEngine in =
                Jadios.io(Communicator.self(), "IgnoreFlattenSteps=on").openReader(dataset)) {
            new Checker(plan, in, 1).check();
        }
    }

    @EachRelease
    void structsAndVariablesWithoutDataNeverBlockTheRest(String release) throws IOException {
        byte[] particles = Elements.random(INT8, 3 * 12, new Random(1));
        Path dataset = folder.resolve("odd.bp");
        // No build that conda-forge has can derive variables. One stored as statistics alone differs just in its field.
        String field = "BPG-16-YT14CnNxcnQoYSkA-8_10_root";
        String placeholder = "p".repeat(field.length() - "BPG_8_10_".length());
        Adios2Script script = new Adios2Script()
                .open(dataset, "write", 1)
                .add("begin")
                .add("struct", Words.text("particles"), Words.elements(INT8, particles));
        for (String name : List.of("statistics", placeholder, "x")) {
            Spec spec = new Spec(name, FLOAT64, Kind.GLOBAL_ARRAY, Shape.global(2));
            if (!name.equals("x")) {
                script.add("statistics", Words.text(name));
            }
            Step step = new Step(1, List.of(), Map.of(spec, Box.ofCount(2)), List.of(), 0);
            script.put(step, new Put(0, spec, Box.ofCount(2), new double[] {4, 9}));
        }
        script.add("end").add("close").run(release, 1, folder);
        FieldPatch.rename(dataset, "BPG_8_10_" + placeholder, field);
        try (ReadEngine in = Adios.open(dataset)) {
            assertThat(in.variables())
                    .extracting(Variable::name)
                    .containsExactly("particles", "root", "statistics", "x");
            assertThat(in.get(in.variable("x", FLOAT64), Selection.all())).containsExactly(4, 9);
            Variable<byte[]> structs = in.variable("particles", STRUCT);
            assertThat(structs.elementSize()).isEqualTo(12);
            assertThat(in.get(structs, Selection.box(Box.of(1, 2)))).isEqualTo(Arrays.copyOfRange(particles, 12, 36));
            assertThat(structs.fields()).extracting(Variable::name).containsExactly("particles/id", "particles/x");
            ByteBuffer stored = ByteBuffer.wrap(particles).order(ByteOrder.LITTLE_ENDIAN);
            assertThat(in.get(in.variable("particles/id", DataType.INT32), Selection.all()))
                    .containsExactly(stored.getInt(0), stored.getInt(12), stored.getInt(24));
            Variable<float[]> x = in.variable("particles/x", DataType.FLOAT32);
            assertThat(in.shape(x, 0)).containsExactly(3, 2);
            assertThat(in.get(x, Selection.box(Box.of(new long[] {1, 1}, new long[] {2, 1}))))
                    .containsExactly(stored.getFloat(20), stored.getFloat(32));
            assertThat(in.variable("root", FLOAT64).unreadableReason().orElseThrow())
                    .contains("derived");
            for (String name : List.of("root", "statistics")) {
                Variable<double[]> v = in.variable(name, FLOAT64);
                assertThat(in.shape(v, 0)).containsExactly(2);
                assertThat(in.minMax(v, 0)).contains(new MinMax(4.0, 9.0));
                assertThatThrownBy(() -> in.get(v, Selection.all()))
                        .isInstanceOf(UnsupportedException.class)
                        .hasMessageContaining("'" + name + "'");
            }
        }
        assertThat(Jadios.io(Communicator.self()).verify(dataset).damage()).isEmpty();
    }
}
