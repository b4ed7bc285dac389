package org.jadios.core.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Box;
import org.junit.jupiter.api.Test;

class BoxIndexTest {
    @Test
    void findsWhatAScanFinds() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            int ndim = 1 + seed % 4;
            // A small range makes many equal starts, a large one few overlaps.
            int range = seed % 3 == 0 ? 2 : 40;
            List<Box> boxes =
                    Stream.generate(() -> box(ndim, range, random)).limit(seed).toList();
            long[] starts =
                    boxes.stream().map(Box::start).flatMapToLong(LongStream::of).toArray();
            long[] counts =
                    boxes.stream().map(Box::count).flatMapToLong(LongStream::of).toArray();
            BoxIndex index = new BoxIndex(boxes.size(), ndim, starts, counts);
            for (int search = 0; search < 20; search++) {
                Box wanted = box(ndim, range, random);
                assertThat(index.find(wanted))
                        .as("seed %s, %s", seed, wanted)
                        .isEqualTo(IntStream.range(0, boxes.size())
                                .filter(i -> boxes.get(i).intersection(wanted).isPresent())
                                .toArray());
            }
        }
    }

    /** Returns a box that may be empty. */
    private static Box box(int ndim, int range, Random random) {
        return Box.of(
                random.longs(ndim, 0, range).toArray(),
                random.longs(ndim, 0, 20).toArray());
    }
}
