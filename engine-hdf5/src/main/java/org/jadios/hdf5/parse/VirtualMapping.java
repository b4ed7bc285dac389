package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;

/**
 * One stored mapping of a virtual dataset: which of its elements come from which of another dataset (HDF5 File Format
 * Specification, III.F).
 *
 * @param file the source's file, or {@code .} for the same. In this and the next, {@code %b} stands for a block's number.
 * @param dataset the source's path in that file
 */
record VirtualMapping(String file, String dataset, StoredSelection source, StoredSelection target) {
    static final String SAME_FILE = ".";

    private static final int FILE_AS_EARLIER = 1;
    private static final int DATASET_AS_EARLIER = 2;
    private static final int IN_SAME_FILE = 4;

    /** Decodes the heap object with all mappings of a dataset. Version 1 is that of HDF5 2, which stores a name only once. */
    static List<VirtualMapping> decodeAll(AddressSpace space, ByteBuffer object) {
        ByteBuffer bytes = ObjectHeader.withoutChecksum(object);
        int version = bytes.get() & 0xff;
        if (version > 1) {
            throw new UnsupportedException("its mappings have the unknown version " + version);
        }
        List<VirtualMapping> all = new ArrayList<>();
        for (long left = space.length(bytes); left != 0; left--) {
            int flags = version == 0 ? 0 : bytes.get();
            String file = (flags & IN_SAME_FILE) != 0
                    ? SAME_FILE
                    : (flags & FILE_AS_EARLIER) != 0 ? earlier(space, bytes, all).file : AddressSpace.takeText(bytes);
            String dataset = (flags & DATASET_AS_EARLIER) != 0
                    ? earlier(space, bytes, all).dataset
                    : AddressSpace.takeText(bytes);
            all.add(new VirtualMapping(file, dataset, StoredSelection.decode(bytes), StoredSelection.decode(bytes)));
        }
        return all;
    }

    private static VirtualMapping earlier(AddressSpace space, ByteBuffer bytes, List<VirtualMapping> all) {
        long number = space.length(bytes);
        if (number < 0 || number >= all.size()) {
            throw new DamagedException("a mapping takes a name from one that does not come before it");
        }
        return all.get((int) number);
    }

    /** Returns whether each block of the target has a source of its own. */
    boolean isSeries() {
        return hasNumber(file) || hasNumber(dataset);
    }

    static boolean hasNumber(String pattern) {
        return !expand(pattern, 0).equals(expand(pattern, 1));
    }

    /** Returns a name with a block's number for {@code %b}, and a percent sign for two. */
    static String expand(String pattern, long block) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < pattern.length(); i++) {
            if (pattern.startsWith("%b", i)) {
                name.append(block);
                i++;
            } else {
                name.append(pattern.charAt(i));
                i += pattern.startsWith("%%", i) ? 1 : 0;
            }
        }
        return name.toString();
    }
}
