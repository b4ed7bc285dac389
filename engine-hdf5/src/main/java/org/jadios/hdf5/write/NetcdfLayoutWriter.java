package org.jadios.hdf5.write;

import static org.jadios.hdf5.layout.NetcdfNames.TIME;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.ElementBytes;
import org.jadios.hdf5.encode.GlobalHeapEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry.Described;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.read.JournalSteps;
import org.jspecify.annotations.Nullable;

/**
 * Writes the NetCDF layout. Each variable is one dataset with the steps along its first dimension, {@code time}. The exception
 * is a 1-D array that has the name of a dimension: it holds that dimension's coordinates, and is stored once.
 */
final class NetcdfLayoutWriter extends JournaledLayoutWriter {
    private static final long[] SCALAR = {};
    private static final int LEAST_STRING_BYTES = 64;

    private final NetcdfDimensions dimensions;
    private final ObjectNode time;

    /** The datasets with a row per step, by their paths. That of time is among them even while it is bare. */
    private final Map<String, GrowingDataset> series = new LinkedHashMap<>();

    /** The coordinates that were written, by their paths. */
    private final Map<String, Described> coordinates = new HashMap<>();

    NetcdfLayoutWriter(NodeWidths widths, @Nullable JournalSteps stored, long keptSteps) {
        super(Hdf5Layout.NETCDF, widths, stored, keptSteps);
        dimensions = new NetcdfDimensions(tree);
        time = stored == null ? dimensions.require(TIME, 0, TIME) : Objects.requireNonNull(tree.find(TIME));
        for (ObjectNode dropped : droppedDatasets) {
            if (dimensions.has(dropped.path())) {
                dimensions.makeBare(dropped);
            } else {
                removeDataset(dropped);
            }
        }
        if (!droppedDatasets.isEmpty()) {
            dimensions.releaseUnused().forEach(this::removeDataset);
        }
        for (Described variable : keptVariables.values()) {
            String path = Hdf5Names.path(variable.name());
            ObjectNode node = tree.find(path);
            if (node != null && variable.rowPerStep()) {
                series.put(path, new GrowingDataset(node, tree.storedAs(node), variable.extents(), keptSteps));
            } else if (node != null) {
                coordinates.put(path, variable);
            }
        }
        if (dimensions.isBare(TIME)) {
            series.put(
                    TIME,
                    new GrowingDataset(
                            time,
                            Datatypes.of(DataType.FLOAT32, Float.BYTES),
                            new ChunkGrid(SCALAR, SCALAR),
                            SCALAR,
                            new byte[0],
                            null));
        }
    }

    static UnsupportedException refusal(String name, String reason) {
        return new UnsupportedException(
                "the NetCDF layout cannot hold '%s': %s. Layout=Steps can".formatted(name, reason));
    }

    @Override
    boolean isStoredOnObject(String path) {
        return !path.endsWith("/" + NetcdfNames.DIMENSIONS);
    }

    @Override
    public void admit(List<Declaration> variables, List<Attribute> changed) {
        super.admit(variables, changed);
        for (Declaration variable : variables) {
            checkType(variable.name(), variable.type());
            if (variable.kind() == Kind.LOCAL_ARRAY) {
                throw refusal(variable.name(), "a local array has no shape");
            }
            if (Hdf5Names.path(variable.name()).equals(TIME)
                    && (variable.kind() != Kind.GLOBAL_VALUE || variable.type() == DataType.STRING)) {
                throw refusal(
                        variable.name(),
                        "that name is for the coordinate of the steps, which must be a global value and a number");
            }
        }
        for (Attribute attribute : changed) {
            checkType(attribute.name(), attribute.type());
            if (NetcdfNames.RESERVED.contains(
                    attribute.name().substring(attribute.name().lastIndexOf('/') + 1))) {
                throw refusal(attribute.name(), "netCDF reserves that attribute");
            }
        }
    }

    private static void checkType(String name, DataType<?, ?> type) {
        if (type.isComplex() || type == DataType.LONG_DOUBLE) {
            throw refusal(name, "netCDF has no type " + type);
        }
    }

