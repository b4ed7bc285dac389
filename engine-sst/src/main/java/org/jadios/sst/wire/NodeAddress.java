package org.jadios.sst.wire;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.ByteBuilder;

/**
 * Where one rank of an SST job listens, and which node must answer there. It travels as a <em>contact string</em>, the
 * base64 of a list of attributes:
 *
 * <pre>
 * u8 0 for little-endian, u8 number of integers, u8 number of others, u8 0,
 * for each integer, by rising signed key: u32 key, i32 value,
 * for each other: u32 key, u32 type, the value
 * </pre>
 *
 * @param host a name or a dotted IPv4 address; empty for a node that does not listen
 * @param nodeId 0 if the contact string has none
 */
public record NodeAddress(String host, int port, int nodeId) {
    private static final int PORT = 0x8DF2C994;
    private static final int ADDRESS = 0x98023901;
    private static final int NODE_ID = 0xC490E7DE;
    private static final int HOST = 0x67FB5BA4;
    private static final int TRANSPORT = 0x8EDF88D5;
    private static final int TUNNEL = 0x59F8F653;

    private static final int STRING = 3;
    private static final int OPAQUE = 4;
    private static final int LONGEST = 2048;

    /** Returns the contact string of a node that listens on an IPv4 address. */
    public static String contactString(InetSocketAddress listener, int nodeId) {
        ByteBuilder list = new ByteBuilder().putInt(3 << 8).putInt(PORT).putInt(listener.getPort());
        list.putInt(ADDRESS)
                .putInt(ByteBuffer.wrap(listener.getAddress().getAddress()).getInt());
        return Base64.getEncoder()
                .encodeToString(list.putInt(NODE_ID).putInt(nodeId).toArray());
    }

    /** Returns the contact string of a node that does not listen. ADIOS2 finds its open connection by the ID. */
    public static String contactString(int nodeId) {
        return Base64.getEncoder()
                .encodeToString(new ByteBuilder()
                        .putInt(1 << 8)
                        .putInt(NODE_ID)
                        .putInt(nodeId)
                        .toArray());
    }

    /** Decodes the contact string of a node that listens on TCP. */
    public static NodeAddress parse(String contact) {
        MetadataBytes list = decodeBase64(contact);
        String host = "";
        int port = 0;
        int nodeId = 0;
        long at = 4;
        for (long left = list.unsigned(1, 1); left > 0; left--, at += 8) {
            int value = (int) list.unsigned(at + 4, 4);
            switch ((int) list.unsigned(at, 4)) {
                case PORT -> port = value;
                case ADDRESS ->
                    host = (value >>> 24) + "." + (value >> 16 & 255) + "." + (value >> 8 & 255) + "." + (value & 255);
                case NODE_ID -> nodeId = value;
                default -> {}
            }
        }
        for (long left = list.unsigned(2, 1); left > 0; left--) {
            int key = (int) list.unsigned(at, 4);
            long type = list.unsigned(at + 4, 4);
            if (key == TRANSPORT || key == TUNNEL) {
                throw new UnsupportedException(
                        "its writer does not listen on plain TCP: set ControlTransport=sockets on the writer");
            }
            if (key == HOST && type == STRING) {
                host = list.string(at + 10);
            }
            at += 8
                    + (type == STRING || type == OPAQUE
                            ? (2 + list.unsigned(at + 8, 2) + 3) / 4 * 4
                            : type == 2 || type == 8 ? 8 : 4);
        }
        if (list.unsigned(0, 1) != 0 || host.isEmpty() || port < 1 || port > 0xffff) {
            throw new DamagedException("an SST contact string names no host and port");
        }
        return new NodeAddress(host, port, nodeId);
    }

    private static MetadataBytes decodeBase64(String contact) {
        if (contact.length() > LONGEST) {
            throw new DamagedException("an SST contact string has " + contact.length() + " characters");
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(contact));
            return new MetadataBytes(bytes.order(ByteOrder.LITTLE_ENDIAN), "an SST contact string", 0);
        } catch (IllegalArgumentException e) {
            throw new DamagedException("an SST contact string is not base64", e);
        }
    }

    /** Returns whether only programs on the node's own host can reach it. */
    public boolean isLoopback() {
        return host.startsWith("127.") || host.equals("localhost");
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
