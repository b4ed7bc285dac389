package org.jadios.aggregation;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jadios.Communicator;
import org.jadios.DataType;

/**
 * Divides a job's ranks into the groups that share an aggregator or a data file. With at least as many groups as nodes, no
 * group spans two nodes; with fewer, each is made of whole nodes. Rank 0 is first in group 0. The groups' communicators
 * close with their parent.
 */
public final class RankGroups {
    /** Buffered writes to one local file take turns, so a node has a few groups rather than one. */
    private static final int DEFAULT_PER_NODE = 4;

    private final Communicator all;
    private final int[] nodeSizes;
    private final int node;
    private final int rankOnNode;

    /**
     * One rank's group.
     *
     * @param comm the members, whose rank 0 leads
     * @param index the group's number
     * @param count the number of groups
     * @param onOneNode whether every group lies within a node
     * @param jobOnOneNode whether all groups together do
     */
    public record Group(Communicator comm, int index, int count, boolean onOneNode, boolean jobOnOneNode) {}

    private RankGroups(Communicator all, int[] nodeSizes, int node, int rankOnNode) {
        this.all = all;
        this.nodeSizes = nodeSizes;
        this.node = node;
        this.rankOnNode = rankOnNode;
    }

    /** Finds out which ranks share a node. Collective. */
    public static RankGroups of(Communicator all) {
        if (all.size() == 1) {
            return new RankGroups(all, new int[] {1}, 0, 0);
        }
        try (Communicator node = all.splitByNode();
                Communicator leaders = all.split(node.rank() == 0 ? 0 : 1, 0)) {
            int[] facts = {};
            if (node.rank() == 0) {
                List<int[]> sizes = leaders.allGather(DataType.INT32, new int[] {node.size()});
                facts = new int[sizes.size() + 1];
                Arrays.setAll(facts, i -> i == 0 ? leaders.rank() : sizes.get(i - 1)[0]);
            }
            facts = node.broadcast(DataType.INT32, facts, 0);
            return new RankGroups(all, Arrays.copyOfRange(facts, 1, facts.length), facts[0], node.rank());
        }
    }

    /** Returns the number of nodes. */
    public int nodeCount() {
        return nodeSizes.length;
    }

    /** Returns the number of ranks on this rank's node. */
    public int ranksOnNode() {
        return nodeSizes[node];
    }

    /** Returns whether this is the first rank on its node. */
    public boolean leadsNode() {
        return rankOnNode == 0;
    }

    /** Returns the number of groups that suits the job when the user names none. */
    public int defaultCount() {
        int count = 0;
        for (int size : nodeSizes) {
            count += Math.min(size, DEFAULT_PER_NODE);
        }
        return count;
    }

    /** Returns this rank's group among the given number, which is reduced to the number of ranks. Collective. */
    public Group split(int count) {
        int groups = Math.min(count, all.size());
        return join(indexOf(nodeSizes, node, rankOnNode, groups), groups);
    }

    /** Returns this rank's group when the given groups are merged into at most {@code count}. Collective. */
    public Group merge(Group fine, int count) {
        if (count >= fine.count) {
            return fine;
        }
        if (count < nodeSizes.length && fine.onOneNode) {
            return split(count);
        }
        if (!fine.onOneNode) {
            return join((int) ((long) fine.index * count / fine.count), count);
        }
        int[] finePerNode = apportion(nodeSizes, fine.count);
        int fineOnNode = fine.index - Arrays.stream(finePerNode, 0, node).sum();
        return join(indexOf(finePerNode, node, fineOnNode, count), count);
    }

    private Group join(int index, int count) {
        return new Group(all.split(index, 0), index, count, count >= nodeSizes.length, nodeSizes.length == 1);
    }

    /** Returns the group of a node's member, where node n has {@code members[n]} of them. */
    static int indexOf(int[] members, int node, int member, int groups) {
        if (members.length == 1) {
            return (int) ((long) member * groups / members[0]);
        }
        if (groups < members.length) {
            return (int) ((long) node * groups / members.length);
        }
        int[] perNode = apportion(members, groups);
        return Arrays.stream(perNode, 0, node).sum() + (int) ((long) member * perNode[node] / members[node]);
    }

    /** Gives each node one group, and each further group to the node whose groups are largest. */
    private static int[] apportion(int[] members, int groups) {
        int[] perNode = new int[members.length];
        Arrays.fill(perNode, 1);
        PriorityQueue<Integer> largestFirst =
                new PriorityQueue<>(Comparator.<Integer>comparingDouble(n -> -(double) members[n] / perNode[n])
                        .thenComparingInt(n -> n));
        for (int n = 0; n < members.length; n++) {
            largestFirst.add(n);
        }
        for (int given = members.length; given < groups; given++) {
            int n = largestFirst.remove();
            perNode[n]++;
            largestFirst.add(n);
        }
        return perNode;
    }
}
