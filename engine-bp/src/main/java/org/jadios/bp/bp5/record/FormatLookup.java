package org.jadios.bp.bp5.record;

import org.jspecify.annotations.Nullable;

/**
 * Gives BP5's metadata decoders the field layout of a metadata record. A record holds only the id of its layout, which BP5
 * calls its <em>format</em>. A dataset on disk keeps the formats in {@code mmd.0}.
 */
public interface FormatLookup {
    /**
     * Returns the format of a record, or fails if it is not known.
     *
     * @param checked whether the format must have the hash that the record gives for it
     */
    RecordSchema of(MetadataBytes record, boolean checked);

    /** Returns the format of the given id, such as that of a struct array's elements, or null unless it is there and intact. */
    @Nullable
    FfsFormat find(FormatId id);
}
