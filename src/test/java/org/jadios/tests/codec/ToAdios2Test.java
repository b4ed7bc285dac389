package org.jadios.tests.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Memory;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Four ranks of jadios compress arrays into two subfiles, and three ranks of ADIOS2 must read the same values. */
@Tag("slow")
class ToAdios2Test {
    /** The elements of each rank's blocks. One rank puts an empty block, and one puts nothing. */
    private static final int[][] UNEVEN = {{1, 9, 10}, {0}, {}, {0, 20_003, 300, 128, 17}};

    /** Enough for several chunks and their index, with a last chunk of one element. */
    private static final int[][] LARGE = {{}, {4 * 131_072 + 1}, {}, {2 * 131_072 + 8_191}};

    private static final List<DataType<?, ?>> TYPES = List.of(
            DataType.FLOAT64,
            DataType.FLOAT32,
            DataType.INT16,
            DataType.UINT8,
            DataType.COMPLEX128,
            DataType.INT64,
            DataType.COMPLEX64);

    private enum Pattern {
        NOISE,
        ZEROS,
        SMOOTH
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Case(
            String name, DataType<?, ?> type, Map<String, String> parameters, int[][] blocks, byte[] bytes) {}

    @ParameterizedTest
    @ValueSource(strings = {"EveryoneWrites", "TwoLevelShm"})
    void adios2ReadsEveryCompressorAndShuffle(String aggregation, @TempDir Path folder) throws IOException {
        List<Case> cases = cases();
        for (Case each : cases) {
            Files.write(folder.resolve(each.name + ".raw"), each.bytes);
        }
        Path dataset = folder.resolve("ours.bp");
        ThreadRanks.run(4, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("write");
            io.setParameter("NumAggregators", "2");
            io.setParameter("AggregationType", aggregation);
            cases.forEach(each -> io.addOperation(each.name, "blosc", each.parameters));
            try (WriteEngine out = io.openWriter(dataset)) {
                out.beginStep();
                cases.forEach(each -> put(io, out, each, each.type, comm.rank()));
                out.endStep();
            }
        });

        assertThat(Python.run(Tools.ADIOS2_BLOSC, 3, "codec/read_shares.py", folder))
                .isEqualTo(cases.size() + " arrays, wrong: []\n");
        ThreadRanks.run(3, comm -> {
            try (ReadEngine in = Adios.create(comm).declareIO("restart").openReader(dataset)) {
                Map<String, byte[]> shares = Raw.shares(in, comm);
                for (Case each : cases) {
                    Variable<?> variable = in.variable(each.name, each.type);
                    Box share = in.resolve(variable, Selection.share(comm));
                    int size = each.type.size();
                    byte[] truth =
                            Arrays.copyOfRange(each.bytes, (int) share.start(0) * size, (int) share.end(0) * size);
                    assertThat(Arrays.mismatch(shares.get(each.name), truth))
                            .as(each.name)
                            .isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void fourRanksCompressABlockOf3GiBInASmallHeap(@TempDir Path folder) {
        List<String> java = Tools.java(LargeBlock.class, Tools.OPTIMISING, "-Xmx128m", "-XX:MaxDirectMemorySize=128m");
        Command.Result result = Command.run(java, folder.resolve("large.bp"));
        assertThat(result.checkedOut()).isEqualTo("right\n");
        assertThat(result.err()).isEmpty();
    }

    private static List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (String compressor : List.of("zstd", "lz4", "lz4hc", "zlib")) {
            for (String shuffle : List.of("BLOSC_SHUFFLE", "BLOSC_NOSHUFFLE", "BLOSC_BITSHUFFLE")) {
                for (Pattern pattern : Pattern.values()) {
                    add(cases, pattern, UNEVEN, Map.of("compressor", compressor, "doshuffle", shuffle));
                }
                Map<String, String> tuned =
                        Map.of("compressor", compressor, "doshuffle", shuffle, "clevel", "5", "blocksize", "3000");
                add(cases, Pattern.SMOOTH, UNEVEN, tuned);
            }
        }
        add(cases, Pattern.SMOOTH, UNEVEN, Map.of("compressor", "zstd", "clevel", "0"));
        add(cases, Pattern.SMOOTH, UNEVEN, Map.of("compressor", "zstd", "clevel", "9"));
        add(cases, Pattern.SMOOTH, UNEVEN, Map.of("compressor", "zstd", "threshold", "2000"));
        for (Pattern pattern : Pattern.values()) {
            add(cases, pattern, LARGE, Map.of("compressor", "zstd", "nthreads", "2"));
        }
        return cases;
    }

    private static void add(List<Case> cases, Pattern pattern, int[][] blocks, Map<String, String> parameters) {
        DataType<?, ?> type = blocks[0].length == 0 ? DataType.FLOAT64 : TYPES.get(cases.size() % TYPES.size());
        byte[] bytes = new byte[type.size() * elementsBefore(blocks, blocks.length)];
        if (pattern == Pattern.NOISE) {
            new Random(cases.size()).nextBytes(bytes);
        }
        ByteBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        while (pattern == Pattern.SMOOTH && view.remaining() >= 8) {
            view.putDouble(300 + Math.sin(view.position() / 4000.0));
        }
        cases.add(new Case("v" + cases.size(), type, parameters, blocks, bytes));
    }

    private static int elementsBefore(int[][] blocks, int rank) {
        return Arrays.stream(blocks, 0, rank).flatMapToInt(Arrays::stream).sum();
    }

    private static <A> void put(AdiosIO io, WriteEngine out, Case each, DataType<A, ?> type, int rank) {
        Variable<A> variable = io.defineVariable(each.name, type, Shape.global(each.bytes.length / type.size()));
        int start = elementsBefore(each.blocks, rank);
        for (int count : each.blocks[rank]) {
            ByteBuffer part = ByteBuffer.wrap(each.bytes).slice(start * type.size(), count * type.size());
            Memory<A> memory = Memory.ofBytes(part.order(ByteOrder.LITTLE_ENDIAN));
            if (count % 2 == 0) {
                out.put(variable, Box.of(start, count), memory);
            } else {
                out.putDeferred(variable, Box.of(start, count), memory);
            }
            start += count;
        }
    }
}
