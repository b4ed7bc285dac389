package org.jadios.hdf5.layout;

/**
 * How many entries the nodes of all symbol tables in an HDF5 file have room for, which its superblock says.
 *
 * @param leafK half the links of a symbol node
 * @param internalK half the children of a node of the B-tree above those
 */
public record NodeWidths(int leafK, int internalK) {
    /** HDF5's default. */
    public static final NodeWidths DEFAULT = new NodeWidths(4, 16);

    /** Those of files that jadios 1 created. No other program uses them. */
    public static final NodeWidths OF_JADIOS_1 = new NodeWidths(1024, 16);

    /** Returns whether these are {@link #OF_JADIOS_1}. */
    public boolean areOfJadios1() {
        return leafK == OF_JADIOS_1.leafK && internalK == OF_JADIOS_1.internalK;
    }
}
