package org.jadios.hdf5.lib;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;

/**
 * Keeps identifiers of the native HDF5 library, and closes them together, the latest first.
 */
final class NativeHandles implements AutoCloseable {
    private final Deque<Runnable> closers = new ArrayDeque<>();

    long keep(long id, LongConsumer close) {
        closers.push(() -> close.accept(id));
        return id;
    }

    long properties(long kind) {
        return keep(H5.H5Pcreate(kind), H5::H5Pclose);
    }

    /** Returns a dataspace, which without extents is a scalar's. */
    long space(long[] extents) {
        return keep(
                extents.length == 0
                        ? H5.H5Screate(HDF5Constants.H5S_SCALAR)
                        : H5.H5Screate_simple(extents.length, extents, null),
                H5::H5Sclose);
    }

    /** Returns how files are opened: without HDF5's lock, which would hinder other programs. */
    long fileAccess() {
        long access = properties(HDF5Constants.H5P_FILE_ACCESS);
        H5.H5Pset_file_locking(access, false, true);
        return access;
    }

    @Override
    public void close() {
        HDF5Exception failure = null;
        while (!closers.isEmpty()) {
            try {
                closers.pop().run();
            } catch (HDF5Exception e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
