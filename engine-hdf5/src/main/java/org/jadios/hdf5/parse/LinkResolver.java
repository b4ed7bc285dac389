package org.jadios.hdf5.parse;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;

/** Follows hard, soft and external links, and paths made of them, to the objects of HDF5 files. */
public final class LinkResolver {
    private static final int EXTERNAL = 64;

    /** As in HDF5, one path may lead through this many links that are not hard. */
    private static final int MAX_INDIRECT_LINKS = 16;

    private static final int CACHED_GROUPS = 256;

    private final Hdf5Object root;
    private final Map<Hdf5Object, Map<String, GroupLink>> groups = new LinkedHashMap<>(16, 0.75f, true);
    private int linksLeft;

    /** Creates a resolver for the file with this root group, and the files that it leads to. */
    public LinkResolver(Hdf5Object root) {
        this.root = root;
    }

    /** Returns a group's links by name. */
    public Map<String, GroupLink> linksOf(Hdf5Object group) {
        Map<String, GroupLink> links = groups.get(group);
        if (links == null) {
            links = group.links();
            groups.put(group, links);
            if (groups.size() > CACHED_GROUPS) {
                groups.remove(groups.keySet().iterator().next());
            }
        }
        return links;
    }

    /**
     * Returns the object that a link of a group leads to.
     *
     * @throws NotFoundException if it leads to nothing, or round in a loop
     */
    public Hdf5Object follow(Hdf5Object group, GroupLink link) {
        linksLeft = MAX_INDIRECT_LINKS;
        return step(group, link);
    }

    /**
     * Returns the object at a path of a file.
     *
     * @throws NotFoundException if there is none
     */
    Hdf5Object find(Hdf5File file, String path) {
        linksLeft = MAX_INDIRECT_LINKS;
        return walk(rootOf(file), path);
    }

    private Hdf5Object step(Hdf5Object group, GroupLink link) {
        String path = link.path();
        GroupLink.External external = link.external();
        if (path == null && external == null) {
            return group.file().object(link.address());
        } else if (linksLeft-- == 0) {
            throw new NotFoundException("it leads round in a loop of links");
        } else if (path != null) {
            return walk(path.startsWith("/") ? rootOf(group.file()) : group, path);
        } else if (external == null || external.type() != EXTERNAL || external.value().length == 0) {
            throw new UnsupportedException("it is a kind of link that only the program which wrote it can follow");
        }
        ByteBuffer value = ByteBuffer.wrap(external.value()).position(1);
        Hdf5File file = group.file().linkedFiles().open(group.file(), AddressSpace.takeText(value));
        return walk(rootOf(file), AddressSpace.text(value));
    }

    private Hdf5Object rootOf(Hdf5File file) {
        return file.path().equals(root.file().path()) ? root : file.root();
    }

    private Hdf5Object walk(Hdf5Object start, String path) {
        Hdf5Object object = start;
        for (String part : path.split("/", -1)) {
            if (!part.isEmpty() && !part.equals(".")) {
                GroupLink link = object.isGroup() ? linksOf(object).get(part) : null;
                if (link == null) {
                    throw new NotFoundException(start.file().path() + " has no object " + path);
                }
                object = step(object, link);
            }
        }
        return object;
    }
}
