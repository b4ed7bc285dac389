package org.jadios.core.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.RankMessage;
import org.jspecify.annotations.Nullable;

/**
 * What some consecutive ranks want to store in a collective call of a writer, and any reason to refuse the call. Proposals
 * are merged up a tree to rank 0, and the lower rank wins each tie, so a message grows with the number of variables and
 * not of ranks. Only {@link FirstBlocks} do, once for each array.
 */
final class StepProposal {
    private static final int TAG = 0;

    private final String call;
    private final int firstRank;
    private final Map<String, Claim> claims = new LinkedHashMap<>();
    private final Map<String, AttributeClaim> attributes = new LinkedHashMap<>();
    private final Set<String> usedOperations = new HashSet<>();
    private final Map<String, List<FirstBlocks>> firstBlocks = new HashMap<>();

    /** For each array that ranks gave a shape and no block, the lowest such rank's claim, and one that differs from it. */
    private final Map<String, List<Claim>> shapesOnly = new LinkedHashMap<>();

    /** The arrays of which no rank has a block, each with the rank that stores an empty one. Known after the verdict. */
    private final Map<String, Integer> emptyArrays = new HashMap<>();

    private final Map<String, StringSizes> stringSizes = new HashMap<>();

    private @Nullable Objection objection;

    /** A rank's view of a variable. The value is that of a global value, and otherwise empty. */
    @SuppressWarnings("ArrayRecordComponent")
    record Claim(int rank, Declaration declaration, long[] shape, byte[] value) {}

    record AttributeClaim(int rank, Attribute attribute) {}

    /** Why the call cannot go ahead, and the rank where that began. */
    record Objection(Ground ground, int rank, String reason) {}

    enum Ground {
        /** The ranks or the steps contradict each other, which is no one rank's failure. */
        DISAGREEMENT,
        /** The format cannot hold the step. */
        UNSUPPORTED,
        /** Something failed on one rank. */
        FAILURE,
        /** The ranks are in different calls, so the writer cannot go on. */
        OUT_OF_STEP
    }

    /** Starts the proposal of one rank in the call of the given name. */
    StepProposal(String call, int rank) {
        this.call = call;
        this.firstRank = rank;
    }

    /** Records an objection, unless there is one already on at least as serious a ground. */
    void object(Objection next) {
        if (objection == null || next.ground.compareTo(objection.ground) > 0) {
            objection = next;
        }
    }

    @Nullable
    Objection objection() {
        return objection;
    }

    /** Returns whether there is nothing to admit, as in most steps of a single rank. */
    boolean isEmpty() {
        return claims.isEmpty() && attributes.isEmpty() && stringSizes.isEmpty();
    }

    List<Claim> claims() {
        return claims.isEmpty() ? List.of() : List.copyOf(claims.values());
    }

    List<AttributeClaim> attributes() {
        return attributes.isEmpty() ? List.of() : List.copyOf(attributes.values());
    }

    void claim(PendingVariable variable) {
        boolean shared = variable.declaration().kind() == Kind.GLOBAL_VALUE;
        add(new Claim(firstRank, variable.declaration(), variable.shape(), shared ? variable.value() : new byte[0]));
    }

    void claimShapeOnly(PendingVariable variable) {
        addShapeOnly(new Claim(firstRank, variable.declaration(), variable.shape(), new byte[0]));
    }

    private void addShapeOnly(Claim next) {
        List<Claim> known = shapesOnly.computeIfAbsent(next.declaration.name(), name -> new ArrayList<>());
        if (known.isEmpty()
                || (known.size() == 1
                        && !(known.get(0).declaration.equals(next.declaration)
                                && Arrays.equals(known.get(0).shape, next.shape)))) {
            known.add(next);
        }
    }

    /** Returns whether this rank is to store an empty block of an array, so that the step keeps its shape. */
    boolean storesEmptyBlock(String name) {
        return emptyArrays.getOrDefault(name, -1) == firstRank;
    }

    void claimStrings(String name, StringSizes sizes) {
        stringSizes.merge(name, sizes, StringSizes::plus);
    }

    /** Returns the sizes of the arrays of strings, for rank 0 to change before the verdict. */
    Map<String, StringSizes> stringSizes() {
        return stringSizes;
    }

    private void putStringSizes(RankMessage.Out out) {
        out.putList(stringSizes.entrySet(), array -> array.getValue().writeTo(out.putString(array.getKey())));
    }

    private void mergeStringSizes(RankMessage.In in) {
        for (int left = in.getInt(); left > 0; left--) {
            claimStrings(in.getString(), StringSizes.readFrom(in));
        }
    }

    void add(FirstBlocks blocks) {
        firstBlocks.computeIfAbsent(blocks.name(), name -> new ArrayList<>()).add(blocks);
    }

    List<FirstBlocks> firstBlocks(String name) {
        return firstBlocks.getOrDefault(name, List.of());
    }

    void noteOperationUsed(String name) {
        usedOperations.add(name);
    }

    Set<String> usedOperations() {
        return usedOperations;
    }

    void claim(Attribute attribute) {
        add(new AttributeClaim(firstRank, attribute));
    }

