package org.jadios.hdf5.read;

import java.util.Map;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.parse.ElementType;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Dataset;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 dataset that holds a variable, together with the block table and the checksums that jadios stores beside it.
 *
 * @param path the absolute path in the file
 * @param attributes its own, by their names on the dataset
 * @param info what its block table says, or null if it has none
 * @param checksums the address of its checksums' dataset, or -1
 * @param headerChecksummed whether its header has a checksum, as those that jadios writes do
 */
record VariableDataset(
        String path,
        VariableSpec<?> spec,
        Hdf5Dataset dataset,
        Hdf5Object.AttributeSet attributes,
        @Nullable BlockInfo info,
        @Nullable Hdf5Object table,
        long checksums,
        boolean headerChecksummed) {

    /** Reads a dataset and its siblings' headers. It gets the given name, unless it states its own. */
    static VariableDataset read(
            Hdf5File file, Hdf5Object object, String path, String name, Map<String, GroupLink> siblings) {
        String leaf = path.substring(path.lastIndexOf('/') + 1);
        Hdf5Dataset dataset = object.dataset();
        Hdf5Object.AttributeSet attributes = object.attributes();
        Attribute exact = attributes.byName().remove(Hdf5Names.EXACT_NAME);
        GroupLink tableLink = siblings.get(Hdf5Names.TABLE_PREFIX + leaf);
        Hdf5Object table = tableLink == null ? null : file.object(tableLink.address());
        BlockInfo info;
        try {
            info = table == null ? null : BlockInfo.of(table.attributes().byName());
        } catch (RuntimeException e) {
            throw file.failure(path, e);
        }
        GroupLink checksums = siblings.get(Hdf5Names.CHECKSUMS_PREFIX + leaf);
        String variable = exact != null && exact.length() == 1 && exact.type() == DataType.STRING
                ? exact.value(DataType.STRING)
                : name;
        return new VariableDataset(
                path,
                spec(variable, dataset, info),
                dataset,
                attributes,
                info,
                table,
                checksums == null ? -1 : checksums.address(),
                object.isChecksummed());
    }

    private static VariableSpec<?> spec(String name, Hdf5Dataset dataset, @Nullable BlockInfo info) {
        ElementType element = dataset.element();
        DataType<?, ?> type = element.type();
        boolean scalar = dataset.extents().length == 0 && type != DataType.STRUCT;
        Kind kind = info != null ? info.kind() : scalar ? Kind.GLOBAL_VALUE : Kind.GLOBAL_ARRAY;
        String unreadable = dataset.unreadable();
        if (type == DataType.STRING && !kind.isValue() && element.size() == 1) {
            // Single letters are netCDF's chars.
            type = DataType.CHAR;
        } else if (type == DataType.STRUCT || (type == DataType.STRING && !kind.isValue())) {
            return VariableSpec.encoded(name, kind, element.stored(), unreadable);
        } else if (type == DataType.UINT8 && info != null && info.chars()) {
            type = DataType.CHAR;
        }
        return new VariableSpec<>(name, type, kind, type.size(), unreadable);
    }
}
