package org.jadios.bp.bp5.record;

/** Finds the format that a record names, wherever an engine keeps its formats. */
public interface FormatLookup {
    /**
     * Returns the format of a record, or fails if it is not known.
     *
     * @param checked whether the format must have the hash that the record gives for it
     */
    RecordSchema of(MetadataBytes record, boolean checked);
}
