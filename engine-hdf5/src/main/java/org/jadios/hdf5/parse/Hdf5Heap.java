package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.ElementHeap;
import org.jadios.core.engine.StoredType;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/** Finds the strings, sequences and objects that the elements of one HDF5 file refer to, and keeps the heaps that it used last. */
public final class Hdf5Heap implements ElementHeap {
    private static final int OBJECT = 2;
    private static final int REGION = 3;
    private static final int ATTRIBUTE = 4;

    private final Hdf5File file;
    private final AddressSpace widths;
    private final Map<Long, GlobalHeap> collections = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    /** The first path of each object by its address, found when the first reference is followed. */
    private @Nullable Map<Long, String> paths;

    Hdf5Heap(Hdf5File file) {
        this.file = file;
        widths = new AddressSpace(file);
    }

    @Override
    public ByteBuffer items(ByteBuffer element, int itemSize) {
        try {
            long length = Integer.toUnsignedLong(element.getInt()) * itemSize;
            ByteBuffer object = length == 0 ? element : object(element);
            if (length > object.remaining()) {
                throw new DamagedException("it has " + object.remaining() + " bytes, and " + length + " are needed");
            }
            return AddressSpace.take(object, length);
        } catch (RuntimeException e) {
            throw file.failure("a string or sequence", e);
        }
    }

    /** Takes the address of a collection and an index in it, and returns that object. */
    private synchronized ByteBuffer object(ByteBuffer id) {
        long address = widths.address(id);
        GlobalHeap collection = collections.get(address);
        if (collection == null) {
            collection = new GlobalHeap(new AddressSpace(file), address);
            weight += collection.weight();
            while (weight > MemoryBudget.CHUNK_CACHE.bytes() && !collections.isEmpty()) {
                weight -= Objects.requireNonNull(collections.remove(
                                collections.keySet().iterator().next()))
                        .weight();
            }
            collections.put(address, collection);
        }
        return collection.object(id.getInt());
    }

    @Override
    public String target(StoredType.Form form, ByteBuffer element) {
        try {
            if (form == StoredType.Form.TAGGED_REFERENCE) {
                return taggedTarget(element);
            }
            long address = widths.address(element.duplicate().order(ByteOrder.LITTLE_ENDIAN));
            if (address == 0 || address == -1) {
                return "";
            } else if (form == StoredType.Form.OBJECT_REFERENCE) {
                return pathOf(address);
            }
            ByteBuffer region = object(element);
            return pathOf(widths.address(region)) + RegionText.of(region);
        } catch (RuntimeException e) {
            throw file.failure("a reference", e);
        }
    }

    /** Follows a reference of HDF5 1.12 or later. All but those to an object of this file have their body in the heap. */
    private String taggedTarget(ByteBuffer element) {
        int kind = element.get();
        boolean external = (element.get() & 1) != 0;
        if (kind == 0) {
            return "";
        } else if (kind < OBJECT || kind > ATTRIBUTE) {
            throw new UnsupportedException("it is of the unknown kind " + kind);
        }
        ByteBuffer body = kind == OBJECT && !external ? element : items(element, 1);
        long address = widths.address(AddressSpace.take(body, body.get() & 0xff));
        String path = external ? counted(body) + "#" + address : pathOf(address);
        if (kind == REGION) {
            // The selection follows its length and its number of dimensions.
            return path + RegionText.of(body.position(body.position() + 2 * Integer.BYTES));
        }
        return kind == ATTRIBUTE ? (path.equals("/") ? "" : path) + "/" + counted(body) : path;
    }

    private static String counted(ByteBuffer bytes) {
        return AddressSpace.text(AddressSpace.take(bytes, bytes.getChar()));
    }

    private synchronized String pathOf(long address) {
        if (paths == null) {
            Map<Long, String> found = new HashMap<>(Map.of(file.rootAddress(), "/"));
            addMembers(file.rootAddress(), "", 0, found);
            paths = found;
        }
        return paths.getOrDefault(address, "#" + address);
    }

    private void addMembers(long address, String path, int depth, Map<Long, String> found) {
        Map<String, GroupLink> links;
        try {
            Hdf5Object object = file.object(address);
            links = object.isGroup() && depth <= Hdf5Names.MAX_DEPTH ? new TreeMap<>(object.links()) : Map.of();
        } catch (DamagedException | UnsupportedException e) {
            // The listing of the file reports this object. What lies below it has no path.
            return;
        }
        links.forEach((name, link) -> {
            if (link.address() != -1 && found.putIfAbsent(link.address(), path + "/" + name) == null) {
                addMembers(link.address(), path + "/" + name, depth + 1, found);
            }
        });
    }
}
