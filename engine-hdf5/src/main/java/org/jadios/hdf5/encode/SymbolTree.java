package org.jadios.hdf5.encode;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.SymbolLookup;
import org.jadios.hdf5.parse.SymbolTable;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Writes the links of a large group as a symbol table: a version 1 B-tree of nodes sorted by name, and a local heap with the
 * names (HDF5 File Format Specification, III.A.1 and III.B to III.D). After a link was put, only the nodes on the way to it
 * are written again.
 *
 * <p>No node names its siblings, since those would have to be written again too. When the HDF5 library deletes a link, it
 * corrects a neighbour's first key through that name. So every node's first key is the empty name, which is always right.
 */
final class SymbolTree {
    private static final int ENTRY_LEVEL = SymbolLookup.LINK_LEVEL;
    private static final int ENTRY_BYTES = 40;
    private static final int HEAP_HEADER_BYTES = 32;

    private final NodeWidths widths;
    private final ByteBuilder heap = new ByteBuilder();
    private final Map<String, Integer> heapOffsets = new HashMap<>();
    private long heapAddress = MetadataBuffer.UNDEFINED;
    private Node root;

    /** The stored table, if its nodes and names are read only as they are needed. */
    private @Nullable SymbolLookup stored;

    /** Until the stored heap has been read whole, the offset after the name that was put last; then -1. */
    private int nextName = -1;

    /** A link, a symbol node or a node of the B-tree, by its level. */
    private static final class Node {
        final int level;
        final List<Node> children;

        /** Whether the children have yet to be read. */
        boolean unread;

        /** A link's name, or that of the last link below a node. Null until it has been read. */
        byte @Nullable [] name = {};

        int nameOffset;

        /** Of a soft link: where its path lies in the heap. */
        int pathOffset = -1;

        /** That of a link's object, or of the node if it is written and has not changed since. */
        long address = MetadataBuffer.UNDEFINED;

        Node(int level, List<Node> children) {
            this.level = level;
            this.children = children;
            takeLastName();
        }

        void takeLastName() {
            if (!children.isEmpty()) {
                Node last = children.get(children.size() - 1);
                name = last.name;
                nameOffset = last.nameOffset;
            }
        }
    }

    /** Starts a table, into which at least one link must be put. */
    SymbolTree(NodeWidths widths) {
        this.widths = widths;
        root = new Node(0, new ArrayList<>(List.of(new Node(SymbolTable.SYMBOL_NODE_LEVEL, new ArrayList<>()))));
        addName("");
    }

    /** Continues a stored table that {@link SymbolTable#canBeContinued}. */
    SymbolTree(NodeWidths widths, SymbolTable stored) {
        this.widths = widths;
        takeNames(stored.names());
        heapAddress = stored.heapAddress();
        root = load(stored.root());
    }

    /** Continues a stored table of jadios, of which it reads only what the new links need. */
    SymbolTree(NodeWidths widths, SymbolLookup stored, String newest) {
        this.widths = widths;
        this.stored = stored;
        heapAddress = stored.heapAddress();
        root = unread(stored.root());
        nextName = after(Objects.requireNonNull(stored.find(newest)).nameOffset(), newest);
    }

    private static int after(int offset, String name) {
        return offset + (name.getBytes(StandardCharsets.UTF_8).length | 7) + 1;
    }

    private static Node unread(SymbolLookup.Child child) {
        Node node = new Node(child.level(), new ArrayList<>());
        node.unread = child.level() != ENTRY_LEVEL;
        node.address = child.address();
        node.name = null;
        node.nameOffset = child.nameOffset();
        node.pathOffset = child.pathOffset();
        return node;
    }

    private byte[] nameOf(Node node) {
        if (node.name == null) {
            node.name = Objects.requireNonNull(stored).name(node.nameOffset);
        }
        return node.name;
    }

    private void readHeap() {
        if (nextName >= 0) {
            takeNames(Objects.requireNonNull(stored).allNames());
            nextName = -1;
        }
    }

    /** Names that were stored in advance follow each other in the order in which they are put. */
    private @Nullable Integer offsetOf(String name) {
        if (nextName >= 0 && !heapOffsets.containsKey(name)) {
            if (Arrays.equals(Objects.requireNonNull(stored).name(nextName), name.getBytes(StandardCharsets.UTF_8))) {
                heapOffsets.put(name, nextName);
                nextName = after(nextName, name);
            } else {
                readHeap();
            }
        }
        return heapOffsets.get(name);
    }

    private void takeNames(byte[] names) {
        for (int start = 0, end = 0; end < names.length; end++) {
            if (names[end] == 0) {
                heapOffsets.putIfAbsent(new String(names, start, end - start, StandardCharsets.UTF_8), start);
                end |= 7;
                start = end + 1;
            }
        }
        heap.put(names).pad(8);
    }

    private static Node load(SymbolTable.Node stored) {
        Node node = new Node(stored.level(), new ArrayList<>());
        node.address = stored.address();
        stored.children().forEach(child -> node.children.add(load(child)));
        for (SymbolTable.Entry entry : stored.entries()) {
            Node link = new Node(ENTRY_LEVEL, List.of());
            link.name = entry.name().getBytes(StandardCharsets.UTF_8);
            link.nameOffset = entry.nameOffset();
            link.pathOffset = entry.pathOffset();
            link.address = entry.link().address();
            node.children.add(link);
        }
        node.takeLastName();
        return node;
    }

