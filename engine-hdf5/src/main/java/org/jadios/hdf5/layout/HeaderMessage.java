package org.jadios.hdf5.layout;

/** One message of an HDF5 object header, still encoded (HDF5 File Format Specification, IV.A.2). */
@SuppressWarnings("ArrayRecordComponent")
public record HeaderMessage(int type, int flags, byte[] content) {
    public static final int DATASPACE = 1;
    public static final int LINK_INFO = 2;
    public static final int DATATYPE = 3;
    public static final int OLD_FILL_VALUE = 4;
    public static final int FILL_VALUE = 5;
    public static final int LINK = 6;
    public static final int EXTERNAL_FILES = 7;
    public static final int LAYOUT = 8;
    public static final int GROUP_INFO = 10;
    public static final int FILTERS = 11;
    public static final int ATTRIBUTE = 12;
    public static final int CONTINUATION = 16;
    public static final int SYMBOL_TABLE = 17;
    public static final int MODIFICATION_TIME = 18;
    public static final int ATTRIBUTE_INFO = 21;
    public static final int REFERENCE_COUNT = 22;

    /** Creates a message without flags. */
    public HeaderMessage(int type, byte[] content) {
        this(type, 0, content);
    }
}