    @Override
    public void beginStep(long step, List<GatheredVariable> variables, List<Attribute> changed) {
        super.beginStep(step, variables, changed);
        changed.forEach(this::checkDimensionsStay);
        // Which arrays are coordinates depends on the dimensions that the others name.
        Map<GatheredVariable, long[]> added = new LinkedHashMap<>();
        for (GatheredVariable variable : variables) {
            String path = Hdf5Names.path(variable.name());
            long[] extents = BlockLayout.of(variable.variable()).shape();
            long[] known = knownExtents(path);
            if (known != null && !Arrays.equals(known, extents)) {
                throw refusal(
                        variable.name(),
                        "its shape changes from %s to %s".formatted(Arrays.toString(known), Arrays.toString(extents)));
            }
            if (known == null) {
                if (Arrays.stream(extents).anyMatch(extent -> extent == 0)) {
                    throw refusal(variable.name(), "it has no elements");
                }
                added.put(variable, extents);
                List<String> names = namedDimensions(path, extents.length);
                for (int d = 0; d < names.size(); d++) {
                    dimensions.require(names.get(d), extents[d], variable.name());
                }
            }
        }
        added.forEach(this::create);
    }

    private long @Nullable [] knownExtents(String path) {
        GrowingDataset rows = dimensions.isBare(path) ? null : series.get(path);
        Described fixed = coordinates.get(path);
        return rows != null ? rows.rowExtents() : fixed != null ? fixed.extents() : null;
    }

    private void checkDimensionsStay(Attribute attribute) {
        String path = Hdf5Names.path(attribute.name());
        String owner = isStoredOnObject(path) ? "" : path.substring(0, path.lastIndexOf('/'));
        long[] extents = knownExtents(owner);
        if (extents != null) {
            List<String> present = coordinates.containsKey(owner)
                    ? List.of(owner)
                    : tree.scalesOf(Objects.requireNonNull(tree.find(owner))).stream()
                            .skip(1)
                            .map(ObjectNode::path)
                            .toList();
            if (!present.equals(namedDimensions(owner, extents.length))) {
                throw refusal(attribute.name(), "earlier steps have given the variable the dimensions " + present);
            }
        }
    }

    /** Returns the names that the user has given a variable's dimensions, or none. */
    private List<String> namedDimensions(String path, int ndim) {
        Attribute attribute = attributes.get(path + "/" + NetcdfNames.DIMENSIONS);
        if (attribute == null) {
            return List.of();
        }
        if (attribute.type() != DataType.STRING || attribute.length() != ndim) {
            throw refusal(attribute.name(), "it must be " + ndim + " string(s), one for each dimension of a step");
        }
        List<String> names = List.of(attribute.array(DataType.STRING));
        for (String name : names) {
            if (name.contains("/") || name.equals(TIME)) {
                throw refusal(
                        attribute.name(),
                        "a dimension's name cannot have a slash, and '" + TIME + "' is that of the steps");
            }
            Namespace.checkName(name);
        }
        return names;
    }

    private void create(GatheredVariable variable, long[] extents) {
        String path = Hdf5Names.path(variable.name());
        List<String> names = namedDimensions(path, extents.length);
        if (dimensions.isBare(path) && !path.equals(TIME)) {
            if (!variable.isArray() || extents.length != 1 || !(names.isEmpty() || names.equals(List.of(path)))) {
                throw refusal(
                        variable.name(), "a dimension has that name, so it must be the 1-D array of its coordinates");
            }
            dimensions.markCoordinates(dimensions.require(path, extents[0], variable.name()));
            return;
        }
        ObjectNode node = time;
        if (path.equals(TIME)) {
            dimensions.markCoordinates(time);
        } else if (tree.isFree(path) && !keptVariables.containsKey(variable.name())) {
            node = tree.createDataset(path);
            List<ObjectNode> scales = new ArrayList<>(List.of(time));
            for (int d = 0; d < extents.length; d++) {
                scales.add(dimensions.require(
                        names.isEmpty() ? path.replace('/', '_') + "_dim" + d : names.get(d),
                        extents[d],
                        variable.name()));
            }
            tree.attach(node, scales.stream().map(List::of).toList());
        } else {
            throw refusal(variable.name(), "something else has that path, or another program has removed its dataset");
        }
        DataType<?, ?> type = variable.variable().spec().declaredType();
        int size = variable.variable().spec().elementSize();
        byte[] datatype = type == DataType.STRING && !variable.isArray()
                ? Datatypes.heapString()
                : Datatypes.forOtherPrograms(type, size);
        ChunkGrid chunks = variable.isArray()
                ? ArrayPlan.defaultChunks(extents, size, variable.compression())
                : new ChunkGrid(extents, extents);
        series.put(
                path,
                new GrowingDataset(node, datatype, chunks, extents, fillValue(path, type), variable.compression()));
    }

