package org.jadios.tests.contract.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;

/** Makes seeded datasets: 1 to 5 dimensions, uneven decompositions, holes, empty blocks, idle ranks, skipped steps. */
public final class Plans {
    /** Arrays of this many bytes have blocks that cross the pieces of 512 KiB in which data is moved. */
    private static final int LARGE = 3_000_000;

    /** Arrays of this many bytes have blocks that cross checksum pages of 4 KiB. */
    private static final int MEDIUM = 40_000;

    private final Random random;
    private final boolean overlaps;
    private final List<Spec> specs = new ArrayList<>();
    private final Map<Spec, Box> typical = new HashMap<>();
    private final Map<String, Attribute> attributes = new HashMap<>();

    private Plans(long seed, boolean overlaps) {
        this.random = new Random(new java.util.SplittableRandom(seed).nextLong());
        this.overlaps = overlaps;
    }

    /** Returns a few random variables, of which one is large for every fourth seed. Each step has the given ranks. */
    public static Plan random(long seed, int... ranks) {
        Plans plans = new Plans(seed, true);
        Random random = plans.random;
        for (int i = 0; i < 7; i++) {
            DataType<?, ?> type = Elements.ARRAY_TYPES.get(random.nextInt(Elements.ARRAY_TYPES.size()));
            Kind kind = List.of(Kind.values()).get(i == 0 ? 2 + random.nextInt(3) : random.nextInt(5));
            int bytes = i == 0 && seed % 4 == 0 ? LARGE : random.nextBoolean() ? MEDIUM : 300;
            plans.define((i % 2 == 0 ? "v" : "group/v") + i, type, kind, bytes);
        }
        return plans.plan(ranks);
    }

    /** Returns a variable of every kind and type, and a large one. No blocks overlap, since ADIOS2 leaves that open. */
    public static Plan matrix(long seed, int... ranks) {
        Plans plans = new Plans(seed, false);
        for (Kind kind : Kind.values()) {
            for (DataType<?, ?> type : Elements.ARRAY_TYPES) {
                plans.define(kind.name() + "/" + type.name().replace(' ', '_'), type, kind, 400);
            }
        }
        plans.define("large", DataType.FLOAT64, Kind.GLOBAL_ARRAY, LARGE / 2);
        return plans.plan(ranks);
    }

    private void define(String name, DataType<?, ?> type, Kind kind, int bytes) {
        if (kind.isValue()) {
            // BP5 cannot tell a single char from an int8, so strings take that place.
            specs.add(new Spec(name, type == DataType.CHAR ? DataType.STRING : type, kind, null));
            return;
        }
        long[] extents = extents(1 + random.nextInt(5), bytes / type.size());
        Shape shape = Shape.local();
        if (kind == Kind.GLOBAL_ARRAY) {
            shape = random.nextBoolean() ? Shape.global(extents) : Shape.globalPerStep();
        } else if (kind == Kind.JOINED_ARRAY) {
            int along = random.nextBoolean() ? 0 : random.nextInt(extents.length);
            long[] others = LongStream.range(0, extents.length)
                    .filter(d -> d != along)
                    .map(d -> extents[(int) d])
                    .toArray();
            shape = Shape.joinedAlong(along, others);
        }
        Spec spec = new Spec(name, type, kind, shape);
        specs.add(spec);
        typical.put(spec, Box.ofCount(extents));
    }

    /** Returns uneven extents whose product is near the given count. */
    private long[] extents(int ndim, long count) {
        List<Long> extents = new ArrayList<>();
        long left = count;
        for (int d = ndim; d > 1; d--) {
            long extent = 1L + random.nextInt((int) Math.ceil(1.5 * Math.pow((double) left, 1.0 / d)));
            extents.add(extent);
            left = Math.max(1, left / extent);
        }
        extents.add(left);
        Collections.shuffle(extents, random);
        return extents.stream().mapToLong(Long::longValue).toArray();
    }

    private Plan plan(int... ranks) {
        List<Step> steps = new ArrayList<>();
        for (int writers : ranks) {
            List<Put> puts = new ArrayList<>();
            Map<Spec, Box> shapes = new HashMap<>();
            int idle = random.nextInt(2 * writers);
            for (Spec spec : specs) {
                if (random.nextInt(6) > 0) {
                    addPuts(spec, writers, idle, shapes, puts);
                }
            }
            Collections.shuffle(puts, random);
            steps.add(new Step(writers, puts, shapes, changeAttributes(), Math.max(0, random.nextInt(5) - 2)));
        }
        return new Plan(specs, steps);
    }

