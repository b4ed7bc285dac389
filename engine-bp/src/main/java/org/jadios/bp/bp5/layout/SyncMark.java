package org.jadios.bp.bp5.layout;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.jadios.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code jadios.synced}, in which an open writer says how many steps are on disk. After a power cut, later
 * steps may be in the index although their bytes never arrived, and the mark tells that from damage.
 *
 * <pre>
 * offset  size  field, little-endian
 *      0     8  the number of steps
 *      8     8  the writer's token
 *     16     8  the boot id of the host, if all ranks run on it and no sync has failed; else 0
 *     24     4  CRC32C of those
 * </pre>
 *
 * The file has two such slots, which are written in turn, so that a torn write leaves one. The greater number counts.
 */
public record SyncMark(long steps, String token, long bootId) {
    /** The bytes of one slot. */
    public static final int SLOT = 28;

    private static final int CHECKED = 24;

    /** Reads a dataset's mark, or returns null if it has none. */
    public static @Nullable SyncMark read(Bp5Folder folder) {
        ByteBuffer slots;
        try {
            slots = ByteBuffer.wrap(folder.syncMark().readStart(2 * SLOT)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (NotFoundException e) {
            return null;
        }
        SyncMark best = null;
        for (int at = 0; at + SLOT <= slots.limit(); at += SLOT) {
            if (slots.getInt(at + CHECKED) == checksum(slots, at) && (best == null || slots.getLong(at) > best.steps)) {
                best = new SyncMark(
                        slots.getLong(at), HexFormat.of().toHexDigits(slots.getLong(at + 8)), slots.getLong(at + 16));
            }
        }
        return best;
    }

    /** Returns the given number of slots that hold this mark. */
    public ByteBuffer toBytes(int slots) {
        ByteBuffer bytes = ByteBuffer.allocate(slots * SLOT).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; bytes.hasRemaining(); at += SLOT) {
            bytes.putLong(steps).putLong(HexFormat.fromHexDigitsToLong(token)).putLong(bootId);
            bytes.putInt(checksum(bytes, at));
        }
        return bytes.flip();
    }

    private static int checksum(ByteBuffer slots, int at) {
        CRC32C crc = new CRC32C();
        crc.update(slots.slice(at, CHECKED));
        return (int) crc.getValue();
    }
}
