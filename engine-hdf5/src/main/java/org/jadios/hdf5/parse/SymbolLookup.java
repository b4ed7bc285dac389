package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jspecify.annotations.Nullable;

/**
 * Reads single nodes and names of a symbol table that jadios wrote, so that an append need not read a link for every
 * earlier step. {@link SymbolTable} reads a whole table, and describes the structures.
 */
public final class SymbolLookup {
    /** The level of a link. */
    public static final int LINK_LEVEL = SymbolTable.SYMBOL_NODE_LEVEL - 1;

    private static final int HEAP_HEADER_BYTES = 32;
    private static final int ENTRY_BYTES = 40;

    private final Hdf5File file;
    private final long rootAddress;
    private final long heapAddress;
    private final long namesAddress;
    private final long namesLength;
    private final boolean hasFreeSpace;
    private final Map<Integer, byte[]> names = new HashMap<>();

    /**
     * A node of the B-tree, a symbol node or a link, by its level, as its parent refers to it.
     *
     * @param address that of the node, or of a hard link's object
     * @param nameOffset where the heap has the name of the link, or of the last link below the node
     * @param pathOffset where it has the path of a soft link; otherwise -1
     */
    public record Child(int level, long address, int nameOffset, int pathOffset) {}

    SymbolLookup(AddressSpace space, ObjectHeader group) {
        file = space.file();
        ByteBuffer message = group.require(space, HeaderMessage.SYMBOL_TABLE);
        rootAddress = message.getLong();
        heapAddress = message.getLong();
        ByteBuffer heap = space.withSignature(heapAddress, HEAP_HEADER_BYTES, "HEAP");
        namesLength = heap.getLong(8);
        hasFreeSpace = heap.getLong(16) != SymbolTable.NO_FREE_SPACE;
        namesAddress = heap.getLong(24);
    }

    /**
     * Returns whether the heap's header is as jadios writes it. If not, it is damaged, or another program has added or
     * removed a link, and so may have changed any node.
     */
    public boolean hasHeapOfJadios() {
        return !hasFreeSpace
                && namesAddress == heapAddress + HEAP_HEADER_BYTES
                && namesLength > 0
                && namesLength <= file.size() - namesAddress;
    }

    /** Returns the address of the heap's header. */
    public long heapAddress() {
        return heapAddress;
    }

    /** Returns the root of the B-tree, without a name. */
    public Child root() {
        return new Child(file.treeNode(rootAddress, Long.BYTES).level(), rootAddress, 0, -1);
    }

    /** Reads the children of a node, of which there is at least one. */
    public List<Child> children(long address, int level) {
        List<Child> children = level == SymbolTable.SYMBOL_NODE_LEVEL ? links(address) : subtrees(address, level);
        if (children.isEmpty()) {
            throw unexpected(address);
        }
        return children;
    }

    private List<Child> subtrees(long address, int level) {
        TreeNode node = file.treeNode(address, Long.BYTES);
        if (node.level() != level || node.hasSiblings()) {
            throw unexpected(address);
        }
        List<Child> children = new ArrayList<>();
        for (int i = 0; i < node.children().length; i++) {
            int nameOffset = ElementArray.littleEndian(node.keys().get(i + 1)).getInt();
            children.add(new Child(level - 1, node.children()[i], nameOffset, -1));
        }
        return children;
    }

    private List<Child> links(long address) {
        try {
            AddressSpace space = new AddressSpace(file);
            int count = space.withSignature(address, 8, "SNOD").getChar(6);
            ByteBuffer entries = space.map(address + 8, (long) count * ENTRY_BYTES);
            List<Child> links = new ArrayList<>();
            for (int at = 0; at < entries.limit(); at += ENTRY_BYTES) {
                int pathOffset = entries.getInt(at + 16) == SymbolTable.SOFT_ENTRY ? entries.getInt(at + 24) : -1;
                links.add(new Child(LINK_LEVEL, entries.getLong(at + 8), entries.getInt(at), pathOffset));
            }
            return links;
        } catch (RuntimeException e) {
            throw file.failure("the links at address " + address, e);
        }
    }

    private DamagedException unexpected(long address) {
        return new DamagedException("%s has a damaged node of links at address %s".formatted(file.path(), address));
    }

    /** Returns the name at an offset of the heap, which is empty outside the heap. */
    public byte[] name(int offset) {
        byte[] name = names.get(offset);
        for (long length = 32; name == null; length *= 16) {
            byte[] bytes = heapBytes(offset, offset < 0 ? 0 : Math.min(length, namesLength - offset));
            int end = 0;
            while (end < bytes.length && bytes[end] != 0) {
                end++;
            }
            if (end < length) {
                name = Arrays.copyOf(bytes, end);
                names.put(offset, name);
            }
        }
        return name;
    }

    /** Returns all of the heap's bytes. */
    public byte[] allNames() {
        return heapBytes(0, namesLength);
    }

    private byte[] heapBytes(int offset, long length) {
        try {
            return length <= 0
                    ? new byte[0]
                    : ElementArray.decode(DataType.INT8, new AddressSpace(file).map(namesAddress + offset, length));
        } catch (RuntimeException e) {
            throw file.failure("the names at address " + namesAddress, e);
        }
    }

    /** Returns the link of a name, or null. */
    public @Nullable Child find(String link) {
        byte[] wanted = link.getBytes(StandardCharsets.UTF_8);
        Child node = root();
        while (node.level > LINK_LEVEL) {
            List<Child> children = children(node.address, node.level);
            int low = 0;
            for (int high = children.size() - 1; low < high; ) {
                int middle = (low + high) >>> 1;
                if (Arrays.compareUnsigned(name(children.get(middle).nameOffset), wanted) < 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            node = children.get(low);
        }
        return Arrays.equals(name(node.nameOffset), wanted) ? node : null;
    }

    /** Returns the hard and soft links of all nodes that can be read, but for those that share a name. */
    public Map<String, GroupLink> readableLinks() {
        List<Map.Entry<String, GroupLink>> found = new ArrayList<>();
        collect(root(), ByteBuffer.wrap(allNames()), found, new HashSet<>());
        Map<String, GroupLink> links = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (Map.Entry<String, GroupLink> link : found) {
            if (seen.add(link.getKey())) {
                links.put(link.getKey(), link.getValue());
            } else {
                links.remove(link.getKey());
            }
        }
        return links;
    }

    private void collect(Child node, ByteBuffer heap, List<Map.Entry<String, GroupLink>> links, Set<Long> seen) {
        try {
            if (node.level == LINK_LEVEL) {
                String path = node.pathOffset < 0 ? null : AddressSpace.text(heap.position(node.pathOffset));
                links.add(Map.entry(
                        AddressSpace.text(heap.position(node.nameOffset)),
                        path == null ? GroupLink.to(node.address) : new GroupLink(-1, path, null)));
            } else if (seen.add(node.address)) {
                for (Child child : children(node.address, node.level)) {
                    collect(child, heap, links, seen);
                }
            }
        } catch (DamagedException | IllegalArgumentException unreadable) {
            // The caller knows which links there must be.
        }
    }
}
