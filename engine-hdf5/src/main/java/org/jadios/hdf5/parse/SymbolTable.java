package org.jadios.hdf5.parse;

import static org.jadios.hdf5.parse.AddressSpace.skip;
import static org.jadios.hdf5.parse.AddressSpace.take;
import static org.jadios.hdf5.parse.AddressSpace.text;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;

/**
 * Reads the links of a group that keeps them in a symbol table: a B-tree over symbol nodes, and a local heap with the names
 * (HDF5 File Format Specification, III.B to III.D).
 *
 * <pre>
 * symbol node = "SNOD", u16 version, u16 count, entries sorted by name
 * entry       = offset of the name in the heap, address of the object, u32 kind, 4 unused bytes, 16 bytes by kind
 * </pre>
 */
public final class SymbolTable {
    /** The level below the B-tree's lowest. */
    public static final int SYMBOL_NODE_LEVEL = -1;

    /** The kind of entry that is a soft link. */
    public static final int SOFT_ENTRY = 2;

    /** What a heap without free space has as the offset of its first free block. */
    public static final int NO_FREE_SPACE = 1;

    /** What a link's name reads as if jadios 1 lost it in a power cut: the end of the heap's list of free space. */
    public static final String TORN_NAME = "\1";

    private static final int ENTRIES_AT = 8;

    private final AddressSpace space;
    private final long heapAddress;
    private final ByteBuffer names;
    private final Map<String, GroupLink> links = new LinkedHashMap<>();
    private final Node root;
    private boolean continuable;

    /** A node of the B-tree, which has children, or a symbol node, which has entries. */
    public record Node(long address, int level, List<Node> children, List<Entry> entries) {}

    /** A link, with the offsets in the heap of its name and, if it is soft, of its path; otherwise -1. */
    public record Entry(String name, int nameOffset, int pathOffset, GroupLink link) {}

    SymbolTable(AddressSpace space, ObjectHeader group) {
        this.space = space;
        ByteBuffer message = group.require(space, HeaderMessage.SYMBOL_TABLE);
        long treeAddress = space.address(message);
        heapAddress = space.address(message);
        LocalHeap heap = new LocalHeap(space, heapAddress);
        continuable = !heap.hasFreeSpace();
        names = heap.bytes();
        root = readTree(treeAddress, Integer.MAX_VALUE);
    }

    private Node readTree(long address, int levelAbove) {
        TreeNode stored = TreeNode.read(space, address, space.lengthBytes());
        if (levelAbove != Integer.MAX_VALUE && stored.level() != levelAbove - 1) {
            throw new DamagedException("the node at address " + address + " has the wrong level");
        }
        continuable &= !stored.hasSiblings()
                && stored.children().length > 0
                && Arrays.equals(stored.keys().get(0), new byte[Long.BYTES]);
        List<Node> children = new ArrayList<>();
        for (long child : stored.children()) {
            children.add(stored.level() == 0 ? readSymbols(child) : readTree(child, stored.level()));
        }
        return new Node(address, stored.level(), children, List.of());
    }

    private Node readSymbols(long address) {
        int entryBytes = space.lengthBytes() + space.addressBytes() + 24;
        long count = space.withSignature(address, ENTRIES_AT, "SNOD").getChar(6);
        continuable &= count > 0;
        List<Entry> entries = new ArrayList<>();
        for (ByteBuffer all = space.map(address + ENTRIES_AT, count * entryBytes); all.hasRemaining(); ) {
            ByteBuffer entry = take(all, entryBytes);
            int nameOffset = Math.toIntExact(space.length(entry));
            String name = text(names.position(nameOffset));
            long object = space.address(entry);
            boolean soft = entry.getInt() == SOFT_ENTRY;
            skip(entry, 4);
            int pathOffset = soft ? entry.getInt() : -1;
            GroupLink link = soft ? new GroupLink(-1, text(names.position(pathOffset)), null) : GroupLink.to(object);
            if (links.put(name, link) != null && !name.isEmpty() && !name.equals(TORN_NAME)) {
                throw new DamagedException("two links have the name '" + name + "'");
            }
            entries.add(new Entry(name, nameOffset, pathOffset, link));
        }
        return new Node(address, SYMBOL_NODE_LEVEL, List.of(), entries);
    }

    /** Returns the links by name. */
    public Map<String, GroupLink> links() {
        return links;
    }

    /**
     * Returns whether a writer can add links by copying the nodes on their way. That needs a table as jadios writes them: no
     * node refers to a sibling, every first key is the empty name, and the heap has no list of free space.
     */
    public boolean canBeContinued() {
        return continuable;
    }

    /** Returns the root of the B-tree. */
    public Node root() {
        return root;
    }

    /** Returns the address of the heap's header. */
    public long heapAddress() {
        return heapAddress;
    }

    /** Returns the heap's bytes. */
    public byte[] names() {
        return ElementArray.decode(DataType.INT8, names.duplicate().clear());
    }
}