    /** Returns how many of the heap's names are known. */
    int nameCount() {
        return heapOffsets.size();
    }

    boolean hasName(String name) {
        return offsetOf(name) != null;
    }

    /** Returns a name's offset in the heap. A new name makes the next {@link #write} store the whole heap again. */
    int addName(String name) {
        Integer offset = offsetOf(name);
        if (offset == null) {
            offset = heap.size();
            heap.put(name.getBytes(StandardCharsets.UTF_8)).putByte(0).pad(8);
            heapOffsets.put(name, offset);
            heapAddress = MetadataBuffer.UNDEFINED;
        }
        return offset;
    }

    /** Adds or replaces a hard or soft link. */
    void put(String name, GroupLink target) {
        Node link = new Node(ENTRY_LEVEL, List.of());
        link.name = name.getBytes(StandardCharsets.UTF_8);
        link.nameOffset = addName(name);
        link.address = target.address();
        String path = target.path();
        if (path != null) {
            // The library frees a path with its link, so no other link may share it.
            readHeap();
            link.pathOffset = heap.size();
            heap.put(path.getBytes(StandardCharsets.UTF_8)).putByte(0).pad(8);
            heapAddress = MetadataBuffer.UNDEFINED;
        }
        Node half = insert(root, link);
        if (half != null) {
            root = new Node(root.level + 1, new ArrayList<>(List.of(root, half)));
        }
    }

    /** Returns the upper half of the node if it had to be split. */
    private @Nullable Node insert(Node node, Node link) {
        List<Node> children = node.children;
        if (node.unread) {
            for (SymbolLookup.Child child : Objects.requireNonNull(stored).children(node.address, node.level)) {
                children.add(unread(child));
            }
            node.unread = false;
        }
        node.address = MetadataBuffer.UNDEFINED;
        int at = firstNotBelow(children, nameOf(link));
        if (node.level > SymbolTable.SYMBOL_NODE_LEVEL) {
            at = Math.min(at, children.size() - 1);
            Node half = insert(children.get(at), link);
            if (half != null) {
                children.add(at + 1, half);
            }
        } else if (at < children.size() && Arrays.equals(nameOf(children.get(at)), link.name)) {
            children.set(at, link);
        } else {
            children.add(at, link);
        }
        Node upperHalf = children.size() > capacity(node) ? split(node) : null;
        node.takeLastName();
        return upperHalf;
    }

    private static Node split(Node node) {
        List<Node> children = node.children;
        List<Node> upper = children.subList(children.size() / 2, children.size());
        Node half = new Node(node.level, new ArrayList<>(upper));
        upper.clear();
        return half;
    }

    /** Returns the index of the first node whose last name does not sort before the given one. */
    private int firstNotBelow(List<Node> nodes, byte[] name) {
        int low = 0;
        for (int high = nodes.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(nameOf(nodes.get(middle)), name) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int capacity(Node node) {
        return 2 * (node.level == SymbolTable.SYMBOL_NODE_LEVEL ? widths.leafK() : widths.internalK());
    }

    /** Writes what has changed, and returns the message by which the group's header refers to the table. */
    HeaderMessage write(MetadataBuffer out) {
        if (heapAddress == MetadataBuffer.UNDEFINED) {
            heapAddress = out.begin("HEAP");
            out.bytes().putInt(0).putLong(heap.size()).putLong(SymbolTable.NO_FREE_SPACE);
            out.bytes().putLong(heapAddress + HEAP_HEADER_BYTES).put(heap.view());
        }
        write(out, root);
        return new HeaderMessage(
                HeaderMessage.SYMBOL_TABLE,
                ElementArray.encode(DataType.INT64, new long[] {root.address, heapAddress}));
    }

    /** Every node takes its full size, because the HDF5 library adds to it in place. */
    private void write(MetadataBuffer out, Node node) {
        if (node.address != MetadataBuffer.UNDEFINED) {
            return;
        }
        ByteBuilder bytes = out.bytes();
        if (node.level == SymbolTable.SYMBOL_NODE_LEVEL) {
            node.address = out.begin("SNOD");
            bytes.putShort(1).putShort(node.children.size());
            for (Node link : node.children) {
                boolean soft = link.pathOffset >= 0;
                bytes.putLong(link.nameOffset).putLong(link.address);
                bytes.putLong(soft ? SymbolTable.SOFT_ENTRY : 0)
                        .putLong(soft ? link.pathOffset : 0)
                        .putLong(0);
            }
            bytes.zeros((long) (capacity(node) - node.children.size()) * ENTRY_BYTES);
            return;
        }
        for (Node child : node.children) {
            write(out, child);
        }
        node.address = beginTreeNode(out, 0, node.level, node.children.size());
        bytes.putLong(0);
        for (Node child : node.children) {
            bytes.putLong(child.address).putLong(child.nameOffset);
        }
        bytes.zeros(2L * Long.BYTES * (capacity(node) - node.children.size()));
        // jhdf reads this many bytes of a node, and refuses a file that ends before.
        out.reach(node.address + 32 + 32L * node.children.size());
    }

    /** Starts a node of a version 1 B-tree, without siblings, and returns its address. */
    static long beginTreeNode(MetadataBuffer out, int type, int level, int children) {
        long address = out.begin("TREE");
        out.bytes().putByte(type).putByte(level).putShort(children);
        out.bytes().putLong(MetadataBuffer.UNDEFINED).putLong(MetadataBuffer.UNDEFINED);
        return address;
    }
}
