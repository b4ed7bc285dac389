package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields of BP5's {@code MetaArray} structure, in which a variable record lists one writer's blocks of one array.
 * The structure's name gets {@code Op} if the array has an operator, and then {@code MM} and the element size if it has
 * min/max. ADIOS2 relies on exactly the offsets below.
 *
 * @param shape {@code Dims} extents, with {@link #JOINED} along a joined dimension; null for a local array
 * @param counts {@code Dims} numbers for each block
 * @param starts likewise, and null unless the array is global
 * @param locations each block's offset in the writer's logical stream, or {@link #NO_DATA}
 * @param storedSizes each block's bytes after the operator
 * @param minMax two elements for each block
 */
public record MetaArrayLayout(
        FfsStruct.Field dims,
        FfsStruct.Field blockCount,
        FfsStruct.Field shape,
        FfsStruct.Field counts,
        FfsStruct.Field starts,
        FfsStruct.Field locations,
        FfsStruct.@Nullable Field storedSizes,
        FfsStruct.@Nullable Field minMax) {
    /** The extent of a joined dimension. */
    public static final long JOINED = -2;

    /** The location of a block of which only statistics are stored. */
    public static final long NO_DATA = -1;

    /** The most dimensions of an array. */
    public static final int MOST_DIMENSIONS = 32;

    private static final String NAME = "MetaArray";
    private static final List<FfsStruct.Field> COMMON = List.of(
            new FfsStruct.Field("Dims", "integer", 8, 0),
            new FfsStruct.Field("BlockCount", "integer", 8, 8),
            new FfsStruct.Field("DBCount", "integer", 8, 16),
            new FfsStruct.Field("Shape", "integer[Dims]", 8, 24),
            new FfsStruct.Field("Count", "integer[DBCount]", 8, 32),
            new FfsStruct.Field("Offset", "integer[DBCount]", 8, 40),
            new FfsStruct.Field("DataBlockLocation", "integer[BlockCount]", 8, 48));

    /** Returns the structure for an array, with min/max of the given element size unless that is 0. */
    public static FfsStruct structure(boolean compressed, int minMaxSize) {
        List<FfsStruct.Field> fields = new ArrayList<>(COMMON);
        if (compressed) {
            fields.add(new FfsStruct.Field("DataBlockSize", "integer[BlockCount]", 8, 8 * fields.size()));
        }
        if (minMaxSize > 0) {
            fields.add(new FfsStruct.Field("MinMax", "char[" + 2 * minMaxSize + "][BlockCount]", 1, 8 * fields.size()));
        }
        return new FfsStruct(name(compressed, minMaxSize), 8 * fields.size(), 8, fields);
    }

    /** Returns the name of that structure. */
    static String name(boolean compressed, int minMaxSize) {
        return NAME + (compressed ? "Op" : "") + (minMaxSize > 0 ? "MM" + minMaxSize : "");
    }

    /** Returns whether a structure has all the fields that every {@code MetaArray} has. */
    public static boolean fits(FfsStruct structure) {
        for (FfsStruct.Field needed : COMMON) {
            if (structure.find(needed.name()) == null) {
                return false;
            }
        }
        return true;
    }

    /** Finds the fields of a structure that {@link #fits}. */
    public static MetaArrayLayout of(FfsStruct structure) {
        return new MetaArrayLayout(
                common(structure, 0),
                common(structure, 1),
                common(structure, 3),
                common(structure, 4),
                common(structure, 5),
                common(structure, 6),
                structure.find("DataBlockSize"),
                structure.find("MinMax"));
    }

    private static FfsStruct.Field common(FfsStruct structure, int index) {
        return Objects.requireNonNull(structure.find(COMMON.get(index).name()));
    }
}
