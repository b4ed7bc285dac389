package org.jadios.aggregation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jadios.Communicator;
import org.jadios.aggregation.RankGroups.Group;
import org.jadios.transport.ThreadNetwork;
import org.junit.jupiter.api.Test;

/** Groups of ranks are as even as the nodes allow, and never split one node while joining another. */
class RankGroupsTest {
    /** The node of each rank. Ranks are dealt to nodes in turn, and the nodes have 6, 3 and 2 of them. */
    private static final int[] NODES = {7, 3, 5, 7, 3, 5, 7, 3, 7, 7, 7};

    static void onNodes(int[] nodes, Consumer<Communicator> body) throws InterruptedException {
        assertThat(new ThreadNetwork(nodes.length, rank -> nodes[rank])
                        .run(endpoint -> Communicator.Internal.run(endpoint, body::accept)))
                .isEmpty();
    }

    private static Group[] groups(Function<RankGroups, Group> choice) throws InterruptedException {
        Group[] groups = new Group[NODES.length];
        onNodes(NODES, comm -> groups[comm.rank()] = choice.apply(RankGroups.of(comm)));
        return groups;
    }

    private static int[] indices(Group[] groups) {
        return Arrays.stream(groups).mapToInt(Group::index).toArray();
    }

    private static long distinctPairs(int[] first, int[] second) {
        return IntStream.range(0, first.length)
                .map(rank -> 100 * first[rank] + second[rank])
                .distinct()
                .count();
    }

    private static void assertRespectsNodes(Group[] groups, int count) {
        int[] indices = indices(groups);
        assertThat(Arrays.stream(indices).distinct().sorted())
                .containsExactlyElementsOf(IntStream.range(0, count).boxed().toList());
        assertThat(groups).allMatch(group -> group.count() == count && group.onOneNode() == (count >= 3));
        // Either no group has two nodes, or no node has two groups.
        assertThat(distinctPairs(NODES, indices)).isEqualTo(Math.max(count, 3));
        assertThat(indices[0]).isZero();
    }

    @Test
    void anyNumberOfGroupsRespectsNodes() throws InterruptedException {
        for (int count = 1; count <= NODES.length + 1; count++) {
            int wanted = count;
            assertRespectsNodes(groups(ranks -> ranks.split(wanted)), Math.min(count, NODES.length));
        }
    }

    @Test
    void furtherGroupsGoToTheNodeWithTheLargest() throws InterruptedException {
        assertThat(indices(groups(ranks -> ranks.split(4)))).containsExactly(0, 2, 3, 0, 2, 3, 0, 2, 1, 1, 1);
    }

    @Test
    void aGroupsCommunicatorHoldsItsMembersInOrder() throws InterruptedException {
        onNodes(NODES, comm -> {
            Communicator members = RankGroups.of(comm).split(3).comm();
            int node = NODES[comm.rank()];
            assertThat(members.size())
                    .isEqualTo(Arrays.stream(NODES).filter(n -> n == node).count());
            assertThat(members.rank())
                    .isEqualTo(Arrays.stream(NODES, 0, comm.rank())
                            .filter(n -> n == node)
                            .count());
        });
    }

    @Test
    void mergingKeepsEachGroupWhole() throws InterruptedException {
        for (int fine : new int[] {2, 3, 5, 11}) {
            int[] before = indices(groups(ranks -> ranks.split(fine)));
            for (int count : new int[] {1, 2, 3, 4, 7}) {
                Group[] merged = groups(ranks -> ranks.merge(ranks.split(fine), count));
                assertRespectsNodes(merged, Math.min(fine, count));
                assertThat(distinctPairs(before, indices(merged)))
                        .as("%d into %d", fine, count)
                        .isEqualTo(fine);
            }
        }
    }

    @Test
    void aNodeHasUpToFourGroupsByDefault() throws InterruptedException {
        onNodes(NODES, comm -> {
            RankGroups ranks = RankGroups.of(comm);
            assertThat(ranks.defaultCount()).isEqualTo(4 + 3 + 2);
            assertThat(ranks.ranksOnNode())
                    .isEqualTo(Arrays.stream(NODES)
                            .filter(n -> n == NODES[comm.rank()])
                            .count());
        });
    }
}
