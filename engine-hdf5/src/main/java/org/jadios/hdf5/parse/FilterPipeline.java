package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;
import static org.jadios.hdf5.parse.AddressSpace.text;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.DamagedException;

/**
 * The filters that a writer applied to a dataset's chunks or a heap's blocks, in its order, from the filter pipeline message
 * (HDF5 File Format Specification, IV.A.2.l).
 *
 * @param storedNames the name that the file gives each filter, which may be empty
 */
record FilterPipeline(List<Filter> filters, List<String> storedNames) {
    private static final int MAX_FILTERS = 32;

    /** From version 2 on, only filters with at least this id have a name. */
    private static final int FIRST_NAMED_ID = 256;

    static FilterPipeline decode(ByteBuffer bytes) {
        int version = bytes.get();
        int count = bytes.get() & 0xff;
        if (version < 1 || version > 2 || count > MAX_FILTERS) {
            throw new DamagedException("its list of filters has the version " + version + " and " + count + " entries");
        }
        skip(bytes, version == 1 ? 6 : 0);
        FilterPipeline pipeline = new FilterPipeline(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < count; i++) {
            int id = bytes.getChar();
            int nameBytes = version == 1 || id >= FIRST_NAMED_ID ? bytes.getChar() : 0;
            skip(bytes, 2);
            long[] parameters = new long[bytes.getChar()];
            pipeline.storedNames.add(text(take(bytes, nameBytes)));
            for (int p = 0; p < parameters.length; p++) {
                parameters[p] = bytes.getInt();
            }
            skip(bytes, version == 1 ? 4 * (parameters.length % 2) : 0);
            pipeline.filters.add(new Filter(id, parameters));
        }
        return pipeline;
    }
}
