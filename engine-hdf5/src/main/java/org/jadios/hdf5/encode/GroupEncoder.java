package org.jadios.hdf5.encode;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.parse.SymbolLookup;
import org.jadios.hdf5.parse.SymbolTable;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the links of one group, and encodes them each time that the group is written. A few links are messages of the
 * header (HDF5 File Format Specification, IV.A.2.g). More go into a {@link SymbolTree}.
 */
public final class GroupEncoder {
    private static final int MAX_IN_HEADER = 32;

    private static final int TWO_BYTE_LENGTH = 0x01;
    private static final int HAS_CREATION_ORDER = 0x04;
    private static final int HAS_TYPE = 0x08;
    private static final int HAS_CHARACTER_SET = 0x10;
    private static final int SOFT = 1;
    private static final int UTF8 = 1;
    private static final int TRACKED_AND_INDEXED = 3;

    private final NodeWidths widths;
    private final boolean keepOrder;
    private final Map<String, GroupLink> links = new LinkedHashMap<>();
    private @Nullable SymbolTree tree;
    private String previousName = "";

    /** A symbol table cannot hold a link to another file. */
    private boolean hasExternalLink;

    /**
     * Starts a group without links.
     *
     * @param keepOrder whether to record the order in which links were created, without which netCDF does not write to a file
     */
    public GroupEncoder(NodeWidths widths, boolean keepOrder) {
        this.widths = widths;
        this.keepOrder = keepOrder;
    }

    /** Takes on the links of a stored group, and its symbol table if that can be continued. */
    public void resume(Hdf5Object group) {
        SymbolTable table = group.symbolTable();
        (table == null ? group.links() : table.links()).forEach(this::put);
        if (table != null
                && table.canBeContinued()
                && !keepOrder
                && widths.equals(group.file().nodeWidths())) {
            tree = new SymbolTree(widths, table);
        }
    }

    /**
     * Continues a stored symbol table without reading it all. Links can then be put, but not listed or removed.
     *
     * @param newest the name that was put last
     */
    public void resume(SymbolLookup stored, String newest) {
        tree = new SymbolTree(widths, stored, newest);
    }

    /** Returns the links by name. */
    public Map<String, GroupLink> links() {
        return Collections.unmodifiableMap(links);
    }

    /** Adds or replaces a link. */
    public void put(String name, GroupLink link) {
        boolean isNew = links.put(name, link) == null;
        hasExternalLink |= link.external() != null;
        if (tree != null) {
            if (!tree.hasName(name)) {
                expectSeries(tree, name);
            }
            tree.put(name, link);
        }
        if (isNew) {
            previousName = name;
        }
    }

    /**
     * Stores in advance the names that follow if this one and the one before it begin a series, such as openPMD's iterations
     * 100 and 200. Otherwise each new link would have all names written again. Wrong guesses at most triple the names.
     */
    private void expectSeries(SymbolTree table, String name) {
        String prefix = withoutNumber(name);
        if (table.nameCount() > 2 * links.size()
                || prefix.equals(name)
                || previousName.equals(prefix)
                || !withoutNumber(previousName).equals(prefix)) {
            return;
        }
        long number = Long.parseLong(name.substring(prefix.length()));
        long stride = number - Long.parseLong(previousName.substring(prefix.length()));
        int width = name.length() - prefix.length();
        for (int ahead = 0; stride > 0 && ahead < links.size(); ahead++) {
            String digits = Long.toString(number + ahead * stride);
            table.addName(prefix + "0".repeat(Math.max(0, width - digits.length())) + digits);
        }
    }

    /** Returns a name without its last digits, of which at most nine count. */
    private static String withoutNumber(String name) {
        int end = name.length();
        while (end > 0 && end > name.length() - 9 && name.charAt(end - 1) >= '0' && name.charAt(end - 1) <= '9') {
            end--;
        }
        return name.substring(0, end);
    }

    /** Removes a link. A symbol table is then built anew. */
    public void remove(String name) {
        links.remove(name);
        tree = null;
    }

    /** Returns whether putting a link of this name would have the names of all links written again. */
    public boolean lacksName(String name) {
        SymbolTree table = tree();
        return table != null && !table.hasName(name);
    }

    /** Stores the name of a future link in advance, in a group that {@link #lacksName}s. */
    public void addName(String name) {
        Objects.requireNonNull(tree).addName(name);
    }

    private @Nullable SymbolTree tree() {
        if (tree == null && links.size() > MAX_IN_HEADER && !keepOrder && !hasExternalLink) {
            tree = new SymbolTree(widths);
            for (Map.Entry<String, GroupLink> link : links.entrySet()) {
                tree.put(link.getKey(), link.getValue());
            }
        }
        return tree;
    }

    /** Writes what lies outside the header, and returns the header's messages. The caller may add to the list. */
    public List<HeaderMessage> write(MetadataBuffer out) {
        List<HeaderMessage> messages = new ArrayList<>();
        SymbolTree table = tree();
        if (table != null) {
            messages.add(table.write(out));
            return messages;
        }
        ByteBuilder bytes = new ByteBuilder().putByte(0).putByte(keepOrder ? TRACKED_AND_INDEXED : 0);
        if (keepOrder) {
            bytes.putLong(links.size()).putLong(MetadataBuffer.UNDEFINED);
        }
        bytes.putLong(MetadataBuffer.UNDEFINED).putLong(MetadataBuffer.UNDEFINED);
        messages.add(new HeaderMessage(HeaderMessage.LINK_INFO, bytes.toArray()));
        messages.add(new HeaderMessage(HeaderMessage.GROUP_INFO, new byte[2]));
        long order = 0;
        for (Map.Entry<String, GroupLink> link : links.entrySet()) {
            encodeLink(bytes.clear(), link.getKey(), link.getValue(), order++);
            messages.add(new HeaderMessage(HeaderMessage.LINK, bytes.toArray()));
        }
        return messages;
    }

    private void encodeLink(ByteBuilder bytes, String name, GroupLink link, long order) {
        GroupLink.External external = link.external();
        String path = link.path();
        boolean hard = external == null && path == null;
        bytes.putByte(1)
                .putByte(TWO_BYTE_LENGTH
                        | HAS_CHARACTER_SET
                        | (keepOrder ? HAS_CREATION_ORDER : 0)
                        | (hard ? 0 : HAS_TYPE));
        if (!hard) {
            bytes.putByte(external == null ? SOFT : external.type());
        }
        if (keepOrder) {
            bytes.putLong(order);
        }
        putCounted(bytes.putByte(UTF8), name.getBytes(StandardCharsets.UTF_8));
        if (external != null) {
            putCounted(bytes, external.value());
        } else if (path != null) {
            putCounted(bytes, path.getBytes(StandardCharsets.UTF_8));
        } else {
            bytes.putLong(link.address());
        }
    }

    private static void putCounted(ByteBuilder bytes, byte[] value) {
        bytes.putShort(value.length).put(value);
    }
}
