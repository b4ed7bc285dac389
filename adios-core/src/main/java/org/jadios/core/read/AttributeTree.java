package org.jadios.core.read;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jadios.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * The attributes in force at one step, by name. It is an immutable balanced tree that shares all unchanged nodes with the tree
 * of an earlier step, so a step costs only as much as it changes, however many attributes a long run has collected.
 */
// The API returns a SortedMap. The same node in two trees stands for a subtree that they share.
@SuppressWarnings({"JdkObsolete", "ReferenceEquality"})
final class AttributeTree extends AbstractMap<String, Attribute> implements SortedMap<String, Attribute> {
    static final AttributeTree EMPTY = new AttributeTree(null, null, null);

    private final @Nullable Node root;

    /** The first name that this view shows, and the first that it no longer shows. Null for no limit. */
    private final @Nullable String from;

    private final @Nullable String to;

    private static final class Node {
        final String name;
        final Attribute attribute;
        final @Nullable Node left;
        final @Nullable Node right;
        final int size;
        final int height;
        final boolean allUtf8;

        Node(String name, Attribute attribute, @Nullable Node left, @Nullable Node right) {
            this.name = name;
            this.attribute = attribute;
            this.left = left;
            this.right = right;
            size = 1 + sizeOf(left) + sizeOf(right);
            height = 1 + Math.max(heightOf(left), heightOf(right));
            allUtf8 = attribute.isUtf8() && (left == null || left.allUtf8) && (right == null || right.allUtf8);
        }

        Node between(@Nullable Node newLeft, @Nullable Node newRight) {
            return new Node(name, attribute, newLeft, newRight);
        }
    }

    private AttributeTree(@Nullable Node root, @Nullable String from, @Nullable String to) {
        this.root = root;
        this.from = from;
        this.to = to;
    }

    private static int sizeOf(@Nullable Node node) {
        return node == null ? 0 : node.size;
    }

    private static int heightOf(@Nullable Node node) {
        return node == null ? 0 : node.height;
    }

    /** Returns this tree with some attributes added or replaced. */
    AttributeTree with(Map<String, Attribute> changes) {
        Node changed = root;
        for (Map.Entry<String, Attribute> change : changes.entrySet()) {
            changed = with(changed, change.getKey(), change.getValue());
        }
        return changed == root ? this : new AttributeTree(changed, null, null);
    }

    private static Node with(@Nullable Node node, String name, Attribute attribute) {
        if (node == null) {
            return new Node(name, attribute, null, null);
        }
        int order = name.compareTo(node.name);
        if (order == 0) {
            return new Node(name, attribute, node.left, node.right);
        }
        return order < 0
                ? balanced(node, with(node.left, name, attribute), node.right)
                : balanced(node, node.left, with(node.right, name, attribute));
    }

    /** Returns a node between new children, rotated as in an AVL tree if their heights differ by two. */
    private static Node balanced(Node node, @Nullable Node left, @Nullable Node right) {
        if (left != null && left.height > heightOf(right) + 1) {
            Node inner = left.right;
            return inner == null || inner.height <= heightOf(left.left)
                    ? left.between(left.left, node.between(inner, right))
                    : inner.between(left.between(left.left, inner.left), node.between(inner.right, right));
        }
        if (right != null && right.height > heightOf(left) + 1) {
            Node inner = right.left;
            return inner == null || inner.height <= heightOf(right.right)
                    ? right.between(node.between(left, inner), right.right)
                    : inner.between(node.between(left, inner.left), right.between(inner.right, right.right));
        }
        return node.between(left, right);
    }

    /** Returns the attributes that another whole tree lacks or has with another value. It skips what the two share. */
    SortedMap<String, Attribute> changedSince(AttributeTree earlier) {
        SortedMap<String, Attribute> changed = new TreeMap<>();
        addChanges(root, earlier, changed);
        return changed;
    }

