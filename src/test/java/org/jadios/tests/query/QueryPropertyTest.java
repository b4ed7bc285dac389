package org.jadios.tests.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.codec.Python;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that skips blocks gives what a plain scan gives, also through its parts. {@code -Dseeds=N} tries more datasets. */
class QueryPropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 5);
    private static final List<DataType<?, ?>> TYPES = DataType.all().stream()
            .filter(type -> type.isReal() && type.size() <= 8)
            .toList();
    private static final double[] ODD = {
        Double.NaN,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        -0.0,
        Double.MIN_VALUE,
        -Double.MAX_VALUE
    };
    private static final long[] CENTRES = {0, 5, -5, 127, 1L << 31, 1L << 53, Long.MAX_VALUE};

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "bp, none, , ",
        "bp, zfp, , ",
        "bp, zstd, , ",
        "bp, none, StatsLevel, 0",
        "h5, none, , ",
        "h5, zfp, , ",
        "h5, none, StatsLevel, 0",
        "h5, none, Checksums, Off",
        "nc, none, , ",
        "%T.bp, none, , ",
        "%T.h5, zstd, , "
    })
    void skippingEqualsScanning(String ending, String operator, String key, String value) throws Exception {
        int skipping = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(31L * seed + (ending + operator + key).hashCode());
            Path path = dir.resolve("seed" + seed + "_." + ending);
            AdiosIO io = Adios.create().declareIO("writer");
            io.setParameter("Durability", "None");
            if (key != null) {
                io.setParameter(key, value);
            }
            write(io, path, operator, ending.equals("nc") ? 0 : seed % 5, random);
            try (ReadEngine in = Adios.open(path)) {
                PlainScan scan = new PlainScan(in, "a", "b", "c");
                for (int round = 0; round < 25; round++) {
                    scan.check(random);
                }
                skipping += scan.skipping;
            }
        }
        assertThat(skipping).as("queries that skipped something").isGreaterThan(key == null ? 3 * SEEDS : 0);
    }

    /** Writes three arrays: joined ones for form 3, local ones for 4, and otherwise global ones with holes and overlaps. */
    private static void write(AdiosIO io, Path path, String operator, int form, Random random) {
        long[] shape = random.longs(1 + random.nextInt(3), 5, 9).toArray();
        shape[0] = shape.length == 1 ? 150 : shape[0];
        Shape definition = form == 3 ? Shape.joinedRows(4) : form == 4 ? Shape.local() : Shape.global(shape);
        List<Variable<?>> variables = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
            boolean floating = name.equals("a") || (operator.equals("zfp") && name.equals("b"));
            DataType<?, ?> type = TYPES.get(floating ? 8 + random.nextInt(2) : random.nextInt(TYPES.size()));
            variables.add(io.defineVariable(name, type, definition));
            if (operator.equals("zstd") || (operator.equals("zfp") && floating)) {
                io.addOperation(name, operator, operator.equals("zfp") ? Map.of("accuracy", "0.5") : Map.of());
            }
        }
        try (WriteEngine out = io.openWriter(path)) {
            for (int step = 0; step < 2; step++) {
                out.beginStep();
                long sharedSeed = random.nextLong();
                for (Variable<?> variable : variables) {
                    Random boxes = form >= 2 ? new Random(sharedSeed) : random;
                    for (int block = 0; block < 12; block++) {
                        Box box = form >= 3 ? Box.ofCount(boxes.nextInt(5), 4) : PlainScan.randomBox(boxes, shape);
                        put(out, variable, box, random);
                    }
                }
                out.endStep();
            }
        }
    }

    /** Puts values near a centre of the block's own, so that conditions tell the blocks apart. */
    private static <A> void put(WriteEngine out, Variable<A> variable, Box box, Random random) {
        int size = variable.type().size();
        ByteBuffer bytes = ByteBuffer.allocate((int) box.elementCount() * size).order(ByteOrder.LITTLE_ENDIAN);
        long centre = CENTRES[random.nextInt(CENTRES.length)];
        int oddInTen = List.of(0, 0, 0, 1, 1, 10).get(random.nextInt(6));
        double odd = ODD[random.nextInt(ODD.length)];
        for (int at = 0; at < bytes.limit(); at += size) {
            double floating =
                    random.nextInt(10) < oddInTen ? odd : (double) (centre % 1000) + random.nextInt(30) / 10.0;
            if (variable.type() == DataType.FLOAT64) {
                bytes.putDouble(at, centre == 1L << 53 ? 0x1p53 : floating);
            } else if (variable.type() == DataType.FLOAT32) {
                bytes.putFloat(at, (float) floating);
            } else {
                long integer = centre + random.nextInt(3);
                for (int i = 0; i < size; i++) {
                    bytes.put(at + i, (byte) (integer >> (8 * i)));
                }
            }
        }
        out.put(variable, box, Memory.ofBytes(bytes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"fixture.bp", "fixture.h5"})
    void theFirstReleaseRecordedNoNaNAndIsAnsweredRightly(String name) throws Exception {
        try (ReadEngine in = Adios.open(
                Tools.root().resolve("src/test/resources/releases/1.0.0").resolve(name))) {
            assertThat(in.blocks(in.variable("field/plain", DataType.FLOAT64), 0))
                    .allMatch(Block::mayHaveNaN)
                    // Its HDF5 files do not show whether another program has edited them.
                    .allMatch(block -> block.isMinMaxExact() == name.endsWith(".bp"));
            Random random = new Random(1);
            for (String variable : List.of("field/plain", "joined", "local", "growing", "rank", "time")) {
                PlainScan scan = new PlainScan(in, variable);
                for (int round = 0; round < 6; round++) {
                    scan.check(random);
                }
            }
        }
    }

    @Tag("slow")
    @Test
    void adios2sWrongRangesAreNotBelieved() throws Exception {
        Python.run(Tools.ADIOS2, 1, "query/write_nan.py", dir);
        int wrong = 0;
        for (String engine : List.of("BP5", "BP4", "BP3")) {
            try (ReadEngine in = Adios.open(dir.resolve(engine + ".bp"))) {
                Variable<double[]> a = in.variable("a", DataType.FLOAT64);
                for (Block block : in.blocks(a, 0)) {
                    assertThat(block.isMinMaxExact()).isFalse();
                    double max = block.minMax().orElseThrow().max().doubleValue();
                    for (double element :
                            in.get(a, Selection.block(block.number()).atStep(0))) {
                        wrong += element > max ? 1 : 0;
                    }
                }
                PlainScan scan = new PlainScan(in, "a", "b", "c");
                Random random = new Random(2);
                for (int round = 0; round < 40; round++) {
                    scan.check(random);
                }
            }
        }
        assertThat(wrong).as("elements above their block's stored maximum").isPositive();
    }
}
