package org.jadios.hdf5.read;

import java.util.Map;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.VariableSpec;
import org.jadios.hdf5.layout.BlockInfo;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.NetcdfNames;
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

    /** Reads a dataset and its siblings' headers. It gets the given name, unless it states another spelling of it. */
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
        String stated = exact != null && exact.length() == 1 && exact.type() == DataType.STRING
                ? exact.value(DataType.STRING)
                : name;
        // A link or a copy that another program has made states the name of the original, which it must not hide.
        String variable = Hdf5Names.isSamePath(stated, name) ? stated : name;
        return new VariableDataset(
                path,
                spec(variable, dataset, info, attributes),
                dataset,
                attributes,
                info,
                table,
                checksums == null ? -1 : checksums.address(),
                object.isChecksummed());
    }

    /** Returns whether another program may have put this array in place of one of ours, whose block table it has left. */
    boolean mayHaveStaleTable() {
        return info != null && info.kind() == Kind.GLOBAL_ARRAY && !headerChecksummed;
    }

    VariableDataset withoutTable() {
        return new VariableDataset(path, spec, dataset, attributes, null, null, -1, headerChecksummed);
    }

    private static VariableSpec<?> spec(
            String name, Hdf5Dataset dataset, @Nullable BlockInfo info, Hdf5Object.AttributeSet attributes) {
        ElementType element = dataset.element();
        DataType<?, ?> type = element.type();
        boolean scalar = dataset.extents().length == 0 && type != DataType.STRUCT;
        Kind kind = info != null ? info.kind() : scalar ? Kind.GLOBAL_VALUE : Kind.GLOBAL_ARRAY;
        String unreadable = dataset.unreadable();
        if (type == DataType.STRING && !kind.isValue() && isNetcdfChar(element, attributes)) {
            type = DataType.CHAR;
        } else if (type == DataType.STRUCT || (type == DataType.STRING && !kind.isValue())) {
            return VariableSpec.encoded(name, kind, element.stored(), unreadable);
        } else if (type == DataType.UINT8 && info != null && info.chars()) {
            type = DataType.CHAR;
        }
        return new VariableSpec<>(name, type, kind, type.size(), unreadable);
    }

    /** netCDF's library stores a char as a C string of one byte. h5netcdf pads it as NumPy does, but gives it dimensions. */
    private static boolean isNetcdfChar(ElementType element, Hdf5Object.AttributeSet attributes) {
        return element.size() == 1
                && (element.stored().form() == StoredType.Form.TERMINATED_TEXT
                        || attributes.messages().containsKey(NetcdfNames.DIMENSION_LIST));
    }
}
