package org.jadios.sst.net;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.storage.Host;
import org.jadios.storage.OwnerOnlyFiles;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The file {@code NAME.sst}, through which readers find the writer of the stream NAME. Whoever can read it can read the
 * stream, so only its owner may. The third line is jadios's own, and ADIOS2 does not read it.
 *
 * <pre>
 * #ADIOS2-SST v0
 * 0xHANDLE:CONTACT STRING
 * host HOSTNAME
 * </pre>
 */
public final class ContactFile {
    private static final String HEADING = "#ADIOS2-SST v0";
    private static final String HOST = "host ";
    private static final int LONGEST = 4096;

    private final StoragePath file;

    /**
     * What a contact file says.
     *
     * @param handle the secret that a reader must show
     * @param address that of the writer's rank 0
     * @param host the name of that rank's host, or nothing
     */
    public record Contact(long handle, NodeAddress address, String host) {}

    /** Names the contact file of a stream. */
    public ContactFile(StoragePath stream) {
        file = stream.resolveSibling(stream.name() + ".sst");
    }

    /** Returns the name of the host that this process runs on, or nothing. */
    public String localHost() {
        return Host.of(file).name();
    }

    /** Returns the file's content, or null if there is no file or it is empty. Fails if it is any other file. */
    public @Nullable Contact read() {
        List<String> lines = lines();
        if (lines.isEmpty()) {
            return null;
        }
        int colon = lines.size() < 2 ? -1 : lines.get(1).indexOf(':');
        if (!lines.get(0).equals(HEADING) || colon < 0) {
            throw new UsageException(file + " is not the contact file of an SST stream, so it is left as it is");
        }
        String handle = lines.get(1).substring(lines.get(1).startsWith("0x") ? 2 : 0, colon);
        boolean namesHost = lines.size() > 2 && lines.get(2).startsWith(HOST);
        try {
            return new Contact(
                    Long.parseUnsignedLong(handle, 16),
                    NodeAddress.parse(lines.get(1).substring(colon + 1)),
                    namesHost ? lines.get(2).substring(HOST.length()) : "");
        } catch (NumberFormatException | DamagedException e) {
            throw new DamagedException("the contact file " + file + " is damaged: remove it", e);
        }
    }

    private List<String> lines() {
        try {
            return new String(file.readStart(LONGEST), StandardCharsets.UTF_8)
                    .lines()
                    .map(String::strip)
                    .toList();
        } catch (NotFoundException e) {
            return List.of();
        }
    }

    /** Lists the file's folder, since NFS remembers that a name was missing until it notices that the folder has changed. */
    public void forgetCachedAbsence() {
        StoragePath folder = file.parent();
        if (folder != null && folder.isFolder()) {
            List<StoragePath> unused = folder.list();
        }
    }

    /** Creates or replaces the file, and any folders above it. */
    public void write(long handle, String contactString) {
        StoragePath folder = file.parent();
        if (folder != null) {
            folder.createFolder();
        }
        String text = HEADING + "\n" + start(handle) + contactString + "\n" + HOST + localHost() + "\n";
        OwnerOnlyFiles.write(file, text.getBytes(StandardCharsets.UTF_8));
    }

    private static String start(long handle) {
        return "0x" + Long.toHexString(handle) + ":";
    }

    /** Deletes the file, unless another writer has replaced it. */
    public void delete(long handle) {
        List<String> lines = lines();
        if (lines.size() > 1 && lines.get(1).startsWith(start(handle))) {
            file.delete();
        }
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
