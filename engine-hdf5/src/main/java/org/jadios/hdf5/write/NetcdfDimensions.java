package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.parse.Hdf5Object;

/**
 * The dimensions of a netCDF-4 file that is being written. Each is a dataset in the root, marked as a dimension scale. It holds
 * the coordinates if the user has put them, and is otherwise "bare": it only gives the length.
 */
final class NetcdfDimensions {
    private final ObjectTree tree;
    private final Map<String, Long> lengths = new HashMap<>();
    private final Set<String> bare = new HashSet<>();

    /** Takes on the dimensions that the tree was loaded with. */
    NetcdfDimensions(ObjectTree tree) {
        this.tree = tree;
        tree.root().members().forEach((name, node) -> {
            if (!node.isGroup() && node.attributes().containsKey(NetcdfNames.CLASS)) {
                Hdf5Object stored = tree.storedAs(node);
                lengths.put(
                        name,
                        Arrays.stream(stored.dataset().extents()).findFirst().orElse(0));
                if (NetcdfNames.isBareDimension(stored.attributes().byName())) {
                    bare.add(name);
                }
                // netCDF adds these references back to the variables, which move with every step.
                node.removeAttribute(NetcdfNames.REFERENCE_LIST);
            }
        });
    }

    boolean has(String name) {
        return lengths.containsKey(name);
    }

    boolean isBare(String name) {
        return bare.contains(name);
    }

    /** Returns the dimension that a variable needs, and creates it bare if it is new. Fails if it has another length. */
    ObjectNode require(String name, long length, String variable) {
        Long known = lengths.get(name);
        if (known != null && known != length) {
            throw NetcdfLayoutWriter.refusal(
                    variable, "its dimension '%s' has the length %s, but elsewhere %s".formatted(name, length, known));
        }
        if (known == null) {
            if (!tree.isFree(name)) {
                throw NetcdfLayoutWriter.refusal(
                        variable,
                        "its dimension '%s' has the name of a variable or group that is not its coordinates"
                                .formatted(name));
            }
            lengths.put(name, length);
            makeBare(tree.createDataset(name));
        }
        return Objects.requireNonNull(tree.find(name));
    }

    /** Takes the coordinates from a dimension. */
    void makeBare(ObjectNode dimension) {
        String name = dimension.path();
        long length = Objects.requireNonNull(lengths.get(name));
        dimension.describe(DatasetMessages.contiguous(
                Datatypes.of(DataType.FLOAT32, Float.BYTES),
                new long[] {length},
                MetadataBuffer.UNDEFINED,
                length * Float.BYTES));
        mark(dimension, NetcdfNames.NO_COORDINATES + String.format(Locale.ROOT, "%10d", length));
        bare.add(name);
    }

    /** Notes that a dimension's dataset now holds its coordinates. */
    void markCoordinates(ObjectNode dimension) {
        mark(dimension, dimension.path());
        bare.remove(dimension.path());
    }

    private void mark(ObjectNode dimension, String name) {
        tree.setAttribute(
                Attribute.of(dimension.path() + "/" + NetcdfNames.CLASS, DataType.STRING, NetcdfNames.SCALE_CLASS));
        tree.setAttribute(Attribute.of(dimension.path() + "/" + NetcdfNames.NAME, DataType.STRING, name));
    }

    /** Forgets the bare dimensions, other than time, that no variable has. Returns their datasets, to be removed. */
    List<ObjectNode> releaseUnused() {
        List<ObjectNode> unused = new ArrayList<>();
        for (String name : List.copyOf(bare)) {
            ObjectNode node = Objects.requireNonNull(tree.find(name));
            if (!name.equals(NetcdfNames.TIME) && !tree.isScale(node)) {
                bare.remove(name);
                lengths.remove(name);
                unused.add(node);
            }
        }
        return unused;
    }
}
