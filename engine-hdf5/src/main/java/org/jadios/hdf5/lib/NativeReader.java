package org.jadios.hdf5.lib;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;
import static hdf.hdf5lib.HDF5Constants.H5S_SELECT_SET;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.nio.charset.StandardCharsets;
import java.util.function.ToLongFunction;
import org.bytedeco.hdf5.global.hdf5;
import org.bytedeco.javacpp.BytePointer;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.StoragePath;

/**
 * Reads through the native HDF5 library what jhdf cannot: virtual datasets, and some chunk indexes of HDF5 1.10.
 */
public final class NativeReader {
    private NativeReader() {}

    /**
     * Returns one chunk of a dataset at its full extents, with the elements as they are stored. The file is open only
     * during the call, so it hinders no writer of this process.
     */
    public static byte[] read(StoragePath file, String path, int size, ChunkGrid grid, long number) {
        byte[] bytes = new byte[Math.toIntExact(grid.size() * size)];
        NativeLibrary.run("read " + path + " in", file, ids -> {
            long access = ids.fileAccess();
            long open = ids.keep(
                    open(
                            NativeLibrary.nameOf(file),
                            name -> H5.H5Fopen(name, HDF5Constants.H5F_ACC_RDONLY, access),
                            name -> hdf5.H5Fopen(name, HDF5Constants.H5F_ACC_RDONLY, access)),
                    H5::H5Fclose);
            long dataset = ids.keep(
                    open(
                            path,
                            name -> H5.H5Dopen(open, name, H5P_DEFAULT),
                            name -> hdf5.H5Dopen2(open, name, H5P_DEFAULT)),
                    H5::H5Dclose);
            long stored = ids.keep(H5.H5Dget_type(dataset), H5::H5Tclose);
            if (H5.H5Tget_size(stored) != size) {
                throw new DamagedException(path + " in " + file + " changed while it was being read");
            }
            long from = ids.keep(H5.H5Dget_space(dataset), H5::H5Sclose);
            long to = ids.space(grid.chunkShape());
            Box box = grid.box(number);
            if (box.ndim() > 0) {
                H5.H5Sselect_hyperslab(from, H5S_SELECT_SET, box.start(), null, box.count(), null);
                H5.H5Sselect_hyperslab(to, H5S_SELECT_SET, new long[box.ndim()], null, box.count(), null);
            }
            H5.H5Dread(dataset, stored, to, from, H5P_DEFAULT, bytes, false);
        });
        return bytes;
    }

    /**
     * Opens something by its name. {@code H5} passes names in modified UTF-8, which is wrong beyond U+FFFF, so such a name goes
     * through the JavaCPP binding of the same library, as bytes.
     */
    private static long open(String name, ToLongFunction<String> asString, ToLongFunction<BytePointer> asBytes) {
        if (name.codePoints().allMatch(Character::isBmpCodePoint)) {
            return asString.applyAsLong(name);
        }
        try (BytePointer bytes = new BytePointer((name + '\0').getBytes(StandardCharsets.UTF_8))) {
            long id = asBytes.applyAsLong(bytes);
            if (id < 0) {
                throw new HDF5Exception("'" + name + "' cannot be opened");
            }
            return id;
        }
    }
}
