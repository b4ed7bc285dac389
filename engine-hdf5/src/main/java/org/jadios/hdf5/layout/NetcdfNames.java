package org.jadios.hdf5.layout;

import java.util.Map;
import java.util.Set;
import org.jadios.Attribute;

/** The names by which netCDF-4, and HDF5's dimension scales beneath it, tie variables to dimensions. */
public final class NetcdfNames {
    /** The unlimited dimension along which the steps lie. */
    public static final String TIME = "time";

    /** The attribute by which a user names a variable's dimensions. The name is xarray's. */
    public static final String DIMENSIONS = "_ARRAY_DIMENSIONS";

    /** The attribute that makes a dataset a dimension, by having the value {@link #SCALE_CLASS}. */
    public static final String CLASS = "CLASS";

    public static final String SCALE_CLASS = "DIMENSION_SCALE";

    /** The attribute with a dimension's name, or with {@link #NO_COORDINATES}. */
    public static final String NAME = "NAME";

    /** Starts the {@link #NAME} of a dataset that gives a dimension its length and holds nothing. */
    public static final String NO_COORDINATES = "This is a netCDF dimension but not a netCDF variable.";

    /** The attribute of a variable that refers to its dimensions. */
    public static final String DIMENSION_LIST = "DIMENSION_LIST";

    /** The attribute of a dimension that refers back to its variables. No reader needs it. */
    public static final String REFERENCE_LIST = "REFERENCE_LIST";

    /** The attributes that belong to the format, and not to a user's data. */
    public static final Set<String> RESERVED = Set.of(
            CLASS, NAME, DIMENSION_LIST, REFERENCE_LIST, "_Netcdf4Coordinates", "_Netcdf4Dimid", "_NCProperties");

    private NetcdfNames() {}

    /** Returns whether a dataset with these attributes is a dimension without coordinates. */
    public static boolean isBareDimension(Map<String, Attribute> attributes) {
        Attribute name = attributes.get(NAME);
        return name != null
                && name.length() == 1
                && name.values().get(0) instanceof String text
                && text.startsWith(NO_COORDINATES);
    }
}
