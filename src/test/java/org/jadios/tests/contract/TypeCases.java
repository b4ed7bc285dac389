package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.CHAR;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT8;
import static org.jadios.DataType.LONG_DOUBLE;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.UINT64;
import static org.jadios.DataType.UINT8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jadios.AdiosException;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.storage.StoragePath;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Player;

/** Every type passes exactly, and min/max follow its order. */
class TypeCases extends Cases {
    @Case(ranks = 4)
    void everyKindOfEveryTypeReadsBack() {
        Plan plan = Plans.matrix(setup.seed(), comm.size(), comm.size());
        new Player(plan, io, rank, 1, setup.operator, setup.operation).play(io.openWriter(path), 0, 2);
        try (ReadEngine in = read()) {
            if (rank == comm.size() - 1) {
                new Checker(plan, in, 1).check();
            }
        }
    }

    @Case
    void specialNumbersKeepTheirBits() {
        long[] bits = {0x7ff8_0000_dead_beefL, Long.MIN_VALUE, 1, 0x7ff0_0000_0000_0000L, 0xffef_ffff_ffff_ffffL};
        double[] numbers =
                Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
        Variable<double[]> plain = define("double", FLOAT64, Shape.global(5));
        Variable<double[]> wide = define("wide", LONG_DOUBLE, Shape.global(5));
        Value<Double> value = io.defineValue("value", FLOAT64);
        write(out -> {
            out.put(plain, numbers);
            out.put(wide, numbers);
            out.put(value, numbers[0]);
        });
        try (ReadEngine in = read()) {
            assertThat(Arrays.stream(in.get(plain, Selection.all()))
                            .mapToLong(Double::doubleToRawLongBits)
                            .toArray())
                    .isEqualTo(bits);
            Elements.assertSame(in.get(wide, Selection.all()), numbers, () -> "long doubles");
            assertThat(Double.doubleToRawLongBits(in.get(value))).isEqualTo(bits[0]);
        }
    }

    @Case
    void rawBytesCarryLongDoublesUnrounded() {
        Variable<double[]> v = define("v", LONG_DOUBLE, Shape.global(1));
        ByteBuffer justOverOne = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        justOverOne.putLong(0, Long.MIN_VALUE + 1).putLong(8, 16383);
        write(out -> out.put(v, Memory.ofBytes(justOverOne)));
        try (ReadEngine in = read()) {
            ByteBuffer raw = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
            in.get(v, Selection.all(), Memory.ofBytes(raw));
            assertThat(raw.array()).isEqualTo(justOverOne.array());
            assertThat(in.get(v, Selection.all())).containsExactly(1.0);
        }
    }

    @Case
    void minMaxLeaveOutNanAndEmptyBlocks() {
        Variable<double[]> d = define("d", FLOAT64, Shape.joinedRows());
        Variable<float[]> f = define("f", FLOAT32, Shape.joinedRows());
        float[] mostlyNan = new float[300_000];
        Arrays.fill(mostlyNan, Float.NaN);
        mostlyNan[150_001] = Float.NEGATIVE_INFINITY;
        write(
                out -> {
                    out.put(d, new double[0]);
                    out.put(d, new double[] {Double.NaN, -2, Double.NaN, -3, Double.NaN});
                    out.put(d, new double[] {Double.NaN});
                    out.put(f, mostlyNan);
                },
                out -> {
                    out.put(d, new double[] {Double.NaN});
                    out.put(f, new float[0]);
                },
                out -> out.put(d, new double[] {Double.POSITIVE_INFINITY}));
        try (ReadEngine in = read()) {
            MinMax range = new MinMax(-3.0, -2.0);
            assertThat(in.minMax(d, 0)).contains(range);
            assertThat(in.blocks(d, 0))
                    .extracting(block -> block.minMax().orElse(null))
                    .containsExactly(null, range, null);
            assertThat(in.minMax(f, 0)).contains(new MinMax(Float.NEGATIVE_INFINITY, Float.NEGATIVE_INFINITY));
            assertThat(in.minMax(d, 1)).isEmpty();
            assertThat(in.minMax(f, 1)).isEmpty();
            assertThat(in.minMax(d, 2)).contains(new MinMax(Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY));
        }
    }

    @Case
    void unsignedTypesAreOrderedAsUnsigned() {
        Variable<long[]> big = define("big", UINT64, Shape.joinedRows());
        Variable<byte[]> small = define("small", UINT8, Shape.joinedRows());
        write(out -> {
            out.put(big, new long[] {-1});
            out.put(big, new long[] {Long.MAX_VALUE, Long.MIN_VALUE});
            out.put(small, new byte[] {-128, 127, -1, 3});
        });
        try (ReadEngine in = read()) {
            assertThat(in.minMax(big, 0))
                    .contains(new MinMax(BigInteger.valueOf(Long.MAX_VALUE), new BigInteger("18446744073709551615")));
            assertThat(in.minMax(small, 0)).contains(new MinMax(3L, 255L));
        }
    }

