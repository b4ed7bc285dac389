package org.jadios.hdf5.lib;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;
import static hdf.hdf5lib.HDF5Constants.H5S_SELECT_SET;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.core.kernel.ChunkGrid;
import org.jadios.storage.StoragePath;

/** Reads what jhdf cannot, virtual datasets and some chunk indexes of HDF5 1.10, through the native library. */
public final class NativeReader {
    private NativeReader() {}

    /**
     * Returns one tile of a dataset at its full extents, with the elements as they are stored. The file is open only
     * during the call, so it hinders no writer of this process.
     */
    public static byte[] read(StoragePath file, String path, int size, ChunkGrid tiles, long number) {
        byte[] bytes = new byte[Math.toIntExact(tiles.size() * size)];
        NativeLibrary.run("read " + path + " in", file, ids -> {
            long open = ids.keep(
                    Utf8NameCalls.openFile(file, HDF5Constants.H5F_ACC_RDONLY, ids.fileAccess()), H5::H5Fclose);
            long dataset = ids.keep(Utf8NameCalls.openDataset(open, path), H5::H5Dclose);
            long stored = ids.keep(H5.H5Dget_type(dataset), H5::H5Tclose);
            if (H5.H5Tget_size(stored) != size) {
                throw new DamagedException(path + " in " + file + " changed while it was being read");
            }
            long from = ids.keep(H5.H5Dget_space(dataset), H5::H5Sclose);
            long to = ids.space(tiles.chunkShape());
            Box box = tiles.box(number);
            if (box.ndim() > 0) {
                H5.H5Sselect_hyperslab(from, H5S_SELECT_SET, box.start(), null, box.count(), null);
                H5.H5Sselect_hyperslab(to, H5S_SELECT_SET, new long[box.ndim()], null, box.count(), null);
            }
            H5.H5Dread(dataset, stored, to, from, H5P_DEFAULT, bytes, false);
        });
        return bytes;
    }
}