    /** Returns what other programs read in a step that lacks the variable: the user's _FillValue, NaN, or netCDF's default. */
    private byte[] fillValue(String path, DataType<?, ?> type) {
        Attribute given = attributes.get(path + "/_FillValue");
        if (type == DataType.STRING || type == DataType.CHAR) {
            return new byte[0];
        } else if (given != null && given.type() == type && given.length() == 1) {
            return ElementBytes.of(given).bytes();
        }
        long bits = type.isUnsigned() ? -1 : (-1L << (8 * type.size() - 1)) + 1;
        if (type == DataType.FLOAT32 || type == DataType.FLOAT64) {
            bits = type == DataType.FLOAT32 ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN);
        } else if (type.size() == Long.BYTES) {
            bits = type.isUnsigned() ? -2 : Long.MIN_VALUE + 2;
        }
        return Arrays.copyOf(ElementArray.encode(DataType.INT64, new long[] {bits}), type.size());
    }

    /** All steps share one dataset, so the first leaves room for longer strings. */
    @Override
    public int stringWidth(String name, int longest) {
        GrowingDataset rows = series.get(Hdf5Names.path(name));
        if (rows == null) {
            return Math.max(LEAST_STRING_BYTES, super.stringWidth(name, longest));
        } else if (longest > rows.elementSize()) {
            throw refusal(
                    name,
                    "it has a string of %s bytes, and its first step made room for %s"
                            .formatted(longest, rows.elementSize()));
        }
        return rows.elementSize();
    }

    @Override
    public ArrayStorage storageOf(GatheredVariable array, boolean checksums) {
        GrowingDataset rows = series.get(Hdf5Names.path(array.name()));
        // Coordinates that are put again are compared with the stored ones by their checksums.
        return rows == null
                ? new ArrayStorage(array.compression(), null, true)
                : new ArrayStorage(rows.compression(array.compression()), rows.rowChunkShape(), checksums);
    }

    @Override
    Described writeArray(MetadataBuffer out, long step, WrittenArray array) {
        String path = Hdf5Names.path(array.plan().name());
        GrowingDataset rows = series.get(path);
        Described described = describe(array, rows != null);
        if (rows != null) {
            rows.addRow(step, array.chunks(), array.plan().storage.compression() != null);
            return described;
        }
        Described first = coordinates.putIfAbsent(path, described);
        if (first == null) {
            store(out, Objects.requireNonNull(tree.find(path)), array);
        } else if (!Arrays.equals(first.checksums(), described.checksums())) {
            throw refusal(
                    described.name(),
                    "it holds a dimension's coordinates, which are stored once, and its values change");
        }
        return described;
    }

    @Override
    Described writeValue(MetadataBuffer out, long step, StoredVariable value) {
        byte[] elements = value.spec().type() == DataType.STRING
                ? GlobalHeapEncoder.write(out, ElementBytes.elementsOf(value), 1)
                : ElementBytes.of(value).bytes();
        Objects.requireNonNull(series.get(Hdf5Names.path(value.spec().name()))).addRow(out, step, elements);
        return describe(value, true);
    }

    @Override
    public long writeRoot(MetadataBuffer out, long stepCount) {
        series.values().forEach(rows -> rows.update(out, stepCount));
        return super.writeRoot(out, stepCount);
    }
}
