package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import org.jadios.DamagedException;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The last 56 bytes of a BP3 file, which say where its three indices are. Early releases of ADIOS 1 write only the last
 * 28.
 *
 * <pre>
 * from the end  size  field
 *          -56    24  the producer, as text
 *          -32     3  its version
 *          -28    24  u64 positions of the process-group, variable and attribute indices, which cover all steps
 *           -4     1  non-zero for a big-endian writer
 *           -2     1  bit 0 is set if the data is in subfiles
 *           -1     1  3
 * </pre>
 *
 * @param end where the indices end at the latest
 */
record Bp3Footer(ProducerInfo origin, long groups, long variables, long attributes, long end, boolean hasSubfiles) {
    private static final int SIZE = 56;
    private static final int SHORT = 28;

    static Bp3Footer read(FilePool files, StoragePath file) {
        Bp3Footer footer = find(files, file);
        if (footer == null) {
            throw new DamagedException(file + " does not end with a BP3 footer");
        }
        return footer;
    }

    /**
     * Returns the footer, or null if there is none. A footer has the format's number, and the producer's text or
     * plausible positions.
     */
    static @Nullable Bp3Footer find(FilePool files, StoragePath file) {
        long size = files.size(file);
        if (size < SIZE) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.allocate(SIZE);
        files.read(file, size - SIZE, bytes);
        if (bytes.get(55) != 3 || (bytes.get(54) & ~3) != 0 || bytes.get(53) != 0) {
            return null;
        }
        ProducerInfo origin = ProducerInfo.of(3, bytes.get(52), bytes.slice(0, 24), bytes.slice(24, 3));
        bytes.order(origin.order());
        Bp3Footer footer = new Bp3Footer(
                origin,
                bytes.getLong(28),
                bytes.getLong(36),
                bytes.getLong(44),
                size - SHORT,
                (bytes.get(54) & 1) != 0);
        boolean plausible = footer.groups >= 0
                && footer.groups < footer.variables
                && footer.variables < footer.attributes
                && footer.attributes < footer.end;
        return plausible || !origin.producer().isEmpty() ? footer : null;
    }
}
