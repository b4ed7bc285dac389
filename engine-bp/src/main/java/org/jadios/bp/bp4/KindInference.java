package org.jadios.bp.bp4;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.jadios.DamagedException;
import org.jadios.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Works out whether a BP4 or BP3 variable is a value, or a global, local or joined array. These formats do not store
 * that, so it is inferred from the dimensions of the blocks.
 */
final class KindInference {
    /** The stored extent of the dimension along which blocks are joined. */
    static final long JOINED = -2;

    private static final long LOCAL_VALUE = -3;

    private final ProducerInfo origin;
    private final LongSupplier indexCount;
    private final LongFunction<List<IndexEntry>> index;
    private final Map<String, Kind> known = new HashMap<>();
    private long searched;

    /**
     * Takes the number of the dataset's variable indices and a way to read each, for variables that one step leaves in
     * doubt.
     */
    KindInference(ProducerInfo origin, LongSupplier indexCount, LongFunction<List<IndexEntry>> index) {
        this.origin = origin;
        this.indexCount = indexCount;
        this.index = index;
    }

    /**
     * Returns the kind of a variable with the given entries in one step. A global array whose shape is all zeros looks
     * like an empty local array, so then the other steps decide.
     */
    Kind of(List<IndexEntry> entries) {
        for (IndexEntry entry : entries) {
            Kind kind = evident(entry);
            if (kind != null) {
                return kind;
            }
        }
        String name = entries.get(0).name();
        while (!known.containsKey(name) && searched < indexCount.getAsLong()) {
            learn(searched);
            searched++;
        }
        return known.getOrDefault(name, Kind.LOCAL_ARRAY);
    }

    private void learn(long number) {
        try {
            for (IndexEntry entry : index.apply(number)) {
                Kind kind = entry.hasKnownType() && !known.containsKey(entry.name()) ? evident(entry) : null;
                if (kind == Kind.GLOBAL_ARRAY || kind == Kind.LOCAL_ARRAY) {
                    known.put(entry.name(), kind);
                }
            }
        } catch (DamagedException e) {
            // That step fails when it is read; the others must not.
        }
    }

    private @Nullable Kind evident(IndexEntry entry) {
        for (MetadataCursor sets = entry.sets().copy(); sets.remaining() > 0; ) {
            Characteristics set = new Characteristics(sets, entry, Characteristics.Of.VARIABLE, origin);
            if (set.shape.length == 0) {
                return Kind.GLOBAL_VALUE;
            }
            if (set.shape.length == 1 && set.shape[0] == LOCAL_VALUE) {
                return Kind.LOCAL_VALUE;
            }
            if (Arrays.stream(set.shape).anyMatch(extent -> extent == JOINED)) {
                return Kind.JOINED_ARRAY;
            }
            if (hasShape(set)) {
                return Kind.GLOBAL_ARRAY;
            }
            if (!set.isEmpty()) {
                return Kind.LOCAL_ARRAY;
            }
        }
        return null;
    }

    static boolean hasShape(Characteristics set) {
        return Arrays.stream(set.shape).anyMatch(extent -> extent != 0);
    }
}
