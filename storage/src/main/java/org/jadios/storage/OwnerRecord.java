package org.jadios.storage;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jadios.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * The content of a dataset's owner file, which says who is writing the dataset and when it last gave a sign of life. Each
 * field is a line of text, and only the heartbeat is ever rewritten.
 *
 * @param token 16 hex digits that tell this writer from all others
 * @param heartbeat the writer's clock in milliseconds since 1970, as 20 digits
 * @param pid the id of rank 0's process
 * @param host the name of its host
 * @param lockIdentity the lock file's device and inode on that host. A copy of the dataset has the same owner file, but
 *     another lock file. In an object store it is the {@link Host#processTable} instead.
 * @param hosts the number of hosts on which the writer has ranks
 */
record OwnerRecord(String token, long heartbeat, long pid, String host, String lockIdentity, int hosts) {
    /** An owner file that is empty or garbled: its writer is just starting, or crashed at that moment. */
    static final OwnerRecord UNKNOWN = new OwnerRecord("unknown", 0, 0, "?", "", 1);

    static final int HEARTBEAT_OFFSET = 17;

    /** The heartbeat of a writer that has given up a dataset in an object store without closing it. */
    static final long GONE = 1;

    private static final int LONGEST = 4096;
    private static final int HEARTBEAT_DIGITS = 20;

    /** Returns the record of a writer in this process. */
    static OwnerRecord ofThisProcess(String token, StoragePath lockFile, int hosts) {
        return new OwnerRecord(
                token,
                System.currentTimeMillis(),
                Host.processId(),
                Host.of(lockFile).name(),
                lockFile.identity().toString(),
                hosts);
    }

    /** Returns the record of a writer in this process that writes to an object store. */
    static OwnerRecord inObjectStore(String token, long heartbeat, StoragePath lockFile, int hosts) {
        Host host = Host.of(lockFile);
        return new OwnerRecord(token, heartbeat, Host.processId(), host.name(), host.processTable(), hosts);
    }

    /** Returns the owner file that goes with a lock file. In an object store they are one. */
    static StoragePath fileFor(StoragePath lockFile) {
        return lockFile.storage().isObjectStore() ? lockFile : lockFile.resolveSibling(lockFile.name() + "-owner");
    }

    /** Reads an owner file afresh, or returns null if there is none. */
    static @Nullable OwnerRecord read(StoragePath file) {
        String[] lines;
        try {
            lines = new String(file.readStart(LONGEST), StandardCharsets.UTF_8).split("\n", -1);
        } catch (NotFoundException e) {
            return null;
        }
        try {
            return lines.length == 7 && lines[0].length() == HEARTBEAT_OFFSET - 1
                    ? new OwnerRecord(
                            HexFormat.of().toHexDigits(Long.parseUnsignedLong(lines[0], 16)),
                            Long.parseLong(lines[1]),
                            Long.parseLong(lines[2]),
                            lines[3],
                            lines[4],
                            Integer.parseInt(lines[5]))
                    : UNKNOWN;
        } catch (NumberFormatException e) {
            return UNKNOWN;
        }
    }

    ByteBuffer toBytes() {
        String text =
                token + "\n" + digits(heartbeat) + "\n" + pid + "\n" + host + "\n" + lockIdentity + "\n" + hosts + "\n";
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns the bytes that go at {@link #HEARTBEAT_OFFSET}. */
    static ByteBuffer newHeartbeat() {
        return StandardCharsets.US_ASCII.encode(digits(System.currentTimeMillis()));
    }

    private static String digits(long time) {
        String text = Long.toString(time);
        return "0".repeat(HEARTBEAT_DIGITS - text.length()) + text;
    }

    boolean isOn(Host other) {
        return host.equals(other.name());
    }

    /** Returns whether all of the writer's ranks are on the given host. */
    boolean isOnlyOn(Host other) {
        return hosts == 1 && isOn(other);
    }

    /** Returns whether the other record shows the same writer, which has given no sign of life since. */
    boolean isSameBeat(@Nullable OwnerRecord other) {
        return other != null && token.equals(other.token) && heartbeat == other.heartbeat;
    }
}
