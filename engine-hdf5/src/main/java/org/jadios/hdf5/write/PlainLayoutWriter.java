package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.StoredVariable;
import org.jadios.hdf5.encode.DatasetMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.ElementBytes;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.DatatypeAttributes;
import org.jadios.hdf5.layout.Hdf5Layout;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.JournalEntry.Described;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.read.JournalSteps;
import org.jspecify.annotations.Nullable;

/** Writes the Plain layout, in which each variable is written once, as a dataset at the path that its name gives. */
final class PlainLayoutWriter extends JournaledLayoutWriter {
    /** The paths of the datasets whose attribute {@code DIMENSION_LIST} names scales that are not attached yet. */
    private final Set<String> awaitingScales = new TreeSet<>();

    PlainLayoutWriter(NodeWidths widths, @Nullable JournalSteps stored, long keptSteps) {
        super(Hdf5Layout.PLAIN, widths, stored, keptSteps);
        droppedDatasets.forEach(this::removeDataset);
    }

    @Override
    public void beginStep(long step, List<GatheredVariable> variables, List<Attribute> changed) {
        for (GatheredVariable variable : variables) {
            if (keptVariables.containsKey(variable.name()) || !tree.isFree(Hdf5Names.path(variable.name()))) {
                throw new UnsupportedException(
                        ("'%s' is in the file already, and the Plain layout holds each name once."
                                        + " For a variable that is written in several steps, set Layout to Steps or NetCDF")
                                .formatted(variable.name()));
            }
        }
        super.beginStep(step, variables, changed);
        for (Attribute attribute : changed) {
            String path = Hdf5Names.path(attribute.name());
            byte[] enumeration = takeEnumeration(path + ".", attribute.type());
            if (enumeration != null) {
                tree.setAttribute(attribute, enumeration);
            }
            if (!isStoredOnObject(path) && attribute.type() == DataType.STRING) {
                awaitingScales.add(path.substring(0, path.lastIndexOf('/')));
            }
        }
    }

    /** Returns the datatype that {@link DatatypeAttributes} give a dataset or an attribute, which then stands for them, or null. */
    private byte @Nullable [] takeEnumeration(String prefix, DataType<?, ?> type) {
        Map<String, Long> members = DatatypeAttributes.membersOf(prefix, type, attributes);
        if (members.isEmpty()) {
            return null;
        }
        tree.removeAttribute(prefix + DatatypeAttributes.NAMES);
        tree.removeAttribute(prefix + DatatypeAttributes.VALUES);
        return Datatypes.enumeration(type, members);
    }

    private byte[] datatype(String path, DataType<?, ?> type, int size) {
        return Objects.requireNonNullElse(takeEnumeration(path + "/", type), Datatypes.forOtherPrograms(type, size));
    }

    /** Other programs expect references under this name, where a reader of ours gives paths. */
    @Override
    boolean isStoredOnObject(String path) {
        return !path.endsWith("/" + NetcdfNames.DIMENSION_LIST);
    }

    @Override
    public long writeRoot(MetadataBuffer out, long stepCount) {
        awaitingScales.removeIf(this::attachScales);
        return super.writeRoot(out, stepCount);
    }

    /** Returns false unless the dataset and all its scales are in the file. */
    private boolean attachScales(String path) {
        ObjectNode dataset = tree.find(path);
        List<List<ObjectNode>> scales = new ArrayList<>();
        for (String scalePath : Objects.requireNonNull(attributes.get(path + "/" + NetcdfNames.DIMENSION_LIST))
                .array(DataType.STRING)) {
            ObjectNode scale = tree.find(Hdf5Names.path(scalePath));
            if (!scalePath.isEmpty() && (scale == null || scale.isGroup())) {
                return false;
            }
            scales.add(scale == null ? List.of() : List.of(scale));
        }
        if (dataset == null || dataset.isGroup()) {
            return false;
        }
        tree.attach(dataset, scales);
        return true;
    }

    @Override
    Described writeArray(MetadataBuffer out, long step, WrittenArray array) {
        String path = Hdf5Names.path(array.plan().name());
        tree.createDataset(path)
                .describe(array.describe(
                        out, datatype(path, array.variable().spec().declaredType(), array.plan().size)));
        return describe(array, false);
    }

    @Override
    Described writeValue(MetadataBuffer out, long step, StoredVariable value) {
        ElementBytes elements = ElementBytes.of(value);
        String path = Hdf5Names.path(value.spec().name());
        tree.createDataset(path)
                .describe(DatasetMessages.withElements(
                        out, datatype(path, elements.type(), elements.size()), value.shape(), elements.bytes()));
        return describe(value, false);
    }
}
