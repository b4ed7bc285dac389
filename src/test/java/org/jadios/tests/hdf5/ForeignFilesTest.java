package org.jadios.tests.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.STRING;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.ThreadRanks;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.core.kernel.ElementArray;
import org.jadios.tests.steps.Steps;
import org.jadios.tests.support.Log;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** We read what h5py, netCDF-4 and ADIOS2 write, and find what h5py finds. */
@Tag("slow")
class ForeignFilesTest {
    @TempDir
    static Path dir;

    @BeforeAll
    static void generate() {
        Hdf5.python("write_foreign.py", dir);
    }

    static Stream<String> files() {
        return Stream.concat(
                Stream.of("numbers", "texts", "storage", "packed", "links")
                        .flatMap(part -> Stream.of(part + "-earliest.h5", part + "-latest.h5")),
                Stream.of("user-block.h5", "virtual.h5", "unreadable.h5", "climate.nc", "classic.nc", "adios2.h5"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void everythingIsAsH5pyReadsIt(String name) throws IOException {
        try (Log log = new Log();
                ReadEngine in = Adios.open(dir.resolve(name))) {
            compare(in, name);
            assertThat(log.lines()).hasSameSizeAs(in.info().notices());
        }
    }

    private static void compare(ReadEngine in, String name) throws IOException {
        Set<String> variables = new TreeSet<>();
        Set<String> attributes = new TreeSet<>();
        SoftAssertions softly = new SoftAssertions();
        for (String line : Files.readAllLines(dir.resolve(name + ".txt"))) {
            String[] fields = line.split("\t", -1);
            (fields[0].equals("attribute") ? attributes : variables).add(fields[1]);
            softly.assertThatCode(() -> compare(in, fields)).as(fields[1]).doesNotThrowAnyException();
        }
        softly.assertAll();
        assertThat(in.variables()).extracting(Variable::name).isNotEmpty().hasSameElementsAs(variables);
        assertThat(in.attributes().keySet()).isEqualTo(attributes);
    }

    private static void compare(ReadEngine in, String[] fields) {
        if (fields[0].equals("unreadable")) {
            Variable<?> variable = in.findVariable(fields[1]).orElseThrow();
            assertThatThrownBy(() -> in.get(variable, Selection.all()))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContainingAll(
                            fields[1], variable.unreadableReason().orElseThrow());
            return;
        }
        byte[] expected = Base64.getDecoder().decode(fields[5]);
        if (fields[0].equals("attribute")) {
            Attribute attribute = in.attribute(fields[1]);
            assertThat(attribute.type().name() + " " + attribute.length()).isEqualTo(fields[3] + " " + fields[4]);
            assertThat(
                            attribute.type() == STRING
                                    ? String.join("\0", attribute.array(STRING)).getBytes(StandardCharsets.UTF_8)
                                    : ElementArray.encode(attribute.type(), attribute.array(attribute.type())))
                    .isEqualTo(expected);
            return;
        }
        Variable<?> variable = in.findVariable(fields[1]).orElseThrow();
        long step = Long.parseLong(fields[2]);
        long[] shape = in.shape(variable, step);
        assertThat(variable.type().name()).isEqualTo(fields[3]);
        assertThat(Arrays.toString(shape).replaceAll("[\\[,\\]]", "")).isEqualTo(fields[4]);
        if (variable.type() == STRING) {
            assertThat(in.get(in.value(fields[1], STRING), step))
                    .isEqualTo(new String(expected, StandardCharsets.UTF_8));
            return;
        }
        assertThat(bytes(in, variable, Selection.all().atStep(step), expected.length))
                .isEqualTo(expected);
        if (shape.length > 0 && expected.length > 0) {
            comparePart(in, variable, step, expected);
        }
    }

    private static void comparePart(ReadEngine in, Variable<?> variable, long step, byte[] whole) {
        long[] shape = in.shape(variable, step);
        Random random = new Random(whole.length);
        long[] start = Arrays.stream(shape).map(random::nextLong).toArray();
        long[] count = new long[shape.length];
        Arrays.setAll(count, d -> 1 + random.nextLong(shape[d] - start[d]));
        Box box = Box.of(start, count);
        int size = variable.elementSize();
        ByteBuffer expected = ByteBuffer.allocate((int) box.elementCount() * size);
        for (long i = 0; i < box.elementCount(); i++) {
            long index = 0;
            for (long d = shape.length - 1L, rest = i, stride = 1; d >= 0; d--) {
                index += (start[(int) d] + rest % count[(int) d]) * stride;
                rest /= count[(int) d];
                stride *= shape[(int) d];
            }
            expected.put(whole, (int) index * size, size);
        }
        assertThat(bytes(in, variable, Selection.box(box).atStep(step), expected.limit()))
                .as("%s", box)
                .isEqualTo(expected.array());
    }

    private static <A> byte[] bytes(ReadEngine in, Variable<A> variable, Selection selection, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        in.get(variable, selection, Memory.<A>ofBytes(bytes));
        return bytes.array();
    }

    @Test
    void whatCannotBeReadIsNamedWithItsReason() {
        try (Log log = new Log();
                ReadEngine in = Adios.open(dir.resolve("unreadable.h5"))) {
            Variable<double[]> unknown = in.variable("/g/unknown", FLOAT64);
            assertThat(unknown.unreadableReason().orElseThrow()).contains("filter 311");
            assertThat(in.operators(unknown, 0)).containsExactly("311");
            assertThat(in.operators(in.variable("/g/szip", FLOAT64), 0)).containsExactly("szip");
            assertThat(log.lines()).singleElement().asString().contains("/g", "'too deep'", "nested more than 32");
        }
        try (Log log = new Log();
                ReadEngine in = Adios.open(dir.resolve("links-earliest.h5"))) {
            assertThat(String.join("\n", log.lines())).contains("/dangling", "/elsewhere", "/a/b/loop");
            assertThat(in.stepCount()).isOne();
        }
    }

    @Test
    void filtersAreNamedAsOperators() {
        try (ReadEngine in = Adios.open(dir.resolve("storage-earliest.h5"))) {
            assertThat(in.operators(in.variable("/chunks/all", FLOAT64), 0))
                    .containsExactly("deflate", "fletcher32", "shuffle");
            assertThat(in.operators(in.variable("/chunks/lzf", FLOAT64), 0)).containsExactly("lzf", "shuffle");
            assertThat(in.operators(in.variable("/chunks/plain", FLOAT64), 0)).isEmpty();
        }
    }

    @Test
    void ranksReadWhatOneOfThemLoaded() {
        for (String name : List.of("numbers-earliest.h5", "packed-latest.h5", "virtual.h5")) {
            ThreadRanks.run(2, comm -> {
                try (ReadEngine in = Steps.io(comm, "").openReader(dir.resolve(name))) {
                    in.loadStep(0);
                    compare(in, name);
                }
            });
        }
    }

    @Test
    void aFileOfAdios2IsContinuedAndAPlainOneIsLeftAlone(@TempDir Path folder) throws IOException {
        Path steps = Files.copy(dir.resolve("adios2.h5"), folder.resolve("steps.h5"));
        AdiosIO io = Steps.io("");
        try (WriteEngine out = io.openAppender(steps)) {
            assertThat(out.beginStep()).isEqualTo(3);
            out.put(io.defineValue("time", FLOAT64), 0.75);
            out.endStep();
        }
        assertThat(Hdf5.tool("bpls", "-d", steps, "time")).containsPattern("0 0.25 0.5 0.75");

        Path plain = Files.copy(dir.resolve("climate.nc"), folder.resolve("plain.h5"));
        assertThatThrownBy(() -> io.openAppender(plain)).hasMessageContainingAll("plain.h5", "no steps");
        assertThat(plain).hasSameBinaryContentAs(dir.resolve("climate.nc"));
    }
}
