package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Selection;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredRange;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.BoxWalk;
import org.jadios.core.kernel.ElementArray;
import org.jadios.core.kernel.MemoryPlacement;
import org.jadios.storage.BufferPool;
import org.jadios.storage.Storage;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Uninterruptible;
import org.jadios.storage.Workers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The planner on blocks in a made-up file: the right elements whatever the blocks and the costs, in few requests at a time. */
@Timeout(60)
class ReadPlannerTest {
    private static final Storage.Costs LOCAL = new Storage.Costs(Duration.ofNanos(4096), 4_000_000_000L);
    private static final Storage.Costs REMOTE = new Storage.Costs(Duration.ofMillis(20), 100_000_000L, 8);

    /** Blocks of random bytes, each followed by the checksums of its pages. */
    private static final class MadeUpFile
            implements ChunkSource, StoredBytes, StoredRange.PageChecksum, ChunkLocations {
        /** This many blocks in a row have one key, as those of one writer do. */
        static final int ALIKE = 50;

        final List<Box> boxes;
        final AtomicInteger located = new AtomicInteger();
        final int elementSize;
        final int[] positions;
        final ByteBuffer content;
        final BlockLayout layout;
        final AtomicInteger requests = new AtomicInteger();
        final AtomicInteger verifiedPages = new AtomicInteger();
        boolean checked = true;
        Runnable onRequest = () -> {};
        LongConsumer afterRequest = offset -> {};

        MadeUpFile(long[] shape, List<Box> boxes, int elementSize, int gap) {
            this.boxes = boxes;
            this.elementSize = elementSize;
            positions = new int[boxes.size() + 1];
            for (int i = 0; i < boxes.size(); i++) {
                positions[i + 1] = positions[i] + sizeOf(i) + 4 * (sizeOf(i) / pageSize() + 1) + gap;
            }
            byte[] bytes = new byte[positions[boxes.size()]];
            new Random(bytes.length).nextBytes(bytes);
            content = ElementArray.littleEndian(bytes);
            for (int i = 0; i < boxes.size(); i++) {
                for (int at = 0, page = 0; at < sizeOf(i); at += pageSize(), page++) {
                    ByteBuffer pageBytes = content.slice(positions[i] + at, Math.min(pageSize(), sizeOf(i) - at));
                    content.putInt(positions[i] + sizeOf(i) + 4 * page, of(pageBytes, new CRC32C(), i / ALIKE, page));
                }
            }
            verifiedPages.set(0);
            BlockTable table = new BlockTable(
                    shape.length,
                    new int[boxes.size()],
                    boxes.stream()
                            .flatMapToLong(box -> LongStream.of(box.start()))
                            .toArray(),
                    boxes.stream()
                            .flatMapToLong(box -> LongStream.of(box.count()))
                            .toArray(),
                    null);
            layout = BlockLayout.of(new StoredVariable(
                    new VariableSpec<>("v", DataType.STRUCT, Kind.GLOBAL_ARRAY, elementSize, null),
                    shape,
                    -1,
                    table,
                    new StoredVariable.Chunks(null, false, true, this)));
        }

        int sizeOf(int block) {
            return (int) boxes.get(block).elementCount() * elementSize;
        }

        @Override
        public int pageSize() {
            return 1024;
        }

        @Override
        public int of(ByteBuffer bytes, CRC32C crc, long key, long page) {
            verifiedPages.incrementAndGet();
            crc.reset();
            crc.update(bytes);
            return (int) (crc.getValue() + 1000 * key + page);
        }

        @Override
        public void read(long offset, ByteBuffer into) {
            requests.incrementAndGet();
            onRequest.run();
            into.put(content.slice((int) offset, into.remaining()));
            afterRequest.accept(offset);
        }

        @Override
        public boolean locate(StoredVariable variable, long chunk, long size, StoredRange into) {
            into.set(this, positions[(int) chunk]);
            if (checked) {
                into.setChecksums(this, positions[(int) chunk] + size, chunk / ALIKE);
            }
            located.incrementAndGet();
            return true;
        }

        @Override
        public int endOfAlike(int block, int limit) {
            return Math.min(limit, (block / ALIKE + 1) * ALIKE);
        }

        @Override
        public long[] positions() {
            return IntStream.of(positions).asLongStream().toArray();
        }

        @Override
        public long weight() {
            return 0;
        }

        @Override
        public void writeTo(RankMessage.Out message) {
            throw new AssertionError("there is one rank");
        }

        @Override
        public StoredBytes open(StoredVariable variable, long step, long chunk) {
            throw new AssertionError("every chunk was located");
        }

        /** Reads the boxes in one batch, and compares each with the blocks painted over each other, element by element. */
        void assertReads(Storage.Costs costs, boolean offHeap, Box... selections) {
            ChunkFetcher fetcher = new ChunkFetcher(this, Workers.of(2, 1), costs);
            List<ByteBuffer> results = new ArrayList<>();
            for (Box box : selections) {
                byte[] stale = new byte[(int) box.elementCount() * elementSize];
                Arrays.fill(stale, (byte) 7);
                ByteBuffer result = (offHeap
                                ? ByteBuffer.allocateDirect(stale.length).put(0, stale)
                                : ByteBuffer.wrap(stale))
                        .order(ByteOrder.LITTLE_ENDIAN);
                results.add(result);
                plan(fetcher, box, result);
            }
            fetcher.finish();
            for (int i = 0; i < selections.length; i++) {
                assertThat(results.get(i).mismatch(painted(selections[i])))
                        .as("%s", selections[i])
                        .isEqualTo(-1);
            }
        }

        void plan(ChunkFetcher fetcher, Box box, ByteBuffer result) {
            plan(fetcher, box, ElementArray.ofBytes(DataType.STRUCT, elementSize, result));
        }

        void plan(ChunkFetcher fetcher, Box box, ElementArray result) {
            MemoryPlacement target = new MemoryPlacement(result, 0, BoxWalk.strides(box.count()));
            new ReadPlanner(this, fetcher, ResolvedSelection.of(layout, Selection.box(box)), 0, target, null)
                    .plan(Selection.box(box));
        }

        private ByteBuffer painted(Box box) {
            byte[] expected = new byte[(int) box.elementCount() * elementSize];
            for (int block = 0; block < boxes.size(); block++) {
                Box place = boxes.get(block);
                Box part = place.intersection(box).orElse(null);
                for (long i = 0; part != null && i < part.elementCount(); i++) {
                    content.get(
                            positions[block] + indexIn(place, part, i) * elementSize,
                            expected,
                            indexIn(box, part, i) * elementSize,
                            elementSize);
                }
            }
            return ByteBuffer.wrap(expected);
        }

        private static int indexIn(Box outer, Box part, long element) {
            long index = 0;
            long stride = 1;
            long rest = element;
            for (int d = part.ndim() - 1; d >= 0; d--) {
                index += (part.start(d) + rest % part.count(d) - outer.start(d)) * stride;
                rest /= part.count(d);
                stride *= outer.count(d);
            }
            return (int) index;
        }
    }

