package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import org.jadios.storage.ByteBuilder;

/**
 * The record of {@code md.idx} that says which data file each writer uses, for all steps up to the next such record.
 *
 * <pre>
 * u8 'w', u64 length of the rest, u64 writers, u64 aggregators, u64 subfiles, u64 subfile of each writer
 * </pre>
 *
 * jadios stores 0 aggregators. That tells its steps from ADIOS2's, and makes an appending ADIOS2 write a map of its
 * own, where it would otherwise compare only the three counts and might go on with the wrong entries.
 *
 * @param bytes the whole record
 */
public record WriterMap(ByteBuffer bytes) {
    /** The first byte. */
    public static final byte KIND = 'w';

    /** Returns the map of writers that use the given subfiles. */
    public static WriterMap of(int[] subfileOfWriter, int subfiles) {
        ByteBuilder out = new ByteBuilder().putByte(KIND).putLong(lengthFor(subfileOfWriter.length));
        out.putLong(subfileOfWriter.length).putLong(0).putLong(subfiles);
        for (int subfile : subfileOfWriter) {
            out.putLong(subfile);
        }
        return new WriterMap(out.view());
    }

    /** Returns the length field of a map of that many writers, or -1 if there is no such map. */
    public static long lengthFor(long writers) {
        return writers < 1 || writers > MetadataBytes.LIMIT / 16 ? -1 : 8 * (3 + writers);
    }

    /** Returns the number of writers. */
    public int writers() {
        return (bytes.limit() - StepRecord.FIXED) / 8;
    }

    /** Returns whether jadios wrote this map, in which case its steps must have checksums. */
    public boolean isOurs() {
        return bytes.getLong(StepRecord.PREFIX + 8) == 0;
    }

    /** Returns the number of a writer's data file. */
    public long subfile(int writer) {
        return bytes.getLong(StepRecord.FIXED + 8 * writer);
    }
}