    @Case
    void everyRealTypeReadsAsDoubles() {
        List<DataType<?, ?>> real =
                DataType.all().stream().filter(DataType::isReal).toList();
        write(out -> {
            real.forEach(type -> putRandom(out, type));
            out.put(define("large", DataType.UINT64, Shape.local()), new long[] {-1, Long.MIN_VALUE + 1025, 7});
            out.put(define("complex", DataType.COMPLEX64, Shape.local()), new float[2]);
        });
        try (ReadEngine in = read()) {
            assertThat(real).hasSize(11).allSatisfy(type -> assertDoubles(in, type));
            assertThat(in.getAsDoubles(in.findVariable("large").orElseThrow(), Selection.block(0)))
                    .containsExactly(0x1p64, 0x1p63 + 2048, 7);
            Variable<?> complex = in.findVariable("complex").orElseThrow();
            refused(UsageException.class, () -> in.getAsDoubles(complex, Selection.block(0)), "'complex'", path);
        }
    }

    private <A> void putRandom(WriteEngine out, DataType<A, ?> type) {
        out.put(define(type.name(), type, Shape.global(200)), Elements.random(type, 200, new Random(1)));
    }

    private static <A> void assertDoubles(ReadEngine in, DataType<A, ?> type) {
        Variable<A> variable = in.variable(type.name(), type);
        A stored = in.get(variable, Selection.all());
        double[] expected = new double[200];
        Arrays.setAll(
                expected, i -> type.trueValue((Number) type.element(stored, i)).doubleValue());
        assertThat(in.getAsDoubles(variable, Selection.all())).as(type.name()).isEqualTo(expected);
    }

    @Case
    void statsLevelZeroRecordsNoMinMax() {
        io.setParameter("StatsLevel", "0");
        Variable<int[]> v = define("v", INT32, Shape.global(3));
        write(out -> out.put(v, count(5, 3)));
        restart();
        Variable<int[]> again = define("v", INT32, Shape.global(3));
        append(out -> out.put(again, count(8, 3)));
        try (ReadEngine in = read()) {
            assertThat(in.get(v, Selection.all().overSteps(0, 2))).isEqualTo(count(5, 6));
            assertThat(in.minMax(v, 0)).isEmpty();
            assertThat(in.blocks(v, 0).get(0).minMax()).isEmpty();
            assertThat(in.minMax(v, 1)).isIn(Optional.empty(), Optional.of(new MinMax(8, 10)));
        }
    }

    @Case
    void stringsKeepEveryCharacter() {
        List<String> texts = List.of("", " padded  ", "line\nbreak", "Grüße 温度 🌡", "x".repeat(100_000));
        Value<String> single = io.defineValue("single", STRING);
        Value<String> each = io.defineLocalValue("each", STRING);
        write(texts.stream()
                .<Puts>map(text -> out -> {
                    out.put(single, text);
                    out.put(each, text);
                })
                .toArray(Puts[]::new));
        try (ReadEngine in = read()) {
            assertThat(in.get(in.variable("single", STRING), Selection.all().overSteps(0, 5)))
                    .containsExactlyElementsOf(texts);
            assertThat(in.get(in.variable("each", STRING), Selection.all().overSteps(0, 5)))
                    .containsExactlyElementsOf(texts);
        }
    }

    @Case
    void textThatUtf8CannotHoldIsRefused() {
        Value<String> text = io.defineValue("text", STRING);
        try (WriteEngine out = io.openWriter(path)) {
            for (String bad : List.of("a\0b", "half a pair \ud83c")) {
                refused(UsageException.class, () -> io.defineAttribute("note", bad), "'note'");
                out.beginStep();
                refused(UsageException.class, () -> out.put(text, bad), "'text'");
                refused(AdiosException.class, out::endStep, "'text'");
            }
        }
    }

    @Case
    void aSingleCharReadsBackAndCanBeAppendedTo() {
        write(out -> out.put(io.defineValue("c", CHAR), (byte) 'x'));
        restart();
        append(out -> out.put(io.defineValue("c", CHAR), (byte) 'y'));
        try (ReadEngine in = read()) {
            assertThat(in.get(
                            in.variable("c", setup.isHdf5() ? CHAR : INT8),
                            Selection.all().overSteps(0, 2)))
                    .containsExactly('x', 'y');
        }
    }

    @Case
    void compressionIsToldAndSavesSpace() {
        Variable<int[]> v = define("v", INT32, Shape.global(1 << 20));
        Variable<int[]> plain = io.defineVariable("plain", INT32, Shape.global(1));
        write(out -> {
            out.put(v, count(0, 1 << 20));
            out.put(plain, new int[1]);
        });
        try (ReadEngine in = read()) {
            assertThat(in.operators(v, 0).isEmpty()).isEqualTo(!setup.compresses());
            assertThat(in.operators(plain, 0)).isEmpty();
            StoragePath dataset = StoragePath.of(path);
            long bytes = (dataset.isFolder() ? dataset.list() : List.of(dataset))
                    .stream().mapToLong(file -> file.status().size()).sum();
            assertThat(bytes).isBetween(setup.compresses() ? 1L : 4L << 20, setup.compresses() ? 1L << 20 : 5L << 20);
        }
    }
}
