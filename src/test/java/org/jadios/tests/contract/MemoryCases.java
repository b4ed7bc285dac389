package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT16;
import static org.jadios.DataType.INT32;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jadios.Box;
import org.jadios.Memory;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.tests.contract.model.Elements;

/** Who owns an array and until when, and elements that are part of something larger. */
class MemoryCases extends Cases {
    private static final long[] GHOSTED = {4, 5};
    private static final Box INTERIOR = Box.of(new long[] {1, 1}, new long[] {2, 3});

    @Case
    void aRegionGivesItsExtentsToTheBlock() {
        Variable<int[]> global = define("global", INT32, Shape.global(2, 3));
        Variable<int[]> joined = define("joined", INT32, Shape.joinedRows(3));
        Variable<int[]> local = define("local", INT32, Shape.local());
        Memory<int[]> interior = Memory.of(count(0, 20)).region(GHOSTED, INTERIOR);
        write(out -> {
            out.put(global, interior);
            out.putDeferred(joined, interior);
            out.put(local, interior);
        });
        try (ReadEngine in = read()) {
            for (Variable<int[]> v : List.of(global, joined, local)) {
                assertThat(in.blocks(v, 0).get(0).box()).isEqualTo(Box.ofCount(2, 3));
                assertThat(in.minMax(v, 0)).contains(new MinMax(6, 13));
                int[] field = new int[20];
                Arrays.fill(field, -1);
                in.get(v, Selection.block(0), Memory.of(field).region(GHOSTED, INTERIOR));
                assertThat(field)
                        .containsExactly(-1, -1, -1, -1, -1, -1, 6, 7, 8, -1, -1, 11, 12, 13, -1, -1, -1, -1, -1, -1);
            }
        }
    }

    @Case
    void memoryOfTheWrongSizeIsRefusedUntouched() {
        Variable<int[]> v = define("v", INT32, Shape.global(2, 3));
        write(out -> out.put(v, count(1, 6)));
        try (ReadEngine in = read()) {
            int[] roomy = new int[20];
            refused(UsageException.class, () -> in.get(v, Selection.all(), roomy), "'v'", "20", "6");
            for (Memory<int[]> wrong : List.<Memory<int[]>>of(
                    Memory.of(new int[5]),
                    Memory.of(roomy).first(5),
                    Memory.of(roomy).range(15, 6),
                    Memory.of(roomy).range(1L << 32, 6),
                    Memory.of(roomy).region(new long[] {5, 5}, INTERIOR),
                    Memory.of(roomy).region(GHOSTED, Box.ofCount(3, 2)),
                    Memory.ofBytes(ByteBuffer.allocate(25)),
                    Memory.ofBytes(ByteBuffer.allocate(24).asReadOnlyBuffer()))) {
                refused(UsageException.class, () -> in.get(v, Selection.all(), wrong), "'v'");
            }
            assertThat(roomy).containsOnly(0);
        }
    }

    @Case
    void aBufferKeepsItsPositionAndMayBeReadOnly() {
        Variable<short[]> v = define("v", INT16, Shape.joinedRows());
        ByteBuffer source = ByteBuffer.wrap(new byte[] {9, 1, 2, 3, 4, 9}, 1, 4).asReadOnlyBuffer();
        write(out -> {
            out.put(v, Memory.ofBytes(source));
            out.putDeferred(v, Memory.ofBytes(source.duplicate().order(ByteOrder.LITTLE_ENDIAN)));
        });
        assertThat(source.position()).isEqualTo(1);
        try (ReadEngine in = read()) {
            assertThat(in.get(v, Selection.all())).isEqualTo(new short[] {0x102, 0x304, 0x201, 0x403});
            ByteBuffer target = ByteBuffer.allocateDirect(11).position(3);
            in.get(v, Selection.all(), Memory.ofBytes(target));
            assertThat(target.position()).isEqualTo(3);
            assertThat(target.getLong()).isEqualTo(0x0102030402010403L);
        }
    }

    @Case
    void aWriterNeverChangesTheCallersMemory() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        byte[] original = Elements.bytes(INT32, count(0, 200_000), ByteOrder.BIG_ENDIAN);
        ByteBuffer direct = ByteBuffer.allocateDirect(original.length).put(0, original);
        write(out -> {
            out.put(v, Memory.ofBytes(direct));
            out.putDeferred(v, Memory.ofBytes(direct));
        });
        assertThat(direct.mismatch(ByteBuffer.wrap(original))).isEqualTo(-1);
        try (ReadEngine in = read()) {
            Elements.assertSame(in.get(v, Selection.block(1)), count(0, 200_000), () -> "v");
        }
    }

    @Case
    void piecesComeInOrderOnTheCallersThread() {
        // One row is larger than a piece may be.
        Variable<int[]> v = define("v", INT32, Shape.global(3, 1_100_000));
        Box box = Box.of(new long[] {1, 0}, new long[] {2, 1_100_000});
        Thread caller = Thread.currentThread();
        int[] next = {0};
        write(out -> {
            out.putPieces(v, box, (piece, bytes) -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                assertThat(bytes.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
                assertThat((long) bytes.remaining())
                        .isEqualTo(4 * piece.elementCount())
                        .isLessThanOrEqualTo(4 << 20);
                assertThat(piece.start(0) * 1_100_000 + piece.start(1)).isEqualTo(next[0]);
                bytes.asIntBuffer().put(count(next[0], (int) piece.elementCount()));
                next[0] += (int) piece.elementCount();
            });
            assertThat(next[0]).isEqualTo(2_200_000);
        });
        try (ReadEngine in = read()) {
            Elements.assertSame(in.get(v, Selection.box(box)), count(0, 2_200_000), () -> "v");
            assertThat(in.minMax(v, 0)).contains(new MinMax(0, 2_199_999));
        }
    }

    @Case(ranks = 4)
    void putsBeyondTheBufferLimitSpillAndLeaveNoFile() throws IOException {
        // The parameter is a text, so it names a folder of the file system, whichever storage holds the dataset.
        Path spill = Files.createDirectories(Path.of(folder.toString(), "spill"));
        io.setParameter("MaxBufferSize", "1MB");
        io.setParameter("SpillDirectory", spill.toString());
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        int length = 70_001;
        int[] reused = new int[length];
        IntFunction<Puts> step = number -> out -> {
            for (int block = 0; block < 8; block++) {
                int first = number + (rank * 8 + block) * length;
                Arrays.setAll(reused, i -> first + i);
                out.put(v, reused);
            }
        };
        write(step.apply(0), step.apply(1));
        comm.barrier();
        assertThat(spill).isEmptyDirectory();
        try (ReadEngine in = read()) {
            for (int number = 0; number < 2; number++) {
                Elements.assertSame(
                        in.get(v, Selection.share(comm).atStep(number)),
                        count(number + rank * 8 * length, 8 * length),
                        () -> "v");
            }
        }
    }
}