    private void add(Claim next) {
        Claim first = claims.putIfAbsent(next.declaration.name(), next);
        if (first == null) {
            return;
        }
        if (!first.declaration.equals(next.declaration)) {
            disagree(
                    next.rank,
                    next.declaration.name(),
                    next.declaration.describe(),
                    first.declaration.describe(),
                    first.rank);
        } else if (!Arrays.equals(first.shape, next.shape)) {
            disagree(next.rank, next.declaration.name(), describeShape(next), describeShape(first), first.rank);
        }
    }

    private static String describeShape(Claim claim) {
        String[] extents = new String[claim.shape.length];
        Arrays.setAll(extents, d -> d == claim.declaration.joinedDimension() ? "n" : Long.toString(claim.shape[d]));
        return "an array of shape " + Arrays.toString(extents);
    }

    private void add(AttributeClaim next) {
        AttributeClaim first = attributes.putIfAbsent(next.attribute.name(), next);
        if (first != null && first.attribute.type() != next.attribute.type()) {
            disagree(
                    next.rank,
                    next.attribute.name(),
                    "an attribute of " + next.attribute.type(),
                    "one of " + first.attribute.type(),
                    first.rank);
        }
    }

    private void disagree(int rank, String name, String its, String others, int otherRank) {
        object(new Objection(
                Ground.DISAGREEMENT,
                rank,
                "rank %s has '%s' as %s, but rank %s as %s".formatted(rank, name, its, otherRank, others)));
    }

    /** Merges all ranks' proposals into rank 0's. Collective. */
    void reduce(Communicator comm) {
        int rank = comm.rank();
        for (long distance = 1; distance < comm.size(); distance *= 2) {
            if ((rank & distance) != 0) {
                comm.send(DataType.INT8, encode(), (int) (rank - distance), TAG);
                return;
            }
            if (rank + distance < comm.size()) {
                int higher = (int) (rank + distance);
                merge(new RankMessage.In(comm.receive(DataType.INT8, higher, TAG)), higher);
            }
        }
        if (shapesOnly.isEmpty()) {
            return;
        }
        for (Map.Entry<String, List<Claim>> array : shapesOnly.entrySet()) {
            if (!claims.containsKey(array.getKey())) {
                emptyArrays.put(array.getKey(), array.getValue().get(0).rank);
                array.getValue().forEach(this::add);
            }
        }
    }

    private static void putClaim(RankMessage.Out out, Claim claim) {
        out.putInt(claim.rank)
                .putDeclaration(claim.declaration)
                .putLongs(claim.shape)
                .putBytes(claim.value);
    }

    private static Claim getClaim(RankMessage.In in) {
        return new Claim(in.getInt(), in.getDeclaration(), in.getLongs(), in.getBytes());
    }

    private byte[] encode() {
        RankMessage.Out out = new RankMessage.Out().putString(call);
        putObjection(out, objection);
        out.putList(claims.values(), claim -> putClaim(out, claim));
        out.putList(shapesOnly.values().stream().flatMap(List::stream).toList(), claim -> putClaim(out, claim));
        out.putList(firstBlocks.values().stream().flatMap(List::stream).toList(), blocks -> blocks.writeTo(out));
        out.putList(usedOperations, out::putString);
        putStringSizes(out);
        return out.putList(attributes.values(), claim -> out.putInt(claim.rank).putAttribute(claim.attribute))
                .toArray();
    }

    private void merge(RankMessage.In in, int higher) {
        String theirCall = in.getString();
        if (!theirCall.equals(call)) {
            object(new Objection(
                    Ground.OUT_OF_STEP,
                    call.equals("close") ? firstRank : higher,
                    "rank %s called %s while rank %s called %s".formatted(higher, theirCall, firstRank, call)));
        }
        Objection theirs = getObjection(in);
        if (theirs != null) {
            object(theirs);
        }
        in.getList(() -> getClaim(in)).forEach(this::add);
        in.getList(() -> getClaim(in)).forEach(this::addShapeOnly);
        in.getList(() -> FirstBlocks.readFrom(in)).forEach(this::add);
        usedOperations.addAll(in.getList(in::getString));
        mergeStringSizes(in);
        in.getList(() -> new AttributeClaim(in.getInt(), in.getAttribute())).forEach(this::add);
    }

    /** Returns rank 0's objection, if it has one, on every rank. Collective. */
    @Nullable
    Objection verdict(Communicator comm) {
        if (comm.size() == 1) {
            return objection;
        }
        RankMessage.Out out = new RankMessage.Out();
        putObjection(out, objection);
        out.putList(
                emptyArrays.entrySet(), array -> out.putString(array.getKey()).putInt(array.getValue()));
        putStringSizes(out);
        RankMessage.In in = new RankMessage.In(comm.broadcast(DataType.INT8, out.toArray(), 0));
        Objection found = getObjection(in);
        for (int left = in.getInt(); left > 0; left--) {
            emptyArrays.put(in.getString(), in.getInt());
        }
        mergeStringSizes(in);
        return found;
    }

    private static void putObjection(RankMessage.Out out, @Nullable Objection objection) {
        out.putBoolean(objection != null);
        if (objection != null) {
            out.putString(objection.ground.name()).putInt(objection.rank).putString(objection.reason);
        }
    }

    private static @Nullable Objection getObjection(RankMessage.In in) {
        return in.getBoolean() ? new Objection(Ground.valueOf(in.getString()), in.getInt(), in.getString()) : null;
    }
}