    private static void addChanges(@Nullable Node node, AttributeTree earlier, Map<String, Attribute> changed) {
        Node before = node == null ? null : earlier.find(node.name);
        if (node != null && node != before) {
            if (before == null || !(before.attribute == node.attribute || before.attribute.equals(node.attribute))) {
                changed.put(node.name, node.attribute);
            }
            addChanges(node.left, earlier, changed);
            addChanges(node.right, earlier, changed);
        }
    }

    /** Returns the names of the attributes whose text is not UTF-8, without visiting the others. */
    List<String> namesNotUtf8() {
        List<String> names = new ArrayList<>();
        addNotUtf8(root, names);
        return names;
    }

    private static void addNotUtf8(@Nullable Node node, List<String> names) {
        if (node != null && !node.allUtf8) {
            addNotUtf8(node.left, names);
            if (!node.attribute.isUtf8()) {
                names.add(node.name);
            }
            addNotUtf8(node.right, names);
        }
    }

    private @Nullable Node find(String name) {
        Node node = root;
        for (int order; node != null && (order = name.compareTo(node.name)) != 0; ) {
            node = order < 0 ? node.left : node.right;
        }
        return node;
    }

    /** Returns how many names of the whole tree come before the given one. */
    private int countBefore(String name) {
        int before = 0;
        for (Node node = root; node != null; ) {
            boolean isBefore = node.name.compareTo(name) < 0;
            before += isBefore ? sizeOf(node.left) + 1 : 0;
            node = isBefore ? node.right : node.left;
        }
        return before;
    }

    /** Returns an entry of this view. */
    private Node at(int index) {
        if (index < 0 || index >= size()) {
            throw new NoSuchElementException();
        }
        Node node = Objects.requireNonNull(root);
        for (int rest = index + (from == null ? 0 : countBefore(from)); rest != sizeOf(node.left); ) {
            boolean isLeft = rest < sizeOf(node.left);
            rest -= isLeft ? 0 : sizeOf(node.left) + 1;
            node = Objects.requireNonNull(isLeft ? node.left : node.right);
        }
        return node;
    }

    @Override
    public int size() {
        return (to == null ? sizeOf(root) : countBefore(to)) - (from == null ? 0 : countBefore(from));
    }

    @Override
    public @Nullable Attribute get(@Nullable Object key) {
        Node node = key instanceof String name
                        && (from == null || name.compareTo(from) >= 0)
                        && (to == null || name.compareTo(to) < 0)
                ? find(name)
                : null;
        return node == null ? null : node.attribute;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Map.Entry<String, Attribute>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return AttributeTree.this.size();
            }

            @Override
            public Iterator<Map.Entry<String, Attribute>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < size();
                    }

                    @Override
                    public Map.Entry<String, Attribute> next() {
                        Node node = at(next++);
                        return Map.entry(node.name, node.attribute);
                    }
                };
            }
        };
    }

    @Override
    public @Nullable Comparator<? super String> comparator() {
        return null;
    }

    @Override
    public SortedMap<String, Attribute> subMap(String first, String end) {
        return view(first, end);
    }

    @Override
    public SortedMap<String, Attribute> headMap(String end) {
        return view(from, end);
    }

    @Override
    public SortedMap<String, Attribute> tailMap(String first) {
        return view(first, to);
    }

    private AttributeTree view(@Nullable String first, @Nullable String end) {
        if (isAfter(first, end) || isAfter(from, first) || isAfter(end, to)) {
            throw new IllegalArgumentException(
                    "The names from " + first + " to " + end + " are not a range of this map");
        }
        return new AttributeTree(root, first, end);
    }

    private static boolean isAfter(@Nullable String name, @Nullable String other) {
        return name != null && other != null && name.compareTo(other) > 0;
    }

    @Override
    public String firstKey() {
        return at(0).name;
    }

    @Override
    public String lastKey() {
        return at(size() - 1).name;
    }
}
