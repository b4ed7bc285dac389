package org.jadios.hdf5.lib;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.nio.charset.StandardCharsets;
import java.util.function.ToLongFunction;
import org.bytedeco.hdf5.global.hdf5;
import org.bytedeco.javacpp.BytePointer;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.storage.StoragePath;

/**
 * The calls that take a user's name. {@code H5} passes names in modified UTF-8, which is wrong beyond U+FFFF, so such a
 * name goes through the JavaCPP binding of the same library, as bytes.
 */
final class Utf8NameCalls {
    private Utf8NameCalls() {}

    static long createFile(StoragePath file, long creation, long access) {
        int flags = HDF5Constants.H5F_ACC_TRUNC;
        return call(
                NativeLibrary.nameOf(file),
                name -> H5.H5Fcreate(name, flags, creation, access),
                name -> hdf5.H5Fcreate(name, flags, creation, access));
    }

    static long openFile(StoragePath file, int flags, long access) {
        return call(
                NativeLibrary.nameOf(file),
                name -> H5.H5Fopen(name, flags, access),
                name -> hdf5.H5Fopen(name, flags, access));
    }

    static long createGroup(long parent, String link, long linking, long creation) {
        return call(
                link,
                name -> H5.H5Gcreate(parent, name, linking, creation, H5P_DEFAULT),
                name -> hdf5.H5Gcreate2(parent, name, linking, creation, H5P_DEFAULT));
    }

    static long createDataset(long parent, String link, long type, long space, long linking, long creation) {
        return call(
                link,
                name -> H5.H5Dcreate(parent, name, type, space, linking, creation, H5P_DEFAULT),
                name -> hdf5.H5Dcreate2(parent, name, type, space, linking, creation, H5P_DEFAULT));
    }

    static long openDataset(long file, String path) {
        return call(path, name -> H5.H5Dopen(file, name, H5P_DEFAULT), name -> hdf5.H5Dopen2(file, name, H5P_DEFAULT));
    }

    /** Creates an attribute and writes it. One of chars is a big-endian uint8, to tell it from a real uint8. */
    static void writeAttribute(long owner, Attribute attribute) {
        try (NativeHandles ids = new NativeHandles()) {
            ElementBytes cells = ElementBytes.of(attribute);
            long type = attribute.type() == DataType.CHAR
                    ? HDF5Constants.H5T_STD_U8BE
                    : ids.type(attribute.type(), cells.size());
            long space = ids.space(attribute.isArray() ? new long[] {attribute.length()} : new long[0]);
            long creation = ids.properties(HDF5Constants.H5P_ATTRIBUTE_CREATE);
            H5.H5Pset_char_encoding(creation, HDF5Constants.H5T_CSET_UTF8);
            long id = call(
                    attribute.name(),
                    name -> H5.H5Acreate(owner, name, type, space, creation, H5P_DEFAULT),
                    name -> hdf5.H5Acreate2(owner, name, type, space, creation, H5P_DEFAULT));
            ids.keep(id, H5::H5Aclose);
            if (cells.bytes().length > 0) {
                H5.H5Awrite(id, type, cells.bytes());
            }
        }
    }

    private static long call(String name, ToLongFunction<String> plain, ToLongFunction<BytePointer> asBytes) {
        if (name.codePoints().allMatch(Character::isBmpCodePoint)) {
            return plain.applyAsLong(name);
        }
        if (!NativeLibrary.isBundled()) {
            throw new UnsupportedException("the system's HDF5 binding cannot pass the name '" + name + "'");
        }
        try (BytePointer bytes = new BytePointer((name + '\0').getBytes(StandardCharsets.UTF_8))) {
            long id = asBytes.applyAsLong(bytes);
            if (id < 0) {
                throw new HDF5Exception("the call failed for '" + name + "'");
            }
            return id;
        }
    }
}
