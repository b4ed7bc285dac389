package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.STRING_BYTES;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.Communicator;
import org.jadios.Memory;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Arrays of strings, and text that is not UTF-8. */
final class StringCases extends Cases {
    private static final byte[] LATIN = {(byte) 0xb5, 'm'};

    private static String[] names(int first, int count, String tail) {
        return IntStream.range(first, first + count)
                .mapToObj(i -> i % 5 == 4 ? "" : "é".repeat(i % 5) + i + tail)
                .toArray(String[]::new);
    }

    @Case(ranks = 3)
    void everyKindOfArrayIsReadByAnySelectionAlsoAfterAnAppend() {
        int size = comm.size();
        for (String tail : List.of("", " and more 🌡")) {
            restart();
            Variable<String[]> global = define("g/global", STRING, Shape.global(size + 1, 3));
            Variable<String[]> joined = define("joined", STRING, Shape.joinedRows(2));
            Variable<String[]> local = define("local", STRING, Shape.local());
            Variable<String[]> empty = define("empty", STRING, Shape.globalPerStep());
            append(out -> {
                String[] row = names(3 * rank, 3, tail);
                out.put(global, Box.of(new long[] {rank, 0}, new long[] {1, 3}), row);
                Arrays.fill(row, "reused");
                out.putDeferred(joined, names(rank * (rank - 1), 2 * rank, tail));
                out.flush();
                out.put(local, Memory.of(names(2 * rank - 1 + 5, 4, tail)).range(1, 2));
                out.setShape(empty, 2);
            });
        }
        try (ReadEngine in = read()) {
            in.loadStep(1);
            assertThat(in.variables())
                    .extracting(Variable::name)
                    .containsExactly("empty", "g/global", "joined", "local");
            assertThat(in.variables()).allMatch(variable -> variable.type() == STRING && variable.elementSize() == 0);
            Variable<String[]> global = in.variable("g/global", STRING);
            assertThat(in.shape(global, 0)).containsExactly(size + 1, 3);
            assertThat(in.blocks(global, 1).get(1).box()).isEqualTo(Box.of(new long[] {1, 0}, new long[] {1, 3}));
            assertThat(in.get(global, at(0))).startsWith(names(0, 3 * size, "")).endsWith("", "", "");
            assertThat(in.get(global, at(1).fillHolesWith("-")))
                    .startsWith(names(0, 3 * size, " and more 🌡"))
                    .endsWith("-", "-", "-");
            refused(UsageException.class, () -> in.get(global, at(0).failOnHoles()), "'g/global'", "hole");
            refused(
                    UsageException.class,
                    () -> in.get(global, Selection.box(Box.of(0, 1)).atStep(0)),
                    "'g/global'",
                    "dimensions");
            Box corner = Box.of(new long[] {0, 2}, new long[] {1, 1});
            assertThat(in.get(global, Selection.block(1, corner).overSteps(0, 2)))
                    .containsExactly("5", "5 and more 🌡");
            String[] framed = {"<", null, null, null, ">"};
            in.get(
                    io.variable("g/global", STRING),
                    Selection.block(0).atStep(0),
                    Memory.of(framed).range(1, 3));
            assertThat(framed).containsExactly("<", "0", "é1", "éé2", ">");

            Variable<String[]> joined = in.variable("joined", STRING);
            assertThat(in.definition(joined, 0)).isEqualTo(Shape.joinedRows(2));
            ReadBatch batch = in.batch();
            Supplier<String[]> all = batch.add(joined, at(0));
            Supplier<String[]> mine = batch.add(
                    in.variable("local", STRING), Selection.share(comm).atStep(0));
            batch.runAggregated(1);
            assertThat(all.get()).isEqualTo(names(0, size * (size - 1), ""));
            assertThat(mine.get()).isEqualTo(names(2 * rank + 5, 2, ""));
            assertThat(in.get(in.variable("empty", STRING), Selection.all().atLastStep()))
                    .containsExactly("", "");
        }
        assertThat(newIO(Communicator.self()).verify(path).damage()).isEmpty();
    }

    @Case
    void manyAndLongStringsAreReadInPieces() {
        String[] strings = names(0, 40, "x".repeat(150_000));
        Variable<String[]> variable = define("long", STRING, Shape.global(40));
        write(out -> out.put(variable, strings));
        assertThat(Arrays.equals(Adios.read(path, "long", STRING), strings)).isTrue();
    }