    private static Box randomBox(Random random, long[] shape) {
        long[] start = LongStream.of(shape).map(random::nextLong).toArray();
        return Box.of(
                start,
                IntStream.range(0, shape.length)
                        .mapToLong(d -> random.nextLong(shape[d] - start[d] + 1))
                        .toArray());
    }

    @Test
    void laterBlocksWinAndHolesAreZero() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            long[] shape = LongStream.generate(() -> 1 + random.nextInt(24))
                    .limit(1 + random.nextInt(3))
                    .toArray();
            List<Box> boxes = Stream.generate(() -> randomBox(random, shape))
                    .limit(1 + random.nextInt(60))
                    .toList();
            new MadeUpFile(shape, boxes, 1 + random.nextInt(40), random.nextInt(3) * 9000)
                    .assertReads(
                            random.nextBoolean() ? LOCAL : REMOTE,
                            random.nextBoolean(),
                            Box.ofCount(shape),
                            randomBox(random, shape),
                            randomBox(random, shape));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {24, 64})
    void blocksOfSeveralPiecesAreRightAtTheSeams(int elementSize) {
        long[] shape = {300, 200};
        MadeUpFile file = new MadeUpFile(shape, List.of(Box.ofCount(shape)), elementSize, 0);
        Random random = new Random(2);
        for (boolean offHeap : new boolean[] {false, true}) {
            file.assertReads(LOCAL, offHeap, Box.ofCount(shape));
            file.assertReads(LOCAL, offHeap, Box.of(new long[] {3, 0}, new long[] {290, 200}));
            file.assertReads(LOCAL, offHeap, randomBox(random, shape), randomBox(random, shape));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, true", "16, false", "64, true"})
    void memoryOutsideTheHeapIsReadIntoDirectlyUnlessThatIsSlower(int offsetInPage, boolean directly) {
        Box all = Box.ofCount(4 * BufferPool.PIECE);
        MadeUpFile file = new MadeUpFile(all.count(), List.of(all), 1, 0);
        ByteBuffer result = ByteBuffer.allocateDirect(5 * BufferPool.PIECE)
                .alignedSlice(4096)
                .slice(offsetInPage, 4 * BufferPool.PIECE)
                .order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer firstPiece = file.content.slice(0, BufferPool.PIECE);
        AtomicBoolean arrivedWithTheRequest = new AtomicBoolean();
        file.afterRequest = offset -> {
            if (offset == 0) {
                arrivedWithTheRequest.set(result.slice(0, BufferPool.PIECE).equals(firstPiece));
            }
        };
        ChunkFetcher fetcher = new ChunkFetcher(file, Workers.NONE, LOCAL);
        file.plan(fetcher, all, result);
        fetcher.finish();
        assertThat(result.mismatch(file.content.slice(0, result.limit()))).isEqualTo(-1);
        assertThat(file.verifiedPages).hasValue(result.limit() / file.pageSize());
        assertThat(arrivedWithTheRequest.get()).isEqualTo(directly);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void longRangesAreReadIntoArraysAPieceAtATime(boolean checked) {
        // The first block leaves the second at an odd position.
        int length = 4_500_000;
        MadeUpFile file = new MadeUpFile(new long[] {length + 1}, List.of(Box.of(length, 1), Box.of(0, length)), 8, 1);
        file.checked = checked;
        LongBuffer stored = file.content
                .slice(file.positions[1], 8 * length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer();
        Map<Box, long[]> gets = Stream.of(
                        Box.of(0, length), Box.of(77, length - 78), Box.of(190_001, 2_300_000), Box.of(600_000, 9))
                .collect(Collectors.toMap(box -> box, box -> new long[(int) box.count(0)]));
        ChunkFetcher fetcher = new ChunkFetcher(file, Workers.of(2, 1), LOCAL);
        gets.forEach((box, into) -> file.plan(fetcher, box, ElementArray.ofArray(DataType.INT64, 8, into)));
        assertThat(fetcher.ranges.longestRange()).isEqualTo(4 * BufferPool.PIECE);
        fetcher.finish();
        gets.forEach((box, into) -> assertThat(
                        LongBuffer.wrap(into).mismatch(stored.slice((int) box.start(0), into.length)))
                .as("%s", box)
                .isEqualTo(-1));

        file.verifiedPages.set(0);
        file.plan(fetcher, Box.of(0, length), ElementArray.ofArray(DataType.INT64, 8, new long[length]));
        fetcher.finish();
        assertThat(file.verifiedPages).hasValue(checked ? (8 * length - 1) / file.pageSize() + 1 : 0);
    }

    @Test
    void moreBlocksThanOneRoundHoldsAreReadInFewRequests() {
        List<Box> boxes = new ArrayList<>(
                IntStream.range(0, 40_000).mapToObj(i -> Box.of(2L * i, 2)).toList());
        Collections.shuffle(boxes, new Random(3));
        MadeUpFile file = new MadeUpFile(new long[] {80_000}, boxes, 8, 0);
        file.assertReads(LOCAL, false, Box.ofCount(80_000));
        assertThat(file.requests).hasValueLessThan(5);
    }

    @Test
    void runsOfBlocksEndAtEveryChangeOfExtentsAndAtTheEdgesOfTheBox() {
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            List<Box> boxes = List.of(Box.ofCount());
            long[] shape = new long[1 + random.nextInt(3)];
            for (int d = 0; d < shape.length; d++) {
                List<Box> slices = new ArrayList<>();
                int usual = 1 + random.nextInt(4);
                for (int left = d > 0 && random.nextBoolean() ? 1 : 1 + random.nextInt(d == 0 ? 60 : 8);
                        left > 0;
                        left--) {
                    slices.add(Box.of(shape[d], random.nextInt(5) == 0 ? random.nextInt(5) : usual));
                    shape[d] = slices.get(slices.size() - 1).end(0) + (random.nextInt(40) == 0 ? 1 : 0);
                }
                shape[d] = Math.max(1, shape[d]);
                boxes = boxes.stream()
                        .flatMap(outer -> slices.stream().map(inner -> product(outer, inner)))
                        .toList();
            }
            new MadeUpFile(shape, boxes, 1 + random.nextInt(round % 10 == 0 ? 600 : 16), round % 7 == 0 ? 900 : 0)
                    .assertReads(
                            random.nextBoolean() ? LOCAL : REMOTE,
                            random.nextBoolean(),
                            Box.ofCount(shape),
                            randomBox(random, shape),
                            randomBox(random, shape));
        }
    }

    private static Box product(Box outer, Box inner) {
        return Box.of(
                LongStream.concat(LongStream.of(outer.start()), LongStream.of(inner.start()))
                        .toArray(),
                LongStream.concat(LongStream.of(outer.count()), LongStream.of(inner.count()))
                        .toArray());
    }

    @Test
    void blocksInARunAreLocatedOnceAndAllVerified() {
        List<Box> boxes =
                IntStream.range(0, 1000).mapToObj(i -> Box.of(200L * i, 200)).toList();
        MadeUpFile file = new MadeUpFile(new long[] {200_000}, boxes, 8, 0);
        file.assertReads(LOCAL, false, Box.ofCount(200_000));
        assertThat(file.located).hasValue(1000 / MadeUpFile.ALIKE);
        assertThat(file.verifiedPages).hasValue(2 * 1000);
    }

    private static MadeUpFile runsOfSeveralPieces() {
        return new MadeUpFile(
                new long[] {100 * 500},
                IntStream.range(0, 100).mapToObj(i -> Box.of(500L * i, 500)).toList(),
                80,
                0);
    }

    @Test
    void aRunOfSeveralPiecesIsLocatedOnce() {
        MadeUpFile file = runsOfSeveralPieces();
        file.assertReads(LOCAL, false, Box.ofCount(100 * 500));
        assertThat(file.located).hasValue(100 / MadeUpFile.ALIKE);
        assertThat(file.verifiedPages).hasValue(100 * 40);
    }

    @Test
    void aRunGoesOnInTheNextRoundWhenOneIsFull() {
        Stream<Box> fillers = Stream.generate(() -> Box.of(0, 1)).limit(ChunkFetcher.MOST_RANGES - 2);
        runsOfSeveralPieces()
                .assertReads(
                        LOCAL,
                        false,
                        Stream.concat(fillers, Stream.of(Box.ofCount(100 * 500)))
                                .toArray(Box[]::new));
    }

    @Test
    void getsThatShareAPageReadAndVerifyItOnce() {
        long[] shape = {256, 128};
        MadeUpFile file = new MadeUpFile(shape, List.of(Box.ofCount(shape)), 8, 0);
        file.assertReads(
                LOCAL,
                false,
                IntStream.range(0, 8)
                        .mapToObj(k -> Box.of(new long[] {0, 16L * k}, new long[] {256, 1}))
                        .toArray(Box[]::new));
        assertThat(file.requests).hasValue(1);
        assertThat(file.verifiedPages).hasValue(256);
    }

    @Test
    void pagesAndTheirChecksumsTakeOneRoundTripToAServer() {
        long[] shape = {3, 2_500};
        MadeUpFile file = new MadeUpFile(shape, List.of(Box.ofCount(shape)), 1000, 0);
        CountDownLatch underWay = new CountDownLatch(4);
        file.onRequest = () -> {
            underWay.countDown();
            Uninterruptible.waitWhile(
                    () -> underWay.getCount() > 0,
                    () -> assertThat(underWay.await(20, TimeUnit.SECONDS)).isTrue());
        };
        // Three rows that are too far apart to merge, and one range with all their checksums.
        file.assertReads(REMOTE, false, Box.of(new long[] {0, 10}, new long[] {3, 5}));
        assertThat(file.requests).hasValue(4);
    }
}
