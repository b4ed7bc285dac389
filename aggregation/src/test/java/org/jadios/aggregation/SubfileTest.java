package org.jadios.aggregation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.Communicator;
import org.jadios.ThreadRanks;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ranks that share a data file append to it without ever getting the same room. */
class SubfileTest {
    private static final int STRIPE = 8;

    private Path file;

    @BeforeEach
    void startWithOldBytes(@TempDir Path dir) throws IOException {
        file = Files.writeString(dir.resolve("data.0"), "old");
    }

    /** Opens the file for all ranks. With no aggregators, each rank writes for itself. */
    private Subfile open(Communicator comm, int aggregators) {
        RankGroups ranks = RankGroups.of(comm);
        Subfile subfile = new Subfile(
                StoragePath.of(file), ranks.split(1), aggregators == 0 ? null : ranks.split(aggregators), STRIPE);
        subfile.agreeOnEnd();
        return subfile;
    }

    private static ByteBuffer letters(Communicator comm, int count) {
        return StandardCharsets.US_ASCII.encode(
                Character.toString('a' + comm.rank()).repeat(count));
    }

    private static void writeTogether(Subfile subfile, Communicator comm, int count) {
        subfile.writeTogether(count, (target, position) -> target.write(position, letters(comm, count)));
    }

    private String content() throws IOException {
        return Files.readString(file).replace('\0', '.');
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 4})
    void partsFollowInRankOrderAndLargeOnesStartAStripe(int aggregators) throws IOException {
        int[] sizes = {2, 0, STRIPE, 1};
        ThreadRanks.run(4, comm -> {
            try (Subfile subfile = open(comm, aggregators)) {
                assertThat(subfile.end()).isEqualTo(3);
                writeTogether(subfile, comm, sizes[comm.rank()]);
                assertThat(subfile.end()).isEqualTo(17);
                writeTogether(subfile, comm, 1);
                subfile.sync();
            }
        });
        assertThat(content()).isEqualTo("oldaa...ccccccccdabcd");
    }

    @Test
    void aSoleWriterCountsByItself() {
        ThreadRanks.run(3, comm -> {
            try (Subfile subfile = open(comm, 1)) {
                assertThat(subfile.canReserve())
                        .isEqualTo(subfile.isExclusive())
                        .isEqualTo(comm.rank() == 0);
                if (comm.rank() == 0) {
                    assertThat(subfile.reserve(5L << 32, 4)).isEqualTo(4);
                    assertThat(subfile.reserve(1, 1)).isEqualTo(4 + (5L << 32));
                    assertThatThrownBy(() -> subfile.reserve(Long.MAX_VALUE, 1))
                            .isInstanceOf(ArithmeticException.class);
                }
            }
        });
    }

    @Test
    void ranksOfOneNodeReserveWithoutAskingEachOther() throws IOException {
        ThreadRanks.run(4, comm -> {
            try (Subfile subfile = open(comm, 0)) {
                assertThat(subfile.canReserve()).isTrue();
                assertThat(subfile.isExclusive()).isFalse();
                for (int block = 0; block < 50; block++) {
                    subfile.write(subfile.reserve(3, 4), letters(comm, 3));
                }
                writeTogether(subfile, comm, 1);
            }
        });
        assertThat(content()).matches("old(\\.(aaa|bbb|ccc|ddd)){200}abcd");
        assertThat(content().chars().filter(letter -> letter == 'b').count()).isEqualTo(151);
    }

    @Test
    void ranksOfSeveralNodesDoNotTrustLocks() throws InterruptedException {
        RankGroupsTest.onNodes(new int[] {0, 0, 1}, comm -> {
            try (Subfile subfile = open(comm, 0)) {
                assertThat(subfile.canReserve()).isFalse();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void ranksOfSeveralNodesNeverShareAPage(int aggregators) throws InterruptedException, IOException {
        int[] sizes = {1, 4097, 0, 5};
        RankGroupsTest.onNodes(new int[] {0, 1, 1, 0}, comm -> {
            try (Subfile subfile = open(comm, aggregators)) {
                writeTogether(subfile, comm, sizes[comm.rank()]);
                writeTogether(subfile, comm, 2);
            }
        });
        String content = content();
        List<String> pages = IntStream.iterate(0, at -> at < content.length(), at -> at + 4096)
                .mapToObj(at -> content.substring(at, Math.min(content.length(), at + 4096))
                        .replace(".", ""))
                .toList();
        assertThat(pages).containsExactly("old", "a", "b".repeat(4096), "b", "ddddd", "aa", "bb", "cc", "dd");
    }

    @Test
    void roomThatWasGivenTwiceFailsTheStep() {
        assertThatThrownBy(() -> ThreadRanks.run(2, comm -> {
                    try (Subfile subfile = open(comm, 0);
                            OutputFile other = StoragePath.of(file).openOutput()) {
                        for (int turn = 0; turn < 2; turn++) {
                            if (turn == comm.rank()) {
                                subfile.reserve(4, 1);
                                // Without locks, the other rank could see the length from before the reservation.
                                other.truncate(3);
                            }
                            comm.barrier();
                        }
                        writeTogether(subfile, comm, 1);
                    }
                }))
                .hasStackTraceContaining("Two ranks were given offset 3 of " + file);
    }
}