    @Case(ranks = 2)
    void aStringMayBeLongerThanAPiece() {
        Variable<String[]> variable = define("long", STRING, Shape.global(3L * comm.size()));
        String[] mine = {"short" + rank, "é".repeat(350_001) + rank};
        write(out -> out.put(variable, Box.of(3L * rank, 2), mine));
        try (ReadEngine in = read()) {
            String[] found = in.get(in.variable("long", STRING), Selection.box(Box.of(3L * rank, 3)));
            assertThat(Arrays.equals(found, new String[] {mine[0], mine[1], ""}))
                    .isTrue();
        }
        assertThat(newIO(Communicator.self()).verify(path).damage()).isEmpty();
    }

    @Case(ranks = 2)
    void oneLongStringAmongManyShortOnesDoesNotFillTheDisk() {
        Variable<String[]> log = io.defineVariable("log", STRING, Shape.joinedRows());
        try (WriteEngine out = io.openWriter(path)) {
            out.beginStep();
            out.put(log, rank == 0 ? names(0, 20_000, "") : new String[] {"x".repeat(100_000)});
            refused(UnsupportedException.class, out::endStep, "strings of 'log'", "Compress");
        }
    }

    @Case(ranks = 2)
    void bytesThatAreNotUtf8AreKept() {
        Variable<byte[][]> array = define("array", STRING_BYTES, Shape.joinedRows());
        Value<byte[]> value = io.defineValue("value", STRING_BYTES);
        Value<byte[]> local = io.defineLocalValue("local", STRING_BYTES);
        if (rank == 1) {
            io.defineAttribute("unit", STRING_BYTES, LATIN);
        }
        write(out -> {
            out.put(array, new byte[][] {LATIN, {'a', 0, 'b'}});
            out.put(value, LATIN);
            out.put(local, new byte[] {(byte) (0xf0 + rank)});
        });
        try (ReadEngine in = read()) {
            in.loadStep(0);
            assertThat(in.attribute("unit").value(STRING)).isEqualTo("\uFFFDm");
            assertThat(in.attribute("unit").value(STRING_BYTES)).isEqualTo(LATIN);
            assertThat(in.attribute("unit")).isNotEqualTo(Attribute.of("unit", STRING, "\uFFFDm"));
            assertThat(in.get(in.value("value", STRING))).isEqualTo("\uFFFDm");
            assertThat(in.get(in.value("value", STRING_BYTES))).isEqualTo(LATIN);
            assertThat(in.get(in.value("local", STRING_BYTES), Selection.block(1)))
                    .containsExactly(0xf1);
            assertThat(in.get(in.variable("local", STRING_BYTES), Selection.box(Box.of(1, 1)))[0])
                    .containsExactly(0xf1);
            assertThat(in.get(in.variable("array", STRING), Selection.block(1))).containsExactly("\uFFFDm", "a\0b");
            assertThat(in.get(in.variable("array", STRING_BYTES), Selection.all())[2])
                    .isEqualTo(LATIN);
        }
    }

    @Case
    void stringsThatWouldNotComeBackAreRefused() {
        Variable<String[]> strings = define("s", STRING, Shape.local());
        Variable<byte[][]> bytes = define("b", STRING_BYTES, Shape.local());
        try (WriteEngine out = io.openWriter(path)) {
            out.beginStep();
            refused(UsageException.class, () -> out.put(strings, new String[] {"a", null}), "'s'", "string 1", "null");
            refused(UsageException.class, () -> out.put(strings, new String[] {"a\0"}), "'s'", "U+0000");
            refused(UsageException.class, () -> out.put(strings, new String[] {"\ud800"}), "'s'", "surrogate");
            refused(UsageException.class, () -> out.put(bytes, new byte[][] {{'a', 0}}), "'b'", "zero");
            refused(
                    UsageException.class,
                    () -> out.put(strings, Memory.ofBytes(ByteBuffer.allocate(2))),
                    "'s'",
                    "array");
            refused(
                    UsageException.class,
                    () -> out.putPieces(strings, Box.ofCount(1), (piece, into) -> {}),
                    "'s'",
                    "array");
            refused(UsageException.class, out::endStep, "a put failed");
            steps(out, next -> next.put(strings, new String[] {"good"}));
        }
        restart();
        Variable<int[]> numbers = define("s", INT32, Shape.local());
        try (WriteEngine out = io.openAppender(path)) {
            refused(
                    UsageException.class,
                    () -> steps(out, next -> next.put(numbers, count(0, 1))),
                    "'s'",
                    "1-D local array of string");
        }
        try (ReadEngine in = read()) {
            assertThat(in.get(in.variable("s", STRING), Selection.block(0))).containsExactly("good");
        }
    }
}
