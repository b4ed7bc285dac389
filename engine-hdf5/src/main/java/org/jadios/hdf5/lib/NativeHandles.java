package org.jadios.hdf5.lib;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongConsumer;
import org.jadios.DataType;

/** Identifiers of the native library that are closed together, the latest first. */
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

    /** Returns how files are opened: without HDF5's lock, which would keep h5py from a file that is being written. */
    long fileAccess() {
        long access = properties(HDF5Constants.H5P_FILE_ACCESS);
        H5.H5Pset_file_locking(access, false, true);
        return access;
    }

    /** Returns the little-endian type of an element. The size is that of a string. */
    long type(DataType<?, ?> type, int size) {
        if (type.isComplex()) {
            long part = type == DataType.COMPLEX64 ? HDF5Constants.H5T_IEEE_F32LE : HDF5Constants.H5T_IEEE_F64LE;
            long pair = keep(H5.H5Tcreate(HDF5Constants.H5T_COMPOUND, type.size()), H5::H5Tclose);
            H5.H5Tinsert(pair, "r", 0, part);
            H5.H5Tinsert(pair, "i", type.size() / 2, part);
            return pair;
        }
        if (type == DataType.STRING) {
            long string = keep(H5.H5Tcopy(HDF5Constants.H5T_C_S1), H5::H5Tclose);
            H5.H5Tset_size(string, size);
            H5.H5Tset_cset(string, HDF5Constants.H5T_CSET_UTF8);
            H5.H5Tset_strpad(string, HDF5Constants.H5T_STR_NULLPAD);
            return string;
        }
        if (type == DataType.LONG_DOUBLE) {
            // Spelled out, because the native long double is x86's on some platforms only.
            long extended = keep(H5.H5Tcopy(HDF5Constants.H5T_IEEE_F64LE), H5::H5Tclose);
            H5.H5Tset_size(extended, 16);
            H5.H5Tset_precision(extended, 80L);
            H5.H5Tset_fields(extended, 79L, 64L, 15L, 0L, 64L);
            H5.H5Tset_ebias(extended, 16383L);
            H5.H5Tset_norm(extended, HDF5Constants.H5T_NORM_NONE);
            return extended;
        }
        if (type == DataType.FLOAT32 || type == DataType.FLOAT64) {
            return type.size() == 4 ? HDF5Constants.H5T_IEEE_F32LE : HDF5Constants.H5T_IEEE_F64LE;
        }
        boolean unsigned = type.isUnsigned() || type == DataType.CHAR;
        return switch (type.size()) {
            case 1 -> unsigned ? HDF5Constants.H5T_STD_U8LE : HDF5Constants.H5T_STD_I8LE;
            case 2 -> unsigned ? HDF5Constants.H5T_STD_U16LE : HDF5Constants.H5T_STD_I16LE;
            case 4 -> unsigned ? HDF5Constants.H5T_STD_U32LE : HDF5Constants.H5T_STD_I32LE;
            default -> unsigned ? HDF5Constants.H5T_STD_U64LE : HDF5Constants.H5T_STD_I64LE;
        };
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
