package org.jadios.tests.steps;

import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;
import static hdf.hdf5lib.HDF5Constants.H5S_ALL;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.HDF5Constants;
import java.nio.file.Path;
import org.bytedeco.javacpp.Loader;

/** A file as the HDF5 library itself sees it, so that tests have a judge on a machine with nothing but Maven. */
public final class NativeJudge implements AutoCloseable {
    static {
        Path unpacked = Path.of(Loader.load(org.bytedeco.hdf5.hdf5_java.class));
        System.setProperty(
                "hdf.hdf5lib.H5.hdf5lib",
                unpacked.resolveSibling(System.mapLibraryName("hdf5_java")).toString());
    }

    private final long file;

    private NativeJudge(Path path, int mode) {
        file = H5.H5Fopen(path.toString(), mode, H5P_DEFAULT);
    }

    /** Opens a file for reading. */
    public static NativeJudge reading(Path path) {
        return new NativeJudge(path, HDF5Constants.H5F_ACC_RDONLY);
    }

    /** Opens a file for changes, as its owner might. */
    public static NativeJudge editing(Path path) {
        return new NativeJudge(path, HDF5Constants.H5F_ACC_RDWR);
    }

    /** Returns the number of a group's links. */
    public long linkCount(String group) {
        return H5.H5Gget_info_by_name(file, group, H5P_DEFAULT).nlinks;
    }

    /** Returns the number of an object's attributes. */
    public long attributeCount(String object) {
        return H5.H5Oget_info_by_name(file, object, H5P_DEFAULT).num_attrs;
    }

    /** Returns the elements of a dataset of numbers. */
    public double[] read(String path) {
        long dataset = H5.H5Dopen(file, path, H5P_DEFAULT);
        try {
            double[] elements = new double[length(H5.H5Dget_space(dataset))];
            if (elements.length > 0) {
                H5.H5Dread_double(dataset, HDF5Constants.H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, elements);
            }
            return elements;
        } finally {
            H5.H5Dclose(dataset);
        }
    }

    /** Returns one column of a matrix of numbers. */
    public double[] readColumn(String path, int rows, long column) {
        long dataset = H5.H5Dopen(file, path, H5P_DEFAULT);
        long from = H5.H5Dget_space(dataset);
        long to = H5.H5Screate_simple(2, new long[] {rows, 1}, null);
        try {
            H5.H5Sselect_hyperslab(
                    from, HDF5Constants.H5S_SELECT_SET, new long[] {0, column}, null, new long[] {rows, 1}, null);
            double[] elements = new double[rows];
            H5.H5Dread_double(dataset, HDF5Constants.H5T_NATIVE_DOUBLE, to, from, H5P_DEFAULT, elements);
            return elements;
        } finally {
            H5.H5Sclose(to);
            H5.H5Sclose(from);
            H5.H5Dclose(dataset);
        }
    }

    /** Returns the elements of an attribute of numbers. */
    public double[] attribute(String object, String name) {
        long attribute = H5.H5Aopen_by_name(file, object, name, H5P_DEFAULT, H5P_DEFAULT);
        try {
            double[] elements = new double[length(H5.H5Aget_space(attribute))];
            H5.H5Aread_double(attribute, HDF5Constants.H5T_NATIVE_DOUBLE, elements);
            return elements;
        } finally {
            H5.H5Aclose(attribute);
        }
    }

    private static int length(long space) {
        try {
            return (int) H5.H5Sget_simple_extent_npoints(space);
        } finally {
            H5.H5Sclose(space);
        }
    }

    /** Creates a group. */
    public void createGroup(String path) {
        H5.H5Gclose(H5.H5Gcreate(file, path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    }

    /** Removes a link. */
    public void delete(String path) {
        H5.H5Ldelete(file, path, H5P_DEFAULT);
    }

    /** Adds an attribute of one number. */
    public void addAttribute(String object, String name, double value) {
        long space = H5.H5Screate(HDF5Constants.H5S_SCALAR);
        long attribute = H5.H5Acreate_by_name(
                file, object, name, HDF5Constants.H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5.H5Awrite_double(attribute, HDF5Constants.H5T_NATIVE_DOUBLE, new double[] {value});
        H5.H5Aclose(attribute);
        H5.H5Sclose(space);
    }

    @Override
    public void close() {
        H5.H5Fclose(file);
    }
}