    private void addPuts(Spec spec, int ranks, int idle, Map<Spec, Box> shapes, List<Put> puts) {
        if (spec.kind().isValue()) {
            for (int rank = 0; rank < ranks; rank++) {
                if ((rank != idle || ranks == 1) && random.nextInt(3) > 0) {
                    puts.add(put(rank, spec, spec.kind() == Kind.GLOBAL_VALUE ? Box.ofCount() : Box.of(rank, 1)));
                }
            }
            return;
        }
        List<Box> boxes = new ArrayList<>();
        int count = 1 + random.nextInt(ranks + 2);
        long[] extents = typical.get(spec).count();
        if (spec.kind() == Kind.GLOBAL_ARRAY) {
            if (spec.shape().extents().isEmpty() || random.nextInt(5) == 0) {
                extents[random.nextInt(extents.length)] += random.nextInt(3);
            }
            Box whole = Box.ofCount(extents);
            shapes.put(spec, whole);
            bisect(whole, count, boxes);
            if (random.nextInt(3) == 0) {
                boxes.remove(random.nextInt(boxes.size()));
            }
            if (overlaps && random.nextInt(4) == 0) {
                boxes.add(boxIn(whole, random));
            }
        } else {
            boolean ragged = spec.kind() == Kind.LOCAL_ARRAY && random.nextBoolean();
            for (int i = 0; i < count; i++) {
                long[] block = extents.clone();
                int d = ragged ? random.nextInt(block.length) : spec.rowDimension();
                block[d] = random.nextInt(6) == 0 ? 0 : 1 + random.nextLong(1 + 2 * block[d] / count);
                boxes.add(Box.ofCount(block));
            }
        }
        for (Box box : boxes) {
            int rank = random.nextInt(ranks);
            puts.add(put(rank == idle ? (rank + 1) % ranks : rank, spec, box));
        }
    }

    private Put put(int rank, Spec spec, Box box) {
        return new Put(rank, spec, box, Elements.random(spec.type(), box.elementCount(), random));
    }

    /** Cuts a box into parts, of which some may be empty. */
    private void bisect(Box box, int parts, List<Box> into) {
        if (parts == 1) {
            into.add(box);
            return;
        }
        int d = random.nextInt(box.ndim());
        long[] low = box.count();
        low[d] = random.nextLong(box.count(d) + 1);
        long[] high = box.count();
        high[d] -= low[d];
        long[] start = box.start();
        start[d] += low[d];
        bisect(Box.of(box.start(), low), parts / 2, into);
        bisect(Box.of(start, high), parts - parts / 2, into);
    }

    /** Returns a box inside one that starts at 0. Each dimension is whole, a single index or any range. */
    public static Box boxIn(Box whole, Random random) {
        long[] start = new long[whole.ndim()];
        long[] count = whole.count();
        for (int d = 0; d < count.length; d++) {
            int style = random.nextInt(5);
            if (style > 1 && count[d] > 0) {
                start[d] = random.nextLong(count[d]);
                count[d] = style == 2 ? 1 : 1 + random.nextLong(count[d] - start[d]);
            }
        }
        return Box.of(start, count);
    }

    private List<Attribute> changeAttributes() {
        List<Attribute> changed = new ArrayList<>();
        for (DataType<?, ?> type : DataType.all()) {
            if (type != DataType.STRUCT && random.nextInt(3) == 0) {
                Attribute attribute = attribute("about/" + type.name().replace(' ', '_'), type);
                attributes.put(attribute.name(), attribute);
                changed.add(attribute);
            }
        }
        return changed;
    }

    private <A, V> Attribute attribute(String name, DataType<A, V> type) {
        Attribute earlier = attributes.get(name);
        return (earlier == null ? random.nextBoolean() : earlier.isArray())
                ? Attribute.ofArray(name, type, Elements.random(type, 1 + random.nextInt(4), random))
                : Attribute.of(name, type, type.element(Elements.random(type, 1, random), 0));
    }
}
