package org.jadios.hdf5.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.encode.AttributeMessages;
import org.jadios.hdf5.encode.Datatypes;
import org.jadios.hdf5.encode.ElementBytes;
import org.jadios.hdf5.encode.GlobalHeapEncoder;
import org.jadios.hdf5.encode.GroupEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jspecify.annotations.Nullable;

/**
 * All groups and datasets of a file in the Plain or NetCDF layout, as rank 0 keeps them in memory. It finds the object that
 * a variable's or an attribute's name stands for, and keeps references to dimensions right when those move.
 */
final class ObjectTree {
    private final NodeWidths widths;
    private final boolean keepOrder;
    private final ObjectNode root;

    /** For each dataset with dimension scales, those of each of its dimensions. */
    private final Map<ObjectNode, List<List<ObjectNode>>> scales = new LinkedHashMap<>();

    /** The addresses that each of those datasets refers to in the file. */
    private final Map<ObjectNode, List<List<Long>>> storedScales = new HashMap<>();

    /** What each node was loaded from. */
    private final Map<ObjectNode, Hdf5Object> stored = new HashMap<>();

    /** Where an attribute goes: on an object, under the rest of its name. */
    private record Place(ObjectNode owner, String name) {}

    /**
     * Starts an empty tree, or loads a stored one.
     *
     * @param keepOrder whether groups record the order of their links
     */
    ObjectTree(NodeWidths widths, boolean keepOrder, @Nullable Hdf5Object storedRoot) {
        this.widths = widths;
        this.keepOrder = keepOrder;
        if (storedRoot == null) {
            root = ObjectNode.group(newGroup());
            return;
        }
        Map<Long, ObjectNode> byAddress = new HashMap<>();
        root = load(storedRoot, byAddress, 0);
        // The new superblock may overwrite the old root.
        root.markChanged();
        stored.forEach((node, object) -> {
            List<List<Long>> addresses = object.dimensionScales();
            if (!addresses.isEmpty() && addresses.stream().allMatch(byAddress.keySet()::containsAll)) {
                scales.put(
                        node,
                        addresses.stream()
                                .map(ofOne -> ofOne.stream().map(byAddress::get).toList())
                                .toList());
                storedScales.put(node, addresses);
            }
        });
    }

    private ObjectNode load(Hdf5Object object, Map<Long, ObjectNode> byAddress, int depth) {
        GroupEncoder links = object.isGroup() ? newGroup() : null;
        ObjectNode node = ObjectNode.stored(object, links);
        byAddress.put(object.address(), node);
        stored.put(node, object);
        if (links != null) {
            links.resume(object);
            links.links().forEach((name, link) -> {
                if (link.address() != -1 && !byAddress.containsKey(link.address()) && depth < Hdf5Names.MAX_DEPTH) {
                    node.adopt(name, load(object.file().object(link.address()), byAddress, depth + 1));
                }
            });
        }
        return node;
    }

    private GroupEncoder newGroup() {
        return new GroupEncoder(widths, keepOrder);
    }

    ObjectNode root() {
        return root;
    }

    /** Returns what a node that was in the file at the open was loaded from. */
    Hdf5Object storedAs(ObjectNode node) {
        return Objects.requireNonNull(stored.get(node));
    }

    /** Returns the object at a path below the root, or null. */
    @Nullable
    ObjectNode find(String path) {
        ObjectNode node = root;
        for (String part : path.split("/", -1)) {
            node = node == null ? null : node.member(part);
        }
        return node;
    }

    /** Returns whether a dataset can be created at a path. Groups that only hold attributes give way to it. */
    boolean isFree(String path) {
        ObjectNode node = root;
        for (String part : path.split("/", -1)) {
            ObjectNode next = node.member(part);
            if (next == null) {
                return node.isGroup() && !node.hasLink(part);
            }
            node = next;
        }
        return node.holdsOnlyAttributes();
    }

    /** Creates a dataset, yet to be described, at a path that {@link #isFree}. It takes over the attributes that wait there. */
    ObjectNode createDataset(String path) {
        ObjectNode dataset = ObjectNode.dataset();
        ObjectNode waiting = find(path);
        if (waiting != null) {
            moveAttributes(waiting, "", dataset);
        }
        return root.parentOf(path, this::newGroup).add(path.substring(path.lastIndexOf('/') + 1), dataset);
    }

    private static void moveAttributes(ObjectNode from, String prefix, ObjectNode to) {
        from.attributes()
                .forEach((name, message) ->
                        to.setAttribute(prefix + name, AttributeMessages.renamed(message, prefix + name)));
        from.members().forEach((name, member) -> moveAttributes(member, prefix + name + "/", to));
    }

    /** Removes an object, and the groups above it that this leaves empty. */
    void remove(ObjectNode node) {
        scales.remove(node);
        storedScales.remove(node);
        ObjectNode parent = node.detach();
        if (parent != null && parent.isEmptyGroup()) {
            remove(parent);
        }
    }

    /** Puts {@code a/b/unit} on the object {@code a/b}, which is created as a group if there is none. */
    void setAttribute(Attribute attribute) {
        Place place = placeOf(attribute.name());
        place.owner.setAttribute(place.name, AttributeMessages.encodeForOtherPrograms(place.name, attribute));
    }

    /** Like {@link #setAttribute(Attribute)}, with a datatype for its elements. */
    void setAttribute(Attribute attribute, byte[] datatype) {
        Place place = placeOf(attribute.name());
        long[] extents = attribute.isArray() ? new long[] {attribute.length()} : new long[0];
        place.owner.setAttribute(
                place.name,
                AttributeMessages.encode(
                        place.name,
                        datatype,
                        extents,
                        ElementBytes.of(attribute).bytes()));
    }

    void removeAttribute(String name) {
        Place place = placeOf(name);
        place.owner.removeAttribute(place.name);
        if (place.owner.isEmptyGroup()) {
            remove(place.owner);
        }
    }

    private Place placeOf(String attribute) {
        ObjectNode owner = root;
        String rest = Hdf5Names.path(attribute);
        for (int depth = 0; owner.isGroup() && depth < Hdf5Names.MAX_DEPTH; depth++) {
            int slash = rest.indexOf('/');
            String part = slash < 0 ? "" : rest.substring(0, slash);
            ObjectNode next = owner.member(part);
            boolean canBeGroup =
                    !part.isEmpty() && !part.equals(".") && !Hdf5Names.isHidden(part) && !owner.hasLink(part);
            if (slash == rest.length() - 1 || (next == null && !canBeGroup)) {
                break;
            }
            owner = next != null ? next : owner.add(part, ObjectNode.group(newGroup()));
            rest = rest.substring(slash + 1);
        }
        return new Place(owner, rest);
    }

    /** Gives each dimension of a dataset its scales. */
    void attach(ObjectNode dataset, List<List<ObjectNode>> dimensions) {
        scales.put(dataset, dimensions);
    }

    /** Returns the first scale of each dimension of a dataset that has one. */
    List<ObjectNode> scalesOf(ObjectNode dataset) {
        return scales.getOrDefault(dataset, List.of()).stream()
                .flatMap(ofOne -> ofOne.stream().limit(1))
                .toList();
    }

    /** Returns whether some dataset has the given one as a scale. */
    boolean isScale(ObjectNode node) {
        return scales.values().stream().flatMap(List::stream).anyMatch(ofOne -> ofOne.contains(node));
    }

    /** Writes all that has changed, and returns the root's address. */
    long write(MetadataBuffer out) {
        // A reference is an address, so the scales come first, and whatever refers to one that has moved changes too.
        List<ObjectNode> stale = new ArrayList<>();
        List<byte[]> lists = new ArrayList<>();
        scales.forEach((dataset, dimensions) -> {
            List<List<Long>> addresses = dimensions.stream()
                    .map(ofOne -> ofOne.stream().map(scale -> scale.write(out)).toList())
                    .toList();
            if (!addresses.equals(storedScales.put(dataset, addresses))) {
                stale.add(dataset);
                addresses.forEach(ofOne -> lists.add(ElementArray.encode(
                        DataType.INT64,
                        ofOne.stream().mapToLong(Long::longValue).toArray())));
            }
        });
        ByteBuffer references = ByteBuffer.wrap(GlobalHeapEncoder.write(out, lists, Long.BYTES));
        for (ObjectNode dataset : stale) {
            int ndim = Objects.requireNonNull(scales.get(dataset)).size();
            byte[] own = new byte[ndim * Datatypes.HEAP_REFERENCE_BYTES];
            references.get(own);
            dataset.setDimensionList(AttributeMessages.encode(
                    NetcdfNames.DIMENSION_LIST, Datatypes.objectList(), new long[] {ndim}, own));
        }
        return root.write(out);
    }
}
